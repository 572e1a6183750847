#!/bin/sh
# Builds the release package: dist/xadmin-VERSION-ARCH-linux.tar.gz, holding the binary and its manual.
set -eu
cd "$(dirname "$0")/.."
cargo build --release --locked
binary=${CARGO_TARGET_DIR:-target}/release/xadmin
name=xadmin-$("$binary" --version | cut -d' ' -f2)-$(uname -m)-linux

rm -rf "dist/$name"
mkdir -p "dist/$name"
cp -R "$binary" README.md loader.md slow.md docs "dist/$name"
tar -C dist -czf "dist/$name.tar.gz" "$name"
rm -r "dist/$name"
echo "dist/$name.tar.gz"
