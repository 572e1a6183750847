"""commands.py WORK PAGE...: follows each page from top to bottom, as its reader would.

    ```sh                is run, and every command in it must succeed
    ```sh no-run         is only listed
    ```json league.json  is written to that file, from the folder that the shell is in by then

A page has one shell, which starts in an empty folder with `xadmin` on its PATH. The README's starts
in a copy of the checkout. Whatever a page leaves running is ended.
"""

from __future__ import annotations

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pages import ROOT, Block, Page

# This only ends a page that hangs. One that works takes a few seconds.
LIMIT_SECONDS = 240

PRELUDE = r"""
set -eE -o pipefail
trap 'echo "$PAGE:$LINENO: status $? from: $BASH_COMMAND" >&2' ERR
"""

# CI has built xadmin already. It tests and installs it too, so those commands need only be the same.
README_CARGO = r"""
ci_runs() {
    local scripts
    scripts=$(sed -E 's/ --(locked|quiet|debug)//g' "$ROOT/.ci/run" "$ROOT/tests/checks/install.sh")
    grep -qE "^(step )?${1/ --locked/}( --root .*)?\$" <<<"$scripts" && return
    echo "CI does not run: $1" >&2
    return 1
}
cargo() {
    case "$*" in
    "run --release") xadmin ;;
    "run --release -- "*) xadmin "${@:4}" ;;
    *) ci_runs "cargo $*" ;;
    esac
}
"""


def is_skipped(block: Block) -> bool:
    return block.info[1:] == ["no-run"]


def commands(block: Block, private: Path) -> list[str]:
    """Gives the lines of shell that stand for a block, from its opening fence on."""
    if block.info == ["sh"]:
        # `set -e` lets `a && b` fail unseen, so the closing fence tests the last status.
        return ["", *block.lines, "(exit $?)"]
    if len(block.info) < 2 or is_skipped(block):
        return []
    text = "".join(f"{line}\n" for line in block.lines)
    source = private / f"block-{block.line}"
    source.write_text(text, encoding="utf-8")
    mode = "755" if text.startswith("#!") else "644"
    return [shlex.join(["install", "-D", "-m", mode, str(source), block.info[1]])]


def script(page: Page, private: Path) -> str:
    """Keeps each command on the line that it has in the page, so that a failure can name it."""
    lines: list[str] = []
    for block in page.blocks:
        lines += [""] * (block.line - 1 - len(lines)) + commands(block, private)
    return "\n".join(lines) + "\n"


def end_group(shell: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(shell.pid, signal.SIGKILL)
    shell.wait()


def follow(page: Page, private: Path) -> str | None:
    """Gives what the page printed if it failed."""
    folder, programs = private / "reader", private / "bin"
    prelude = PRELUDE
    if page.path == ROOT / "README.md":
        shutil.copytree(ROOT, folder, True, shutil.ignore_patterns("target", "dist", ".*"))
        prelude += README_CARGO
    else:
        folder.mkdir()
    programs.mkdir()
    (programs / "xadmin").symlink_to(Path(os.environ["XADMIN"]).resolve())
    (private / "page.sh").write_text(script(page, private), encoding="utf-8")
    path = f"{programs}:{os.environ['PATH']}"
    with open(private / "said", "w+", errors="replace") as said:
        shell = subprocess.Popen(
            ["bash", "-c", f"{prelude}source {shlex.quote(str(private / 'page.sh'))}"],
            cwd=folder,
            env={**os.environ, "PATH": path, "PAGE": page.name, "ROOT": str(ROOT)},
            stdin=subprocess.DEVNULL,
            stdout=said,
            stderr=said,
            start_new_session=True,
        )
        try:
            if shell.wait(LIMIT_SECONDS) == 0:
                return None
            ending = ""
        except subprocess.TimeoutExpired:
            ending = f"It had not ended after {LIMIT_SECONDS} s."
        finally:
            end_group(shell)
        said.seek(0)
        return "".join(said.readlines()[-40:]) + ending


def main() -> int:
    work, *paths = sys.argv[1:]
    status = 0
    for page in (Page(Path(path)) for path in paths):
        count = sum(block.info == ["sh"] for block in page.blocks)
        began = time.monotonic()
        failure = follow(page, Path(tempfile.mkdtemp(dir=work))) if count else "It has no commands."
        if failure is None:
            print(f"manual: {page.name}: ran {count} blocks in {time.monotonic() - began:.1f} s")
        else:
            status = 1
            print(f"FAILED: {page.name}\n{failure}")
        for block in filter(is_skipped, page.blocks):
            print(f"    not run: line {block.line}: {block.lines[0]}")
        sys.stdout.flush()
    return status


if __name__ == "__main__":
    sys.exit(main())
