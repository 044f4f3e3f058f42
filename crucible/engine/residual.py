"""The end of the turn, in Gen 3's order."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.engine.abilities import use_ability_at_end_of_turn
from crucible.engine.accuracy import DIG, DIVE, hideout
from crucible.engine.boosts import white_herb
from crucible.engine.health import drain, heal, hurt, is_falling, lose, settle_faints
from crucible.engine.items import use_item_at_end_of_turn
from crucible.engine.ledger import Source
from crucible.engine.moves.delayed import strike_from_the_past
from crucible.engine.moves.long import run_down_lock
from crucible.engine.state import Battle, Battler, Side
from crucible.engine.status import UPROAR, Cause, inflict, unbind
from crucible.engine.telling import name_of, tell, tell_field, tell_side, tell_weather
from crucible.engine.weather import action_speed, end_weather, felt_weather

# A Pokémon's own steps. The faster takes all of them first; at equal Speed the two alternate.
_INGRAIN: Final = 0
_ABILITY: Final = 1
_ITEM: Final = 2
_LEECH_SEED: Final = 3
_STATUS: Final = 4
_NIGHTMARE: Final = 5
_CURSE: Final = 6
_BIND: Final = 7
_UPROAR: Final = 8
_RESTRICTIONS: Final = 9
_YAWN: Final = 10
_STEPS: Final = 11


def end_of_turn(battle: Battle) -> None:
    battle.chronicle.close()
    tell_field(battle, "|")
    for side in battle.sides:
        side.pace = action_speed(side.active)
    first = battle.faster().active
    second = first.foe

    if _is_screened(battle.p1) or _is_screened(battle.p2):
        _run_down_screens(battle.sides[battle.dice.tie_winner])
    _run_down_wish(first.side)
    _run_down_wish(second.side)
    if battle.weather is not Weather.NONE:
        _weather(battle, first, second)
    if battle.p1.pace != battle.p2.pace:
        _take_steps(first, 0, _STEPS)
        _take_steps(second, 0, _STEPS)
    else:
        for step in range(_STEPS):
            _take_steps(first, step, step + 1)
            _take_steps(second, step, step + 1)
    _meet_doom(first)
    _meet_doom(second)
    if battle.is_over():
        return
    _perish(first)
    _perish(second)
    # Whom the song has felled faints after Showdown's next effect, which may be after the turn.
    if (is_falling(first) or is_falling(second)) and _has_more_to_do(first, second):
        settle_faints(battle)
    _run_down(first)
    _run_down(second)
    if not battle.is_over():
        tell_field(battle, "|upkeep")
        settle_faints(battle)


def _is_screened(side: Side) -> bool:
    return side.reflect | side.light_screen | side.mist | side.safeguard != 0


def _run_down_screens(first: Side) -> None:
    sides = [first, first.foe]
    for side in sides:
        side.reflect = _fade(side, side.reflect, "Reflect")
    for side in sides:
        side.light_screen = _fade(side, side.light_screen, "move: Light Screen")
    for side in sides:
        side.mist = _fade(side, side.mist, "Mist")
    for side in sides:
        side.safeguard = _fade(side, side.safeguard, "Safeguard")


def _fade(side: Side, turns: i64, name: str) -> i64:
    if turns == 1:
        tell_side(side, "-sideend", name)
    return _less(turns)


def _run_down_wish(side: Side) -> None:
    if side.wish == 1:
        detail = "[from] move: Wish|[wisher] " + name_of(side.team[side.wish_from])
        heal(side.active, side.active.max_hp >> 1, detail)
    side.wish = _less(side.wish)


def _weather(battle: Battle, first: Battler, second: Battler) -> None:
    if battle.weather_turns == 1:
        end_weather(battle)
    else:
        tell_weather(battle, "[upkeep]")
    battle.weather_turns = _less(battle.weather_turns)
    weather = felt_weather(battle)
    _buffet(first, weather)
    _buffet(second, weather)
    settle_faints(battle)


def _buffet(pokemon: Battler, weather: Weather) -> None:
    hiding = hideout(pokemon)
    if pokemon.is_hurt_by(weather) and (hiding is None or hiding not in (DIG, DIVE)):
        if weather is Weather.SAND:
            hurt(pokemon, pokemon.max_hp >> 4, Source.SAND, "[from] Sandstorm")
        else:
            hurt(pokemon, pokemon.max_hp >> 4, Source.OTHER, "[from] Hail")


def _take_steps(pokemon: Battler, start: i64, stop: i64) -> None:
    battle, steps = pokemon.battle, _steps_due(pokemon) >> start
    for step in range(start, stop):
        if steps == 0 or pokemon.hp == 0 or battle.is_over():
            break
        if steps & 1:
            _take_step(pokemon, step)
        steps >>= 1
    settle_faints(battle)


def _steps_due(pokemon: Battler) -> i64:
    """A bit for each. Most turns have few. No step gives a Pokémon a later one to take."""
    has = pokemon.volatiles
    steps: i64 = i64(has.rooted) << _INGRAIN | 1 << _ABILITY | 1 << _ITEM
    steps |= i64(has.seeded) << _LEECH_SEED | i64(pokemon.status is not Status.NONE) << _STATUS
    steps |= i64(has.nightmare) << _NIGHTMARE | i64(has.cursed) << _CURSE
    steps |= i64(has.bound_turns > 0) << _BIND | i64(has.locked is not None) << _UPROAR
    steps |= i64(has.encore is not None or has.taunt_turns > 0) << _RESTRICTIONS
    return steps | i64(has.yawn_turns > 0) << _YAWN


def _take_step(pokemon: Battler, step: i64) -> None:
    if step == _INGRAIN:
        heal(pokemon, pokemon.max_hp >> 4, "[from] Ingrain")
    elif step == _ABILITY:
        use_ability_at_end_of_turn(pokemon)
    elif step == _ITEM:
        use_item_at_end_of_turn(pokemon)
    elif step == _LEECH_SEED and pokemon.foe.hp > 0:
        _sap(pokemon, pokemon.foe)
    elif step == _STATUS:
        _suffer(pokemon)
    elif step == _NIGHTMARE and pokemon.volatiles.nightmare:  # Shed Skin may have ended it.
        _take_toll(pokemon, pokemon.max_hp >> 2, Source.OTHER, "[from] Nightmare")
    elif step == _CURSE:
        _take_toll(pokemon, pokemon.max_hp >> 2, Source.OTHER, "[from] Curse")
    elif step == _BIND:
        _squeeze(pokemon)
    elif step == _UPROAR and pokemon.volatiles.locked is UPROAR:
        _run_down_uproar(pokemon)
    elif step == _RESTRICTIONS:
        _run_down_restrictions(pokemon)
    elif step == _YAWN:
        _nod_off(pokemon)


def _run_down_uproar(pokemon: Battler) -> None:
    run_down_lock(pokemon)
    if pokemon.volatiles.locked_turns == 0:
        tell(pokemon, "-end", "Uproar")
    else:
        tell(pokemon, "-start", "Uproar|[upkeep]")


def _nod_off(pokemon: Battler) -> None:
    pokemon.volatiles.yawn_turns -= 1
    if pokemon.volatiles.yawn_turns == 0:
        tell(pokemon, "-end", "move: Yawn|[silent]")
        inflict(pokemon, Status.SLEEP, pokemon.foe, Cause.YAWN)


def _take_toll(
    pokemon: Battler, amount: i64, source: Source, detail: str, of: Battler | None = None
) -> i64:
    pokemon.side.witness.before_late_damage(pokemon)
    return hurt(pokemon, amount, source, detail, of)


def _sap(seeded: Battler, foe: Battler) -> None:
    lost = _take_toll(seeded, seeded.max_hp >> 3, Source.LEECH_SEED, "[from] Leech Seed", foe)
    drain(foe, seeded, lost, "[silent]", None)


def _suffer(pokemon: Battler) -> None:
    if pokemon.status is Status.TOXIC:
        pokemon.toxic_stage = min(pokemon.toxic_stage + 1, 15)
        pokemon.shown.toxic_turns += 1
        amount = max(pokemon.max_hp >> 4, 1) * pokemon.toxic_stage
        _take_toll(pokemon, amount, Source.STATUS, "[from] psn")
    elif pokemon.status is Status.POISON:
        _take_toll(pokemon, pokemon.max_hp >> 3, Source.STATUS, "[from] psn")
    elif pokemon.status is Status.BURN:
        _take_toll(pokemon, pokemon.max_hp >> 3, Source.STATUS, "[from] brn")


def _squeeze(pokemon: Battler) -> None:
    volatiles, foe = pokemon.volatiles, pokemon.foe
    still_there = foe.place == volatiles.bound_by and foe.hp > 0 and foe.volatiles.turns_out > 0
    if volatiles.bound_turns == 1 or not still_there:
        unbind(pokemon, volatiles.bound_turns > 1)
    else:
        volatiles.bound_turns -= 1
        detail = f"[from] move: {volatiles.bound_with.name}|[partiallytrapped]"
        _take_toll(pokemon, pokemon.max_hp >> 4, Source.OTHER, detail)


def _run_down_restrictions(pokemon: Battler) -> None:
    volatiles = pokemon.volatiles
    if volatiles.encore is not None:
        slot = pokemon.slot_of(volatiles.encore)
        volatiles.encore_turns -= 1
        if volatiles.encore_turns == 0 or slot is None or slot.pp == 0:
            volatiles.encore, volatiles.encore_turns = None, 0
            tell(pokemon, "-end", "Encore")
    if volatiles.taunt_turns == 1:
        tell(pokemon, "-end", "move: Taunt|[silent]")
    volatiles.taunt_turns = _less(volatiles.taunt_turns)


def _meet_doom(pokemon: Battler) -> None:
    if pokemon.side.doom_turns > 0 and not pokemon.battle.is_over():
        strike_from_the_past(pokemon)
        settle_faints(pokemon.battle)


def _perish(pokemon: Battler) -> None:
    volatiles = pokemon.volatiles
    if volatiles.perish_turns > 0:
        volatiles.perish_turns -= 1
        tell(pokemon, "-start", f"perish{volatiles.perish_turns}")
        if volatiles.perish_turns == 0:
            lose(pokemon, pokemon.hp, Source.OTHER)


def _has_more_to_do(first: Battler, second: Battler) -> bool:
    for pokemon in (first, second):
        has = pokemon.volatiles
        timers = [has.locked_turns, has.recharge_turns, has.lock_on_turns, has.disable_turns]
        is_timed = max([*timers, has.protect_turns, has.fury_turns]) > 1
        acts_last = pokemon.ability is Ability.TRUANT or pokemon.item is Item.WHITE_HERB
        if not pokemon.fainted and (is_timed or acts_last):
            return True
    return second.volatiles.perish_turns > 0


def _run_down(pokemon: Battler) -> None:
    volatiles = pokemon.volatiles
    if pokemon.hp == 0 or pokemon.battle.is_over():
        return
    if pokemon.ability is Ability.TRUANT:
        pokemon.truant_turn = volatiles.loafing = not pokemon.truant_turn
    white_herb(pokemon)
    pokemon.shown.ruled_out |= pokemon.side.witness.ended_turn(pokemon)
    if not volatiles.disabled_in_lock:
        _run_down_disable(pokemon)
    if volatiles.locked is not None and volatiles.locked is not UPROAR:
        run_down_lock(pokemon)
    if volatiles.disabled_in_lock:
        _run_down_disable(pokemon)
    volatiles.recharge_turns = _less(volatiles.recharge_turns)
    volatiles.lock_on_turns = _less(volatiles.lock_on_turns)
    volatiles.protect_turns = _less(volatiles.protect_turns)
    volatiles.fury_turns = _less(volatiles.fury_turns)
    if volatiles.protect_turns == 0:
        volatiles.protect_odds = 1
    if volatiles.fury_turns == 0:
        volatiles.fury = 0
    volatiles.end_turn()


def _run_down_disable(pokemon: Battler) -> None:
    volatiles = pokemon.volatiles
    volatiles.disable_turns = _less(volatiles.disable_turns)
    if volatiles.disable_turns == 0 and volatiles.disabled is not None:
        volatiles.disabled = None
        tell(pokemon, "-end", "Disable")


def _less(turns: i64) -> i64:
    return turns - 1 if turns > 0 else 0
