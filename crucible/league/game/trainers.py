"""The Elite Four and the Champion, with their Pokémon made as the cartridge makes them."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from crucible.dex.species import species_named
from crucible.dex.stats import Stats
from crucible.dex.team import PokemonSet

NATURES = (
    *("Hardy", "Lonely", "Brave", "Adamant", "Naughty"),
    *("Bold", "Docile", "Relaxed", "Impish", "Lax"),
    *("Timid", "Hasty", "Serious", "Jolly", "Naive"),
    *("Modest", "Mild", "Quiet", "Bashful", "Rash"),
    *("Calm", "Gentle", "Sassy", "Careful", "Quirky"),
)

_LETTER_A = 187  # In the cartridge's character set.
_LOW_BYTE = {"F": 120, "M": 136}  # Of a personality. Being even, it gives the first ability.


@dataclass(frozen=True)
class Trainer:
    name: str
    party: tuple[PokemonSet, ...]
    full_restores: int
    sets_up_first: bool = False


def _trainer(name: str, row: dict[str, Any]) -> Trainer:
    party, checksum = [], 0
    for member in row["party"]:
        letters = (name + member["species"]).upper()
        checksum += sum(_LETTER_A + ord(letter) - ord("A") for letter in letters)
        personality = checksum * 256 + _LOW_BYTE[row["gender"]]
        party.append(
            PokemonSet(
                species=member["species"],
                level=member["level"],
                moves=tuple(member["moves"]),
                item=member.get("item", ""),
                ivs=Stats(*[member["ivs"]] * 6),
                nature=NATURES[personality % len(NATURES)],
                ability=species_named(member["species"]).abilities[0].value,
                gender=row["gender"],
            )
        )
    return Trainer(name, tuple(party), row["full_restores"], row.get("sets_up_first", False))


_TABLE = tomllib.loads(files("crucible.league.game").joinpath("trainers.toml").read_text("utf-8"))
TRAINERS = tuple(_trainer(name, row) for name, row in _TABLE.items())
