"""What one line of an export says, taken alone.

The same lines come again and again in a file of many Teams, so the answers are kept.
"""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from crucible.dex.facts import FACTS
from crucible.teams import spelling
from crucible.teams.fields import alternatives, names_a_stat
from crucible.teams.spelling import key

_DASHES = r"\-\u2010-\u2015\u2212"
_BULLET = re.compile(rf"[{_DASHES}~*+•·‣◦▪■●○►→\uf0b7]+ ?|[1-6][.)] ")
_LABELLED = re.compile(rf"([^:=]{{2,20}}?) ?(?:[:=]| [{_DASHES}] ) ?(.*)")
_UNPUNCTUATED_SPREAD = re.compile(r"([EI]Vs?) ([0-9].*)", re.IGNORECASE)
_LEANING = re.compile(
    rf" ?[(\[](neutral|[+{_DASHES}][a-z. ]+[,/]? ?[+{_DASHES}][a-z. ]+)[)\]]$", re.IGNORECASE
)
_NATURE_WORD = re.compile(r" nature\b\.?", re.IGNORECASE)
_GENDER = re.compile(r" ?\( ?(m|f|n|male|female|♂|♀) ?\)$", re.IGNORECASE)
_SPECIES_FIRST = re.compile(r"([^()]+?) ?(\([mfn]\)) ?\((.+)\)", re.IGNORECASE)
_BRACKETED_ABILITY = re.compile(r"(.*?) ?\[([^][]+)\] ?(@.*)?")
_SIGNED_STAT = re.compile(rf"([0-9]{{0,9}})([+{_DASHES}]) ?(HP|Atk|Def|SpA|SpD|Spe)\b")
_NATURE_AFTER_EVS = re.compile(r"(EVs:.*?) ?\((\w+)\)")
_FIELD_OF_LABEL = {
    **dict.fromkeys(("ability", "trait"), "ability"),
    **dict.fromkeys(("evs", "ev", "evspread"), "evs"),
    **dict.fromkeys(("ivs", "iv", "ivspread"), "ivs"),
    **dict.fromkeys(("happiness", "friendship"), "happiness"),
    **dict.fromkeys(("item", "helditem"), "item"),
    **dict.fromkeys(("move", "move1", "move2", "move3", "move4"), "move"),
    **{field: field for field in ("nature", "level", "shiny", "gender", "pokeball", "gigantamax")},
    "hiddenpower": "hidden_power",
    "teratype": "tera_type",
    "dynamaxlevel": "dynamax_level",
}
_MAX_WORDS_IN_A_NAME = 4
_LINES_KEPT = 2048


@dataclass(frozen=True)
class Head:
    """A set's first line: `Nickname (Species) (F) @ Item`."""

    nickname: str
    species: str
    gender: str
    item: str

    @property
    def is_known(self) -> bool:
        return key(self.species) in spelling.SPECIES


@dataclass(frozen=True)
class Detail:
    """Any other line of a set. `field` is one of PokemonSet's, or "move"."""

    field: str
    value: str


@lru_cache(_LINES_KEPT)
def in_older_form(text: str) -> Sequence[str]:
    """The lines that a line of Showdown's newer export stands for. An empty move slot has none."""
    if _BULLET.fullmatch(text) and len(text) == 1:
        return []
    if match := _BRACKETED_ABILITY.fullmatch(text):
        head, ability, item = match.groups()
        is_unset = key(ability) == "selectability"
        if is_unset or key(ability) in spelling.ABILITIES or (item and not head):
            return [*filter(None, [head, "" if is_unset else f"Ability: {ability}", item])]
    named = _NATURE_AFTER_EVS.fullmatch(text)
    if named and key(named[2]) in spelling.NATURES:
        text, nature = named[1], named[2]
    else:
        signs = {sign == "+": stat.lower() for _, sign, stat in _SIGNED_STAT.findall(text)}
        leaning = {"plus": signs.get(True), "minus": signs.get(False)}
        nature = next((name for name, row in FACTS["natures"].items() if row == leaning), "")
    if not (nature and text.startswith("EVs:")):
        return [text]
    return [_SIGNED_STAT.sub(lambda each: f"{each[1] or 0} {each[3]}", text), f"{nature} Nature"]


