"""Run the README's commands and the notebooks: python -m scripts.validate.examples [FILE...]

They run on this Python's crucible, each file in a scratch copy of examples/, with no key.
"""

import argparse
import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import crucible
from crucible.bench import Ranking
from scripts import ROOT

# A block of code, or a command in a line of text.
_CODE = re.compile(r"^```(\w*)\n(.*?)^```|`((?:\.venv/bin/)?crucible [^`]+)`", re.M | re.S)
# The steps that .ci/run, builds.py and the tests take already.
_SET_UP = ("python3 -m venv .venv", ".venv/bin/pip install -q .", ".venv/bin/crucible app")
_SECONDS = 600


@dataclass(frozen=True)
class Example:
    text: str
    arguments: list[str]  # For Python.
    shown: str = "..."  # What the page says that it prints.


def examples_in(page: str) -> Iterator[Example]:
    for match in _CODE.finditer(page):
        language, block, inline = match.groups()
        if inline:
            yield _command(inline)
        elif language == "python":
            yield Example("The Python block", ["-c", block])
        elif language == "console":
            for exchange in re.split(r"^\$ ", block, flags=re.M)[1:]:
                yield _command(*exchange.split("\n", 1))
        else:
            run_by_ci = (ROOT / ".ci" / "run").read_text(encoding="utf-8").splitlines()
            lines = [line for line in block.splitlines() if line not in run_by_ci]
            steps = [step for line in lines for step in line.split(" && ")]
            yield from (_command(step) for step in steps if step not in _SET_UP)


def _command(text: str, shown: str = "...") -> Example:
    program, *words = shlex.split(text, comments=True)
    if program not in ("crucible", ".venv/bin/crucible"):
        sys.exit(f"Nothing runs `{text}`. Teach this script to, or put its line in .ci/run.")
    return Example(text, ["-m", "crucible", *words], shown)


def check(path: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="crucible-examples-") as scratch:
        shutil.copytree(ROOT / "examples", Path(scratch, "examples"))
        (check_notebook if path.suffix == ".ipynb" else check_readme)(path, Path(scratch))


def check_readme(path: Path, folder: Path) -> None:
    for example in examples_in(path.read_text(encoding="utf-8")):
        start = time.monotonic()
        done = subprocess.run(
            [sys.executable, *example.arguments],
            cwd=folder,
            env=os.environ | {"PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=_SECONDS,
        )
        if done.returncode:
            sys.exit(f"{example.text} failed:\n{done.stdout}{done.stderr}")
        leeway = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        if not doctest.OutputChecker().check_output(example.shown, done.stdout, leeway):
            sys.exit(f"The README is out of date. {example.text} now prints:\n{done.stdout}")
        _passed(example.text, start)
    _require_the_player_first(folder / "poke-crucible-ranking.json")


def _require_the_player_first(path: Path) -> None:
    """The README's benchmark is on battles that `rules` played."""
    ranking = crucible.load(path)
    assert isinstance(ranking, Ranking)
    ratings = ranking.ratings
    assert list(ratings["model"]) == ["rules", "max-damage", "random"], ratings
    assert ratings["ci_low"][0] > ratings["ci_high"][2], ratings
    assert set(ranking.by_bin["bin"]) == {"unrated"}


def check_notebook(path: Path, folder: Path) -> None:
    start = time.monotonic()
    notebook = nbformat.read(path, as_version=4)
    if any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells):
        sys.exit(f"{path.name} holds outputs, which go stale. Clear them.")
    place = {"metadata": {"path": str(folder / "examples")}}
    NotebookClient(notebook, timeout=_SECONDS, resources=place).execute()
    # An error while a result draws itself is shown, and does not stop the notebook.
    for output in (output for cell in notebook.cells for output in cell.get("outputs", ())):
        if output.output_type == "error":
            sys.exit(f"{path.name} shows {output.ename}: {output.evalue}")
    _passed(path.name, start)


def _passed(name: str, start: float) -> None:
    print(f"{time.monotonic() - start:4.0f} s  {name}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    files = parser.parse_args().files
    everything = [ROOT / "README.md", *sorted((ROOT / "examples").glob("*.ipynb"))]
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_AUTH_TOKEN"))]:
        del os.environ[name]
    with ThreadPoolExecutor(2) as threads:  # Much of a short command's time is on one core.
        list(threads.map(check, files or everything))


if __name__ == "__main__":
    main()
