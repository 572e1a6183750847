#!/usr/bin/env bash
# Reads grade's and fest's reports with other people's parsers, runs the example autograder on a
# Java submission, and looks at grade on a terminal.
source "$(dirname "$0")/lib/setup.sh"
need javac default-jdk-headless
cd "$WORK"

pair() {
    mkdir -p "$(dirname "$1")"
    printf %b "$2" >"$1-in.json"
    printf %b "$3" >"$1-out.json"
}

# Names, values and output that have broken other graders' reports.
odd='class/=1+1,"<b>&'
pair "$odd/1" 1 1.0
pair "$odd/2" '"]]></failure>\xef\xbf\xbf"' '"\\u0000"'
pair "$odd/"$'\xfe\e[31m-3' 3 3
pair "$odd/"$'\xff\e[31m-3' 3 3
pair "$odd/4" 4 'not JSON'
cat >"$odd/xadmin" <<'EOF'
#!/bin/sh
input=$(cat)
printf '\377\033[31m\000<&' >&2
if [ "$input" = 3 ]; then printf '\377'; else echo "$input"; fi
EOF
chmod +x "$odd/xadmin"
"$XADMIN" grade class --junit junit.xml --gradescope results.json -- "$odd/xadmin" \
    >grade.json 2>said && fail "failing tests gave status 0"
"$XADMIN" fest class --csv fest.csv --feedback notes -- cat >fest.json 2>said

mkdir -p auto/{source,results,submission/src/parts}
cp "$XADMIN" auto/source/xadmin
pair auto/source/tests/1 20 40
pair auto/source/tests/hidden/1 4 8
pair auto/source/tests/hidden/2 4 9
AUTOGRADER=$WORK/auto "$ROOT/docs/gradescope/run_autograder" >said 2>&1
cp auto/results/results.json unsubmitted.json
cat >auto/submission/src/parts/Twice.java <<'EOF'
package parts;
public class Twice { public static int of(int n) { return 2 * n; } }
EOF
cat >auto/submission/src/Main.java <<'EOF'
public class Main {
    public static void main(String[] arguments) {
        System.out.println(parts.Twice.of(new java.util.Scanner(System.in).nextInt()));
    }
}
EOF
(cd auto/submission && javac -d classes src/Main.java src/parts/Twice.java)
printf '#!/bin/sh\nexec java -cp classes Main\n' >auto/submission/xadmin
AUTOGRADER=$WORK/auto "$ROOT/docs/gradescope/run_autograder" >said 2>&1

python3 - <<'EOF'
import csv, json, os, pty, subprocess
from xml.etree import ElementTree


def load(path):
    return json.load(open(path, encoding="utf-8"))


suite = ElementTree.parse("junit.xml").find("testsuite")
assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["5", "3", "1"], suite.attrib
assert len({case.get("name") for case in suite.iter("testcase")}) == 5
assert sorted(it.get("type") for it in suite.iter("failure")) == ["invalid output"] * 2 + ["wrong"]

results = load("results.json")
assert results["score"] == 1 and results["output_format"] == "text", results
assert sorted(test["status"] for test in results["tests"]) == ["failed"] * 4 + ["passed"]
for test in results["tests"]:
    assert test["output_format"] == "text" and "\x1b" not in test["name"] + test["output"], test
assert load("grade.json")["counts"]["invalid-output"] == 2

[row] = csv.DictReader(open("fest.csv", encoding="utf-8"))
assert (row["team"], row["passed"], row["total"]) == ("'=1+1,\"<b>&", "1", "2"), row
assert load("fest.json")["matrix"] == [[1]]
assert os.listdir("notes") == ['=1+1,"<b>&.txt']

assert load("unsubmitted.json")["score"] == 0
java = load("auto/results/results.json")
marks = [(test["score"], test["max_score"], test["visibility"]) for test in java["tests"]]
assert marks == [(1, 1, "visible"), (2, 2, "after_published"), (0, 2, "after_published")], java


def on_terminal(**variables):
    ours, theirs = pty.openpty()
    command = [os.environ["XADMIN"], "grade", "auto/source/tests", "--", "cat"]
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm", **variables}
    child = subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 4096):
            shown += chunk
    except OSError:  # How Linux says that the other end has closed.
        pass
    assert child.wait() == 1
    return shown


coloured, plain = on_terminal(), on_terminal(NO_COLOR="1")
assert b"\x1b[31m3 wrong" in coloured and b"/3 tests" in coloured, coloured
assert b"3 tests: 3 wrong" in plain and b"\x1b[31m" not in plain, plain
EOF
echo "reports: JUnit, Gradescope, JSON and CSV parse; the autograder and the terminal work"
