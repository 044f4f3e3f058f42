"""Scoring moves: each starts at 100, and each pass goes over them all in turn."""

from crucible.dex.moves import Move
from crucible.engine.choices import usable_moves
from crucible.league.ai import bad_moves, viability
from crucible.league.ai.situation import AiContext, is_ranked, listed_power

_QUICK = ("Quick Attack", "Mach Punch", "Extreme Speed")
# What the test for the strongest move leaves in the AI's register.
_UNRANKED, _WEAKER, _STRONGEST = range(3)


def scores(at: AiContext, *, sets_up: bool = False) -> dict[int, int]:
    """Of each slot that it can use. `sets_up` is for Sidney, on the first turn of the battle."""
    me, usable = at.me, usable_moves(at.me, True)
    known = [slot.move for slot in me.slots[: me.move_count]]
    moves = {slot: move for slot, move in enumerate(known) if usable >> slot & 1}
    estimates = {move: at.estimate(move) for move in known if listed_power(move) > 1}
    scored = {slot: 100 + bad_moves.penalty(at, move) for slot, move in moves.items()}
    for slot, move in moves.items():
        scored[slot] += _try_to_faint(at, move, estimates)
    for slot, move in moves.items():
        scored[slot] += viability.change(at, move)
    for slot, move in moves.items():
        scored[slot] += 2 * (sets_up and _is_a_set_up(move) and at.p(176))
    return scored


def best(at: AiContext, scored: dict[int, int]) -> int:
    """With no move to use, slot 0 is Struggle."""
    top = [slot for slot, score in scored.items() if score == max(scored.values())] or [0]
    return top[at.dice.below(len(top))]


def _try_to_faint(at: AiContext, move: Move, estimates: dict[Move, int]) -> int:
    if estimates.get(move, 0) >= at.foe.hp:
        return 0 if move.explodes else 6 if move.name in _QUICK else 4
    at.leftover = _UNRANKED
    if is_ranked(move):
        hardest = max(estimate for other, estimate in estimates.items() if is_ranked(other))
        at.leftover = _WEAKER if estimates[move] < hardest else _STRONGEST
    return -1 if at.leftover == _WEAKER else 2 * (at.effectiveness(move) == 4 and at.p(176))


def _is_a_set_up(move: Move) -> bool:
    return not move.is_attack and (move.confuses or not move.boosts.is_clear())
