"""From battles to findings, and the one finding that both a ranking and a plan need: the lead."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from crucible.dex.team import TEAM_SIZE, Team
from crucible.experiments.experiment import OPENINGS, Experiment
from crucible.scouting.preparation import IN_KOS, FindingRow, Question
from crucible.scouting.rivals import battles_with
from crucible.sets.edits import with_lead
from crucible.stats.contrasts import Effect, Matrix, effects

_WORTH_CHANGING = 0.01  # A lead.


class SplitEffect(NamedTuple):
    """The largest effect looks too large, so half the battles rank and the other half measure."""

    rank_by: float
    effect: Effect
    battles: int  # That measured it.


def findings_of(
    treatments: Matrix, outcomes: Matrix, blocks: Sequence[int], repeats: Sequence[int]
) -> list[SplitEffect]:
    """`repeats` is each battle's index in its series. Each half gets both sides and all foes."""
    ranks = np.isin(np.array(repeats) % 4, (0, 3))
    ranking, measuring = (
        effects(treatments, np.where(half, outcomes, np.nan), blocks) for half in (ranks, ~ranks)
    )
    pairs = zip(ranking, measuring, strict=True)
    return [SplitEffect(first.mean, second, int(np.sum(~ranks))) for first, second in pairs]


def lead_blocks(battles: float, experiment: Experiment) -> int:
    """How often each lead can be tried, for the cost of so many whole battles."""
    cost = TEAM_SIZE * experiment.shortened(OPENINGS.turns).cost
    return max(int(battles / cost), 3)


def lead_findings(
    teams: Sequence[Team], foes: Sequence[Team], experiment: Experiment
) -> list[list[FindingRow]]:
    """For each Team: every other lead against its own, with the same foes and dice."""
    leads = [with_lead(team, place) for team in teams for place in range(len(team.members))]
    short = experiment.with_dice("leads").shortened(OPENINGS.turns)
    battles = [battle for team in leads for battle in battles_with(team, foes, short.seed)]
    scores, found = short.scores(battles), []
    for team in teams:
        size, names = len(team.members), species_of(team)
        own, scores = np.split(scores, [size * len(foes)])
        tried = np.repeat(np.eye(size), len(foes), axis=0)[:, 1:]
        blocks = [*range(len(foes))] * size
        gains = findings_of(tried, own, blocks, blocks) if size > 1 else []
        found.append(finding_rows("lead", names[0], zip(names[1:], gains, strict=True)))
    return found


def best_lead(team: Team, leads: Sequence[FindingRow]) -> Team:
    """Its own, unless another is clearly better."""
    if leads and leads[0].ci_low > 0 and leads[0].effect >= _WORTH_CHANGING:
        return with_lead(team, species_of(team).index(leads[0].pokemon))
    return team


def finding_rows(
    question: Question, about: str, found: Iterable[tuple[str, SplitEffect]]
) -> list[FindingRow]:
    """The answer first, each with its 95% interval."""
    most, rows = TEAM_SIZE if question in IN_KOS else 1, []
    for name, (_, (mean, margin), battles) in sorted(found, key=lambda pair: -pair[1].rank_by):
        mean = mean if math.isfinite(margin) else 0.0
        ends = {"effect": mean, "ci_low": mean - margin, "ci_high": mean + margin}
        figures = {key: round(min(max(end, -most), most), 4) for key, end in ends.items()}
        rows.append(
            FindingRow(question=question, about=about, pokemon=name, battles=battles, **figures)
        )
    return rows


def species_of(team: Team) -> list[str]:
    return [member.species for member in team.members]
