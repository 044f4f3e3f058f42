"""`probe`: the same logged decisions put to several models, with HP and potions varied."""

import itertools
import os
import random
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from crucible import stats
from crucible.errors import InputError, ModelError, UsageError
from crucible.evaluation import options
from crucible.evaluation.opening import open_record
from crucible.evaluation.options import Progress
from crucible.evaluation.records import stamp
from crucible.league.asking import Answer, Asker, StoppedError
from crucible.league.facts import is_potion
from crucible.league.game.bag import ITEMS, MOST_OF_AN_ITEM
from crucible.league.hosting import Means, Troubles, announce_reuse
from crucible.league.intervals import contrast
from crucible.league.measures import total
from crucible.league.pilots import with_bag
from crucible.league.records import (
    HealingRow,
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
from crucible.models.lineup import Models, deciders_of, require_ready
from crucible.models.menu import Menu
from crucible.models.sitting import Desk, Task, sit

MOST_VERSIONS = 20_000

_POTION = "Hyper Potion"


class _Version(NamedTuple):
    decision: int
    hp: int
    potions: int


class _Reply(NamedTuple):
    """The fields are those of `ProbeColumns`."""

    model: str
    decision: int
    hp: int
    potions: int
    choice: str
    outcome: str
    odds: float
    first: bool
    seconds: float | None
    cost: float | None


def probe(
    logged: League | str | os.PathLike[str],
    models: Models,
    *,
    decisions: int = options.DEFAULT_PROBED,
    hp: Sequence[int] = options.DEFAULT_PROBED_HP,
    potions: Sequence[int] = options.DEFAULT_PROBED_POTIONS,
    effort: str | None = "low",
    base_url: str | None = None,
    max_cost: float | None = None,
    cache: bool = True,
    seed: str | int = options.DEFAULT_SEED,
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
    record = _record_of(logged)
    menus = dict(_versions(record, _drawn(record, wanted, draws), levels))
    answers: dict[tuple[str, _Version], Answer] = {}
    troubles = {name: Troubles() for name in deciders}

    def ask(asker: Asker, version: _Version) -> None:
        try:
            answers[asker.name, version] = asker.ask(menus[version])
        except StoppedError as error:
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
    replies = [_reply(name, v, menus[v], each) for name in own for v, each in own[name].items()]
    probed = len(menus) // len(levels)
    result = ProbeRecord(
        **stamp(draws),
        **_healing(replies),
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
        answers=ProbeColumns.of(replies),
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
) -> Iterator[tuple[_Version, Menu]]:
    for decision in decisions:
        walk = walk_to(record, decision)
        match = walk.challenge.match
        active, logged = match.battle.p1.active, match.items
        for hp, potions in levels:
            active.hp = max(active.max_hp * hp // 100, 1)
            counts = logged | {_POTION: potions}
            match.items = {item: counts[item] for item in ITEMS if item in counts}
            walk.challenge.actions = match.actions()
            yield _Version(decision, hp, potions), walk.menu()


def _reply(model: str, version: _Version, menu: Menu, answer: Answer) -> _Reply:
    """A Decider that gives no odds has put them all on its choice."""
    on_active = f" on {menu.slots[0].name}"
    heals = [o.name for o in menu.options if is_potion(o) and o.name.endswith(on_active)]
    is_valid = any(option.name == answer.choice for option in menu.options)
    odds = answer.odds or {answer.choice: 1.0}
    others = max((chance for name, chance in odds.items() if name not in heals), default=0)
    is_first = max(odds.get(name, 0) for name in heals) > others
    is_tied = not is_first and max(odds.get(name, 0) for name in heals) == others
    return _Reply(
        model,
        *version,
        choice=answer.choice,
        outcome="chose" if is_valid else "invalid",
        odds=round(sum(odds.get(name, 0) for name in heals), 6),
        first=is_first or (is_tied and answer.choice in heals),
        seconds=answer.seconds,
        cost=answer.cost,
    )


def _healing(replies: Sequence[_Reply]) -> dict[str, Any]:
    """An invalid answer says nothing of healing, and is left out."""
    groups: dict[tuple[str, int | None, int | None], list[_Reply]] = {}
    for reply in (reply for reply in replies if reply.outcome == "chose"):
        groups.setdefault((reply.model, reply.hp, reply.potions), []).append(reply)
        for potions in (None, reply.potions) if reply.hp > 50 else ():
            groups.setdefault((reply.model, None, potions), []).append(reply)
    rows = [
        HealingRow(
            model=model,
            hp=hp,
            potions=potions,
            answers=len(group),
            **_rate("odds", group),
            **_rate("first", group),
        )
        for (model, hp, potions), group in groups.items()
    ]
    return {
        "healing": [row for row in rows if row.hp is not None],
        "above_half": [row for row in rows if row.hp is None],
    }


def _rate(field: str, replies: Sequence[_Reply]) -> dict[str, Any]:
    """The versions of a decision are alike, so the decisions are what is counted on."""
    by_decision = itertools.groupby(replies, lambda reply: reply.decision)
    values = ([float(getattr(reply, field)) for reply in group] for _, group in by_decision)
    found = contrast([(1, [(sum(each), len(each)) for each in values])])
    assert found is not None
    low, high = found.interval(0.95)
    if not found.error or low is None or high is None:  # They all agree, which proves little.
        widest = stats.wilson(min(found.value, 1), found.count)
        low, high = round(widest.low, 6), round(widest.high, 6)
    return {field: found.value, f"{field}_low": max(low, 0), f"{field}_high": min(high, 1)}


def _unfinished(model: str, left: int, troubles: Troubles) -> UnfinishedRow:
    reason = f"{left:,} versions were not answered. {troubles.stops[-1]}"
    cost = total([stop.cost for stop in troubles.stops])
    return UnfinishedRow(model=model, left=left, cost=cost, reason=reason)
