"""Where a set offers a choice, as Smogon's set pages do: `- Roar / Whirlwind`."""

import re
from collections.abc import Sequence

_EITHER = re.compile(r"/|(?:^| )or ", re.IGNORECASE)
_EITHER_SPREAD = re.compile(r" or ", re.IGNORECASE)


def alternatives(field: str, values: Sequence[str]) -> list[str]:
    """The different options in the values given for one field of a set, or for one move slot."""
    if field == "nickname":
        return list(values)
    either = _EITHER_SPREAD if field in ("evs", "ivs") else _EITHER
    options = (option.strip() for value in values for option in either.split(value))
    return list(dict.fromkeys(filter(None, options)))
