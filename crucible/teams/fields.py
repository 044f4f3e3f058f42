"""The value of each field of a set, from its text, with any choice such as `Roar / Haze`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from crucible.dex.facts import to_id
from crucible.dex.stats import STAT_IDS, Stats, stats_from
from crucible.dex.team import PokemonSet
from crucible.teams import spelling
from crucible.teams.reading import MalformedError
from crucible.teams.spelling import MOVES, TYPES, key
from crucible.util.text import printable, quoted

_GENDERS = {"m": "M", "male": "M", "f": "F", "female": "F", "n": "N", "genderless": "N", "": ""}
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}


MAX_VARIANTS = 100

_EITHER = re.compile(r"/|(?:^| )or ", re.IGNORECASE)
_EITHER_SPREAD = re.compile(r" or ", re.IGNORECASE)


_SPELLINGS = {
    "hp": "hp hitpoints",
    "atk": "atk att attack",
    "def": "def defense defence",
    "spa": "spa satk spatk spatt spattack specialattack specialatk special spc",
    "spd": "spd sdef spdef spdefense spdefence specialdefense specialdefence specialdef",
    "spe": "spe speed",
}
_STATS = {label: stat for stat, labels in _SPELLINGS.items() for label in labels.split()}
_SEPARATOR = re.compile(r"[/,;|]")
_NUMBER_FIRST = re.compile(r"(?P<number>[0-9]{1,4}) ?(?P<label>[A-Za-z][A-Za-z. ]*)")
_LABEL_FIRST = re.compile(r"(?P<label>[A-Za-z][A-Za-z. ]*):? ?(?P<number>[0-9]{1,4})")
_SPD = re.compile(r"(?<![A-Za-z])(?!SpD)[Ss][Pp][Dd](?![A-Za-z])")


@lru_cache(maxsize=2048)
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


def alternatives(field: str, values: Sequence[str]) -> list[str]:
    """The different options in the values given for one field of a set, or for one move slot."""
    if field == "nickname":
        return list(values)
    either = _EITHER_SPREAD if field in ("evs", "ivs") else _EITHER
    options = (option.strip() for value in values for option in either.split(value))
    distinct = list(dict.fromkeys(filter(None, options)))
    return _with_hidden_powers_spelt_out(distinct) if field == "move" else distinct


def _with_hidden_powers_spelt_out(moves: list[str]) -> list[str]:
    """`Hidden Power Grass / Ice`. Psychic, being a move too, is left as one."""
    if not any(key(move).startswith(("hiddenpower", "hp")) for move in moves):
        return moves
    is_type = (key(move) in TYPES and key(move) not in MOVES for move in moves)
    return [f"Hidden Power {m}" if bare else m for m, bare in zip(moves, is_type, strict=True)]


def read_spread(text: str, usual: int) -> Stats:
    """Stats from `252 HP / 4 Def`. Those left out are `usual`."""
    values: dict[str, int] = {}
    for part in _parts(text):
        entry = _entry(part)
        stat = _STATS.get(to_id(entry["label"])) if entry else None
        if not entry or not stat:
            raise MalformedError(
                f"{quoted(part)} is not a number and a stat. "
                "Write it as in 252 HP / 4 Def, with HP, Atk, Def, SpA, SpD or Spe."
            )
        if stat in values:
            raise MalformedError(f"{quoted(part)} gives a stat for the second time. Keep one.")
        values[stat] = int(entry["number"])
    return stats_from(values, usual)


def read_packed_spread(text: str, usual: int) -> Stats:
    """Stats from `252,,4,,,`."""
    if not text:
        return stats_from({}, usual)
    values = [value.strip() for value in text.split(",")]
    if len(values) != len(STAT_IDS) or not all(re.fullmatch("[0-9]{0,4}", v) for v in values):
        raise MalformedError(f"{quoted(text)} is not six numbers. Export the Team again.")
    return Stats(*(int(value) if value else usual for value in values))


def names_a_stat(text: str) -> bool:
    """Whether `text` starts as a spread does."""
    entry = _NUMBER_FIRST.match(text.strip()) or _entry(_SEPARATOR.split(text)[0].strip())
    return entry is not None and to_id(entry["label"]) in _STATS


def has_spd(text: str) -> bool:
    """`Spd` was Speed in old exports, and is also `SpD` in the wrong case."""
    return _SPD.search(text) is not None


def meaning_of_spd(spreads: Iterable[str]) -> str | None:
    """`Spe` or `SpD`: the one that these spreads have no other spelling for."""
    labels = {label for text in spreads for label in _labels(_parts(_SPD.sub("", text)))}
    stats = {_STATS.get(to_id(label)) for label in labels}
    is_speed = "spd" in stats or "satk" in map(to_id, labels)
    if is_speed == ("spe" in stats):
        return None
    return "Spe" if is_speed else "SpD"


def respell_spd(text: str, meaning: str) -> str:
    return _SPD.sub(meaning, text)


def _parts(text: str) -> list[str]:
    return [part.strip() for part in _SEPARATOR.split(text) if part.strip()]


def _entry(part: str) -> re.Match[str] | None:
    return _NUMBER_FIRST.fullmatch(part) or _LABEL_FIRST.fullmatch(part)


def _labels(parts: Iterable[str]) -> list[str]:
    return [entry["label"] for entry in map(_entry, parts) if entry]
