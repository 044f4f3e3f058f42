"""The end of the turn, in Gen 3's order."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.engine.abilities import use_ability_at_end_of_turn
from crucible.engine.accuracy import DIG, DIVE, hideout
from crucible.engine.boosts import white_herb
from crucible.engine.health import drain, heal, hurt, lose, settle_faints
from crucible.engine.items import use_item_at_end_of_turn
from crucible.engine.ledger import Source
from crucible.engine.moves.delayed import strike_from_the_past
from crucible.engine.moves.long import run_down_lock
from crucible.engine.state import Battle, Battler, Side
from crucible.engine.status import UPROAR, afflict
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
    first, second = battle.p1.active, battle.p2.active
    lead = action_speed(first) - action_speed(second)
    if lead < 0 or (lead == 0 and battle.dice.tie_winner == 1):
        first, second = second, first

    _run_down_side(first.side)
    _run_down_side(second.side)
    if battle.weather is not Weather.NONE:
        _weather(battle, first, second)
    if lead != 0:
        _take_steps(first, 0, _STEPS)
        _take_steps(second, 0, _STEPS)
    else:
        for step in range(_STEPS):
            _take_steps(first, step, step + 1)
            _take_steps(second, step, step + 1)
    _meet_doom(first)
    _meet_doom(second)
    if not battle.is_over():
        _perish(first)
        _perish(second)
        settle_faints(battle)
        _run_down(first)
        _run_down(second)


def _run_down_side(side: Side) -> None:
    side.reflect = _less(side.reflect)
    side.light_screen = _less(side.light_screen)
    side.mist = _less(side.mist)
    side.safeguard = _less(side.safeguard)
    if side.wish == 1:
        heal(side.active, side.active.max_hp >> 1)
    side.wish = _less(side.wish)


def _weather(battle: Battle, first: Battler, second: Battler) -> None:
    if battle.weather_turns == 1:
        end_weather(battle)
    battle.weather_turns = _less(battle.weather_turns)
    weather = felt_weather(battle)
    _buffet(first, weather)
    _buffet(second, weather)
    settle_faints(battle)


def _buffet(pokemon: Battler, weather: Weather) -> None:
    if pokemon.is_hurt_by(weather) and hideout(pokemon) not in (DIG, DIVE):
        hurt(pokemon, pokemon.max_hp >> 4, Source.SAND if weather is Weather.SAND else Source.OTHER)


def _take_steps(pokemon: Battler, start: i64, stop: i64) -> None:
    battle = pokemon.battle
    for step in range(start, stop):
        if pokemon.hp == 0 or battle.is_over():
            break
        _take_step(pokemon, step)
    settle_faints(battle)


def _take_step(pokemon: Battler, step: i64) -> None:
    volatiles = pokemon.volatiles
    if step == _INGRAIN and volatiles.rooted:
        heal(pokemon, pokemon.max_hp >> 4)
    elif step == _ABILITY:
        use_ability_at_end_of_turn(pokemon)
    elif step == _ITEM:
        use_item_at_end_of_turn(pokemon)
    elif step == _LEECH_SEED and volatiles.seeded and pokemon.foe.hp > 0:
        drain(pokemon.foe, pokemon, _take_toll(pokemon, pokemon.max_hp >> 3, Source.LEECH_SEED))
    elif step == _STATUS and pokemon.status is not Status.NONE:
        _suffer(pokemon)
    elif (step == _NIGHTMARE and volatiles.nightmare) or (step == _CURSE and volatiles.cursed):
        _take_toll(pokemon, pokemon.max_hp >> 2, Source.OTHER)
    elif step == _BIND and volatiles.bound_turns > 0:
        _squeeze(pokemon)
    elif step == _UPROAR and volatiles.locked is UPROAR:
        run_down_lock(pokemon)
    elif step == _RESTRICTIONS:
        _run_down_restrictions(pokemon)
    elif step == _YAWN and volatiles.yawn_turns > 0:
        volatiles.yawn_turns -= 1
        if volatiles.yawn_turns == 0 and pokemon.status is Status.NONE:
            afflict(pokemon, Status.SLEEP, pokemon.foe)


def _take_toll(pokemon: Battler, amount: i64, source: Source) -> i64:
    pokemon.side.witness.before_late_damage(pokemon)
    return hurt(pokemon, amount, source)


def _suffer(pokemon: Battler) -> None:
    if pokemon.status is Status.TOXIC:
        pokemon.toxic_stage = min(pokemon.toxic_stage + 1, 15)
        pokemon.shown.toxic_turns += 1
        _take_toll(pokemon, max(pokemon.max_hp >> 4, 1) * pokemon.toxic_stage, Source.STATUS)
    elif pokemon.status is Status.BURN or pokemon.status is Status.POISON:
        _take_toll(pokemon, pokemon.max_hp >> 3, Source.STATUS)


def _squeeze(pokemon: Battler) -> None:
    volatiles, foe = pokemon.volatiles, pokemon.foe
    still_there = foe.place == volatiles.bound_by and foe.hp > 0 and foe.volatiles.turns_out > 0
    volatiles.bound_turns = volatiles.bound_turns - 1 if still_there else 0
    if volatiles.bound_turns > 0:
        _take_toll(pokemon, pokemon.max_hp >> 4, Source.OTHER)


def _run_down_restrictions(pokemon: Battler) -> None:
    volatiles = pokemon.volatiles
    if volatiles.encore is not None:
        slot = pokemon.slot_of(volatiles.encore)
        volatiles.encore_turns -= 1
        if volatiles.encore_turns == 0 or slot is None or slot.pp == 0:
            volatiles.encore, volatiles.encore_turns = None, 0
    volatiles.taunt_turns = _less(volatiles.taunt_turns)


def _meet_doom(pokemon: Battler) -> None:
    if pokemon.side.doom_turns > 0 and not pokemon.battle.is_over():
        strike_from_the_past(pokemon)
        settle_faints(pokemon.battle)


def _perish(pokemon: Battler) -> None:
    if pokemon.volatiles.perish_turns == 1:
        lose(pokemon, pokemon.hp, Source.OTHER)
    pokemon.volatiles.perish_turns = _less(pokemon.volatiles.perish_turns)


def _run_down(pokemon: Battler) -> None:
    volatiles = pokemon.volatiles
    if pokemon.hp == 0 or pokemon.battle.is_over():
        return
    if pokemon.ability is Ability.TRUANT:
        pokemon.truant_turn = volatiles.loafing = not pokemon.truant_turn
    white_herb(pokemon)
    pokemon.shown.ruled_out |= pokemon.side.witness.ended_turn(pokemon)
    if volatiles.locked is not None and volatiles.locked is not UPROAR:
        run_down_lock(pokemon)
    volatiles.recharge_turns = _less(volatiles.recharge_turns)
    volatiles.lock_on_turns = _less(volatiles.lock_on_turns)
    volatiles.disable_turns = _less(volatiles.disable_turns)
    volatiles.protect_turns = _less(volatiles.protect_turns)
    volatiles.fury_turns = _less(volatiles.fury_turns)
    if volatiles.disable_turns == 0:
        volatiles.disabled = None
    if volatiles.protect_turns == 0:
        volatiles.protect_odds = 1
    if volatiles.fury_turns == 0:
        volatiles.fury = 0
    volatiles.end_turn()


def _less(turns: i64) -> i64:
    return turns - 1 if turns > 0 else 0
