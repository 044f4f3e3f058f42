"""A View as the network's inputs.

Pokémon and moves have modules of their own. The rest is here: each side's state and habits, the
field, and the Truth, which only the network's critic gets.
"""

from typing import Final

from mypy_extensions import i64

from crucible.dex.conditions import Weather
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.view import SWITCH, Ask, SideView, View
from crucible.pilots.net.fights import Fights, add_fight, credit_sole_wins
from crucible.pilots.net.layout import (
    FIELD_AT,
    MOVES,
    MOVES_AT,
    OPTIONS,
    OPTIONS_AT,
    POKEMON_WIDTH,
    TEAM,
    TRUTH_WIDTH,
    Writer,
)
from crucible.pilots.net.moves import MoveRows, has_sleeper
from crucible.pilots.net.pokemon import write_ours, write_theirs
from crucible.pilots.net.situation import Member, Party, Situation
from crucible.pilots.rules.board import Board, Piece
from crucible.pilots.rules.matchup import locked_move
from crucible.pilots.rules.support import LIGHT_SCREEN, REFLECT
from crucible.sets.belief.history import History, SideHistory

_RECENT: Final = 3  # Turns.


class Inputs:
    """For one side of one battle."""

    def __init__(self, view: View, history: History | None = None) -> None:
        self._view: Final = view
        self.situation: Final = Situation(view, history or History())
        self._moves: Final = MoveRows(self.situation)

    def write(self, out: Writer) -> None:
        """The View as it now is, in the next `WIDTH` bytes."""
        situation, start = self.situation, out.at
        situation.update()
        for row in range(len(situation.ours.members)):
            member = _in_row(situation.ours, row)
            if member.piece.hp > 0.0:
                out.move_to(start + row * POKEMON_WIDTH)
                write_ours(situation, member, out)
        for row in range(len(situation.theirs.members)):
            member = _in_row(situation.theirs, row)
            if member.piece.hp > 0.0:
                out.move_to(start + (TEAM + row) * POKEMON_WIDTH)
                write_theirs(situation, member, out)
        out.move_to(start + MOVES_AT)
        self._moves.write(out)
        out.move_to(start + FIELD_AT)
        write_field(situation, out)
        out.move_to(start + OPTIONS_AT)
        offered = self.offered()
        for option in range(OPTIONS):
            out.flag(offered >> option & 1 == 1)

    def offered(self) -> i64:
        """A bit for each option that may be chosen."""
        view = self._view
        bits: i64 = max(view.usable, 1) if view.ask is Ask.TURN else 0
        if view.can_switch:
            team = view.me.team
            for row in range(1, len(team)):
                bits |= i64(team[place_in_row(row, view.me.place)].hp > 0) << (MOVES + row - 1)
        return bits

    def actions(self) -> list[int]:
        """For each option, its action, or -1 if it is not offered."""
        offered = self.offered()
        return [self.action(each) if offered >> each & 1 else -1 for each in range(OPTIONS)]

    def action(self, option: i64) -> i64:
        if option < MOVES:
            return option
        return SWITCH + place_in_row(option - MOVES + 1, self._view.me.place)


def _in_row(party: Party, row: i64) -> Member:
    return party.members[place_in_row(row, party.view.place)]


def place_in_row(row: i64, active: i64) -> i64:
    """The active Pokémon has the first row, and the rest follow in order."""
    return active if row == 0 else row - 1 if row <= active else row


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
    chosen = party.active().history.chosen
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


class Truth:
    """How each Pokémon would fare against the other Team as it truly is, battle after battle."""

    def __init__(self, battles: int) -> None:
        self.out: Final = Writer(battles * 2 * TEAM * TRUTH_WIDTH)
        self._ours: Final = [Fights() for _ in range(TEAM)]
        self._theirs: Final = [Fights() for _ in range(TEAM)]

    def write(self, first: Inputs, second: Inputs) -> None:
        """Of one battle, whose two sides have just written their own inputs."""
        ours, theirs = first.situation.board, second.situation.board
        matchup = first.situation.matchup
        for place in range(TEAM):
            self._ours[place].clear()
            self._theirs[place].clear()
        for mine in ours.mine:
            if mine.hp > 0.0:
                for foe in theirs.mine:
                    if foe.hp > 0.0:
                        matchup.face(mine, foe)
                        add_fight(matchup, self._ours[mine.place], self._theirs[foe.place])
        credit_sole_wins(self._ours, self._theirs)
        self._write_side(ours, self._ours)
        self._write_side(theirs, self._theirs)

    def _write_side(self, board: Board, team: list[Fights]) -> None:
        out, start = self.out, self.out.at
        for row in range(TEAM):
            fights = team[place_in_row(row, board.view.me.place)]
            if fights.count > 0:
                fights.write(out)
                out.put(0.6 * fights.edge_on_active)
                out.put(fights.dealt_to_active)
                out.put(fights.taken_from_active)
                out.flag(fights.outspeeds_active)
            out.move_to(start + (row + 1) * TRUTH_WIDTH)
