"""One battle on the engine and on Showdown, with the same dice and choices, compared throughout."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mypy_extensions import u64

from crucible.arena.battle import ScheduledBattle
from crucible.arena.bout import Bout
from crucible.dex.view import View
from crucible.engine.sight import look
from crucible.errors import CrucibleError
from crucible.protocol.events import events_in
from crucible.protocol.view import ViewBuilder
from crucible.showdown.server import Server
from crucible.verification.snapshot import Snapshot, state_of, view_of


@dataclass(frozen=True)
class Divergence:
    turn: int
    what: str
    engine: str
    showdown: str
    log: tuple[str, ...]  # What Showdown said since the two last agreed.


@dataclass(frozen=True)
class Agreement:
    turns: int
    difference: Divergence | None


@dataclass(frozen=True)
class _Point:
    """The engine at a point of choice. A side that is not asked has no View."""

    turn: int
    state: Snapshot
    views: list[dict[str, object] | None]


def in_lock_step(
    server: Server, battle: ScheduledBattle, at_random: bool, turn_cap: int
) -> Agreement:
    """An exception in our own code is a difference too, so that it can be repeated."""
    bout = Bout(*battle.by_side(battle.teams), turn_cap)
    bout.is_chronicled = True
    try:
        return _compare(server, battle, bout, at_random)
    except CrucibleError:
        raise
    except Exception as error:
        raised = f"{type(error).__name__}: {error}"
        turn = bout.battle.turn
        return Agreement(turn, Divergence(turn, "an exception", raised, "none", ()))


def _compare(server: Server, battle: ScheduledBattle, bout: Bout, at_random: bool) -> Agreement:
    teams, seeds = battle.by_side(battle.teams), battle.by_side(battle.pilot_seeds)
    bout.begin(u64(battle.dice), u64(seeds[0]), u64(seeds[1]), at_random)
    views = [View(u64(0)), View(u64(0))]
    points, steps = [_point(bout, views)], []
    while not bout.battle.is_over():
        steps.append(bout.advance())
        points.append(_point(bout, views))
    turn_cap = bout.battle.turn_cap
    reports = server.rerun(teams, battle.dice, steps, turn_cap, inspect=True)["reports"]
    return Agreement(bout.battle.turn, _first_difference(points, reports))


def _point(bout: Bout, views: list[View]) -> _Point:
    seen: list[dict[str, object] | None] = []
    for side, view in zip((bout.battle.p1, bout.battle.p2), views, strict=True):
        asked = side.ask is not None and not bout.battle.is_over()
        if asked:
            look(side, view)
        seen.append(view_of(view) if asked else None)
    return _Point(bout.battle.turn, state_of(bout.battle), seen)


def _first_difference(points: Sequence[_Point], reports: Sequence[Any]) -> Divergence | None:
    builders = [ViewBuilder(json.loads(request), 0) for request in reports[0]["requests"]]
    for number, (point, report) in enumerate(zip(points, reports, strict=False)):
        found = _differing("", point.state, report["state"])
        for index, (builder, view) in enumerate(zip(builders, point.views, strict=True)):
            for event in events_in(report["told"][index]):
                builder.hear(event)
            if view is not None and not found:
                builder.be_asked(json.loads(report["requests"][index]))
                found = _differing(f"p{index + 1}'s View: ", view, view_of(builder.view))
        if found:
            log = tuple(line for line in report["told"][0] if len(line) > 1 and line[:4] != "|t:|")
            return Divergence(points[max(number - 1, 0)].turn, *found, log)
    if len(reports) < len(points):
        return Divergence(points[len(reports) - 1].turn, "a choice", "legal", "refused", ())
    return None


def _differing(
    prefix: str, engine: Mapping[str, object], showdown: Mapping[str, object]
) -> tuple[str, str, str] | None:
    if engine == showdown:
        return None
    name = next(name for name in [*engine, *showdown] if engine.get(name) != showdown.get(name))
    ours, theirs = engine.get(name), showdown.get(name)
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return _differing(f"{prefix}{name} ", ours, theirs)
    return prefix + name, str(ours), str(theirs)
