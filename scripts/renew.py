"""Renew the manual's figures: python -m scripts.renew DATA [WORD...]

Where a line of the manual gives a script's command and ends in a colon, the tables under it are
that script's. A row of the README takes the cells of the manual's row that begins alike.

It takes hours, on a machine that is otherwise idle. What it has measured on the same package is
kept, so it can be stopped and run again. With WORDS, it runs only the commands that hold one,
and runs them afresh.
"""

import re
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote_plus

from crucible.util.files import write_atomically
from scripts import ROOT
from scripts.common import logbook, real_teams

PAGES = sorted((ROOT / "docs").glob("*.md"))
README = ROOT / "README.md"

_ROW = re.compile(r"^\| (.+?) \|.*", re.M)
_TABLES = re.compile(r"`python -m (scripts\.[^`]+)`.*:\n\n((?:\|.*\n)+(?:\n(?:\|.*\n)+)*)")
_PLACEHOLDER = re.compile(r"^[A-Z_]+(?=/|$)")


def commands_in(page: str) -> list[str]:
    return [match[1] for match in _TABLES.finditer(page)]


def with_tables(page: str, command: str, printed: str) -> str:
    rows = "".join(re.findall(r"^\|.*\n", printed, re.M))
    tables = re.sub(r"(?<=\n)(?=.*\n\|---)", "\n", rows)
    for match in _TABLES.finditer(page):
        if match[1] == command and tables:
            return page[: match.start(2)] + tables + page[match.end(2) :]
    raise ValueError(f"{command} printed no table.")


def with_headlines(readme: str, manual: str) -> str:
    """Its section of figures may have no row of its own, since nothing would renew that."""
    rows = {row[1]: row[0] for row in _ROW.finditer(manual)}
    start = readme.index("|---", readme.index("## Figures"))
    end = readme.index("\n\n", start)
    renewed = _ROW.sub(lambda row: rows[row[1]], readme[start:end])
    return readme[:start] + renewed + readme[end:]


def measured(command: str, places: Mapping[str, str], is_afresh: bool) -> str:
    """What it prints. Its words in capitals stand for `places`."""
    kept = logbook.FOLDER / _package_digest() / f"{quote_plus(command)}.txt"
    if is_afresh or not kept.exists():
        words = [_PLACEHOLDER.sub(lambda name: places[name[0]], w) for w in shlex.split(command)]
        write_atomically(kept, _printed_by([sys.executable, "-m", *words]))
    return kept.read_text(encoding="utf-8")


def _printed_by(words: Sequence[str]) -> str:
    """It is shown as it comes, too."""
    lines = []
    with subprocess.Popen(words, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8") as process:
        for line in process.stdout or ():
            print(line, end="", flush=True)
            lines.append(line)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, shlex.join(words))
    return "".join(lines)


def _package_digest() -> str:
    """It leaves out the one file that is itself a measurement."""
    paths = sorted(path for path in (ROOT / "crucible").rglob("*.*") if path.is_file())
    return logbook.digest_of(*(p for p in paths if p.suffix != ".pyc" and p.name != "lean.json"))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--foul-play", metavar="FILE.py:Player", help="see docs/pilots.md")
    given = parser.parse_args()
    places, failures = {"DATA": str(given.data.absolute()), "FOUL_PLAY": given.foul_play}, []
    for page in PAGES:
        for command in commands_in(_read(page)):
            if given.words and not any(word in command for word in given.words):
                continue
            if "FOUL_PLAY" in command and not given.foul_play:
                failures.append(f"{command} needs --foul-play.")
                continue
            print(f"\n{page.name}: {command}", flush=True)
            try:
                printed = measured(command, places, bool(given.words))
                write_atomically(page, with_tables(_read(page), command, printed))
            except (subprocess.CalledProcessError, ValueError) as error:
                failures.append(str(error))
    write_atomically(README, with_headlines(_read(README), "".join(map(_read, PAGES))))
    if failures:
        sys.exit("\n".join(["These figures were not renewed:", *failures]))


if __name__ == "__main__":
    main()
