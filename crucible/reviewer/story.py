"""Where one game was won and lost: its swings, and the stretches in which a side slowly bled."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from crucible.dex.moves import move_named
from crucible.dex.view import Ask
from crucible.engine.cues import Cue
from crucible.protocol.phrases import STATUSES
from crucible.replays.game import Attempt, Game, Turn
from crucible.reviewer import causes
from crucible.reviewer.causes import Cause
from crucible.reviewer.records import (
    BIG,
    DECIDED,
    SIDES,
    DecisionRow,
    LuckRow,
    StretchRow,
    TurningPointRow,
)
from crucible.reviewer.timeline import Timeline
from crucible.stats.sequential import PLAIN_Z

_TURNING_POINTS = 3
_LEAST_SWING = 0.04  # About twice the noise of one.
_STRETCH = range(3, 11)  # Turns.
_COST_OF_A_TURN = 0.005  # So that a stretch takes in no turn in which nothing was lost.
_MOST_STRETCHES = 2  # For a side.
# No loss is below 0, so noise alone gives one of this many standard errors, on average.
_LOSS_FROM_NOISE = 1 / math.sqrt(2 * math.pi)

_STOPPED = {
    Cue.ASLEEP: "was asleep",
    Cue.FROZEN: "was frozen solid",
    Cue.PARALYSED: "was fully paralysed",
    Cue.FLINCHED: "flinched",
    Cue.CONFUSED: "hurt itself",
}
_AILMENTS = {"brn": "burn", "frz": "freeze", "par": "paralysis", "slp": "sleep"}  # Or poison.


@dataclass(frozen=True)
class Story:
    timeline: Timeline
    curve: Mapping[int, float]  # Player 1's.
    luck: Sequence[LuckRow]
    decisions: Sequence[DecisionRow]
    edges: Mapping[int, Sequence[Cause]]  # By turn.

    @cached_property
    def decided(self) -> int | None:
        """The turn from which one side's chance stayed above `DECIDED`, between rolls too."""
        turns = sorted(self.curve, reverse=True)
        leader, since = int(self.curve[turns[0]] < 0.5), None
        for turn in turns:
            if min([self._chance(turn, leader), *self._between_rolls(turn, leader)]) < DECIDED:
                break
            since = turn
        return since if since and since <= len(self.timeline.game.turns) else None

    def is_open(self, turn: int) -> bool:
        return self.decided is None or turn < self.decided

    def swings(self) -> tuple[list[TurningPointRow], list[TurningPointRow]]:
        """The turning points, up to the one that decided the game, and the other big swings."""
        largest = sorted(self._swings, key=lambda turn: -abs(self._swings[turn]))
        big = [turn for turn in largest if abs(self._swings[turn]) >= BIG]
        early = [*filter(self.is_open, largest)]
        clear = [turn for turn in early if abs(self._swings[turn]) >= _LEAST_SWING] or early[:1]
        points = {*clear[:_TURNING_POINTS], *{*clear[: _TURNING_POINTS + 1]}.intersection(big)}
        points |= {turn for turn in clear if turn + 1 == self.decided}
        return [*map(self._swing, sorted(points))], [*map(self._swing, sorted({*big} - points))]

    def stretches(self) -> list[StretchRow]:
        rows = list[StretchRow]()
        for side in (0, 1):
            spans = (range(first, first + n) for first in self._swings for n in _STRETCH)
            bled = {span: lost for span in spans if (lost := self._bled(side, span))}
            taken = list[range]()
            for span in sorted(bled, key=lambda span: _COST_OF_A_TURN * len(span) - bled[span]):
                if all({*span}.isdisjoint(other) for other in taken):
                    taken.append(span)
            found = (self._stretch(side, span) for span in taken)
            rows += [row for row in found if row.causes or row.loss >= BIG][:_MOST_STRETCHES]
        return sorted(rows, key=lambda row: row.turn)

    @cached_property
    def _swings(self) -> dict[int, float]:
        """Player 1's, by turn."""
        return {
            turn.number: self.curve[turn.number + 1] - self.curve[turn.number]
            for turn in self.timeline.game.turns
            if {turn.number, turn.number + 1} <= self.curve.keys()
            and (turn.choices or turn.attempts)
        }

    @cached_property
    def _luck(self) -> dict[int, float]:
        gains = dict.fromkeys(self.curve, 0.0)
        for row in self.luck:
            gains[row.turn] += row.gain if row.side == "p1" else -row.gain
        return gains

    @cached_property
    def _choices(self) -> dict[tuple[int, int], list[DecisionRow]]:
        """By side and turn."""
        found: dict[tuple[int, int], list[DecisionRow]] = {}
        for row in self.decisions:
            found.setdefault((SIDES.index(row.side), row.turn), []).append(row)
        return found

    def _chance(self, turn: int, side: int) -> float:
        return 1 - self.curve[turn] if side else self.curve[turn]

    def _between_rolls(self, turn: int, side: int) -> Iterator[float]:
        """A side's chance before and after each roll that is told."""
        for row in self.luck:
            if row.turn == turn and row.is_worth_telling and row.after is not None:
                for chance in (row.after - row.gain, row.after):
                    yield chance if row.side == SIDES[side] else 1 - chance

    def _swing(self, number: int) -> TurningPointRow:
        game = self.timeline.game
        turn, luck = game.turns[number - 1], [row for row in self.luck if row.turn == number]
        after = self.edges.get(number + 1, ())
        return TurningPointRow(
            turn=number,
            before=self.curve[number],
            after=self.curve[number + 1],
            luck=round(self._luck[number], 4),
            text=_sentence(game, turn),
            causes=causes.of_a_swing(self.timeline, turn, self._swings[number], luck, after),
        )

    def _bled(self, side: int, span: range) -> float:
        """What a side lost over some quiet turns, by its choices or on the graph. 0 if little."""
        if not all(self.is_open(n) and abs(self._swings.get(n, 1)) < BIG for n in span):
            return 0
        choices = [row for turn in span for row in self._choices.get((side, turn), ())]
        if any(row.grade in ("mistake", "blunder") for row in choices):
            return 0
        loss, errors = sum(row.loss for row in choices), [row.loss_error for row in choices]
        noise = _LOSS_FROM_NOISE * sum(errors) + PLAIN_Z * math.hypot(*errors)
        is_spread = all(row.loss <= loss / 2 for row in choices)
        slide = self._slide(side, span)
        by_play = slide + self._luck_over(side, span)
        return max(
            loss if loss >= max(BIG, noise) and is_spread else 0,
            min(slide, by_play) if min(slide, by_play) >= BIG else 0,
        )

    def _slide(self, side: int, span: range) -> float:
        """How far its chance fell. 0 if one turn made most of that, which is then a swing."""
        falls = [self._chance(turn, side) - self._chance(turn + 1, side) for turn in span]
        return sum(falls) if max(falls) <= sum(falls) / 2 else 0

    def _luck_over(self, side: int, span: range) -> float:
        return sum(self._luck[turn] for turn in span) * (-1 if side else 1)

    def _stretch(self, side: int, span: range) -> StretchRow:
        """The other side's errors, or the dice, may have kept its losses off the graph."""
        has_slid = self._slide(side, span) >= _LEAST_SWING
        return StretchRow(
            turn=span[0],
            last_turn=span[-1],
            side=SIDES[side],
            before=round(self._chance(span.start, side), 4),
            after=round(self._chance(span.stop, side), 4),
            luck=round(self._luck_over(side, span), 4),
            loss=round(
                sum(r.loss for turn in span for r in self._choices.get((side, turn), ())), 4
            ),
            causes=causes.of_a_stretch(self.timeline, side, span[0], span[-1]) if has_slid else [],
        )


