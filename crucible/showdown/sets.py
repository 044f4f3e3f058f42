"""Sets as Showdown's JSON has them."""

from typing import Any

from crucible.dex.stats import STAT_IDS, stats_from
from crucible.dex.team import PokemonSet

_KEYS = {
    "nickname": "name",
    "species": "species",
    "item": "item",
    "ability": "ability",
    "nature": "nature",
    "level": "level",
    "happiness": "happiness",
    "gender": "gender",
    "shiny": "shiny",
    "pokeball": "pokeball",
    "hidden_power": "hpType",
    "tera_type": "teraType",
    "gigantamax": "gigantamax",
    "dynamax_level": "dynamaxLevel",
}


def set_to_json(member: PokemonSet) -> dict[str, Any]:
    return {key: getattr(member, field) for field, key in _KEYS.items()} | {
        "moves": list(member.moves),
        "evs": dict(zip(STAT_IDS, member.evs, strict=True)),
        "ivs": dict(zip(STAT_IDS, member.ivs, strict=True)),
    }


def set_from_json(row: dict[str, Any]) -> PokemonSet:
    fields = {field: row[key] for field, key in _KEYS.items() if row.get(key) is not None}
    if row["species"].startswith(fields.get("nickname") or "?"):
        del fields["nickname"]  # Showdown names a set after its species when it has no nickname.
    return PokemonSet(
        moves=tuple(row["moves"]),
        evs=stats_from(row.get("evs") or {}, 0),
        ivs=stats_from(row.get("ivs") or {}, 31),
        **fields,
    )
