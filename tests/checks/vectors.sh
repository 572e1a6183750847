#!/bin/sh
# Holds both games' rules, and the Python helper, to the vectors in ../shared.
set -eu
cd "$(dirname "$0")/../.."

if [ ! -d ../shared ]; then
    echo "vectors: NOT RUN, because ../shared is absent"
    exit 0
fi
XADMIN_VECTORS="$PWD/../shared/vectors" \
    cargo test --test rules -- --ignored --nocapture vectors::
