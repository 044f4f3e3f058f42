"""Our own Pilots, as values that an arena can seat."""

from dataclasses import dataclass
from numbers import Integral
from typing import Final

from crucible.dex.view import Chooser, View
from crucible.errors import UsageError
from crucible.pilot.rules import Rules
from crucible.pilot.weights import TUNED, Weights
from crucible.search.lookahead import Search

FEWEST_STEPS: Final = 10
MOST_STEPS: Final = 100_000


@dataclass(frozen=True)
class Policy:
    weights: Weights = TUNED  # Of `rules`. `search` always leans on today's.
    steps: int = 0  # For each decision of `search`. With none, it is `rules`.

    def chooser(self, view: View) -> Chooser:
        return Search(view, self.steps) if self.steps else Rules(view, self.weights)


RULES: Final = Policy()


def require_steps(steps: object) -> int:
    if isinstance(steps, Integral) and FEWEST_STEPS <= int(steps) <= MOST_STEPS:
        return int(steps)
    raise UsageError(
        f"The steps of search must be a whole number from {FEWEST_STEPS} to {MOST_STEPS:,}, "
        f"not {steps!r}."
    )
