"""Gen 3's species."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.facts import FACTS, Row, to_id
from crucible.dex.stats import stats_from
from crucible.dex.types import TYPELESS, TYPES

_WITH_FORMES: Final = ("Castform", "Deoxys", "Unown")


class Species:
    """One species. There is one object for each, so compare them with `is`."""

    def __init__(self, name: str, row: Row) -> None:
        self.name = name
        # What Showdown calls it in battle, which must tell it from its teammates.
        self.family = name.partition("-")[0] if name.startswith(_WITH_FORMES) else name
        self.type1 = TYPES[row["types"][0]]
        self.type2 = TYPES[row["types"][1]] if len(row["types"]) > 1 else TYPELESS
        self.base_stats = stats_from(row["baseStats"], 0)
        self.abilities = [Ability(ability) for ability in row["abilities"]]
        self.gender: str = row.get("gender", "")  # "M", "F" or "N" if it has no choice.
        self.hectograms: i64 = row["weighthg"]

    def __repr__(self) -> str:
        return self.name


def _by_id() -> dict[str, Species]:
    table = {}
    for name, row in FACTS["species"].items():
        species = Species(name, row)
        for forme in [name, *row.get("cosmeticFormes", ())]:
            table[to_id(forme)] = species
    return table


SPECIES: Final = _by_id()


def species_named(name: str) -> Species:
    return SPECIES[to_id(name)]
