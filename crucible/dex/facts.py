"""The tables of `gen3.json`, which scripts/build/dex.py writes from the pinned Showdown."""

import json
import re
from importlib.resources import files
from typing import Any, Final

Row = dict[str, Any]

FACTS: Final[dict[str, dict[str, Row]]] = json.loads(
    files("crucible.dex").joinpath("gen3.json").read_bytes()
)
_NOT_IN_AN_ID: Final = re.compile(r"[^a-z0-9]")


def to_id(name: str) -> str:
    """A name as Showdown compares it: "Soft-Boiled" is "softboiled"."""
    return _NOT_IN_AN_ID.sub("", name.lower())
