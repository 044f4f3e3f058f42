"""A Decider in a duel: the Relay that asks it, and the Menu and Recap that are made from its View.

Every word comes from the dex. A View holds no nickname or Team name, so none reaches a prompt.
"""

import random
from collections.abc import Iterable
from typing import Any

from crucible.dex import damage
from crucible.dex.abilities import Ability
from crucible.dex.chronicle import UNMEASURED, percent
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, STRUGGLE, Move
from crucible.dex.species import Species
from crucible.dex.stats import STAT_LABELS, Boosts
from crucible.dex.types import types_among
from crucible.dex.view import SWITCH, Ask, Chooser, Seen, SideView, View
from crucible.engine.options import SWITCH_TO
from crucible.models.menu import (
    Menu,
    Option,
    Slot,
    boosts_text,
    multiplier,
    side_state,
    without_blanks,
)
from crucible.pilots.rules.board import Board, Piece, is_screened
from crucible.pilots.rules.fight import share
from crucible.pilots.rules.weights import TUNED
from crucible.protocol.narrator import Narrator
from crucible.sets.profile import typical
from crucible.util.processes import Parent

LAYOUT = 2  # Raise it with any change in what a duel's Menu says.

INSTRUCTIONS = (
    "You are playing a Pokémon singles battle in Gen 3 OU. You are shown what you can see, what "
    "has happened since your last choice, and your options. Choose the one that is likeliest to "
    "win the battle. HP is a percentage. Damage is the percentage of the target's full HP that a "
    "hit takes on average, and assumes that the foe has a usual set. In Gen 3 a move's type makes "
    "it physical or special, and weather from an ability lasts until it is replaced. Only one "
    "Pokémon of a side can be put to sleep at a time."
)


_LIKELY = 0.5  # The chance from which a foe is taken to have a move that it has not shown.

_MOST_LINES = 20  # Forced choices can go on for many turns.
_PHRASES = {
    "switch": "{who} came in",
    "faint": "{who} fainted",
    "move": "{who} used {move}",
    "hit": "{who} used {move}, and {target} went from {before} to {after} HP",
    "critical hit": (
        "{who} used {move}, a critical hit, and {target} went from {before} to {after} HP"
    ),
}


class Relay(Chooser):
    """A Decider's stand-in in a worker, for one side of one battle.

    It sends the parent its seat and a Menu, and gets back the name of an option. So no worker holds
    a model or a key.
    """

    def __init__(self, view: View, seat: int) -> None:
        self._seat = seat
        self._board, self._recap = Board(view, TUNED), Recap(view)
        self._draws = random.Random(view.seed)

    def choose(self) -> int:
        board = self._board
        board.update()
        offered = _options(board)
        if len(offered) == 1:
            return offered[0][0]
        self._draws.shuffle(offered)  # Models favour some places in a list.
        slot = Slot(board.view.me.active.species.name, tuple(option for _, option in offered))
        state, seed = _state(board, self._recap.news()), self._draws.getrandbits(60)
        menu = Menu(state, (slot,), instructions=INSTRUCTIONS, seed=seed)
        choice = Parent.ask((self._seat, menu))
        return next(action for action, option in offered if option.name == choice)


def _state(board: Board, news: str) -> dict[str, Any]:
    view = board.view
    shown = {
        "turn": view.turn,
        "weather": view.weather.value and view.weather.name.lower(),
        "since your last choice": news,
        "you": _side(view.me, "moves"),
        "foe": _side(view.foe, "moves seen"),
        "likely faster": _faster(board) if view.ask is Ask.TURN else "",
        "choose": view.ask.value,
    }
    return without_blanks(shown)


def _name_of(move: Move) -> str:
    """Only its user knows the type of a Hidden Power."""
    is_typed = move.plain is HIDDEN_POWER and move is not HIDDEN_POWER
    return f"{move.name} {move.type.name}" if is_typed else move.name


def _faster(board: Board) -> str:
    weather = board.weather_on(board.active())
    ours, theirs = (each.now.effective_speed(weather) for each in (board.active(), board.foe()))
    return "you" if ours > theirs else "foe" if theirs > ours else "neither"


def _side(side: SideView, moves: str) -> dict[str, Any]:
    standing = [each for each in side.team if each.hp]
    conditions = {
        f"Spikes x{side.spikes}": side.spikes,
        "Reflect": side.reflect,
        "Light Screen": side.light_screen,
        "Safeguard": side.safeguard,
        "Wish comes true this turn": side.wish,
    }
    return side_state(
        [_pokemon(side.active, moves) | _volatiles(side)] if side.active.hp else [],
        [_pokemon(each, moves) for each in standing if each is not side.active],
        [each.species.name for each in side.team if not each.hp],
        {"yet to appear": side.size - len(side.team), "conditions": [*without_blanks(conditions)]},
    )


