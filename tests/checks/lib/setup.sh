# Sourced by each check. Moves to the top of the checkout, and sets XADMIN (the binary to check,
# built here unless the caller names one) and WORK (a folder that is removed at the end).
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
ROOT=$PWD
BUILDS=${CARGO_TARGET_DIR:-$ROOT/target}

if [ -z "${XADMIN:-}" ]; then
    cargo build --release --locked --quiet
    XADMIN=$BUILDS/release/xadmin
fi
export XADMIN
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Checks may run side by side, but only one of them installs at a time.
alone() {
    flock --close "$ROOT/tests/checks/lib/setup.sh" "$@"
}

# need COMMAND PACKAGE...: installs Debian's packages unless the command is there.
need() {
    command -v "$1" >/dev/null && return
    shift
    local sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    alone $sudo apt-get update -qq
    alone $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# need_python PACKAGE...: sets VENV to a virtual environment that has these packages.
need_python() {
    VENV=${VENV:-$BUILDS/venv}
    [ -x "$VENV/bin/python" ] || python3 -m venv "$VENV"
    alone "$VENV/bin/python" -m pip install --quiet "$@"
}

# Sets WHEEL and ARCHIVE to the packages in XADMIN_DIST, or else builds them.
need_packages() {
    local dist=${XADMIN_DIST:-$WORK/dist}
    [ -n "${XADMIN_DIST:-}" ] || alone "$ROOT/harness/package.sh" "$dist" >/dev/null
    WHEEL=$(realpath -e "$dist"/xadmin-*.whl)
    ARCHIVE=$(realpath -e "$dist"/xadmin-*.tar.gz)
}

# Sets SHARED to the course material beside the checkout, or says that it is absent and fails.
has_shared() {
    SHARED=$ROOT/../shared
    [ -d "$SHARED" ] && return
    echo "NOT RUN: the part of $(basename "$0") that needs the course material in ../shared"
    return 1
}
