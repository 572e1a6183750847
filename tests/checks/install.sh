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
cargo install --quiet --locked --debug --git "file://$WORK/$NAME" --root "$WORK/git" \
    --target-dir "${CARGO_TARGET_DIR:-$ROOT/target}"
rm -rf "${WORK:?}/$NAME" "${CARGO_HOME:-$HOME/.cargo}"/git/{checkouts,db}/"$NAME"-*

cd "$WORK"
for way in path git package; do
    sed 's/third-s/third-py/; 2,8s/third-py/third-s/' "$ROOT/tests/tournaments/3-in.json" |
        "$WORK/$way/bin/xadmin" 2>/dev/null | cmp - "$ROOT/tests/tournaments/3-out.json" ||
        fail "the $way install gave another result"
    "$WORK/$way/bin/xadmin" game check connect-four --games 2 >/dev/null ||
        fail "the $way install cannot play a bundled plugin game"
    echo "install: $way plays libraries, scripts and plugin games"
done