@lru_cache(_LINES_KEPT)
def as_head(text: str) -> Head:
    """Any line can be read as a Head. Its neighbours decide whether it is one."""
    whole = _without_item(text, "")
    if "@" not in text or (whole.nickname and whole.is_known):
        return whole
    who, _, item = text.rpartition("@")
    return _without_item(who.strip(), item.strip())


@lru_cache(_LINES_KEPT)
def as_detail(text: str) -> Detail | None:
    bullet = _BULLET.match(text)
    rest = text[bullet.end() :] if bullet else text
    detail = _labelled(rest) or _nature(rest)
    if bullet and (detail is None or detail.field == "hidden_power"):
        return Detail("move", rest) if any(map(str.isalnum, rest)) else None
    return detail


@lru_cache(_LINES_KEPT)
def is_move(text: str) -> bool:
    """Whether `text` is one of Gen 3's moves, or offers one."""
    return any(key(option) in spelling.MOVES for option in alternatives("move", [text]))


def is_sentence(text: str) -> bool:
    return len(text.split()) > _MAX_WORDS_IN_A_NAME or text.endswith((".", "!", "?", ":"))


def is_comment(text: str) -> bool:
    return text.startswith(("#", "//")) or not any(map(str.isalnum, text))


def likely_fix(text: str) -> str | None:
    """How to mend a line that is nearly a Detail."""
    label, _, value = text.partition(":" if ":" in text else " ")
    if names_a_stat(text) or names_a_stat(value):
        return "start it with EVs: or IVs:, as in EVs: 252 HP / 4 Def."
    is_short = len(value.split()) <= _MAX_WORDS_IN_A_NAME
    if spelling.NATURES.keys() & {key(label), key(value)} and (is_short or "nature" in key(value)):
        return "write a nature as in Adamant Nature."
    if not is_short:
        return None
    if spelling.ABILITIES.keys() & {key(text), key(value)}:
        return "write an ability as in Ability: Levitate."
    if spelling.ITEMS.get(key(text)) or spelling.ITEMS.get(key(value)):
        return "put an item on the set's first line, as in Skarmory @ Leftovers."
    if value and difflib.get_close_matches(key(label[:20]), _FIELD_OF_LABEL, n=1, cutoff=0.8):
        return "check its label and colon, as in Level: 100."
    return None


def _without_item(text: str, item: str) -> Head:
    backwards = _SPECIES_FIRST.fullmatch(text)
    if (
        backwards
        and key(backwards[1]) in spelling.SPECIES
        and key(backwards[3]) not in spelling.SPECIES
    ):
        text = f"{backwards[3]} ({backwards[1]}) {backwards[2]}"
    gender = _GENDER.search(text)
    who = text[: gender.start()] if gender else text
    nickname, species = "", re.sub(r"^[1-6][.)] ", "", who)
    if who.endswith(")") and "(" in who:
        nickname, _, species = who[:-1].rpartition("(")
    return Head(
        nickname.strip(),
        species.strip(),
        gender[1] if gender and gender[1] not in "nN" else "",
        item,
    )


def _labelled(text: str) -> Detail | None:
    if text.startswith("@ "):
        return Detail("item", text[2:])
    match = _UNPUNCTUATED_SPREAD.fullmatch(text) or _LABELLED.fullmatch(text)
    field = _FIELD_OF_LABEL.get(key(match[1])) if match else None
    if not match or not field:
        return None
    return Detail(field, _bare_nature(match[2]) if field == "nature" else match[2])


def _nature(text: str) -> Detail | None:
    if not _NATURE_WORD.search(text):
        return None
    value = _bare_nature(text)
    is_one = all(option.isalpha() for option in alternatives("nature", [value]))
    return Detail("nature", value) if is_one else None


def _bare_nature(text: str) -> str:
    return _NATURE_WORD.sub("", _LEANING.sub("", text))
