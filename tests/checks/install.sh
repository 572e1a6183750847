#!/usr/bin/env bash
# Installed in each documented way, xadmin plays its bundled strategies and games, and its packages
# need no more than glibc 2.28. wheel.sh goes on from there with the wheel.
source "$(dirname "$0")/lib/setup.sh"

need_packages
mkdir -p "$WORK/package/bin"
tar -C "$WORK/package/bin" --strip-components=1 -xzf "$ARCHIVE"
python3 -m zipfile -e "$WHEEL" "$WORK/wheel"
binary=$WORK/package/bin/xadmin
cmp "$binary" "$WORK"/wheel/*.data/scripts/xadmin || fail "the wheel and the archive hold different binaries"
[[ $WHEEL = *-py3-none-manylinux_2_28_* ]] || fail "the wheel is tagged as $WHEEL"

# Reading the bytes takes in the bundled strategies' libraries, which ELF tools would pass over.
libraries=$(grep -aoE 'lib[a-z_+]+\.so\.[0-9]+' "$binary" | sort | uniq -c)
crates=$(printf '%s\n' plugins/*/strategies/*/Cargo.toml | wc -l)
[ "$(awk '$2 == "libc.so.6" { print $1 }' <<<"$libraries")" -gt "$crates" ] ||
    fail "the bundled libraries were not seen: $libraries"
! grep -vE ' lib(c|m|dl|pthread|rt|util|gcc_s)\.so' <<<"$libraries" || fail "the binary needs more than glibc and libgcc"
newest=$( (echo GLIBC_2.28 && grep -aoE 'GLIBC_([0-9.]+|ABI_[A-Z_]+)' "$binary") | sort -V | tail -n 1)
[ "$newest" = GLIBC_2.28 ] || fail "the binary or a bundled library needs $newest"
echo "install: the binary and its $crates libraries need no more than glibc 2.28"

# Debug builds show these two as well, far sooner.
cargo install --quiet --locked --debug --path . --root "$WORK/path"

# This one is built from a source that is then removed.
NAME=xadmin-check-$$
git clone --quiet "$ROOT" "$WORK/$NAME"
mkdir -p "$WORK/target/debug"
for compiled in .fingerprint build deps; do
    [ ! -d "$BUILDS/debug/$compiled" ] || cp -a "$BUILDS/debug/$compiled" "$WORK/target/debug"
done
cargo install --quiet --locked --debug --git "file://$WORK/$NAME" --root "$WORK/git" --target-dir "$WORK/target"
rm -rf "${WORK:?}/$NAME" "$WORK/target" "${CARGO_HOME:-$HOME/.cargo}"/git/{checkouts,db}/"$NAME"-*

cd "$WORK"
# The sed gives some third-s players the Python version, so that scripts play too.
for way in path git package; do
    sed 's/third-s/third-py/; 2,8s/third-py/third-s/' "$ROOT/tests/tournaments/3-in.json" |
        "$WORK/$way/bin/xadmin" 2>/dev/null | cmp - "$ROOT/tests/tournaments/3-out.json" ||
        fail "the $way install gave another result"
    "$WORK/$way/bin/xadmin" game check connect-four --games 2 >/dev/null ||
        fail "the $way install cannot play a bundled plugin game"
    echo "install: $way plays libraries, scripts and plugin games"
done
