"""The View that is read from a replay is the arena's, in all that a spectator can know."""

import itertools

import pytest
from mypy_extensions import u64

import crucible
from crucible.arena.bout import Bout
from crucible.bench.menus import position_of
from crucible.dex.view import Ask, View
from crucible.engine.sight import look
from crucible.evaluation.lockstep import view_of
from crucible.protocol.events import events_in
from crucible.protocol.replay import read_replay
from crucible.protocol.spectator import nameless_log, spectators_view
from crucible.run.entries import gauntlet_named
from crucible.teams.generated import generated_teams

PUBLIC = ("turn", "weather", "side", "chronicle")


def played(teams, number, at_random):
    """The log, and both sides' Views as each turn began."""
    bout, views, turns = Bout(*teams, 60), [View(u64(0)), View(u64(0))], {}
    bout.is_chronicled = bout.keeps_log = True
    bout.begin(u64(number), u64(1), u64(2), at_random)
    while not bout.battle.is_over():
        sides = bout.battle.p1, bout.battle.p2
        for side, view in zip(sides, views, strict=True):
            if side.ask is not None:
                look(side, view)
        if all(side.ask is Ask.TURN for side in sides):
            turns[bout.battle.turn] = [*map(view_of, views)]
        bout.advance()
    return bout.log(), turns


def part(view, whose):
    return {key.removeprefix(whose): value for key, value in view.items() if key.startswith(whose)}


@pytest.mark.parametrize("at_random", [False, True], ids=["real Teams", "generated Teams"])
def test_each_side_is_seen_as_its_foe_sees_it(at_random):
    real = (each.team for each in gauntlet_named("g1").opponents)
    teams, compared = generated_teams("spectator") if at_random else itertools.cycle(real), 0
    for number in range(12):
        log, turns = played((next(teams), next(teams)), number, at_random)
        events = [*events_in(nameless_log(read_replay(log, "").events).split("\n"))]
        for (turn, views), side in itertools.product([*turns.items()][::3], (0, 1)):
            read = view_of(spectators_view(events, side, turn, 0))
            assert part(read, "foe") == part(views[side], "foe")
            assert [read[key] for key in PUBLIC] == [views[side][key] for key in PUBLIC]
            assert part(read, "me") == part(views[1 - side], "foe")
            compared += 1
    assert compared > 100


def test_a_scenario_gives_our_pilots_that_view_and_keeps_no_name(tmp_path):
    teams = [each.team for each in gauntlet_named("g1").opponents[:2]]
    log, turns = played(tuple(teams), 1, False)
    named = log.replace(f": {teams[0].members[0].species}", ": Secret")
    (tmp_path / "game.log").write_text(named, encoding="utf-8")
    record = crucible.bench.scenarios(tmp_path / "game.log", per_replay=20)._record
    assert "Secret" in named
    assert "Secret" not in record.model_dump_json()
    for row in record.scenarios:
        view = view_of(position_of(row, 0, record.logs[row.replay]).view)
        true = turns[row.turn][row.side == "p2"]
        assert (part(view, "foe"), view["chronicle"]) == (part(true, "foe"), true["chronicle"])
    assert len(record.scenarios) == 20
