"""`probe`: the same logged decisions put to several models, with HP and potions varied."""

import itertools
import os
import random
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Unpack

from crucible.errors import InputError, ModelError, UsageError
from crucible.league.game.bag import ITEMS
from crucible.league.menus import is_potion
from crucible.league.playing import cached_decider, outcome_of
from crucible.league.probe_results import (
    HealingDifferenceRow,
    HealingRow,
    Probe,
    ProbeColumns,
    ProbeRecord,
)
from crucible.league.records import RunsRecord, UnfinishedRow
from crucible.league.results import League, walk_to
from crucible.league.runs import MOST_MODELS, model_row
from crucible.league.setups import VERSION
from crucible.models.answers import Answer, CachedDecider, announce_reuse
from crucible.models.calls import TaskQueue
from crucible.models.menu import Menu
from crucible.models.registry import Models, require_ready
from crucible.results.loading import load_kind
from crucible.results.records import stamp
from crucible.run import checks
from crucible.run.keywords import takes_options
from crucible.run.options import ProbeOptions
from crucible.run.run import DeciderRun
from crucible.stats.contrasts import contrast
from crucible.stats.rates import total

MOST_VERSIONS = 20_000

_POTION = "Hyper Potion"


class ProbeVersion(NamedTuple):
    decision: int
    hp: int
    potions: int


