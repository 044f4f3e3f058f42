"""The items that a player can use in battle."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Integral

from crucible.dex.conditions import Status
from crucible.dex.stats import MAX_STAGE
from crucible.engine.state import Battler
from crucible.engine.status import cure
from crucible.errors import UsageError
from crucible.league.game.cartridge import base_pp
from crucible.teams import spelling
from crucible.util.text import quoted

DEFAULT_BAG = {"Hyper Potion": 10, "Full Restore": 3}
MOST_OF_AN_ITEM = 99

_ALL = 9999
_EVERY_STATUS = frozenset(Status) - {Status.NONE}
_MIST_TURNS = 5


@dataclass(frozen=True)
class Medicine:
    """One that cures every status also ends confusion."""

    hp: int = 0
    cures: frozenset[Status] = frozenset()
    revives: float = 0  # To this share of full HP.
    pp: int = 0
    is_for_one_move: bool = False
    raises: str = ""  # A stat of the active Pokémon, as `Boosts` names it.
    grants: str = ""


ITEMS = {
    "Potion": Medicine(20),
    "Berry Juice": Medicine(20),
    "Super Potion": Medicine(50),
    "Fresh Water": Medicine(50),
    "Energy Powder": Medicine(50),
    "Soda Pop": Medicine(60),
    "Lemonade": Medicine(80),
    "Moomoo Milk": Medicine(100),
    "Hyper Potion": Medicine(200),
    "Energy Root": Medicine(200),
    "Max Potion": Medicine(_ALL),
    "Full Restore": Medicine(_ALL, _EVERY_STATUS),
    "Antidote": Medicine(cures=frozenset({Status.POISON, Status.TOXIC})),
    "Awakening": Medicine(cures=frozenset({Status.SLEEP})),
    "Burn Heal": Medicine(cures=frozenset({Status.BURN})),
    "Ice Heal": Medicine(cures=frozenset({Status.FREEZE})),
    "Paralyze Heal": Medicine(cures=frozenset({Status.PARALYSIS})),
    "Full Heal": Medicine(cures=_EVERY_STATUS),
    "Heal Powder": Medicine(cures=_EVERY_STATUS),
    "Lava Cookie": Medicine(cures=_EVERY_STATUS),
    "Revive": Medicine(revives=0.5),
    "Max Revive": Medicine(revives=1),
    "Revival Herb": Medicine(revives=1),
    "Ether": Medicine(pp=10, is_for_one_move=True),
    "Max Ether": Medicine(pp=_ALL, is_for_one_move=True),
    "Elixir": Medicine(pp=10),
    "Max Elixir": Medicine(pp=_ALL),
    "X Attack": Medicine(raises="attack"),
    "X Defend": Medicine(raises="defense"),
    "X Special": Medicine(raises="sp_attack"),
    "X Speed": Medicine(raises="speed"),
    "X Accuracy": Medicine(raises="accuracy"),
    "Dire Hit": Medicine(grants="Focus Energy"),
    "Guard Spec": Medicine(grants="Mist"),
}
_NAMES = spelling.by_key(ITEMS) | {"parlyzheal": "Paralyze Heal", "xdefense": "X Defend"}
_ENTRY = re.compile(
    r"(?:(?P<before>\d{1,9})\s*(?:[x*]\s+)?)?(?P<name>\D+?)(?:(?:\s+x|\s*[=:*])?\s*(?P<after>\d{1,9}))?"
)
_NO_COUNT = re.compile(r"[-.\u2013\u2212]\d")


@dataclass(frozen=True)
class Treatment:
    """What an item would do for one Pokémon, as it now is."""

    hp: int = 0
    cures: bool = False
    clears_confusion: bool = False
    pp: Mapping[int, int] = field(default_factory=dict)  # By slot.
    raises: str = ""
    grants: str = ""


def treatments(name: str, patient: Battler) -> Iterator[Treatment]:
    """Each way to use the item on it. The game refuses one that would have no effect."""
    item, is_out = ITEMS[name], patient.is_active()
    if item.pp:
        slots = enumerate(patient.slots[: patient.move_count])
        room = {at: min(base_pp(slot.move) - slot.pp, item.pp) for at, slot in slots}
        pp = {at: more for at, more in room.items() if more > 0 and not patient.slots[at].lent}
        ways = [{at: more} for at, more in pp.items()] if item.is_for_one_move else [pp]
        yield from (Treatment(pp=way) for way in ways if way)
    elif patient.fainted:
        if item.revives:
            yield Treatment(max(int(float(patient.max_hp) * item.revives), 1))
    elif item.raises:
        if is_out and getattr(patient.boosts, item.raises) < MAX_STAGE:
            yield Treatment(raises=item.raises)
    elif item.grants:
        if is_out and not has(patient, item.grants):
            yield Treatment(grants=item.grants)
    else:
        hp, cures = min(item.hp, patient.max_hp - patient.hp), patient.status in item.cures
        clears = is_out and item.cures is _EVERY_STATUS and patient.volatiles.confusion > 0
        if hp or cures or clears:
            yield Treatment(hp, cures, clears)


def treat(patient: Battler, treatment: Treatment) -> None:
    patient.hp += treatment.hp
    if patient.fainted and patient.hp:
        patient.fainted = patient.struck_down = False
        patient.side.left += 1
    if treatment.cures:
        cure(patient)
    if treatment.clears_confusion:
        patient.volatiles.confusion = 0
    for at, more in treatment.pp.items():
        patient.slots[at].pp += more
    if treatment.raises:
        setattr(patient.boosts, treatment.raises, getattr(patient.boosts, treatment.raises) + 1)
    if treatment.grants == "Mist":
        patient.side.mist = _MIST_TURNS
    elif treatment.grants:
        patient.volatiles.focus_energy = True


def has(pokemon: Battler, granted: str) -> bool:
    return pokemon.side.mist > 0 if granted == "Mist" else pokemon.volatiles.focus_energy


def bag_from(given: object) -> dict[str, int]:
    """From a mapping of names to counts, or from text such as "3 Hyper Potions, Revive=2"."""
    if given is None:
        return dict(DEFAULT_BAG)
    if not isinstance(given, str | Mapping):
        raise UsageError('A bag is given as {"Hyper Potion": 3}, or as "3 Hyper Potions".')
    counts = dict.fromkeys(ITEMS, 0)  # So that the order in which it is written changes nothing.
    for typed, count in _entries(given) if isinstance(given, str) else given.items():
        name = _item_named(str(typed))
        is_count = isinstance(count, Integral) and not isinstance(count, bool) and int(count) >= 0
        if not is_count or counts[name] + count > MOST_OF_AN_ITEM:
            raise UsageError(
                f"A bag holds from 0 to {MOST_OF_AN_ITEM} of an item, not {count!r:.40} of {name}."
            )
        counts[name] += int(count)
    return {name: count for name, count in counts.items() if count}


def _entries(text: str) -> Iterator[tuple[str, int]]:
    for part in filter(None, map(str.strip, re.split(r"[,;+\n]|\band\b", text))):
        match = _ENTRY.fullmatch(part[:200])
        if not match or (match["before"] and match["after"]) or _NO_COUNT.search(part):
            raise UsageError(f'An item is written as "Hyper Potion=3", not as {quoted(part)}.')
        if part.casefold() not in ("none", "empty"):
            yield match["name"], int(match["before"] or match["after"] or 1)


def _item_named(typed: str) -> str:
    key = spelling.key(typed)
    if name := _NAMES.get(key) or _NAMES.get(key.removesuffix("s")):
        return name
    hint = spelling.suggestion(typed, _NAMES) or f" It can hold: {', '.join(ITEMS)}."
    raise UsageError(f"The bag cannot hold {quoted(typed)}.{hint}")
