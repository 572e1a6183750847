#!/usr/bin/env bash
# A hand-in with a dependency builds and passes in the sandbox, with no network, for pip, npm and
# Cargo; and Maven starts. These are the recipes of docs/reference/builds.md.
source "$(dirname "$0")/lib/setup.sh"
need npm npm
need mvn maven
need_python six==1.17.0
cd "$WORK"
mkdir tests
echo 20 >tests/1.in
echo 41 >tests/1.ans

# passes NAME BUILD RUN: the hand-in NAME/work gets full marks, with NAME/staff laid over it.
passes() {
    mkdir -p "$1/staff"
    cat >"$1/assignment.json" <<END
{"overlay": "staff", "build": "$2", "parts": [{"name": "t", "tests": "../tests", "run": $3, "points": 1}]}
END
    "$XADMIN" mark "$1/assignment.json" "$1/work" --one --output table >said 2>&1 || true
    grep -q '^total: 1 of 1' said || fail "$1: $(cat said)"
    echo "$1 passes"
}

mkdir -p pip/work
echo six >pip/work/requirements.txt
echo 'import six; print(2 * int(six.moves.input()) + 1)' >pip/work/main.py
"$VENV/bin/python" -m pip download --quiet --dest pip/staff/wheels six==1.17.0
cp -r pip venv
cp -r pip lacking
rm lacking/staff/wheels/*
(passes lacking 'python3 -m pip install --user --ignore-installed -r requirements.txt' '["true"]') 2>/dev/null &&
    fail "a build passed without its package"
grep -qi held said || fail "a package that staff have not fetched did not hold the mark: $(cat said)"
passes pip 'python3 -m pip install --user --ignore-installed --find-links wheels -r requirements.txt' '["python3", "main.py"]'
passes venv 'python3 -m venv .venv && .venv/bin/pip install --find-links wheels -r requirements.txt' '[".venv/bin/python", "main.py"]'

mkdir -p npm/work
echo '{"name": "work", "dependencies": {"is-number": "7.0.0"}}' >npm/work/package.json
cat >npm/work/main.js <<'END'
const number = require("fs").readFileSync(0, "utf8").trim();
console.log(require("is-number")(number) ? 2 * number + 1 : "no");
END
(cd npm/work && npm install --silent && npm ci --silent --cache ../staff/packages && rm -r node_modules)
registry=$(npm config get registry)
passes npm "npm ci --cache packages --registry $registry" '["node", "main.js"]'

mkdir -p cargo/work/src cargo/staff/.cargo
printf '[package]\nname = "work"\nedition = "2021"\n[dependencies]\nitoa = "1"\n' >cargo/work/Cargo.toml
cat >cargo/work/src/main.rs <<'END'
fn main() {
    let number: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    println!("{}", itoa::Buffer::new().format(2 * number + 1));
}
END
(cd cargo/staff && cargo vendor --respect-source-config --manifest-path ../work/Cargo.toml >/dev/null 2>&1)
printf '[source.crates-io]\nreplace-with = "staff"\n[source.staff]\ndirectory = "vendor"\n' >cargo/staff/.cargo/config.toml
passes cargo 'cargo build --release' '["target/release/work"]'

mkdir -p maven/work
echo 'print(2 * int(input()) + 1)' >maven/work/main.py
passes maven 'mvn --offline --version' '["python3", "main.py"]'
