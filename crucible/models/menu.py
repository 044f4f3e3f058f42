"""What a Decider is shown, and what it answers.

A duel, the benchmark and the league each fill a Menu from their own state, with the parts here.
"""

import itertools
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from crucible.dex.view import View
from crucible.models.model import Reply

AND = " | "  # Between the two Pokémon's actions, in the name of an option of doubles.


@dataclass(frozen=True)
class Option:
    """`facts["damage"]`, where it is given, is the percentage of the foe's HP that it should take.

    Two Pokémon cannot choose options that have one of their `claims` in common.
    """

    name: str
    facts: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    claims: frozenset[str] = frozenset()
    parts: tuple["Option", ...] = ()  # Of an option for two Pokémon: each one's.


@dataclass(frozen=True)
class Slot:
    """One active Pokémon, and what it may do."""

    name: str
    options: tuple[Option, ...]


class Position(NamedTuple):
    """A Gen 3 Menu as our own Pilots read it. It is internal."""

    view: View
    names: Mapping[int, str]  # Of the option that each action is.


@dataclass(frozen=True)
class Menu:
    """What the player can see, and what they may do. `seed` is for a Decider's own randomness."""

    state: Mapping[str, Any]
    slots: tuple[Slot, ...]
    _: KW_ONLY
    instructions: str = ""
    seed: int = 0
    _position: Position | None = field(default=None, repr=False, compare=False)

    @cached_property
    def options(self) -> tuple[Option, ...]:
        """Each whole choice: in doubles, each pair of actions that can be taken together."""
        if len(self.slots) == 1:
            return self.slots[0].options
        pairs = itertools.product(*(slot.options for slot in self.slots))
        return tuple(_joined(*pair) for pair in pairs if not pair[0].claims & pair[1].claims)

    @property
    def text(self) -> str:
        """As a chat model reads it."""
        lines = _outline(self.state)
        for slot in self.slots:
            lines += ["", f"Options for {slot.name}:"]
            for number, option in enumerate(slot.options, 1):
                facts = f" ({in_words(option.facts)})" if option.facts else ""
                lines.append(f"{number}. {option.name}{facts}")
        return "\n".join(lines)


@dataclass(frozen=True)
class Decision:
    """`choice` is an option's name, and `odds` has a chance for each name that it gives one.

    `reply` has the model's own words, and what they cost. Without it the cost is unknown.
    """

    choice: str
    _: KW_ONLY
    odds: Mapping[str, float] | None = None
    reply: Reply = field(default_factory=lambda: Reply(""))


def in_words(value: object) -> str:
    if isinstance(value, Mapping):
        parts = (key if each is True else f"{key}: {in_words(each)}" for key, each in value.items())
        return "; ".join(parts)
    return ", ".join(map(in_words, value)) if isinstance(value, list | tuple) else str(value)


def without_blanks(state: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in state.items() if value}


def side_state(
    active: object, bench: object, fainted: object, rest: dict[str, Any]
) -> dict[str, Any]:
    """One side's part of a Menu's state."""
    return without_blanks({"active": active, "bench": bench, "fainted": fainted} | rest)


def boosts_text(stages: Mapping[str, int]) -> list[str]:
    return [f"{stat} {stage:+}" for stat, stage in stages.items() if stage]


def multiplier(factor: float) -> str:
    return f"{factor:g}x"


def _joined(first: Option, second: Option) -> Option:
    damage = first.facts.get("damage", 0) + second.facts.get("damage", 0)
    return Option(first.name + AND + second.name, {"damage": damage}, parts=(first, second))


def _outline(state: Mapping[str, Any], indent: str = "") -> list[str]:
    lines = []
    for key, value in state.items():
        if isinstance(value, Mapping) and not indent:
            lines += [f"{key}:", *_outline(value, "  ")]
        elif isinstance(value, list) and any(isinstance(each, Mapping) for each in value):
            lines += [f"{indent}{key}:", *(f"{indent}- {in_words(each)}" for each in value)]
        else:
            lines.append(f"{indent}{key}: {in_words(value)}")
    return lines
