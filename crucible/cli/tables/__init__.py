"""Results, drawn for a terminal. `parts` has what they are all made of."""

from collections.abc import Callable
from typing import Any

from rich.console import Console

from crucible.cli.tables import advice, bench, evaluation, league, review, scouting
from crucible.cli.terminal import console
from crucible.results.result import Result

_BY_KIND: dict[str, Callable[[Console, Any], None]] = {
    "evaluation": evaluation.show_evaluation,
    "duel": evaluation.show_duel,
    "verification": evaluation.show_verification,
    "comparison": advice.show_comparison,
    "critique": advice.show_critique,
    "design": advice.show_design,
    "review": review.show_review,
    "scouting": scouting.show_scouting,
    "preparation": scouting.show_preparation,
    "scenarios": bench.show_scenarios,
    "ranking": bench.show_ranking,
    "league": league.show_league,
    "study": league.show_study,
    "probe": league.show_probe,
}


def show(result: Result[Any]) -> None:
    """A kind with no tables of its own is shown as a notebook would print it."""
    if draw := _BY_KIND.get(result._record.kind):
        draw(console(), result._record)
    else:
        console().print(repr(result), soft_wrap=True)
