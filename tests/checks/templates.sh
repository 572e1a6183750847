#!/usr/bin/env bash
# Each template of `xadmin new` and `xadmin game new` builds and plays by the commands that it
# prints, strategies written for the first SDK and plugins built for the first ABI still play, and
# programs in Node, Java and the shell play in the sandbox.
source "$(dirname "$0")/lib/setup.sh"
need make make
need node nodejs
need javac default-jdk-headless

# Every crate here builds in one folder, so that their dependencies are compiled once.
TARGET=$BUILDS/templates
# What matters here is that they build and play, and optimising them would take minutes.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0
mkdir -p "$TARGET" "$WORK/bin"
cp "$XADMIN" "$WORK/bin/xadmin"
PATH=$WORK/bin:$PATH
cd "$WORK"
# Someone's workspace, which must not claim a new crate.
printf '[workspace]\nresolver = "3"\n' >Cargo.toml

passes() {
    xadmin check "$@" --output table >report || fail "xadmin check $*: $(cat report)"
    grep -q '^ok  *determinism' report || fail "xadmin check $* stopped early: $(cat report)"
}

# follow FOLDER: runs the commands that were printed for a new project.
follow() {
    sed -n 's/^  //p' printed >commands
    [ ! -e "$1/Cargo.toml" ] || ln -s "$TARGET" "$1/target"
    CFLAGS='-O2 -std=c99 -Wall -Wextra -pedantic -Werror' bash -e commands >output 2>errors ||
        fail "$1: $(cat commands output errors)"
    ! grep -i '^warning' errors || fail "$1 builds with warnings"
    grep -q '"passed":true' output || fail "$1 was not checked"
}

# template NAME GAME LANGUAGE [SOURCE]: leaves its league's standings, without the name, in
# GAME.LANGUAGE. SOURCE replaces the file that a student would edit.
template() {
    xadmin new "$1" --game "$2" --lang "$3" >printed
    [ $# = 3 ] || cp "$4" "$(sed -n 's/^Your .* is \(.*\)\. Play .*/\1/p' printed)"
    follow "$1"
    xadmin run "$1/league.json" 2>/dev/null | sed "s/\"$1\"/\"mine\"/g" >"$2.$3"
    echo "templates: $2 in $3 builds and plays, as $1"
}

template my-bot tsuro python
template 2fast tsuro rust
template tsuro tsuro c
template random melburnia python
template std melburnia rust
template m melburnia c
for game in tsuro melburnia; do
    for language in rust c; do
        cmp "$game.python" "$game.$language" || fail "$game plays differently in $language"
    done
done

# The Rust projects from here on have names that mean something to Rust or Cargo.
RELEASED=$ROOT/tests/strategies/released
template released tsuro python "$RELEASED/strategy.py"
template type tsuro rust "$RELEASED/lib.rs"
cmp tsuro.python tsuro.rust || fail "the strategies for the first release play differently"

for made in pig:python serde:rust; do
    xadmin game new "${made%:*}" --lang "${made#*:}" >printed
    follow "${made%:*}"
    passes mine/mine.py --game "./${made%:*}"
    rm -r mine
    echo "templates: a game in ${made#*:} builds and plays"
done
template general ./serde c
template xadmin-sdk ./pig rust

FROZEN=$ROOT/tests/strategies/frozen-abi
cp -r "$FROZEN" frozen
mv frozen/Cargo.toml.in frozen/Cargo.toml
cp "$ROOT/Cargo.lock" frozen/
build_frozen() {
    cargo build --quiet --release --manifest-path frozen/Cargo.toml --target-dir "$TARGET" "${@:2}"
    cp "$TARGET/release/libfrozen.so" "$1"
}
build_frozen libfrozen.so
passes ./libfrozen.so --game melburnia
cc -shared -fPIC -o libfrozen_c.so "$FROZEN/frozen.c"
passes ./libfrozen_c.so --game melburnia
echo "templates: the frozen Rust and C plugins play"

build_frozen libother.so --features other-layout
status=0
xadmin check ./libother.so --game melburnia --output table >report 2>&1 || status=$?
[ $status = 1 ] || fail "another layout gave status $status"
diff - report <<'END' || fail "another layout got the wrong report"
ok       load  a library
FAILED   abi   ABI mismatch: the plugin's table of functions is not the one that xadmin expects; rebuild it against this xadmin's SDK

./libother.so fails the check.
END
echo "templates: another layout is refused in one line"

cp -r "$ROOT/tests/strategies/programs" programs
javac programs/JavaBot.java
for program in node-bot java-bot shell-bot; do
    passes "$program" --plugins programs --game melburnia --games 4
    echo "templates: $program plays"
done
