"""`compare`: is this variant better?"""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from crucible import defaults
from crucible.arena.pilots import PilotSource
from crucible.comparison.confirming import claim_of, confirmer_for
from crucible.comparison.records import ComparisonRecord
from crucible.comparison.results import Comparison
from crucible.comparison.trials import Trials
from crucible.comparison.variants import base_row, measure, trials_fields
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.evaluation import entries, options, records
from crucible.evaluation.host import ClusterSource, hosting
from crucible.evaluation.options import Progress
from crucible.evaluation.run import Run
from crucible.evaluation.seating import trial_terms
from crucible.stats import sequential
from crucible.teams import Reading, TeamSource
from crucible.teams.alternatives import MAX_VARIANTS
from crucible.teams.edits import with_lead


def compare(
    team: TeamSource,
    *variants: TeamSource,
    leads: bool = False,
    margin: float = defaults.MARGIN,
    max_battles: int | None = None,
    seed: str | int = defaults.SEED,
    gauntlet: str | os.PathLike[str] | None = None,
    pilot: PilotSource = defaults.PILOT,
    pilot_args: Mapping[str, Any] | None = None,
    confirm_with: PilotSource | None = None,
    confirm_battles: int | None = None,
    arena: Literal["showdown", "engine"] = "engine",
    concurrency: int | None = None,
    cluster: ClusterSource = None,
    resume: bool = True,
    move_timeout: float = defaults.MOVE_TIMEOUT,
    progress: Progress | None = None,
) -> Comparison:
    """Say whether each variant is better than the first Team given, against the same opponents.

    The variants are the other Teams given, each way of choosing in a paste that offers
    alternatives, and with `leads` the first Team with each other lead. One plays until it is known
    to be better, worse, or equivalent to within `margin` points, or until `max_battles` have been
    played in all.

    `confirm_with` is a second Pilot, such as "search", under which each conclusion is then tested
    again in up to `confirm_battles` more. The other options are those of `evaluate`.
    """
    terms, within = trial_terms(pilot, pilot_args, arena, move_timeout), options.margin(margin)
    master_seed = options.seed(seed)
    most = defaults.COMPARE_BATTLES[terms.pace] if max_battles is None else max_battles
    most = options.count("max_battles", most)
    confirmer = confirmer_for(confirm_with, confirm_battles, terms)

    with hosting(concurrency, cluster, resume=resume) as host:
        run = Run(terms, host, most, progress)
        reading = entries.admit([team, *variants], terms, host, expand=True)
        base, *others = _contenders(reading, leads)
        field = entries.gauntlet_named(gauntlet)
        trials = Trials(run, field.opponents, master_seed)
        require_budget(run.most, sequential.least_budget(len(others), len(trials.opponents)))
        notes = [*reading.notes, *field.notes]
        copies = [each for each in others if each.digest == base.digest]
        notes += [f"{copy.name} is the same Team as {base.name}." for copy in copies]
        refusals = [*reading.refusals, *field.refusals]
        entries.announce(notes, refusals)

        rows = measure(trials, base, others, budget=run.most, margin=within)
        run.stop_early()
        ranked = sorted(zip(others, rows, strict=True), key=lambda pair: -pair[1].difference)
        claims = [claim_of(*pair) for pair in ranked]
        record = ComparisonRecord(
            **trials_fields(run, field, master_seed, [base, *others]),
            kind="comparison",
            errors=records.error_rows(refusals),
            notes=notes,
            margin=float(margin),
            base=base_row(trials, base),
            variants=[row for _, row in ranked],
            confirmation=confirmer.retest(claims, base, field, master_seed, run)
            if confirmer
            else None,
        )
        return Comparison(record)


def require_budget(max_battles: int, least: int) -> None:
    if max_battles < least:
        raise UsageError(
            f"{max_battles:,} battles are too few for each Team to meet each opponent. "
            f"Raise the most battles to {least:,} or more."
        )


def _contenders(reading: Reading, leads: bool) -> list[Team]:
    """The base, and then its variants."""
    refused = [*map(str, reading.refusals[:10])]
    if not reading.teams or reading.teams[0].name != reading.first:
        raise InputError("\n".join(["The first Team, which is the base, cannot battle.", *refused]))
    teams = list(reading.teams)
    if leads:
        taken = {team.name for team in teams} | {each.team for each in reading.refusals}
        teams += _other_leads(teams[0], taken)
    if len(teams) == 1 and refused:
        raise InputError("\n".join(["No variant can battle.", *refused]))
    if len(teams) == 1:
        raise UsageError(
            "There is nothing to compare the Team with. Give a second Team, offer alternatives "
            "as in `- Roar / Whirlwind`, or ask for its other leads."
        )
    if len(teams) > MAX_VARIANTS + 1:
        raise UsageError(
            f"That is {len(teams) - 1:,} variants, and a comparison can have {MAX_VARIANTS}. "
            "Rank them with `crucible eval` first, and compare the best."
        )
    return teams


def _other_leads(base: Team, taken: set[str]) -> list[Team]:
    teams = []
    for place, member in enumerate(base.members[1:], 1):
        name = f"{base.name}, {member.species} lead"
        while name in taken:
            name += "'"
        teams.append(replace(with_lead(base, place), name=name))
    return teams