def _pokemon(seen: Seen, moves: str) -> dict[str, Any]:
    shown = {
        "species": seen.species.name,
        "level": seen.level if seen.level != 100 else None,
        "hp": percent(seen.hp, seen.max_hp),
        "status": "" if seen.status is Status.NONE else seen.status.name.lower(),
        "turns asleep": seen.turns_asleep,
        "types": [each.name for each in types_among(seen.type1, seen.type2)],
        "item": "" if seen.item is Item.UNKNOWN else seen.item.value or "none",
        "ability": "" if seen.ability is Ability.UNKNOWN else seen.ability.value,
        moves: [*map(_name_of, seen.moves)],
    }
    return without_blanks(shown)


def _volatiles(side: SideView) -> dict[str, Any]:
    effects = {
        "Substitute": side.substitute,
        "confused": side.confused,
        "Leech Seed": side.seeded,
        "cursed": side.cursed,
        "cannot escape": side.held,
        f"perish count {side.perish_count}": side.perish_count,
        "Taunt": side.taunted,
        "Encore": side.encored,
        "drowsy": side.drowsy,
        "must recharge": side.recharging,
        "Flash Fire": side.active.flash_fire,
    }
    shown = {
        "boosts": _stages(side.active.boosts),
        "effects": [*without_blanks(effects)],
        "last move": side.last_move and side.last_move.name,
    }
    return without_blanks(shown)


def _stages(boosts: Boosts) -> list[str]:
    labels = (*STAT_LABELS[1:], "accuracy", "evasion")
    return boosts_text(dict(zip(labels, boosts.stages(), strict=True)))


def _options(board: Board) -> list[tuple[int, Option]]:
    """Each with its action. The foe's set is guessed from the View, as `rules` guesses it."""
    view, options = board.view, []
    if view.ask is Ask.TURN:
        usable = [each for each in enumerate(view.me.active.moves) if view.is_usable(each[0])]
        # A move that is locked in passes for Struggle, but it leaves no choice and is never shown.
        for slot, move in usable or [(0, STRUGGLE)]:
            options.append((slot, Option(_name_of(move), _of_move(board, move))))
    if view.ask is not Ask.TURN or view.can_switch:
        for piece in board.mine:
            if piece.seen.hp and not piece.is_active():
                name = SWITCH_TO + piece.seen.species.name
                options.append((SWITCH + piece.place, Option(name, _of_switch(board, piece))))
    return options


def _of_move(board: Board, move: Move) -> dict[str, Any]:
    foe = board.foe()
    if move is damage.WEATHER_BALL:
        move = damage.weather_ball(board.weather_on(board.active()))
    category = "status" if not move.is_attack else "special" if move.special else "physical"
    facts: dict[str, Any] = {"kind": "move", "type": f"{move.listed_type.name} {category}"}
    facts["accuracy"] = move.accuracy
    if move.priority:
        facts["priority"] = move.priority
    if move.is_attack:
        is_immune = damage.is_unaffected(foe.now, move)
        factor = damage.effectiveness(move.type, foe.now) if damage.is_rolled(typical(move)) else 1
        facts["effectiveness"] = multiplier(0 if is_immune else factor)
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
        facts["takes at worst"] = multiplier(worst)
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


class Recap(Narrator):
    """The Chronicle lists only moves. Who came in and who fainted is read between them."""

    def __init__(self, view: View) -> None:
        super().__init__(_PHRASES)
        self._view = view
        self._acts_told = 0
        self._actives: dict[bool, Species] = {}  # By whether it is ours, as is the next.
        self._fainted: set[tuple[bool, Species]] = set()

    def news(self) -> str:
        """Each thing is told once."""
        view, self.lines = self._view, []
        for act in view.chronicle.acts[self._acts_told :]:
            is_ours = act.side == view.side
            self._arrival(is_ours, act.user.species)
            self._arrival(not is_ours, act.target.species)
            self.say(
                "move" if act.hp_left == UNMEASURED else "critical hit" if act.critical else "hit",
                who=_who(is_ours, act.user.species),
                move=act.move.name,
                target=_who(not is_ours, act.target.species),
                before=act.target.hp,
                after=act.hp_left,
            )
        self._acts_told = len(view.chronicle.acts)
        for is_ours, side in ((True, view.me), (False, view.foe)):
            self._arrival(is_ours, side.active.species)
            for each in side.team:
                self._faint(is_ours, each.species)
        return " ".join(self.lines[-_MOST_LINES:])

    def _arrival(self, is_ours: bool, species: Species) -> None:
        before, self._actives[is_ours] = self._actives.get(is_ours), species
        if before is not species:
            self._faint(is_ours, before)
            self.say("switch", who=_who(is_ours, species))

    def _faint(self, is_ours: bool, species: Species | None) -> None:
        team = (self._view.me if is_ours else self._view.foe).team
        is_down = any(each.species is species and not each.hp for each in team)
        if species and is_down and (is_ours, species) not in self._fainted:
            self._fainted.add((is_ours, species))
            self.say("faint", who=_who(is_ours, species))


def _who(is_ours: bool, species: Species) -> str:
    return f"your {species.name}" if is_ours else f"the foe's {species.name}"
