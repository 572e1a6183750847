#!/bin/sh
# Builds the wheel and the release archive in dist/, or in the folder given, and prints their paths.
# Both hold one binary, which zig links against an old glibc so that it runs on any recent Linux.
set -eu
dist=$(realpath -m "${1:-$(dirname "$0")/../dist}")
cd "$(dirname "$0")/.."
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR
# Bundled strategies that another linker made would be built again at each change of linker.
export XADMIN_BUNDLE_TARGET_DIR="$CARGO_TARGET_DIR/bundle-portable"
target=$(uname -m)-unknown-linux-gnu

tools=$CARGO_TARGET_DIR/packaging
[ -x "$tools/bin/python" ] || python3 -m venv "$tools"
"$tools/bin/python" -m pip install --quiet --disable-pip-version-check maturin==1.16.0 ziglang==0.15.2 >&2
# zig would link an unwinder of its own, which crashes on an exception that a C++ library throws
# with the system's. What the builder's copy needs of glibc is no concern of the binary's.
unwinder=$(realpath "$(cc -print-file-name=libgcc_s.so.1)")
(cd harness && PATH=$tools/bin:$PATH maturin build --release --locked --target "$target" \
    --zig --compatibility manylinux_2_28 --out "$dist" \
    -- -C link-arg="$unwinder" -C link-arg=-Wl,--allow-shlib-undefined >&2)

binary=$CARGO_TARGET_DIR/$target/release/xadmin
version=$("$binary" --version | cut -d' ' -f2)
name=xadmin-$version-$(uname -m)-linux
rm -rf "${dist:?}/$name"
mkdir "$dist/$name"
cp -R "$binary" README.md loader.md slow.md docs "$dist/$name"
tar -C "$dist" -czf "$dist/$name.tar.gz" "$name"
rm -r "${dist:?}/$name"
printf '%s\n' "$dist/xadmin-$version"-*.whl "$dist/$name.tar.gz"
