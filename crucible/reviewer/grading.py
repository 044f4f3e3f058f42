"""Judging one turn of a Game, which is what a review's worker process does.

Each choice is graded against the other options, on what its player knew.
"""

from dataclasses import dataclass
from functools import lru_cache

from crucible.claims import facts
from crucible.dex.moves import Move, move_named
from crucible.dex.species import Species
from crucible.dex.view import SWITCH, Ask, View
from crucible.pilots.search.analysis import Option, analyse, best_action, mean_and_error
from crucible.pilots.search.rollouts import Rollouts
from crucible.protocol.events import events_in
from crucible.replays.game import Choice, Game, Turn, read_game
from crucible.results.records import Row
from crucible.reviewer.actors import Actor
from crucible.reviewer.causes import Cause, edges
from crucible.reviewer.known_teams import KnownTeam
from crucible.reviewer.luck import luck_of
from crucible.reviewer.positions import LOOKAHEAD, Positions
from crucible.reviewer.reasons import explain, fault_of, has_reason, in_words, name_of, option_in
from crucible.reviewer.records import (
    SIDES,
    Asked,
    DecisionRow,
    Grade,
    LuckRow,
    OptionRow,
    ReplyRow,
    TurnRow,
)
from crucible.reviewer.scene import Scene
from crucible.stats.sequential import PLAIN_Z
from crucible.util.processes import Parent
from crucible.util.text import printable
from crucible.util.user_code import describe

_WORLDS = 48  # For the chance of winning.
_LEAST_LOSS: dict[Grade, float] = {"blunder": 0.15, "mistake": 0.1, "inaccuracy": 0.05}
_WORTH_EXPLAINING = 0.025  # A smaller loss than an inaccuracy may be the worst of a stretch.
_PICKING = 3  # The best option is picked with the budget of so many options.
_REPLIES = 3

_ASKED: dict[Ask, Asked] = {
    Ask.TURN: "turn",
    Ask.REPLACEMENT: "replacement",
    Ask.RECIPIENT: "baton pass",
}


@dataclass(frozen=True)
class TurnOrder:
    log: str
    teams: tuple[KnownTeam, KnownTeam]
    sides: tuple[int, ...]  # Whose choices are graded.
    turn: int
    seed: int
    steps: int


class JudgedTurn(Row):
    chance: TurnRow
    decisions: list[DecisionRow]
    luck: list[LuckRow]
    edges: list[Cause]  # Of the two Pokémon that are out, as the turn begins.


def main(_: str) -> None:
    Parent().serve(_answer)


def judge(order: TurnOrder) -> JudgedTurn:
    game = _game(order.log)
    turn, positions = game.turns[order.turn - 1], Positions(game.events, order.teams, order.seed)
    rollouts = positions.hindsight(turn.at)
    chance, error = chance_of_winning(rollouts)
    scene = Scene.with_hindsight(positions.view(0, turn.at), turn.at, order.teams)
    choices = [each for each in turn.choices if each.side in order.sides]
    decisions = (grade(positions, turn.number, choice, order.steps) for choice in choices)
    return JudgedTurn(
        chance=TurnRow(turn=turn.number, win_chance=round(chance, 4), error=round(error, 4)),
        decisions=[*filter(None, decisions)],
        luck=[row for row in luck_of(rollouts, turn) if row.gain],
        edges=[*edges(scene)],
    )


def _answer(order: TurnOrder) -> JudgedTurn | str:
    """Or what went wrong, as when a log that was edited leads where no battle can."""
    try:
        return judge(order)
    except Exception as error:  # One game must not cost the others their review.
        return printable(describe(error))


def chance_of_winning(rollouts: Rollouts) -> tuple[float, float]:
    return mean_and_error([each.chance for each in rollouts.play_on(_WORLDS, LOOKAHEAD)])


@lru_cache(maxsize=4)
def _game(log: str) -> Game:
    return read_game([*events_in(log.split("\n"))])


