"""Each action as an Option, with the facts that bear on it."""

import math
from collections.abc import Mapping
from typing import Any

from crucible.dex.damage import effectiveness
from crucible.dex.moves import STRUGGLE, Aim, Move
from crucible.dex.types import types_among
from crucible.engine.accuracy import hit_chance
from crucible.engine.effect import effect_of
from crucible.engine.state import Battler
from crucible.league.forecast import Blow, as_used, blow_of, is_wasted_on, sure_kos
from crucible.league.game.actions import Action, ItemAction, MoveAction, SwitchAction
from crucible.league.game.cartridge import speed_of
from crucible.league.game.match import Match
from crucible.league.game.narration import STATS, STATUSES
from crucible.models.menu import Option

_SURE_KO = "yes"
_WAITS = {1: "next turn", 2: "in two turns"}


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
        name = f"Switch to {match.names[action.member.place]}"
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
        facts["effectiveness"] = _times(factor)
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
            f"{each.name} {_times(effectiveness(each, member))}" for each in own_types
        ]
        slots = member.slots[: member.move_count]
        attacks = [slot.move for slot in slots if slot.pp and slot.move.is_attack]
        if attacks:
            best = max(attacks, key=lambda move: (_against(foe, move), move.power))
            facts["best matchup"] = f"{best.name} {_times(_against(foe, best))}"
    return facts


def _against(foe: Battler, move: Move) -> float:
    return 0 if is_wasted_on(foe, move) else effectiveness(move.type, foe)


def _item_option(use: ItemAction, match: Match) -> Option:
    patient, does = use.patient, use.treatment
    name = f"{use.item} on {match.names[patient.place]}"
    moves = [f"{patient.slots[at].move.name} +{more}" for at, more in does.pp.items()]
    if "Ether" in use.item:
        name += f"'s {patient.slots[next(iter(does.pp))].move.name}"
    effects = {
        "heals": does.hp,
        "cures": [STATUSES.get(patient.status)] * does.cures
        + ["confusion"] * does.clears_confusion,
        "restores PP": moves,
        "raises": STATS.get(does.raises),
        "grants": does.grants,
    }
    given = {key: value for key, value in effects.items() if value}
    return Option(name, {"kind": "item", **health(patient), **given, "left": match.items[use.item]})


def _times(factor: float) -> str:
    return f"{factor:g}x"
