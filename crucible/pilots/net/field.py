"""The inputs that belong to no one Pokémon or move: each side's state and habits, and the field."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.conditions import Weather
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.view import Ask, SideView
from crucible.pilots.net.layout import Writer
from crucible.pilots.net.moves import has_sleeper
from crucible.pilots.net.situation import Party, Situation
from crucible.pilots.rules.board import Piece
from crucible.pilots.rules.matchup import locked_move
from crucible.pilots.rules.support import LIGHT_SCREEN, REFLECT
from crucible.sets.belief.history import SideHistory

_RECENT: Final = 3  # Turns.


def write_field(situation: Situation, out: Writer) -> None:
    view, board = situation.view, situation.board
    out.flag(True)
    out.flag(view.ask is Ask.REPLACEMENT)
    out.flag(view.ask is Ask.RECIPIENT)
    out.flag(view.is_midturn)
    out.flag(view.ask is Ask.TURN and not view.can_switch)
    out.count(view.turn, 150)
    weather = board.weather_on(board.active()) if situation.both_stand else view.weather
    out.flag(weather is Weather.SAND)
    out.flag(weather is Weather.RAIN)
    out.flag(weather is Weather.SUN)
    out.put(situation.rules.leaving if view.ask is Ask.TURN else 0.0)
    out.put(max(situation.best_score, -1.0))
    out.flag(situation.answer_came_before)
    _write_side(situation, situation.ours, board.mine, out)
    _write_side(situation, situation.theirs, board.foes, out)

    out.count(board.unseen, 5)
    for chance in situation.unseen.roles:
        out.put(min(float(board.unseen) * chance, 1.0))
    if situation.both_stand:
        out.put(situation.stay.foe_acts)
        out.flag(situation.stay.foe_is_stuck())


def _write_side(situation: Situation, party: Party, team: list[Piece], out: Writer) -> None:
    side, past = party.view, party.past
    turn, active = situation.view.turn, team[side.place]
    left = side.size - len(team)
    health = float(left)
    for piece in team:
        left += i64(piece.hp > 0.0)
        health += piece.hp
    out.count(left, 5)
    out.flag(left == 1)
    out.put(health / 5.0)
    out.count(len(situation.view.chronicle.appeared[past.side]), 6)
    out.flag(has_sleeper(team))
    out.flag(side.spikes > 0)
    out.count(max(side.spikes - 1, 0), 2)
    out.put(_time_left(past, REFLECT, turn) if side.reflect else 0.0)
    out.put(_time_left(past, LIGHT_SCREEN, turn) if side.light_screen else 0.0)
    out.flag(side.safeguard)
    out.flag(side.wish)
    out.count(3 - side.doom_turns if side.doom_turns > 0 else 0, 2)
    _write_active(side, active, out)

    # What it has been doing.
    out.flag(situation.view.chronicle.arrivals[past.side] >= turn - 1)
    out.count(side.switch_streak, 6)
    out.count(2 * side.switches, turn + 4)
    for ago in range(1, _RECENT + 1):
        out.flag(past.switched_on(turn - ago))
    last = side.last_move
    purpose = Purpose.NONE if last is None else purpose_of(last)
    out.flag(purpose is Purpose.ATTACK)
    out.flag(purpose in (Purpose.PROTECT, Purpose.ENDURE))
    out.flag(purpose in (Purpose.RECOVER, Purpose.REST, Purpose.WISH))
    out.flag(purpose in (Purpose.SET_UP, Purpose.SUBSTITUTE, Purpose.SPIKES))
    chosen = party.active().deeds.chosen
    out.flag(len(chosen) > 1 and chosen[-1] is last and chosen[-2] is last)


def _write_active(side: SideView, active: Piece, out: Writer) -> None:
    boosts = active.now.boosts
    _write_stage(boosts.attack, out)
    _write_stage(boosts.defense, out)
    _write_stage(boosts.sp_attack, out)
    _write_stage(boosts.sp_defense, out)
    out.count(boosts.speed, 2)
    out.count(boosts.accuracy + boosts.evasion, 3)
    out.flag(side.substitute)
    out.count(side.substitute_hits, 2)
    out.flag(side.confused)
    out.flag(side.seeded)
    out.flag(side.cursed)
    out.flag(side.held or side.bound or side.rooted)
    out.count(4 - side.perish_count if side.perish_count > 0 else 0, 3)
    out.flag(side.perish_count == 1)
    out.flag(side.taunted)
    out.flag(side.encored)
    out.flag(side.drowsy)
    out.flag(side.recharging)
    out.flag(side.locked is not None)
    out.flag(side.disabled is not None)
    out.flag(locked_move(active) is not None)


def _write_stage(stage: i64, out: Writer) -> None:
    """One input cannot tell +4 from +6."""
    out.count(stage, 3)
    out.count(max(stage - 3, 0), 3)


def _time_left(past: SideHistory, move: Move, turn: i64) -> float:
    return max(1.25 - 0.2 * float(turn - past.turn_of(move)), 0.4)
