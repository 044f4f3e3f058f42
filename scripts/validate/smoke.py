"""Run a small job of each kind on the installed crucible.

    python -m scripts.validate.smoke [--plain]

It prints a hash of each result, which is the same for every build and every Python. The engine
must be compiled, or with --plain must not be. It needs nothing but crucible and Node.js.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from crucible.util.compiled import SLOW

TEAM = str(Path(__file__).absolute().parents[2] / "examples" / "tss.txt")
JOBS = {
    "showdown.json": ["eval", TEAM, "--battles=1", "--pilot=rules"],
    "engine.json": ["eval", TEAM, "--arena=engine", "--battles=4", "--pilot=rules"],
    "net.json": ["duel", "net", "rules", TEAM, "--arena=engine", "--total=4"],
    "search.json": ["duel", "search:20", "rules", TEAM, "--arena=engine", "--total=4"],
    "league.json": ["league", "run", "--model=rules", "--seeds=3"],
    "report.html": ["report", "engine.json"],
}
# A file opened in the system's own encoding would be misread on Windows.
_STRICT = {"PYTHONWARNDEFAULTENCODING": "1", "PYTHONWARNINGS": "default::EncodingWarning"}


def run(words: list[str], folder: Path) -> str:
    """What the command says on stderr."""
    command = [sys.executable, "-m", "crucible", *words]
    done = subprocess.run(command, cwd=folder, env=os.environ | _STRICT, capture_output=True)
    said = done.stderr.decode(errors="replace")
    warnings = [line for line in said.splitlines() if "EncodingWarning" in line]
    if done.returncode or any(f"{os.sep}crucible{os.sep}" in line for line in warnings):
        sys.exit(f"`crucible {' '.join(words)}` failed:\n{said}")
    return said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plain", action="store_true", help="the engine is not compiled")
    is_plain = parser.parse_args().plain
    # On Windows, a worker that is still on its way out holds the folder.
    with tempfile.TemporaryDirectory(prefix="crucible-", ignore_cleanup_errors=True) as scratch:
        for out, words in JOBS.items():
            said = run([*words, f"--out={out}"], Path(scratch))
            if "--arena=engine" in words and (SLOW in said) != is_plain:
                sys.exit(f"{words[0]} should {'' if is_plain else 'not '}say that it is slow.")
            print(hashlib.sha256(Path(scratch, out).read_bytes()).hexdigest()[:16], out)


if __name__ == "__main__":
    main()