def _sentence(game: Game, turn: Turn) -> str:
    *others, last = _clauses(game, turn)
    return f"{', '.join(others)}, and {last}." if others else f"{last}."


def _clauses(game: Game, turn: Turn) -> Iterator[str]:
    players, untold = game.players, [*turn.faints]
    for choice in turn.choices:
        if choice.entering and choice.ask is Ask.TURN:
            yield f"{players[choice.side]} switched to {choice.entering}"
    for attempt in turn.attempts:
        victim = 1 - attempt.side, attempt.target
        if is_ko := attempt.knocks_out and victim in untold:
            untold.remove(victim)
        yield f"{players[attempt.side]}'s {attempt.user} {_what_it_did(attempt, is_ko)}"
    yield from (f"{players[side]}'s {species} fainted" for side, species in untold)
    for choice in turn.choices:
        if choice.ask is not Ask.TURN:
            yield f"{players[choice.side]} sent in {choice.entering}"


def _what_it_did(attempt: Attempt, is_ko: bool) -> str:
    if attempt.stopped:
        return _STOPPED.get(attempt.stopped, "could not move")
    move = attempt.used
    if attempt.critical:
        move = f"a critical {move}"
    if attempt.missed:
        return f"missed with {move}"
    if is_ko:
        return f"KO'd {attempt.target} with {move}"
    if attempt.is_useless:
        return f"used {move}, which did not affect {attempt.target}"
    if attempt.failed:
        return f"used {move}, which failed"
    if attempt.is_blocked:
        return f"used {move} into Protect"
    if attempt.dragged_in:
        return f"dragged in {attempt.dragged_in} with {move}"
    hit = f"hit {attempt.target} for {attempt.damage}% with {move}" if attempt.damage > 0 else ""
    if attempt.cure:
        done, ailment = hit or f"used {move}", _AILMENTS.get(attempt.status, "poison")
        return f"{done} ({attempt.target}'s {attempt.cure} cured the {ailment} at once)"
    ailing = STATUSES.get(attempt.status)
    if hit:
        return f"{hit}, leaving it {ailing}" if ailing else hit
    if ailing:
        return f"left {attempt.target} {ailing} with {move}"
    if attempt.breaks or (attempt.met_substitute and move_named(attempt.used).is_attack):
        return f"{'broke' if attempt.breaks else 'hit'} {attempt.target}'s Substitute with {move}"
    return f"used {move}"
