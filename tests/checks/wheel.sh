#!/usr/bin/env bash
# With the wheel alone, in a clean venv outside the checkout, a student can do all that they need.
source "$(dirname "$0")/lib/setup.sh"
need node nodejs
need gdb gdb
need make make
need g++ g++
need_packages
cd "$WORK"
python3 -m venv venv
venv/bin/pip install --quiet --no-index "$WHEEL"
venv/bin/pip install --quiet pytest==9.2.0 pyright==1.1.414
ln -s "$(command -v node)" venv/bin/node
# No Rust, and nothing of the checkout.
export PATH=$WORK/venv/bin:/usr/bin:/bin PYRIGHT_PYTHON_IGNORE_WARNINGS=1
unset PYTHONPATH XADMIN_PYTHON

quietly() {
    "$@" >"$WORK/said" 2>&1 || fail "$* in $PWD: $(cat "$WORK/said")"
}

xadmin <"$ROOT/tests/tournaments/3-in.json" 2>/dev/null | cmp - "$ROOT/tests/tournaments/3-out.json" ||
    fail "the wheel gave another result"
echo "wheel: it plays a knockout"

# Only this binary is linked by zig, so `cargo test` cannot show that it has the system's unwinder.
g++ -shared -fPIC -o libthrows.so -x c++ - <<'END'
#include <stdexcept>
extern "C" const char *xadmin_identify() { throw std::out_of_range("no such column"); }
extern "C" void xadmin_create() {}
extern "C" void xadmin_call() {}
extern "C" void xadmin_drop() {}
END
xadmin check ./libthrows.so >said 2>&1 || true
grep -q 'no such column' said || fail "a C++ exception was not named: $(cat said)"
echo "wheel: it names a C++ library's exception"

quietly xadmin game new pig --lang python
mkdir script
cat >script/train.py <<'END'
# pyright: strict
from xadmin import local, setup, tsuro

assert setup["seed"] == 0 and tsuro.Board([]).starts()
match = local.Game("pig").play("careful", "random", seed=1)
assert len(match.scores) == 2 and match.winners
END
quietly python script/train.py
quietly pyright script
python -c 'import pathlib, xadmin; assert pathlib.Path(xadmin.__file__).with_name("py.typed").exists()'
echo "wheel: its package is typed, and plays a game in process"

python -B "$ROOT/tests/checks/wheel/debugging.py"

for game in tsuro melburnia connect-four fish ./pig; do
    quietly xadmin new "my-${game#./}" --game "$game" --lang python
done
echo '{"share": []}' | install -D /dev/stdin pig/template/league.json
quietly xadmin new my-private --game ./pig --lang python
(cd my-connect-four && quietly pytest && quietly pyright)
echo "wheel: a new project passes pytest and pyright beside it"

# As on a system where xadmin does not run.
quietly pip uninstall --yes xadmin
rm -r pig
for project in my-*; do
    (cd "$project" && python -m unittest 2>&1 | grep "^Ran [1-9]" >/dev/null && quietly python -m unittest && quietly python "$project.py")
done
# This time pyright looks into the copy of the package too.
sed -i '/^ignore/d' my-tsuro/pyproject.toml
(cd my-tsuro && quietly pyright --pythonplatform Windows)
echo "wheel: without it, each game's project passes its tests, and the package uses nothing that Windows lacks"
