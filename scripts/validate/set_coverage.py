"""How much real usage the set library covers: python -m scripts.validate.set_coverage STATS.json

STATS.json is one of Smogon's "chaos" usage files. A move or an item is covered when some set of
that species has it. Each type of Hidden Power is a move of its own.
"""

import argparse
import json
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from crucible.dex.facts import to_id
from scripts import ROOT

LIBRARY = ROOT / "crucible" / "sets" / "libraries" / "sets.toml"
GAPS_SHOWN = 10


@dataclass
class Coverage:
    """All the usage of one kind of thing, and the parts of it that the library lacks."""

    total: float = 0.0
    gaps: dict[str, float] = field(default_factory=dict)

    def add(self, name: str, usage: float, covered: bool) -> None:
        self.total += usage
        if not covered:
            self.gaps[name] = usage

    @property
    def share(self) -> float:
        return 1 - sum(self.gaps.values()) / self.total


def measure(library: dict[str, Any], statistics: dict[str, Any]) -> dict[str, Coverage]:
    """The moves and items of a species that the library lacks count as gaps too."""
    species, moves, items = Coverage(), Coverage(), Coverage()
    for name, row in statistics.items():
        sets = library.get(name, [])
        species.add(name, row["usage"], bool(sets))
        for coverage, counts, known in [
            (moves, row["Moves"], {to_id(move) for one in sets for move in one["moves"]}),
            (items, row["Items"], {to_id(one["item"]) for one in sets}),
        ]:
            slots = sum(counts.values())
            for choice, count in counts.items():
                if count and choice not in ("", "nothing"):  # Smogon's names for an empty slot.
                    coverage.add(f"{name}: {choice}", row["usage"] * count / slots, choice in known)
    return {"species": species, "move slots": moves, "items": items}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stats", type=Path, metavar="STATS.json")
    path = parser.parse_args().stats
    library = tomllib.loads(LIBRARY.read_text(encoding="utf-8"))
    try:
        coverages = measure(library, json.loads(path.read_bytes())["data"])
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        parser.error(f"cannot read {path} as Smogon's usage statistics: {error}")
    if not all(coverage.total for coverage in coverages.values()):
        parser.error(f"cannot read any usage in {path}")
    print(f"{sum(map(len, library.values()))} sets of {len(library)} species")
    for kind, coverage in coverages.items():
        print(f"\n{kind}: {coverage.share:.1%} covered. The largest gaps:")
        for name, usage in Counter(coverage.gaps).most_common(GAPS_SHOWN):
            print(f"  {usage / coverage.total:.2%}  {name}")


if __name__ == "__main__":
    main()
