"""`search` as a poke-env Player."""

from typing import Any

from crucible.dex.view import Chooser, View
from crucible.pilot.player import ViewPlayer
from crucible.search.lookahead import DEFAULT_STEPS, Search
from crucible.search.policy import require_steps


class SearchPlayer(ViewPlayer):
    """The Pilot `search`, for Gen 3 singles. It takes every option that a poke-env Player does.

    `steps` is its budget for a decision. With equal seeds, equal battles get equal choices.
    """

    def __init__(self, *args: Any, steps: int = DEFAULT_STEPS, **options: Any) -> None:
        self._steps = require_steps(steps)
        super().__init__(*args, **options)

    def _chooser(self, view: View) -> Chooser:
        return Search(view, self._steps)
