"""A moment of the Challenge as a Decider is shown it."""

from collections.abc import Mapping
from typing import Any

from mypy_extensions import u64

from crucible.arena.question import without_blanks
from crucible.dex.chronicle import percent
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.types import types_among
from crucible.dex.view import SWITCH, Ask, View
from crucible.engine import switching
from crucible.engine.sight import look
from crucible.engine.state import Battle, Battler
from crucible.league.facts import health, option_of
from crucible.league.forecast import Blow
from crucible.league.game.actions import Action, ItemAction, MoveAction, SwitchAction
from crucible.league.game.challenge import Challenge
from crucible.league.game.match import Match
from crucible.league.game.narration import STATUSES, WEATHERS, effects_on, stages_of
from crucible.league.game.trainers import TRAINERS
from crucible.league.setups import Setup
from crucible.models.menu import Menu, Position, Slot

_QUESTIONS = {
    "turn": "What do you do this turn?",
    "replacement": "Who replaces your fainted Pokémon?",
    "baton pass": "Who receives the Baton Pass?",
    "shift": "The foe is about to come in. You may switch first, at no cost.",
}
_THREAT_NOTES = "Order and threat come from the foe's true moves, which a player would not see."


def menu_of(challenge: Challenge, setup: Setup, threats: Mapping[Move, Blow], seed: int) -> Menu:
    match, actions = challenge.match, challenge.actions
    battle, me = match.battle, match.battle.p1.active
    has_notes = setup.threat_notes and match.moment == "turn"
    options = [option_of(action, match, threats if has_notes else None) for action in actions]
    state = {
        "battle": f"{challenge.won + 1} of {len(TRAINERS)}, against {match.trainer.name}",
        "turn": battle.turn,
        "since your last choice": " ".join(challenge.news),
        "weather": WEATHERS.get(battle.weather),
        "you": _ours(match),
        "foe": _theirs(match),
        "threat notes": has_notes and _THREAT_NOTES,
        "question": _QUESTIONS[match.moment],
    }
    named = zip(actions, options, strict=True)
    names = {
        _code(each, me): option.name for each, option in named if not isinstance(each, ItemAction)
    }
    return Menu(
        without_blanks(state),
        (Slot(match.names[me.place] if match.moment == "turn" else "you", tuple(options)),),
        instructions=setup.instructions,
        seed=seed,
        _position=Position(_view(match, seed), names),
    )


def _ours(match: Match) -> dict[str, Any]:
    side = match.battle.p1
    members = {member: _member(member, match) for member in side.team if member.hp}
    active = members.pop(side.active, None)
    shown = {
        "active": active and active | _while_out(side.active),
        "bench": [*members.values()],
        "fainted": [match.names[member.place] for member in side.team if not member.hp],
        "bag": {item: count for item, count in match.items.items() if count} or "empty",
    }
    return without_blanks(shown)


def _member(member: Battler, match: Match) -> dict[str, Any]:
    item = {} if member.item is Item.NONE else {"item": member.item.value}
    return {
        "name": match.names[member.place],
        "level": member.level,
        "types": _types(member),
        **health(member),
        "ability": member.ability.value,
        **item,
        "moves": [slot.move.name for slot in member.slots[: member.move_count]],
    }


def _theirs(match: Match) -> dict[str, Any]:
    side = match.battle.p2
    foe = match.coming or side.active
    shown = {
        "name": foe.species.name,
        "level": foe.level,
        "types": _types(foe),
        "HP percent": percent(foe.hp, foe.max_hp),
        "status": STATUSES.get(foe.status),
        "moves seen": [move.name for move in foe.shown.moves],
    }
    active = without_blanks(shown) | _while_out(foe)
    role = "coming" if match.coming else "active"
    return ({role: active} if foe.hp else {}) | {"Pokémon left": side.left}


def _while_out(pokemon: Battler) -> dict[str, Any]:
    stages = [f"{stat} {stage:+}" for stat, stage in stages_of(pokemon).items()]
    return without_blanks({"boosts": stages, "effects": effects_on(pokemon.side)})


def _types(pokemon: Battler) -> list[str]:
    return [each.name for each in types_among(pokemon.type1, pokemon.type2)]


def _code(action: Action, me: Battler) -> int:
    """As a Pilot names it. To stay in is to be picked again."""
    if isinstance(action, MoveAction):
        return action.slot
    return SWITCH + int(action.member.place if isinstance(action, SwitchAction) else me.place)


def _view(match: Match, seed: int) -> View:
    """A free switch is shown as a replacement, against a foe that has already come in."""
    view, battle = View(u64(seed)), match.battle
    if match.coming:
        battle = copy_of(battle)
        switching.replace(battle.p2, battle.p2.team[match.coming.place])
        battle.p1.ask = Ask.REPLACEMENT
    look(battle.p1, view)
    return view


def copy_of(battle: Battle) -> Battle:
    ours, theirs = ([member.build for member in side.team] for side in battle.sides)
    copy = Battle(ours, theirs, battle.turn_cap)
    copy.copy_from(battle)
    return copy