@takes_options
def probe(
    source: League | str | os.PathLike[str], models: Models, **options: Unpack[ProbeOptions]
) -> Probe:
    """Draw `decisions` from a run or a study, and ask each model about every version of each.

    A version has the active Pokémon at one of the percentages `hp`, and one of the counts `potions`
    of Hyper Potions in the bag. The other options are those of `run`, and it resumes likewise.
    """
    run = DeciderRun(options, models, MOST_MODELS)
    deciders = run.deciders
    levels = [*itertools.product(options["hp"], options["potions"])]
    wanted = checks.count("decisions", options["decisions"], MOST_VERSIONS // len(levels))
    record = _record_of(source)
    menus = dict(_versions(record, _drawn(record, wanted, run.seed), levels))
    answers: dict[tuple[str, ProbeVersion], Answer] = {}
    failures: dict[str, list[Answer]] = {name: [] for name in deciders}

    def ask(cached: CachedDecider, version: ProbeVersion) -> None:
        answer = cached.ask(menus[version])
        if answer.outcome == "failed":
            failures[cached.name].append(answer)
        else:
            answers[cached.name, version] = answer

    def queue_for(cached: CachedDecider) -> TaskQueue:
        require_ready(cached.name, cached.decider, next(iter(menus.values())), run.max_cost)
        tasks = (partial(ask, cached, version) for version in menus)
        return run.queue_for(cached.decider, tasks, lambda: cached.stopped_by)

    asked = [
        cached_decider(*each, run.budget, "probe", cache=run.cache) for each in deciders.items()
    ]
    run.work_through([*map(queue_for, asked)])
    announce_reuse(sum(each.reused for each in asked))

    own = {name: {v: answers[name, v] for v in menus if (name, v) in answers} for name in deciders}
    unfinished = [
        _unfinished(name, len(menus) - len(own[name]), failures[name])
        for name in deciders
        if failures[name]
    ]
    if not answers:
        raise ModelError("\n".join(["Nothing was answered.", *(row.reason for row in unfinished)]))
    replies = {
        name: {at: reply_of(name, at, menus[at], each) for at, each in own[name].items()}
        for name in own
    }
    probed = len(menus) // len(levels)
    result = ProbeRecord(
        **stamp(run.seed),
        **healing_fields(replies),
        kind="probe",
        reproducible=all(decider.is_local for decider in deciders.values()),
        notes=[f"The log has only {probed:,} turns to ask about."] if probed < wanted else [],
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


def _record_of(logged: object) -> RunsRecord:
    if isinstance(logged, League):
        record: RunsRecord = logged._record
        return record
    if not isinstance(logged, str | os.PathLike):
        raise UsageError(
            "The decisions come from what `run` or `study` returned, or from its file."
        )
    return _record_of(load_kind(logged, "league", "study"))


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
        playthrough = walk_to(record, decision)
        match = playthrough.challenge.match
        active, logged = match.battle.p1.active, match.items
        for hp, potions in levels:
            active.hp = max(active.max_hp * hp // 100, 1)
            counts = logged | {_POTION: potions}
            match.items = {item: counts[item] for item in ITEMS if item in counts}
            playthrough.challenge.actions = match.actions()
            yield ProbeVersion(decision, hp, potions), playthrough.menu()


def _unfinished(model: str, left: int, failures: list[Answer]) -> UnfinishedRow:
    why = failures[-1].reply
    reason = f"{left:,} versions were not answered, and are left out for every model. {why}"
    cost = total([each.cost or 0 for each in failures])
    return UnfinishedRow(model=model, left=left, cost=cost, reason=reason)


class ProbeReply(NamedTuple):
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


def reply_of(model: str, version: ProbeVersion, menu: Menu, answer: Answer) -> ProbeReply:
    """A Decider that gives no odds has put them all on its choice."""
    on_active = f" on {menu.slots[0].name}"
    heals = [o.name for o in menu.options if is_potion(o) and o.name.endswith(on_active)]
    odds = answer.odds or {answer.choice: 1.0}
    others = max((chance for name, chance in odds.items() if name not in heals), default=0)
    is_first = max(odds.get(name, 0) for name in heals) > others
    is_tied = not is_first and max(odds.get(name, 0) for name in heals) == others
    return ProbeReply(
        model,
        *version,
        choice=answer.choice,
        outcome=outcome_of(answer, menu),
        odds=round(sum(odds.get(name, 0) for name in heals), 6),
        first=is_first or (is_tied and answer.choice in heals),
        seconds=answer.seconds,
        cost=answer.cost,
    )


def healing_fields(replies: Mapping[str, Mapping[ProbeVersion, ProbeReply]]) -> dict[str, Any]:
    """Of the versions that every model was asked. An invalid answer says nothing of healing."""
    asked = set.intersection(*({*own} for own in replies.values() if own))
    valid = {
        model: {at: each for at, each in own.items() if at in asked and each.outcome == "chose"}
        for model, own in replies.items()
    }
    groups: dict[tuple[str, int | None, int | None], list[ProbeReply]] = {}
    for reply in (reply for own in valid.values() for reply in own.values()):
        groups.setdefault((reply.model, reply.hp, reply.potions), []).append(reply)
        for potions in (None, reply.potions) if reply.hp > 50 else ():
            groups.setdefault((reply.model, None, potions), []).append(reply)
    rows = [
        HealingRow(model=model, hp=hp, potions=potions, **_rates(group))
        for (model, hp, potions), group in groups.items()
    ]
    return {
        "healing": [row for row in rows if row.hp is not None],
        "above_half": [row for row in rows if row.hp is None],
        "differences": [*_differences(valid)],
    }


def _differences(
    valid: Mapping[str, Mapping[ProbeVersion, ProbeReply]],
) -> Iterator[HealingDifferenceRow]:
    for model, other in itertools.combinations(valid, 2):
        if shared := [at for at in valid[model] if at.hp > 50 and at in valid[other]]:
            groups = ([valid[name][at] for at in shared] for name in (model, other))
            yield HealingDifferenceRow(model=model, other=other, **_rates(*groups))


def _rates(*groups: Sequence[ProbeReply]) -> dict[str, Any]:
    """Of one group, or of the first less the second."""
    fields: dict[str, Any] = {"answers": len(groups[0])}
    for rate in ("odds", "first"):
        signed = zip((1, -1), groups, strict=False)
        found = contrast([(sign, _by_decision(rate, group)) for sign, group in signed], 1)
        assert found is not None
        (low, high), (least, most) = found.interval(0.95), found.extremes
        fields[rate] = found.value
        fields[f"{rate}_low"] = least if low is None else max(low, least)
        fields[f"{rate}_high"] = most if high is None else min(high, most)
    return fields


def _by_decision(rate: str, replies: Sequence[ProbeReply]) -> list[tuple[float, int]]:
    """The versions of a decision are alike, so the decisions are what is counted on."""
    groups = itertools.groupby(replies, lambda reply: reply.decision)
    values = ([float(getattr(reply, rate)) for reply in group] for _, group in groups)
    return [(sum(each), len(each)) for each in values]
