"""Measuring variants against their base, on dice that had no part in choosing them."""

from collections.abc import Mapping, Sequence
from typing import Any

from crucible.dex.team import Team
from crucible.evaluation.standings import by_archetype, by_foe
from crucible.experiments import spreads
from crucible.experiments.experiment import Trials
from crucible.experiments.records import BaseRow, GainRow, GroupGainRow, VariantRow
from crucible.sets.edits import changes
from crucible.stats import sequential
from crucible.stats.sequential import PLAIN_Z, Difference, Judgement


def confirm(
    trials: Trials,
    base: Team,
    variants: Sequence[Team],
    *,
    margin: float,
    first_look: int | None = sequential.FIRST_LOOK,
) -> list[VariantRow]:
    """A verdict on each variant in turn, within the battles that are left.

    One stops as soon as its verdict is known. With no `first_look` all play to the end instead.
    """
    teams = [base, *variants]
    judgements = sequential.judge(
        lambda chosen, each: trials.scores([teams[place] for place in chosen], each),
        len(variants),
        trials.weights,
        budget=trials.experiment.budget.left // trials.experiment.cost,
        margin=margin,
        are_drawn=trials.are_drawn,
        first_look=first_look,
    )
    return [_row(trials, base, *pair) for pair in zip(variants, judgements, strict=True)]


def base_row(trials: Trials, base: Team) -> BaseRow:
    found, battles = trials.strength(base)
    return BaseRow(
        team=base.name, strength=found.rate, ci_low=found.low, ci_high=found.high, battles=battles
    )


def _row(trials: Trials, base: Team, variant: Team, judgement: Judgement) -> VariantRow:
    before, after = trials.scores([base, variant], judgement.each)
    matchups = []
    for place, opponent in enumerate(trials.opponents):
        own = slice(place, place + 1)
        found = sequential.difference(before[own], after[own], trials.weights[own], PLAIN_Z)
        name, archetype = opponent.team.name, opponent.archetype
        matchups.append(GainRow(opponent=name, archetype=archetype, **_figures(found)))

    def against(groups: Mapping[str, list[int]]) -> list[GroupGainRow]:
        rows = []
        for name, places in groups.items():
            scores, weights = (before[places], after[places]), trials.weights[places]
            found = sequential.difference(*scores, weights, PLAIN_Z, are_drawn=True)
            example = max(places, key=lambda at: matchups[at].difference * found.mean)
            rows.append(
                GroupGainRow(against=name, example=matchups[example].opponent, **_figures(found))
            )
        return rows

    opposing = [opponent.team for opponent in trials.opponents]
    grouped = trials.opponents if trials.are_drawn else []
    return VariantRow(
        team=variant.name,
        changes=changes(base, variant),
        **_figures(judgement.difference),
        verdict=judgement.verdict,
        matchups=matchups,
        archetypes=against(by_archetype(grouped)),
        foes=against(by_foe(grouped)),
        is_final=judgement.is_final,
        speed_tiers=spreads.speed_tiers(base, variant, opposing),
        ko_chances=spreads.ko_chances(base, variant, opposing),
    )


def _figures(found: Difference) -> dict[str, Any]:
    interval = {"ci_low": found.low, "ci_high": found.high}
    return {"difference": found.mean, **interval, "battles": found.battles}
