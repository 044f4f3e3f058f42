"""How much each Pokémon matters in one matchup, by changing it and seeing what follows.

A member that tends to survive the battles that are won may not be the cause of them. So Pokémon are
worn down or weakened at random, and the effect of that is measured. It says how much, and not why.
"""

import itertools
import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from crucible.arena.battle import Intervention, ScheduledBattle
from crucible.dex.team import Team
from crucible.experiments.experiment import Experiment
from crucible.scouting.records import FindingRow, Question
from crucible.scouting.rivals import Rival, battles_with, species_of
from crucible.stats.contrasts import effects

_TREATED = 0.2  # The chance of each change. More would tell more, but of a stranger game.

_Change = tuple[Question, str]  # With the species.


class Stake(NamedTuple):
    finding: FindingRow
    stood_out: bool  # Clear of zero, in the battles that set the order.


def stakes(team: Team, rival: Rival, theirs: Sequence[str], experiment: Experiment) -> list[Stake]:
    """One factorial experiment, with the battles that are left. The largest stakes come first.

    The largest effect looks too large, so half the battles set the order and half give the figures.
    One of `theirs` that a new Team may lack counts for nothing in the battles without it.
    """
    experiment = experiment.with_dice(f"plan/{rival.name}").with_settings(arena="engine")
    count, draws, ours = experiment.budget.left, random.Random(experiment.seed), species_of(team)
    asked: dict[Question, Sequence[str]] = {
        "win condition": ours,
        "preserve": ours,
        "threat": theirs,
    }
    changes = [(question, name) for question, names in asked.items() for name in names]
    treated = np.array([[draws.random() < _TREATED for _ in changes] for _ in range(count)])
    foes = rival.teams(count)
    battles = [
        _changed(battle, itertools.compress(changes, row))
        for battle, row in zip(battles_with(team, foes, experiment.seed), treated, strict=True)
    ]
    scores = experiment.scores(battles)

    # A change to one of ours counts by what it loses, and to one of theirs by what it gains.
    signed = treated * np.array([1.0 if question == "threat" else -1.0 for question, _ in changes])
    versions = {each.team.name: at for at, each in enumerate(rival.versions)}
    blocks = [0 if rival.is_new else versions[foe.name] for foe in foes]
    ranks = np.isin(np.arange(count) % 4, (0, 3))  # Each half gets both sides, and every foe.
    raced, measured = (
        effects(signed, np.where(h, scores, np.nan), blocks) for h in (ranks, ~ranks)
    )

    found = []
    for at in sorted(range(len(changes)), key=lambda at: -raced[at].mean):
        mean, margin = measured[at]
        mean = mean if math.isfinite(margin) else 0.0
        estimate = mean, mean - margin, mean + margin
        finding = FindingRow.of(*changes[at], estimate, int(np.sum(~ranks)))
        found.append(Stake(finding, raced[at].mean > raced[at].margin))
    return found


def _changed(battle: ScheduledBattle, changes: Iterable[_Change]) -> ScheduledBattle:
    ours, theirs = map(species_of, battle.teams)
    made = {*changes}

    def places(question: Question, among: list[str]) -> tuple[int, ...]:
        return tuple(at for at, name in enumerate(among) if (question, name) in made)

    own = Intervention(worn_down=places("preserve", ours), weakened=places("win condition", ours))
    return replace(battle, interventions=(own, Intervention(weakened=places("threat", theirs))))
