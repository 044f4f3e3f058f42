"""What a player should take from the figures: a game's turning points, and their own habits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from crucible.dex.view import Ask
from crucible.engine.cues import Cue
from crucible.protocol.phrases import STATUSES
from crucible.replays.game import Attempt, Game, Turn, account
from crucible.reviewer.results import (
    SIDES,
    DecisionRow,
    GameRow,
    HabitRow,
    LuckRow,
    TurningPointRow,
)

_TURNING_POINTS = 3
_FOURTH = 0.1  # The swing that a fourth turning point must have.

_STOPPED = {
    Cue.ASLEEP: "was asleep",
    Cue.FROZEN: "was frozen solid",
    Cue.PARALYSED: "was fully paralysed",
    Cue.FLINCHED: "flinched",
    Cue.CONFUSED: "hurt itself",
}
_AILMENTS = {"brn": "burn", "frz": "freeze", "par": "paralysis", "slp": "sleep"}  # Or poison.


def turning_points(
    game: Game, curve: Mapping[int, float], luck: Sequence[LuckRow]
) -> list[TurningPointRow]:
    """The largest swings, in order of turn. `curve` is player 1's."""
    gains: dict[int, float] = defaultdict(float)
    for row in luck:
        gains[row.turn] += row.gain if row.side == "p1" else -row.gain
    swings = [
        TurningPointRow(
            turn=turn.number,
            before=curve[turn.number],
            after=curve[turn.number + 1],
            luck=round(gains[turn.number], 4),
            text=_sentence(game, turn),
        )
        for turn in game.turns
        if {turn.number, turn.number + 1} <= curve.keys() and (turn.choices or turn.attempts)
    ]
    largest = sorted(swings, key=lambda row: -abs(row.after - row.before))
    fourth = [row for row in largest[_TURNING_POINTS:] if abs(row.after - row.before) >= _FOURTH]
    return sorted([*largest[:_TURNING_POINTS], *fourth[:1]], key=lambda row: row.turn)


def habits(
    games: Sequence[GameRow], decisions: Sequence[DecisionRow], *, is_one_player: bool
) -> list[HabitRow]:
    """The faults that a player made in two games or more, the costliest first."""
    by_name = {row.game: row for row in games}
    faults: dict[tuple[str, str], list[DecisionRow]] = defaultdict(list)
    names: dict[str, str] = {}
    for row in decisions:
        game = by_name[row.game]
        name = game.players[SIDES.index(row.side)]
        player = "" if is_one_player else account(name)
        if row.fault:
            faults[names.setdefault(player, name), row.fault].append(row)
    rows = [
        HabitRow(
            player=player,
            fault=fault,
            choices=len(made),
            games=len({row.game for row in made}),
            total_loss=round(sum(row.loss for row in made), 4),
            worst_game=(worst := max(made, key=lambda row: row.loss)).game,
            worst_turn=worst.turn,
        )
        for (player, fault), made in faults.items()
    ]
    return sorted((row for row in rows if row.games > 1), key=lambda row: -row.total_loss)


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
        if is_ko := attempt.breaks and attempt.damage > 0 and victim in untold:
            untold.remove(victim)
        yield f"{players[attempt.side]}'s {attempt.user} {_what_it_did(attempt, is_ko)}"
    yield from (f"{players[side]}'s {species} fainted" for side, species in untold)
    for choice in turn.choices:
        if choice.ask is not Ask.TURN:
            yield f"{players[choice.side]} sent in {choice.entering}"


def _what_it_did(attempt: Attempt, is_ko: bool) -> str:
    if attempt.stopped:
        return _STOPPED.get(attempt.stopped, "could not move")
    move = attempt.called or attempt.move
    if attempt.critical:
        move = f"a critical {move}"
    if attempt.missed:
        return f"missed with {move}"
    if is_ko:
        return f"KO'd {attempt.target} with {move}"
    if attempt.is_useless:
        return f"used {move}, which did not affect {attempt.target}"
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
    return f"broke {attempt.target}'s Substitute with {move}" if attempt.breaks else f"used {move}"
