"""Filling a side's View from the state, with just what Showdown would have told it."""

from mypy_extensions import i64, u64

from crucible.dex.abilities import Ability
from crucible.dex.chronicle import percent
from crucible.dex.items import Item
from crucible.dex.moves import RAMPAGES, Move
from crucible.dex.scramble import scrambled
from crucible.dex.view import Ask, Seen, SideView, View, seems_to_rampage, sighted
from crucible.engine.choices import is_trapped, may_be_trapped, usable_moves
from crucible.engine.state import Battler, Side


def look(side: Side, view: View) -> None:
    """Call it each time that `side` is asked to choose: the View remembers the PP that it saw."""
    battle, pokemon = side.battle, side.active
    view.turn, view.weather = battle.turn, battle.weather
    _see_side(side, view.me)
    _see_side(side.foe, view.foe)
    _see_own_team(side, view.me)
    _see_foes(side.foe, view.foe)

    view.chronicle, view.side = battle.chronicle, side.index
    view.is_midturn = battle.residual_due
    view.usable, view.can_switch = 0, side.has_bench()
    if side.ask is not None:
        view.ask = side.ask
    if side.ask is Ask.TURN:
        view.usable = usable_moves(pokemon, side.knows_imprisoned)
        view.can_switch = view.can_switch and not (is_trapped(pokemon) or may_be_trapped(pokemon))
        if view.usable != 0 and not pokemon.volatiles.transformed:
            see_pp(pokemon, view.me.active)


def look_afresh(side: Side, view: View) -> None:
    """With nothing remembered. It also knows what it could learn by trying each option."""
    look(side, view)
    for member in side.team:
        see_pp(member, view.me.team[member.place])
    if side.ask is None:
        view.ask = Ask.TURN  # As in training.
    elif side.ask is Ask.TURN:
        view.usable = usable_moves(side.active, True)
        view.can_switch = side.has_bench() and not is_trapped(side.active)


def pilots_seed(side: Side) -> u64:
    """For a View of a battle that was given no seeds but its dice's."""
    return scrambled(side.battle.dice.seed ^ u64(side.index + 1))


def _see_side(side: Side, view: SideView) -> None:
    volatiles = side.volatiles
    view.size = len(side.team)
    view.switches, view.switch_streak = side.switches, side.switch_streak
    view.spikes, view.wish, view.safeguard = side.spikes, side.wish == 1, side.safeguard > 0
    view.reflect, view.light_screen = side.reflect > 0, side.light_screen > 0
    view.mist = side.mist > 0
    view.substitute, view.confused = volatiles.substitute > 0, volatiles.confusion > 0
    view.seeded, view.cursed, view.held = volatiles.seeded, volatiles.cursed, volatiles.held
    view.substitute_hits = volatiles.substitute_hits if view.substitute else 0
    view.doom, view.doom_turns = side.doom if side.doom_turns > 0 else None, side.doom_turns
    view.bound, view.rooted = volatiles.bound_turns > 0, volatiles.rooted
    view.locked, view.disabled = _apparent_lock(side.active), volatiles.disabled
    view.perish_count = min(volatiles.perish_turns, 3)
    view.last_move = side.announced
    view.taunted, view.encored = volatiles.taunt_turns > 0, volatiles.encore is not None
    view.drowsy, view.recharging = volatiles.yawn_turns > 0, volatiles.recharge_turns > 0


def _apparent_lock(pokemon: Battler) -> Move | None:
    volatiles, locked = pokemon.volatiles, pokemon.volatiles.locked
    if locked is not None and locked not in RAMPAGES:
        return None if locked.charges and not volatiles.charged else locked
    if volatiles.rampage is None:
        return None
    since, confused = pokemon.battle.turn - volatiles.rampage_turn, volatiles.confusion > 0
    goes_on = seems_to_rampage(volatiles.rampage_hits, since, pokemon, confused)
    return volatiles.rampage if goes_on else None


def see_pp(pokemon: Battler, seen: Seen) -> None:
    seen.spent = spent_moves(pokemon)
    for index in range(pokemon.move_count):
        if index < len(seen.pp):
            seen.pp[index] = pokemon.slots[index].pp
        else:
            seen.pp.append(pokemon.slots[index].pp)


def _see_own_team(side: Side, view: SideView) -> None:
    view.place = side.active.place
    for pokemon in side.team:
        if pokemon.place == len(view.team):
            build = pokemon.build
            view.team.append(Seen(build.pokemon.species, pokemon.level, build.stats))
        seen = view.team[pokemon.place]
        _see_pokemon(pokemon, seen, pokemon.build.pokemon.ability)
        seen.hp, seen.item = pokemon.hp, pokemon.item
        seen.moves = pokemon.listed


def _see_foes(side: Side, view: SideView) -> None:
    view.place = side.active.shown.order
    while len(view.team) < side.appeared:
        for pokemon in side.team:
            if pokemon.shown.order == len(view.team):
                view.team.append(sighted(pokemon.build.pokemon.species, pokemon.level))
    for pokemon in side.team:
        shown = pokemon.shown
        if shown.order >= 0:
            seen = view.team[shown.order]
            _see_pokemon(pokemon, seen, shown.ability)
            seen.hp = percent(pokemon.hp, pokemon.max_hp)
            seen.item = pokemon.item if shown.item else Item.UNKNOWN
            seen.moves = shown.moves


def _see_pokemon(pokemon: Battler, seen: Seen, ability: Ability) -> None:
    shown = pokemon.shown
    seen.type1, seen.type2, seen.flash_fire = pokemon.type1, pokemon.type2, pokemon.flash_fire
    seen.ability = ability if shown.copied_ability is Ability.UNKNOWN else shown.copied_ability
    seen.status, seen.resting = pokemon.status, pokemon.resting
    seen.turns_asleep, seen.toxic_turns = shown.turns_asleep, shown.toxic_turns
    seen.ruled_out, seen.lost_item = shown.ruled_out, shown.lost_item
    seen.changed_moves, seen.began_turn_hurt = shown.changed_moves, shown.began_turn_hurt
    seen.boosts.copy_from(pokemon.boosts)


def spent_moves(pokemon: Battler) -> i64:
    """A bit for each slot that has no PP."""
    spent: i64 = 0
    for index in range(pokemon.move_count):
        if pokemon.slots[index].pp == 0:
            spent |= 1 << index
    return spent
