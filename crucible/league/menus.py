"""A moment of the Challenge as a Decider is shown it."""

import math
from collections.abc import Mapping
from typing import Any

from mypy_extensions import u64

from crucible.calculator.damage import as_used, is_wasted_on
from crucible.dex.chronicle import percent
from crucible.dex.damage import effectiveness
from crucible.dex.items import Item
from crucible.dex.moves import STRUGGLE, Aim, Move
from crucible.dex.types import types_among
from crucible.dex.view import SWITCH, Ask, View
from crucible.engine import switching
from crucible.engine.accuracy import hit_chance
from crucible.engine.effect import effect_of
from crucible.engine.options import SWITCH_TO
from crucible.engine.sight import look
from crucible.engine.state import Battler
from crucible.league.damage import Blow, blow_of, sure_kos
from crucible.league.game.actions import Action, ItemAction, MoveAction, SwitchAction
from crucible.league.game.cartridge import speed_of
from crucible.league.game.parties import TRAINERS
from crucible.league.game.phrases import STATS, STATUSES, WEATHERS, effects_on, stages_of
from crucible.league.match import Challenge, Match
from crucible.league.setups import Setup
from crucible.models.menu import (
    Menu,
    Option,
    Position,
    Slot,
    boosts_text,
    multiplier,
    side_state,
    without_blanks,
)

_QUESTIONS = {
    "turn": "What do you do this turn?",
    "replacement": "Who replaces your fainted Pokémon?",
    "baton pass": "Who receives the Baton Pass?",
    "shift": "The foe is about to come in. You may switch first, at no cost.",
}
_THREAT_NOTES = "Order and threat come from the foe's true moves, which a player would not see."


_SURE_KO = "yes"
_WAITS = {1: "next turn", 2: "in two turns"}


def menu_of(challenge: Challenge, setup: Setup, threats: Mapping[Move, Blow], seed: int) -> Menu:
    match, actions = challenge.match, challenge.actions
    battle, me = match.battle, match.battle.p1.active
    has_notes = setup.threat_notes and match.moment == "turn"
    options = [option_of(action, match, threats if has_notes else None) for action in actions]
    if setup.version > 1:
        options = [_capped(option, match.coming or me.foe) for option in options]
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


def _capped(option: Option, foe: Battler) -> Option:
    """As in every Menu, damage is no more than the foe has left."""
    left = percent(foe.hp, foe.max_hp)
    if option.facts.get("damage", 0) <= left:
        return option
    return Option(option.name, {**option.facts, "damage": left})


def _ours(match: Match) -> dict[str, Any]:
    side = match.battle.p1
    members = {member: _member(member, match) for member in side.team if member.hp}
    active = members.pop(side.active, None)
    return side_state(
        active and active | _while_out(side.active),
        [*members.values()],
        [match.names[member.place] for member in side.team if not member.hp],
        {"bag": {item: count for item, count in match.items.items() if count} or "empty"},
    )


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
    stages = boosts_text(stages_of(pokemon))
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
        battle = battle.copy()
        switching.replace(battle.p2, battle.p2.team[match.coming.place])
        battle.p1.ask = Ask.REPLACEMENT
    look(battle.p1, view)
    return view


def option_of(action: Action, match: Match, threats: Mapping[Move, Blow] | None) -> Option:
    """`threats` is for the threat notes."""
    me = match.battle.p1.active
    foe = match.coming or me.foe
    if isinstance(action, MoveAction):
        facts = _move_facts(me, foe, action)
        if threats is not None:
            facts |= _threat_notes(me, foe, action.move, threats)
        return Option(action.move.name, facts)
    if isinstance(action, ItemAction):
        return _item_option(action, match)
    if isinstance(action, SwitchAction):
        name = SWITCH_TO + match.names[action.member.place]
        return Option(name, {"kind": "switch"} | _member_facts(action.member, foe))
    return Option(f"Keep {match.names[me.place]} in", {"kind": "stay"} | _member_facts(me, foe))


