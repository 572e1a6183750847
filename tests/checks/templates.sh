#!/usr/bin/env bash
# Each template of `xadmin new` builds and plays by the commands that it prints, plugins built for
# the first ABI still load, and programs in Node, Java and the shell play in the sandbox.
source "$(dirname "$0")/lib/setup.sh"
need make make
need node nodejs
need javac default-jdk-headless

# Every crate here builds in one folder, so that their dependencies are compiled once.
TARGET=$ROOT/target/templates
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

# template NAME GAME LANGUAGE: leaves its league's standings, without the name, in GAME.LANGUAGE.
template() {
    xadmin new "$1" --game "$2" --lang "$3" | sed -n 's/^  //p' >commands
    [ "$3" != rust ] || ln -s "$TARGET" "$1/target"
    CFLAGS='-O2 -std=c99 -Wall -Wextra -pedantic -Werror' bash -e commands >output 2>errors ||
        fail "the $2 template in $3: $(cat output errors)"
    ! grep -i '^warning' errors || fail "the $2 template in $3 builds with warnings"
    grep -q '"passed":true' output || fail "the $2 template in $3 was not checked"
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
# Names that mean something to Rust or Cargo.
for name in type serde xadmin-sdk; do
    template "$name" melburnia rust
done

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
