"""Where a set offers a choice, as Smogon's set pages do: `- Roar / Whirlwind`."""

import re
from collections.abc import Sequence

from crucible.teams.spelling import MOVES, TYPES, key

MAX_VARIANTS = 100

_EITHER = re.compile(r"/|(?:^| )or ", re.IGNORECASE)
_EITHER_SPREAD = re.compile(r" or ", re.IGNORECASE)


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
