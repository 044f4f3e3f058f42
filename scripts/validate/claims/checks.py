"""What is checked in one kind of result."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Checks:
    """A fault is a few words on what is false, and "" is none."""

    facts: Mapping[str, Callable[[Json, Json], str]]  # By its own kinds: (fact, result) to a fault.
    claim: Callable[[Json, Json], str]  # (Claim, result) to a fault, if it does not follow.
    reasoned: Callable[[Json], Iterable[bool]]  # For each piece of advice: has its reason a fact?
    whole: Callable[[Json], Iterable[str]] = lambda _: ()  # Faults that are in no one Claim.
