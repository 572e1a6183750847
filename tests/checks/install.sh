#!/usr/bin/env bash
# Installed in each documented way, with the checkout then gone, xadmin plays its bundled strategies.
source "$(dirname "$0")/lib/setup.sh"
unset XADMIN_BUNDLE_TARGET_DIR

git clone --quiet "$ROOT" "$WORK/checkout"
# One build folder serves all three, so that the dependencies are compiled once.
export CARGO_TARGET_DIR=$WORK/target
(cd "$WORK/checkout" && cargo install --quiet --locked --path . --root "$WORK/path" && harness/package.sh)
mkdir -p "$WORK/package/bin"
tar -C "$WORK/package/bin" --strip-components=1 -xzf "$WORK"/checkout/dist/*.tar.gz
cargo install --quiet --locked --git "file://$WORK/checkout" --root "$WORK/git"
rm -rf "$WORK/checkout" "$WORK/target"

cd "$WORK"
for way in path git package; do
    sed 's/third-s/third-py/; 2,8s/third-py/third-s/' "$ROOT/tests/tournaments/3-in.json" |
        "$WORK/$way/bin/xadmin" 2>/dev/null | cmp - "$ROOT/tests/tournaments/3-out.json" ||
        fail "the $way install gave another result"
    echo "install: $way plays libraries and scripts"
done
