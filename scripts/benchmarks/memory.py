"""Resident memory of the parent, the workers and the servers, through one long run.

    python -m scripts.benchmarks.memory FILE... [--battles 5000] [--rows 10] [--out RESULT.json]

The Teams play a round robin of at least that many battles. Garbage collection makes memory saw up
and down, so a row is the mean since the row before. A leak shows as a column that never stops
climbing.
"""

import argparse
import contextlib
import math
from statistics import fmean

import psutil

import crucible
from crucible import defaults
from scripts.common.logbook import Logbook

PARTS = ("parent", "workers", "servers")
SAMPLES_A_ROW = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--out", help="where to save the result")
    parser.add_argument("--battles", type=int, default=5000)
    parser.add_argument("--rows", type=int, default=10, help="of the table")
    arguments = parser.parse_args()
    book, teams = Logbook(defaults.SEED), crucible.read_teams(arguments.files)
    each = math.ceil(arguments.battles / math.comb(len(teams), 2))

    samples: list[dict[str, float]] = []
    seen: set[int] = set()

    def watch(finished: int, total: int) -> None:
        if _ends_a_part(finished, total, arguments.rows * SAMPLES_A_ROW):
            children = psutil.Process().children()
            seen.update(child.pid for child in children)
            samples.append(_megabytes(children))
        if _ends_a_part(finished, total, arguments.rows):
            means = [fmean(sample[part] for sample in samples) for part in PARTS]
            cells = (f"{mean:.0f} MB" for mean in [*means, sum(means)])
            book.add(_row(f"{finished:,}", *cells), battles=finished, megabytes=means)
            samples.clear()

    book.add(_row("battles", *PARTS, "in all"))
    result = crucible.evaluate(
        teams, mode="round-robin", battles=each, pilot="rules", progress=watch
    )
    replaced = len(seen - {child.pid for child in psutil.Process().children()})
    turns = result.battles["turns"].sum()
    book.add(f"{turns:,} turns, {len(result.failed)} failed battles, {replaced} processes replaced")
    if arguments.out:
        result.save(arguments.out)


def _ends_a_part(finished: int, total: int, parts: int) -> bool:
    return finished > 0 and finished * parts // total > (finished - 1) * parts // total


def _megabytes(children: list[psutil.Process]) -> dict[str, float]:
    sizes = {"parent": psutil.Process().memory_info().rss, "workers": 0, "servers": 0}
    for child in children:
        with contextlib.suppress(psutil.NoSuchProcess):
            is_server = "dist/server/index.js" in child.cmdline()
            sizes["servers" if is_server else "workers"] += child.memory_info().rss
    return {part: size / 1e6 for part, size in sizes.items()}


def _row(*cells: str) -> str:
    return "".join(f"{cell:>10}" for cell in cells)


if __name__ == "__main__":
    main()
