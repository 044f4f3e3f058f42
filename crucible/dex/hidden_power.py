"""Hidden Power's type and power, which a Pokémon's IVs decide."""

from typing import Final

from crucible.dex.facts import FACTS
from crucible.dex.stats import Stats, stats_from

HIDDEN_POWER_TYPES: Final = (
    *("Fighting", "Flying", "Poison", "Ground", "Rock", "Bug", "Ghost", "Steel"),
    *("Fire", "Water", "Grass", "Electric", "Psychic", "Ice", "Dragon", "Dark"),
)


def hidden_power_type(ivs: Stats) -> str:
    return HIDDEN_POWER_TYPES[_gather(ivs, 0) * 15 // 63]


def hidden_power_power(ivs: Stats) -> int:
    return 30 + _gather(ivs, 1) * 40 // 63


def hidden_power_ivs(type_name: str) -> Stats:
    """The IVs that Showdown fills in for a type when a paste gives none."""
    return stats_from(FACTS["types"][type_name]["hiddenPowerIVs"], 31)


def _gather(ivs: Stats, bit: int) -> int:
    """One bit of each IV, as a number. The cartridge puts Speed before the special stats."""
    in_order = [ivs.hp, ivs.attack, ivs.defense, ivs.speed, ivs.sp_attack, ivs.sp_defense]
    return sum((iv >> bit & 1) << place for place, iv in enumerate(in_order))
