"""Time the `threats` command, from start to end, on the Teams in some files, or on the examples."""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

import crucible
from scripts import ROOT
from scripts.common.logbook import Logbook


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", default=[*ROOT.glob("examples/*.txt")])
    files, book, seconds = parser.parse_args().files, Logbook(seed=None), []
    for team in crucible.read_teams(files):
        start = time.perf_counter()
        command = [sys.executable, "-m", "crucible", "threats"]
        subprocess.run(command, input=team.paste.encode(), capture_output=True, check=True)
        seconds.append(time.perf_counter() - start)
    median, worst = statistics.median(seconds), max(seconds)
    book.table("Teams", "Median time of the whole command", "Slowest")
    book.row(len(seconds), f"{median:.1f} s", f"{worst:.1f} s")


if __name__ == "__main__":
    main()
