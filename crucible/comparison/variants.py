"""From Trials to the rows of a result: each variant against its base."""

from collections.abc import Sequence
from typing import Any

from crucible.comparison import spreads
from crucible.comparison.records import BaseRow, FailureRow, GainRow, VariantRow
from crucible.comparison.trials import Trials
from crucible.dex.team import Team
from crucible.evaluation import records
from crucible.evaluation.run import Run
from crucible.stats import sequential
from crucible.stats.sequential import PLAIN_Z, Judgement
from crucible.teams import Gauntlet
from crucible.teams.edits import changes


def measure(
    trials: Trials,
    base: Team,
    variants: Sequence[Team],
    *,
    budget: int,
    margin: float,
    first_look: int = sequential.FIRST_LOOK,
) -> list[VariantRow]:
    """In the order of `variants`."""
    teams = [base, *variants]
    judgements = sequential.judge(
        lambda chosen, each: trials.scores([teams[place] for place in chosen], each),
        len(variants),
        trials.weights,
        budget=budget,
        margin=margin,
        first_look=first_look,
    )
    return [_row(trials, base, *pair) for pair in zip(variants, judgements, strict=True)]


def base_row(trials: Trials, base: Team) -> BaseRow:
    found, battles = trials.strength(base)
    return BaseRow(
        team=base.name, strength=found.rate, ci_low=found.low, ci_high=found.high, battles=battles
    )


def trials_fields(run: Run, field: Gauntlet, seed: str, teams: Sequence[Team]) -> dict[str, Any]:
    """The fields of `TrialsRecord` that say what was played."""
    terms, pilot = run.terms, run.terms.pilots[0]
    return records.header(terms.format, terms.turn_cap, seed, teams) | {
        "reproducible": pilot.is_ours and not run.failures,
        "turns": run.turns,
        "arena": terms.arena,
        "pilot": pilot.name,
        "pilot_version": pilot.version,
        "gauntlet_version": field.version or None,
        "max_battles": run.most,
        "battles_run": run.played,
        "failed": [FailureRow(reason=why, battles=n) for why, n in sorted(run.failures.items())],
        "opponents": records.opponent_rows(field.opponents),
    }


def _row(trials: Trials, base: Team, variant: Team, judgement: Judgement) -> VariantRow:
    before, after = trials.scores([base, variant], judgement.each)
    matchups = []
    for place, opponent in enumerate(trials.opponents):
        own = slice(place, place + 1)
        found = sequential.difference(before[own], after[own], trials.weights[own], PLAIN_Z)
        name, archetype = opponent.team.name, opponent.archetype
        matchups.append(GainRow(opponent=name, archetype=archetype, **_figures(found)))
    opposing = [opponent.team for opponent in trials.opponents]
    return VariantRow(
        team=variant.name,
        changes=changes(base, variant),
        **_figures(judgement.difference),
        verdict=judgement.verdict,
        matchups=matchups,
        speed_tiers=spreads.speed_tiers(base, variant, opposing),
        ko_chances=spreads.ko_chances(base, variant, opposing),
    )


def _figures(found: sequential.Difference) -> dict[str, Any]:
    interval = {"ci_low": found.low, "ci_high": found.high}
    return {"difference": found.mean, **interval, "battles": found.battles}
