"""Time the calculator: a Team against the whole library, both ways, and a sample of KO chances."""

import argparse
import random
import time

import crucible
from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.fresh import built, roll_table
from crucible.sets.library import FITTED
from scripts import ROOT
from scripts.common.logbook import Logbook

REPEATS = 5
ENCOUNTERS = 300


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    book, rng = Logbook(0), random.Random(0)
    team = crucible.read_teams(ROOT / "examples" / "tss.txt")[0].members
    library = [each.member for sets in FITTED.sets.values() for each in sets]

    seconds = []
    for _ in range(REPEATS):
        built.cache_clear()  # Working out each set's stats is part of the job.
        start = time.process_time()
        tables = roll_table(team, library) + roll_table(library, team)
        seconds.append(time.process_time() - start)
    count = sum(len(attacks) for row in tables for attacks in row)
    each = sorted(seconds)[REPEATS // 2] / count * 1e6
    book.table("Job", "CPU time")
    book.row(f"One attack's rolls, of {count:,} between a Team and the library", f"{each:.1f} µs")

    pairs = ((rng.choice(team), rng.choice(library)) for _ in range(ENCOUNTERS))
    encounters = [Encounter(Fighter(ours), Fighter(theirs)) for ours, theirs in pairs]
    start = time.process_time()
    chances = [one.ko_chances(move) for one in encounters for move in one.attacks]
    each = (time.process_time() - start) / len(chances) * 1e6
    book.row("One attack's KO chances, in one to four hits", f"{each:.0f} µs")


if __name__ == "__main__":
    main()
