"""Showdown's packed form: a Team on one line, with `]` between sets and `|` between fields."""

import re

from crucible.dex.facts import FACTS
from crucible.dex.team import PokemonSet
from crucible.teams.fields import checked_ivs, make_set, read_field, read_packed_spread
from crucible.teams.reading import Draft, MalformedError, PasteLine
from crucible.teams.spelling import generation
from crucible.util.text import quoted

_FIELDS = (
    *("nickname", "species", "item", "ability", "moves", "nature"),
    *("evs", "gender", "ivs", "shiny", "level", "extras"),
)
_EXTRAS = ("happiness", "hidden_power", "pokeball", "gigantamax", "dynamax_level", "tera_type")
_FLAGS = ("shiny", "gigantamax")
_ABILITY_SLOTS = ("0", "1", "H", "S")
_BARS_IN_A_SET = len(_FIELDS) - 1
_TABLE_ROW = re.compile(r"\|[ :-].*\|")


def is_packed(text: str) -> bool:
    """Whether a line is a packed Team, whole or cut short."""
    if text.count("|") >= _BARS_IN_A_SET:
        return not _TABLE_ROW.fullmatch(text)
    return re.match(r"[^|]*[^| ]\|\|", text) is not None


def split_label(text: str) -> tuple[str, str, str]:
    """The format, name and Team of a backup's `gen3ou]Name|packed`. The first two may be ""."""
    label, _, rest = text.partition("|")
    if "]" in label:
        format, _, name = label.partition("]")
        return format, name, rest
    if text.count("|") % _BARS_IN_A_SET == 1 and text.split("]")[0].count("|") == len(_FIELDS):
        return "", label, rest
    return "", "", text


def read_packed(line: PasteLine, format: str) -> Draft:
    draft = Draft()
    for place, text in enumerate(line.text.split("]"), start=1):
        try:
            draft.members.append(_unpack(text, format))
        except MalformedError as error:
            draft.problems.append(f"Line {line.number}, set {place}, {quoted(text)}: {error}")
    draft.lines = [[(line, "")]]
    return draft


def _unpack(text: str, format: str) -> PokemonSet:
    texts = _texts_by_field(text)
    moves = tuple(read_field("move", move) for move in texts.pop("moves").split(",") if move)
    evs = read_packed_spread(texts.pop("evs"), 0)
    ivs = checked_ivs(read_packed_spread(texts.pop("ivs"), 31))
    flags = {flag: bool(texts.pop(flag, "")) for flag in _FLAGS}
    species = read_field("species", texts.pop("species") or texts["nickname"])
    if not species:
        raise MalformedError("it has no species. Export the Team again.")
    ability = _ability(texts.pop("ability"), species, format)
    others = {field: read_field(field, value) for field, value in texts.items() if value}
    return make_set(
        species=species, ability=ability, moves=moves, evs=evs, ivs=ivs, **flags, **others
    )


def _texts_by_field(text: str) -> dict[str, str]:
    values = [value.strip() for value in text.split("|")]
    extras = values[-1].split(",")
    if len(values) != len(_FIELDS) or len(extras) > len(_EXTRAS):
        raise MalformedError(
            f"a packed set has {len(_FIELDS)} fields, and this is cut short or run together. "
            "Copy the Team again, whole and on one line."
        )
    return dict(zip((*_FIELDS[:-1], *_EXTRAS), (*values[:-1], *extras), strict=False))


def _ability(text: str, species: str, format: str) -> str:
    """Older teambuilders pack an ability as its slot, and the first slot as nothing."""
    if text and text not in _ABILITY_SLOTS:
        return str(read_field("ability", text))
    row = FACTS["species"].get(species) if generation(format) == 3 else None
    by_slot: dict[str, str] = dict(zip("01", row["abilities"] if row else (), strict=False))
    if text and text not in by_slot:
        raise MalformedError(f"its ability is given as slot {text}. Write the ability's name.")
    return by_slot.get(text or "0", "")
