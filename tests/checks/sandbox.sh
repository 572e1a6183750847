#!/usr/bin/env bash
# The sandbox's tests as root and as an unprivileged user, a machine that is short of disk and of
# process slots, the autograder on a kernel without Landlock, and the fair clock on a shared core.
source "$(dirname "$0")/lib/setup.sh"
need setpriv util-linux
need /usr/bin/python3 python3

pair='[{"name": "a", "strategy": "constant"}, {"name": "b", "strategy": "constant"}]'
said=$(echo "{\"game\": \"melburnia\", \"max_games\": 1, \"players\": $pair}" | "$XADMIN" 2>&1 >/dev/null)
[ -z "$said" ] || fail "not every guard can be tried here: $said"

# Copied, because an unprivileged user may not be able to enter the checkout.
suite=${SUITE:-$(cargo test --locked --test suite --no-run 2>&1 | sed -n 's/.*Executable.*(\(.*\))$/\1/p')}
cp "$suite" "$WORK/suite"
cp "$XADMIN" "$WORK/xadmin"
chmod 755 "$WORK"

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
as_user() {
    local user=$1
    shift
    echo "--- as user $user: $*"
    (cd "$WORK" && $sudo setpriv --reuid="$user" --regid="$user" --clear-groups \
        env PATH=/usr/bin:/bin XADMIN_UNDER_TEST="$WORK/xadmin" ./suite "$@")
}
as_user 0 --include-ignored sandbox::
as_user 65534 sandbox::
as_user 65534 --ignored sandbox::caps
"$suite" --ignored clock::