def is_clear_ko(option: Option) -> bool:
    """Whether even its lowest roll KOs, on this turn."""
    return option.facts.get("KO") == _SURE_KO and "strikes" not in option.facts


def is_potion(option: Option) -> bool:
    return "heals" in option.facts and option.facts["HP"] > 0


def health(pokemon: Battler) -> dict[str, Any]:
    status = {"status": STATUSES[pokemon.status]} if pokemon.status in STATUSES else {}
    return {"HP": pokemon.hp, "max HP": pokemon.max_hp, **status}


def _move_facts(me: Battler, foe: Battler, attack: MoveAction) -> dict[str, Any]:
    move = as_used(me, attack.move)
    facts: dict[str, Any] = {"kind": "move", "type": move.listed_type.name}
    if move.is_attack:
        factor = 0 if is_wasted_on(foe, move) else effectiveness(move.type, foe) or 1
        facts["effectiveness"] = multiplier(factor)
        facts |= _damage_facts(blow_of(me, foe, move), foe)
    if move.aim is Aim.FOE:
        chance = hit_chance(me, foe, move, effect_of(move).accuracy(me, move))
        facts["accuracy"] = min(max(math.ceil(chance), 0), 100)
    if move is not STRUGGLE:
        facts["PP"] = me.slots[attack.slot].pp
    return facts


def _damage_facts(blow: Blow | None, foe: Battler) -> dict[str, Any]:
    if blow is None:
        return {"KO": "depends on the turn"}
    facts: dict[str, Any] = {
        "damage": round(50 * (blow.low + blow.high) / foe.max_hp),
        "KO": _SURE_KO if blow.low >= foe.hp else "on high rolls" if blow.high >= foe.hp else "no",
    }
    return facts | ({"strikes": _WAITS[blow.wait]} if blow.wait else {})


def _threat_notes(
    me: Battler, foe: Battler, move: Move, threats: Mapping[Move, Blow]
) -> dict[str, str]:
    """The order is against the foe's attacks, of which none has priority."""
    lead = move.priority or speed_of(me) - speed_of(foe)
    order = "you move first" if lead > 0 else "foe moves first" if lead < 0 else "Speed tie"
    if sure_kos(threats, me):
        return {"order": order, "threat": "foe KOs you"}
    may = any(blow.may_ko(me) for blow in threats.values())
    return {"order": order, "threat": "foe may KO you" if may else "foe cannot KO you"}


def _member_facts(member: Battler, foe: Battler) -> dict[str, Any]:
    """A foe that fell with ours is replaced after we choose, so there is nobody to measure by."""
    facts = health(member)
    if foe.hp:
        own_types = types_among(foe.type1, foe.type2)
        facts["takes"] = [
            f"{each.name} {multiplier(effectiveness(each, member))}" for each in own_types
        ]
        slots = member.slots[: member.move_count]
        attacks = [slot.move for slot in slots if slot.pp and slot.move.is_attack]
        if attacks:
            best = max(attacks, key=lambda move: (_against(foe, move), move.power))
            facts["best matchup"] = f"{best.name} {multiplier(_against(foe, best))}"
    return facts


def _against(foe: Battler, move: Move) -> float:
    return 0 if is_wasted_on(foe, move) else effectiveness(move.type, foe)


def _item_option(use: ItemAction, match: Match) -> Option:
    patient, does = use.patient, use.treatment
    name = f"{use.item} on {match.names[patient.place]}"
    moves = [f"{patient.slots[at].move.name} +{more}" for at, more in does.pp.items()]
    if "Ether" in use.item:
        name += f"'s {patient.slots[next(iter(does.pp))].move.name}"
    cures = [STATUSES[patient.status]] if does.cures else []
    if does.clears_confusion:
        cures.append("confusion")
    effects = {
        "heals": does.hp,
        "cures": cures,
        "restores PP": moves,
        "raises": STATS.get(does.raises),
        "grants": does.grants,
    }
    facts = {"kind": "item", **health(patient), **without_blanks(effects)}
    return Option(name, facts | {"left": match.items[use.item]})
