"""The value of each field of a set, from its text in either an export or a packed Team."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from crucible.dex.stats import Stats
from crucible.dex.team import PokemonSet
from crucible.teams import spelling
from crucible.teams.reading import MalformedError
from crucible.teams.spreads import read_spread
from crucible.util.text import printable, quoted

_GENDERS = {"m": "M", "male": "M", "f": "F", "female": "F", "n": "N", "genderless": "N", "": ""}
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}


def read_field(field: str, text: str) -> Any:
    """`field` is one of PokemonSet's, or "move"."""
    return _READERS[field](text)


def make_set(**fields: Any) -> PokemonSet:
    if spelling.key(fields.get("nickname", "")) == spelling.key(fields["species"]):
        fields["nickname"] = ""
    return PokemonSet(**fields)


def checked_ivs(ivs: Stats) -> Stats:
    """Showdown's validator lets these pass, and its simulator then changes them unasked."""
    if not all(0 <= iv <= 31 for iv in ivs):
        raise MalformedError("an IV is from 0 to 31. If these are EVs, call them EVs.")
    return ivs


def _name(known: Mapping[str, str], text: str) -> str:
    """Gen 3's spelling. Any other name stays as typed, for Showdown to rule on."""
    name_key = spelling.key(text)
    if text and not name_key:  # Showdown would read it as nothing at all.
        raise MalformedError(f"{quoted(text)} is not a name. Write the English name.")
    return known.get(name_key, printable(text))


def _number(lowest: int, highest: int, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", text) or not lowest <= int(text) <= highest:
        raise MalformedError(f"write a whole number from {lowest} to {highest}.")
    return int(text)


def _one_of(meanings: Mapping[str, Any], expected: str, text: str) -> Any:
    if spelling.key(text) not in meanings:
        raise MalformedError(f"write {expected}.")
    return meanings[spelling.key(text)]


_READERS: dict[str, Callable[[str], Any]] = {
    "species": partial(_name, spelling.SPECIES),
    "move": partial(_name, spelling.MOVES),
    "item": partial(_name, spelling.ITEMS),
    "ability": partial(_name, spelling.ABILITIES),
    "nature": partial(_name, spelling.NATURES),
    "pokeball": partial(_name, spelling.ITEMS),
    "hidden_power": partial(_name, spelling.TYPES),
    "tera_type": partial(_name, spelling.TYPES),
    "nickname": printable,
    "evs": lambda text: read_spread(text, 0),
    "ivs": lambda text: checked_ivs(read_spread(text, 31)),
    "level": partial(_number, 1, 9999),
    "happiness": partial(_number, 0, 255),
    "dynamax_level": partial(_number, 0, 10),
    "gender": partial(_one_of, _GENDERS, "M or F"),
    "shiny": partial(_one_of, _ANSWERS, "Yes or No"),
    "gigantamax": partial(_one_of, _ANSWERS, "Yes or No"),
}
