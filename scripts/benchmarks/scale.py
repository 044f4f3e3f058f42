"""Time and memory of `crucible eval --arena engine`, as the battles and the Pairings grow tenfold.

    python -m scripts.benchmarks.scale [TEAMSxBATTLES...]

A case is so many generated Teams against g1's 16, with so many battles a Pairing. Memory is the
peak of the command, its workers and its server together. To load the result is
`crucible.load` and `battles`, in a new process.
"""

import argparse
import contextlib
import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from crucible import defaults
from crucible.sets.dealer.dealing import Originals, dealt
from crucible.sets.dealer.metagame import shipped
from scripts.common.logbook import Logbook

CASES = ("5x125", "5x12500", "200x2", "2000x2")
COLUMNS = ("Teams", "Battles", "Seconds", "Memory", "Result file", "Time to load it")
OPEN = "import crucible, sys; crucible.load(sys.argv[1]).battles"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--pilot", default="rules")
    given = parser.parse_args()
    cases = [[*map(int, case.split("x"))] for case in given.cases]
    book = Logbook(defaults.SEED)
    book.table(*COLUMNS)
    with tempfile.TemporaryDirectory() as scratch:
        backup, out = Path(scratch, "teams.txt"), Path(scratch, "result.json")
        for count, each in cases:
            batches = dealt(shipped(), Originals([]), "scale")
            teams = enumerate(itertools.islice(itertools.chain.from_iterable(batches), count))
            backup.write_text("".join(f"=== {at} ===\n{team.paste}\n" for at, team in teams))
            words = ["eval", backup, "--arena=engine", f"--battles={each}", f"--out={out}"]
            seconds, peak = _measured(
                "-m", "crucible", *words, "--no-resume", "--pilot", given.pilot
            )
            counts = (f"{number:,.0f}" for number in (count, 16 * count * each, seconds))
            sizes = (f"{size:,.0f} MB" for size in (peak, out.stat().st_size / 1e6))
            book.row(*counts, *sizes, f"{_measured('-c', OPEN, out)[0]:.1f} s")


def _measured(*words: object) -> tuple[float, float]:
    """The seconds that Python takes over these arguments, and the most megabytes that it holds."""
    began, peak = time.monotonic(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen([sys.executable, *map(str, words)], stdout=log, stderr=log)
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            with contextlib.suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(0.2)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read()[-2000:])
    return time.monotonic() - began, peak / 1e6


if __name__ == "__main__":
    main()
