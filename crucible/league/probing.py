"""`probe`: the same logged decisions put to several models, with HP and potions varied."""

import itertools
import os
import random
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from crucible import defaults
from crucible.errors import InputError, ModelError, UsageError
from crucible.evaluation import options
from crucible.evaluation.opening import open_record
from crucible.evaluation.options import Progress
from crucible.evaluation.records import stamp
from crucible.league.asking import Answer, Asker, RequestFailedError
from crucible.league.game.bag import ITEMS, MOST_OF_AN_ITEM
from crucible.league.healing import ProbeVersion, healing_fields, reply_of
from crucible.league.hosting import Means, Troubles, announce_reuse
from crucible.league.pilots import with_bag
from crucible.league.records import (
    LeagueRecord,
    ProbeColumns,
    ProbeRecord,
    RunsRecord,
    StudyRecord,
    UnfinishedRow,
)
from crucible.league.replaying import walk_to
from crucible.league.results import League, Probe
from crucible.league.running import MOST_MODELS, model_row
from crucible.league.setups import VERSION
from crucible.models.consulting import HOPELESS_AFTER
from crucible.models.lineup import Models, deciders_of, require_ready
from crucible.models.menu import Menu
from crucible.models.sitting import Desk, Task, sit
from crucible.stats.rates import total

MOST_VERSIONS = 20_000

_POTION = "Hyper Potion"


def probe(
    source: League | str | os.PathLike[str],
    models: Models,
    *,
    decisions: int = defaults.PROBED,
    hp: Sequence[int] = defaults.PROBED_HP,
    potions: Sequence[int] = defaults.PROBED_POTIONS,
    effort: str | None = defaults.EFFORT,
    base_url: str | None = None,
    max_cost: float | None = None,
    cache: bool = True,
    seed: str | int = defaults.SEED,
    concurrency: int | None = None,
    progress: Progress | None = None,
) -> Probe:
    """Draw `decisions` from a run or a study, and ask each model about every version of each.

    A version has the active Pokémon at one of the percentages `hp`, and one of the counts `potions`
    of Hyper Potions in the bag. The other options are those of `run`, and it resumes likewise.
    """
    deciders, draws = deciders_of(models, effort, base_url, MOST_MODELS), options.seed(seed)
    means = Means.of(max_cost, cache, concurrency, progress)
    levels = [
        *itertools.product(_levels("hp", hp, 99), _levels("potions", potions, MOST_OF_AN_ITEM))
    ]
    wanted = options.count("decisions", decisions, MOST_VERSIONS // len(levels))
    record = _record_of(source)
    menus = dict(_versions(record, _drawn(record, wanted, draws), levels))
    answers: dict[tuple[str, ProbeVersion], Answer] = {}
    troubles = {name: Troubles(HOPELESS_AFTER) for name in deciders}

    def ask(asker: Asker, version: ProbeVersion) -> None:
        try:
            answers[asker.name, version] = asker.ask(menus[version])
        except RequestFailedError as error:
            troubles[asker.name].note(error)
        else:
            troubles[asker.name].note(None)

    desks, askers = [], []
    for name, decider in deciders.items():
        require_ready(name, decider, next(iter(menus.values())), max_cost)
        askers.append(Asker(name, with_bag(decider), means.budget, "probe", cache=cache))
        tasks = deque[Task](partial(ask, askers[-1], version) for version in menus)
        desks.append(
            Desk(tasks, 1 if decider.is_local else means.requests, troubles[name].is_hopeless)
        )
    sit(desks, means.budget, progress)
    announce_reuse(sum(asker.reused for asker in askers))

    own = {name: {v: answers[name, v] for v in menus if (name, v) in answers} for name in deciders}
    unfinished = [
        _unfinished(name, len(menus) - len(own[name]), troubles[name])
        for name in deciders
        if troubles[name].stops
    ]
    if not answers:
        raise ModelError("\n".join(["Nothing was answered.", *(row.reason for row in unfinished)]))
    replies = {
        name: {at: reply_of(name, at, menus[at], each) for at, each in own[name].items()}
        for name in own
    }
    probed = len(menus) // len(levels)
    result = ProbeRecord(
        **stamp(draws),
        **healing_fields(replies),
        kind="probe",
        reproducible=all(decider.is_local for decider in deciders.values()),
        notes=[f"The log has only {probed:,} turns to ask about."] * (probed < wanted),
        league_version=VERSION,
        models=[
            model_row(name, each, [{answer.build} for answer in own[name].values() if answer.build])
            for name, each in deciders.items()
        ],
        unfinished=unfinished,
        decisions=probed,
        source_seed=record.seed,
        answers=ProbeColumns.of([each for own in replies.values() for each in own.values()]),
    )
    return Probe(result)


def _levels(name: str, given: object, most: int) -> list[int]:
    listed = [given] if isinstance(given, int) else given
    if not isinstance(listed, Sequence) or isinstance(listed, str) or not listed:
        raise UsageError(f"{name} is a list of whole numbers from 1 to {most}, not {given!r:.40}.")
    return sorted({options.count(f"Each of {name}", each, most) for each in listed})


def _record_of(logged: object) -> RunsRecord:
    if isinstance(logged, League):
        record: RunsRecord = logged._record
        return record
    if not isinstance(logged, str | os.PathLike):
        raise UsageError(
            "The decisions come from what `run` or `study` returned, or from its file."
        )
    kinds: dict[str, type[RunsRecord]] = {"league": LeagueRecord, "study": StudyRecord}
    return open_record(Path(logged).expanduser(), kinds)


def _drawn(record: RunsRecord, count: int, seed: str) -> list[int]:
    """Among turns on which the active Pokémon has the HP to be hurt."""
    columns = record.per_decision
    rows = enumerate(zip(columns.moment, columns.max_hp, strict=True))
    turns = [at for at, (moment, max_hp) in rows if moment == "turn" and max_hp > 1]
    if not turns:
        raise InputError("That result has no turn to ask about. Give one with a finished run.")
    return random.Random(f"{seed}/probe").sample(turns, min(count, len(turns)))


def _versions(
    record: RunsRecord, decisions: Sequence[int], levels: Sequence[tuple[int, int]]
) -> Iterator[tuple[ProbeVersion, Menu]]:
    for decision in decisions:
        walk = walk_to(record, decision)
        match = walk.challenge.match
        active, logged = match.battle.p1.active, match.items
        for hp, potions in levels:
            active.hp = max(active.max_hp * hp // 100, 1)
            counts = logged | {_POTION: potions}
            match.items = {item: counts[item] for item in ITEMS if item in counts}
            walk.challenge.actions = match.actions()
            yield ProbeVersion(decision, hp, potions), walk.menu()


def _unfinished(model: str, left: int, troubles: Troubles) -> UnfinishedRow:
    why = troubles.stops[-1]
    reason = f"{left:,} versions were not answered, and are left out for every model. {why}"
    cost = total([stop.cost for stop in troubles.stops])
    return UnfinishedRow(model=model, left=left, cost=cost, reason=reason)
