import argparse
import json
from collections import defaultdict
from pathlib import Path

from scripts.common.logbook import Logbook
from scripts.validate import claims
from scripts.validate.claims.checking import CHECKS, Tally


def main() -> None:
    parser = argparse.ArgumentParser(description=claims.__doc__)
    parser.add_argument("places", type=Path, nargs="+", help="result files, or folders of them")
    places = parser.parse_args().places
    book, tallies = Logbook(seed=None), defaultdict[str, Tally](Tally)
    for place in places:
        for path in sorted(place.glob("*.json")) if place.is_dir() else [place]:
            result = json.loads(path.read_bytes())
            tallies[result["kind"]].add(result, CHECKS[result["kind"]], path.name)
    for kind, tally in tallies.items():
        for fault in tally.faults:
            book.add(fault)
        book.add(
            f"{len(tally.faults):,} faults in the {tally.claims:,} Claims and "
            f"{tally.facts.total():,} facts of {tally.results:,} results of kind {kind}. Of "
            f"{len(tally.reasoned):,} pieces of advice, {sum(tally.reasoned):,} have a reason with "
            "a fact in it.",
            kind=kind,
            facts=tally.facts,
        )
    raise SystemExit(not tallies or any(tally.faults for tally in tallies.values()))


if __name__ == "__main__":
    main()
