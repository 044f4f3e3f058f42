"""EVs and IVs, in each spelling that exports have used."""

import re
from collections.abc import Iterable

from crucible.dex.facts import to_id
from crucible.dex.stats import STAT_IDS, Stats, stats_from
from crucible.teams.reading import MalformedError
from crucible.util.text import quoted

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
