"""Our own Pilots, as values that an arena can send to a worker and seat there."""

from dataclasses import dataclass
from typing import Any, Final

from crucible.dex.view import Chooser, View
from crucible.pilot.rules import Rules
from crucible.pilot.weights import TUNED, Weights
from crucible.search.lookahead import Search


@dataclass(frozen=True)
class Policy:
    weights: Weights = TUNED  # Of `rules`. `search` always leans on today's.
    steps: int = 0  # For each decision of `search`. With none, it is `rules`.
    style: Any = None

    def chooser(self, view: View) -> Chooser:
        return Search(view, self.steps, self.style) if self.steps else Rules(view, self.weights)


RULES: Final = Policy()
