#!/usr/bin/env bash
# Real uses of the libraries and runtimes that students choose give the same answers in the
# sandbox as without it.
source "$(dirname "$0")/lib/setup.sh"
need_python numpy scipy pandas scikit-learn numba pyinstaller
need objdump binutils
need javac default-jdk-headless
need node nodejs
need go golang-go
need g++ g++

mkdir "$WORK"/{team,tests}
cp tests/checks/runtimes/* "$WORK/team"
cd "$WORK/team"
echo 10 >../tests/1-in.json
echo 385 >../tests/1-out.json

cat >../game.json <<END
{"game": "melburnia", "format": "single", "limits": {"load_seconds": 120},
 "players": [{"name": "a", "strategy": "team/science.py"}, {"name": "b", "strategy": "constant"}]}
END
play() { "$XADMIN" run ../game.json --python "$VENV/bin/python" "$@"; }
sandboxed=$(play)
[[ $sandboxed != *cheaters* ]] || fail "the scientific player was ejected"
[ "$sandboxed" = "$(play --no-sandbox)" ] || fail "the sandbox changed the scientific player's moves"

"$VENV/bin/python" -m PyInstaller --onefile --log-level ERROR packed.py
javac Squares.java
go build -o go-squares squares.go
g++ -pthread -o squares squares.cpp
g++ -pthread -fsanitize=address -o sanitized squares.cpp
deep='ulimit -s 65536 && exec'
for program in dist/packed "java Squares" "java -Xms400m Squares" "node squares.js" ./go-squares \
    "$deep ./squares" "$deep ./sanitized"; do
    for flag in --sandbox --no-sandbox; do
        "$XADMIN" grade ../tests $flag --memory 512 --timeout 60 -- sh -c "$program" >/dev/null 2>../said ||
            fail "$program under $flag: $(cat ../said)"
    done
done
echo "runtimes: the scientific libraries, PyInstaller, Java, Node, Go and C++ work in the sandbox"