def grade(positions: Positions, turn: int, choice: Choice, steps: int) -> DecisionRow | None:
    """None if there was nothing to choose between."""
    view = positions.view(choice.side, choice.at, choice.ask)
    action = _action(view, choice)
    if action is None:
        return None
    # That it was carried out shows that it was on offer, whatever was guessed of PP or trapping.
    if action < SWITCH:
        view.usable |= 1 << action
    else:
        view.can_switch = True
    bench = sum(each.hp > 0 and each is not view.me.active for each in view.me.team)
    if int(view.usable).bit_count() + (bench if view.can_switch else 0) < 2:
        return None

    team = positions.teams[choice.side]
    guessed = _guessed(view, team)
    scene = positions.scene(view, choice)
    analysis = analyse(view, steps)
    ranked = sorted(analysis.options, key=lambda each: each.action in guessed - {action})
    chosen = next(each for each in ranked if each.action == action)
    best = _best(scene, ranked, chosen, guessed - {action}, steps)
    loss, loss_error = chosen.loss_to(best)
    verdict = _grade(loss, loss_error, is_guessed=action in guessed)
    claims = []
    if loss >= _WORTH_EXPLAINING and action not in guessed:
        if verdict in ("good", "inaccuracy") and _is_vouched_for(scene, action):
            verdict = "good"  # So slight a preference is more likely the judge's error.
        elif loss > PLAIN_Z * loss_error:  # Or else the other option may be no better.
            claims = explain(scene, action, best.action, positions)
    is_flagged = verdict in _LEAST_LOSS
    return DecisionRow(
        turn=turn,
        side=SIDES[choice.side],
        asked=_ASKED[choice.ask],
        pokemon=view.me.active.species.name,
        facing=view.foe.active.species.name if view.foe.active.hp else "",
        met=_met(positions.timeline.game.turns[turn - 1], choice),
        chosen=_option_name(view, action),
        best=_option_name(view, best.action),
        loss=round(loss, 4),
        loss_error=round(loss_error, 4),
        grade=verdict,
        reason=in_words(claims) if is_flagged else "",
        fault=fault_of(view, action, best.action, claims) if is_flagged else "",
        claims=claims if is_flagged or has_reason(claims) else [],
        options=[
            OptionRow(
                option=_option_name(view, each.action),
                win_chance=round(each.chance, 4),
                error=round(each.error, 4),
                guessed=each.action in guessed,
            )
            for each in ranked
        ],
        replies=[
            ReplyRow(reply=name_of(each.choice), share=round(each.chance, 3))
            for each in analysis.replies[:_REPLIES]
        ],
    )


def _met(turn: Turn, choice: Choice) -> str:
    """The foe that switched in on a move, if one did. Pursuit meets the one that leaves."""
    if choice.move in ("", "Pursuit"):
        return ""
    replies = (each for each in turn.choices if each.side != choice.side and each.ask is Ask.TURN)
    return next((each.entering for each in replies), "")


def _best(
    scene: Scene, ranked: list[Option], chosen: Option, barred: set[int], steps: int
) -> Option:
    """Nobody is blamed for passing over a prediction, which is only as good as our guess at how
    the foe plays."""
    options = {each.action: each for each in ranked if each.action not in barred}
    if chosen is next(iter(options.values())):  # No pick could show a loss.
        return chosen
    picked = options[best_action(scene.view, _PICKING * steps, barred)]
    if picked.chance <= chosen.chance:
        return chosen
    if _is_a_prediction(scene, picked.action):
        return _best(scene, ranked, chosen, barred | {picked.action}, steps)
    return picked


def _is_vouched_for(scene: Scene, action: int) -> bool:
    """It switches into a move that the foe is locked into, and which cannot touch it."""
    foe, chosen = scene.foe, option_in(scene, action)
    if not isinstance(chosen, Actor) or not foe.lock or facts.traps(foe.member, chosen.member):
        return False
    strike = scene.strike(foe, foe.lock, chosen)
    return strike is not None and not strike.share


def _is_a_prediction(scene: Scene, action: int) -> bool:
    """An attack that cannot touch the foe that is out, and so pays only if that leaves."""
    move = option_in(scene, action)
    strike = scene.strike(scene.active, move, scene.foe) if isinstance(move, Move) else None
    return strike is not None and not strike.share


def _grade(loss: float, error: float, *, is_guessed: bool) -> Grade:
    """A choice is guessed if it is a Hidden Power whose type is in doubt."""
    if loss <= 0:
        return "best"
    is_clear = loss > PLAIN_Z * error and not is_guessed
    worst = (name for name, least in _LEAST_LOSS.items() if is_clear and loss >= least)
    return next(worst, "good")


def _action(view: View, choice: Choice) -> int | None:
    """None for a move that is not the Pokémon's own, such as Struggle."""
    if choice.entering:
        return SWITCH + [each.species.name for each in view.me.team].index(choice.entering)
    moves = [move.plain for move in view.me.active.moves]
    return moves.index(move) if (move := move_named(choice.move)) in moves else None


def _guessed(view: View, team: KnownTeam) -> set[int]:
    """The actions that the player may not have had. Nobody is blamed for passing one over."""
    me, species = view.me, view.me.active.species.name
    lock = me.last_move if species in team.may_be_banded else None
    moves = (
        slot
        for slot, move in enumerate(me.active.moves)
        if not team.surely_has(species, move.name) or lock not in (None, move.plain)
    )
    unseen = (at for at, each in enumerate(me.team) if not team.surely_has(each.species.name))
    return {*moves, *(SWITCH + place for place in unseen)}


def _option_name(view: View, action: int) -> str:
    option: Move | Species
    option = (
        view.me.active.moves[action] if action < SWITCH else view.me.team[action - SWITCH].species
    )
    return name_of(option)
