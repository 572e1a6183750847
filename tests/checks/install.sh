#!/usr/bin/env bash
# Installed in each documented way, xadmin plays its bundled strategies and games.
source "$(dirname "$0")/lib/setup.sh"

# These two use the release build that is there already.
cargo install --quiet --locked --path . --root "$WORK/path"
mkdir -p "$WORK/package/bin"
tar -C "$WORK/package/bin" --strip-components=1 -xzf "$(harness/package.sh 2>/dev/null)"

# This one is built from a source that is then removed. A debug build shows that as well, far sooner.
NAME=xadmin-check-$$
git clone --quiet "$ROOT" "$WORK/$NAME"
mkdir -p "$WORK/target/debug"
for compiled in .fingerprint build deps; do
    [ ! -d "$BUILDS/debug/$compiled" ] || cp -a "$BUILDS/debug/$compiled" "$WORK/target/debug"
done
cargo install --quiet --locked --debug --git "file://$WORK/$NAME" --root "$WORK/git" --target-dir "$WORK/target"
rm -rf "${WORK:?}/$NAME" "$WORK/target" "${CARGO_HOME:-$HOME/.cargo}"/git/{checkouts,db}/"$NAME"-*

cd "$WORK"
for way in path git package; do
    sed 's/third-s/third-py/; 2,8s/third-py/third-s/' "$ROOT/tests/tournaments/3-in.json" |
        "$WORK/$way/bin/xadmin" 2>/dev/null | cmp - "$ROOT/tests/tournaments/3-out.json" ||
        fail "the $way install gave another result"
    "$WORK/$way/bin/xadmin" game check connect-four --games 2 >/dev/null ||
        fail "the $way install cannot play a bundled plugin game"
    echo "install: $way plays libraries, scripts and plugin games"
done
