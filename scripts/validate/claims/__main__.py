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
        book.table(f"In {tally.results:,} results of kind {kind}", "Result")
        tally.show(book)
    raise SystemExit(not tallies or any(tally.faults for tally in tallies.values()))


if __name__ == "__main__":
    main()
