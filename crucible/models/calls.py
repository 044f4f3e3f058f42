"""The record of one call to a Model."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from crucible.stats.rates import total


@dataclass(frozen=True, kw_only=True)
class Call:
    """A `cached` Call repeats the original's figures, though nothing was paid or waited for.

    `outcome` is ok, refused, truncated, invalid or failed. None is unknown.
    """

    model: str
    build: str | None
    input_tokens: int | None
    output_tokens: int | None
    seconds: float
    cost: float | None
    outcome: str
    cached: bool = False

    def record(self) -> dict[str, Any]:
        """For a result file: all that is the same in a run and in its rerun from the cache."""
        return {name: value for name, value in asdict(self).items() if name != "cached"}


def total_cost(calls: Iterable[Call]) -> float | None:
    return total(call.cost for call in calls)


def billed(calls: Sequence[Call]) -> tuple[float | None, int]:
    """The cost, without the calls that failed and may have been billed; and how many those are."""
    priced = [call for call in calls if call.outcome != "failed" or call.cost is not None]
    return total_cost(priced), len(calls) - len(priced)
