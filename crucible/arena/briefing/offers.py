"""What a side may do, with facts. The foe's set is guessed from the View, as `rules` guesses it."""

from collections.abc import Iterable
from typing import Any

from crucible.arena.briefing.state import name_of
from crucible.arena.question import Offer
from crucible.dex import damage
from crucible.dex.chronicle import percent
from crucible.dex.moves import STRUGGLE, Move
from crucible.dex.types import types_among
from crucible.dex.view import SWITCH, Ask
from crucible.pilots.rules.board import Board, Piece, is_screened
from crucible.pilots.rules.kit import typical
from crucible.pilots.rules.prospect import share

_LIKELY = 0.5  # The chance from which a foe is taken to have a move that it has not shown.


def offers_in(board: Board) -> list[Offer]:
    view, offers = board.view, []
    if view.ask is Ask.TURN:
        usable = [each for each in enumerate(view.me.active.moves) if view.is_usable(each[0])]
        # A move that is locked in passes for Struggle, but it leaves no choice and is never shown.
        for slot, move in usable or [(0, STRUGGLE)]:
            offers.append(Offer(slot, name_of(move), _of_move(board, move)))
    if view.ask is not Ask.TURN or view.can_switch:
        for piece in board.mine:
            if piece.seen.hp and not piece.is_active():
                name = f"Switch to {piece.seen.species.name}"
                offers.append(Offer(SWITCH + piece.place, name, _of_switch(board, piece)))
    return offers


def _of_move(board: Board, move: Move) -> dict[str, Any]:
    foe = board.foe()
    if move is damage.WEATHER_BALL:
        move = damage.weather_ball(board.view.weather)
    category = "status" if not move.is_attack else "special" if move.special else "physical"
    facts: dict[str, Any] = {"kind": "move", "type": f"{move.listed_type.name} {category}"}
    facts["accuracy"] = move.accuracy
    if move.priority:
        facts["priority"] = move.priority
    if move.is_attack:
        is_immune = damage.is_unaffected(foe.now, move)
        factor = damage.effectiveness(move.type, foe.now) if damage.is_rolled(typical(move)) else 1
        facts["effectiveness"] = f"{0 if is_immune else factor:g}x"
        facts["damage"] = _hardest(board, board.active(), foe, [move])
    if move.explodes:
        facts["the user faints"] = True
    return facts


def _of_switch(board: Board, piece: Piece) -> dict[str, Any]:
    """It has no `damage`, since it deals none on this turn."""
    foe = board.foe()
    facts: dict[str, Any] = {"kind": "switch", "hp": percent(piece.seen.hp, piece.seen.max_hp)}
    if foe.seen.hp:
        kinds = types_among(foe.now.type1, foe.now.type2)
        worst = max((damage.effectiveness(kind, piece.now) for kind in kinds), default=1)
        likely = (attack.move for attack in foe.kit.attacks if attack.chance >= _LIKELY)
        facts["takes at worst"] = f"{worst:g}x"
        facts["most damage to it"] = _hardest(board, foe, piece, likely)
        facts["most damage by it"] = _hardest(board, piece, foe, piece.seen.moves)
    return facts


def _hardest(board: Board, user: Piece, target: Piece, moves: Iterable[Move]) -> int:
    """As a percentage of the target's full HP, and no more than it has left."""
    weather = board.view.weather
    shares = (
        share(user.now, target.now, typical(move), weather, is_screened(target.side, move))
        for move in moves
        if move.is_attack
    )
    return min(round(100 * max(shares, default=0)), percent(target.seen.hp, target.seen.max_hp))
