"""`design`: evolve Teams."""

import os
from collections.abc import Mapping
from typing import Any, Literal

from crucible import defaults
from crucible.arena.battle import Terms
from crucible.arena.lanes import referee
from crucible.arena.pilots import PilotSource
from crucible.comparison.confirming import confirmer_for
from crucible.critic.adviser import asker_for
from crucible.designer.constraints import Names, constraints_from
from crucible.designer.plan import fields_of, plan_of
from crucible.designer.results import Design
from crucible.designer.studio import MAX_GENERATIONS, OnGeneration, Studio
from crucible.designer.usage import read_usage
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.evaluation import entries, options
from crucible.evaluation.host import ClusterSource, Host, hosting
from crucible.evaluation.options import Progress
from crucible.evaluation.run import Run
from crucible.evaluation.seating import trial_terms
from crucible.models.model import ModelSource
from crucible.teams import TeamSource

MAX_POPULATION = 64
MAX_SPARRING = 200


def design(
    team: "TeamSource | None" = None,
    *,
    population: int = defaults.POPULATION,
    generations: int | None = None,
    battles: int | None = None,
    max_battles: int | None = None,
    sparring: int | None = None,
    keep: Names = (),
    ban: Names = (),
    max_changes: int | None = None,
    usage: str | os.PathLike[str] | None = None,
    gauntlet: str | os.PathLike[str] | None = None,
    holdout: str | os.PathLike[str] | None = None,
    model: ModelSource | None = None,
    llm: bool = True,
    effort: str | None = defaults.EFFORT,
    base_url: str | None = None,
    max_cost: float | None = None,
    cache: bool = True,
    seed: str | int = defaults.SEED,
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
    on_generation: OnGeneration | None = None,
) -> Design:
    """Evolve Teams from `team`, or from nothing, and measure the best of each style afresh.

    It breeds a `population` for so many `generations`, or until `max_battles` are spent. A full
    fitness takes `battles` against each opponent: the Gauntlet's, and `sparring` generated ones.
    `keep` is species, "Species:set" for the start's exact set, or pastes of sets; `ban` is species;
    `max_changes` limits how many of the start's members may differ. `usage` is a file of Smogon's
    statistics to draw on, and `holdout` a Gauntlet to be judged on and not searched against. The
    rest are as in `critique`.

    Ctrl-C returns the best so far, and the same call then goes on.
    """
    master_seed = options.seed(seed)
    terms = trial_terms(pilot, pilot_args, arena, move_timeout)
    cap = defaults.DESIGN_BATTLES[terms.pace] if max_battles is None else max_battles
    cap = options.count("max_battles", cap)
    population = options.count("population", population, MAX_POPULATION)
    if generations is not None:
        generations = options.count("generations", generations, MAX_GENERATIONS)
    each = None if battles is None else options.count("battles", battles)
    if sparring is not None:
        sparring = options.count("sparring", sparring, MAX_SPARRING, least=0)
    confirmer = confirmer_for(confirm_with, confirm_battles, terms)
    asker = asker_for(model, llm, effort, base_url, max_cost, cache)
    habits = {} if usage is None else read_usage(usage)

    with hosting(concurrency, cluster, resume=resume) as host:
        run = Run(terms, host, cap, progress)
        start, notes = _start(team, terms, host)
        with referee() as server:
            constraints = constraints_from(start, keep, ban, max_changes, server)
        fields = fields_of(gauntlet, holdout, master_seed)
        plan = plan_of(fields, run.most, population, generations, each, sparring)
        studio = Studio(run, fields, plan, constraints, habits, asker, confirmer, master_seed)
        return Design(studio.record(notes, on_generation))


def _start(source: "TeamSource | None", terms: Terms, host: Host) -> tuple[Team | None, list[str]]:
    if source is None:
        host.prepare(terms)
        return None, []
    reading = entries.admit(source, terms, host)
    if len(reading.teams) + len(reading.refusals) > 1:
        raise UsageError("A design starts from one Team, and this is several. Give one of them.")
    if reading.refusals:
        raise InputError(f"The Team to start from cannot battle.\n{reading.refusals[0]}")
    return reading.teams[0], list(reading.notes)
