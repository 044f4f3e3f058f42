"""Where a battle of the League starts otherwise than one on Showdown: badges, PP, no clauses."""

from collections.abc import Sequence

from crucible.dex.abilities import Ability
from crucible.dex.chronicle import Chronicle
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.pokemon import Pokemon
from crucible.dex.stats import Stats, staged
from crucible.dex.team import PokemonSet
from crucible.engine.build import Build, build_of
from crucible.engine.state import Battle, Battler, Side
from crucible.engine.weather import action_speed, felt_weather

TURN_CAP = 500


def base_pp(move: Move) -> int:
    return max(move.max_pp * 5 // 8, 1)


def with_badges(member: PokemonSet) -> Build:
    """The damage formula applies a badge before stages and items, so it may as well be the stat."""
    build = build_of(member)
    plain = build.pokemon
    build.stats = Stats(build.stats.hp, *map(_boosted, build.stats[1:]))
    build.pokemon = Pokemon(plain.species, plain.level, build.stats)
    build.pokemon.ability, build.pokemon.item = plain.ability, plain.item
    return build


def speed_of(pokemon: Battler) -> int:
    """In Speed the player's badge comes after the stages, which rounds otherwise."""
    weather, stage, boosted = felt_weather(pokemon.battle), pokemon.boosts.speed, pokemon.speed
    if pokemon.side.index == 1 or (stage == 0 and not pokemon.volatiles.transformed):
        return int(pokemon.effective_speed(weather))
    plain = boosted if pokemon.volatiles.transformed else -(-boosted * 10 // 11)
    pokemon.speed, pokemon.boosts.speed = _boosted(staged(plain, stage)), 0
    speed = pokemon.effective_speed(weather)
    pokemon.speed, pokemon.boosts.speed = boosted, stage
    return int(speed)


def pace_of(pokemon: Battler) -> int:
    """Its Speed, unless its Quick Claw has come up."""
    pace = int(action_speed(pokemon))
    is_clawed = pace != pokemon.effective_speed(felt_weather(pokemon.battle))
    return pace if is_clawed else speed_of(pokemon)


def new_battle(party: Sequence[Build], foes: Sequence[Build], before: Side | None) -> Battle:
    """The player is player 1, and is as they ended the battle `before`."""
    battle = Battle([*party], [*foes], TURN_CAP)
    battle.clauses, battle.chronicle, battle.cues = False, Chronicle(True), []
    battle.ledger.p1.is_kept = battle.ledger.p2.is_kept = False
    for member in [*battle.p1.team, *battle.p2.team]:
        for slot in member.slots:
            slot.pp = base_pp(slot.move)
    if before:
        _carry_over(before, battle.p1)
    return battle


def _carry_over(before: Side, side: Side) -> None:
    for was, member in zip(before.team, side.team, strict=True):
        member.hp, member.fainted, member.item = was.hp, was.hp == 0, was.item
        if was.knocked_off:
            member.item = was.build.pokemon.item
        is_cured = was is before.active and was.ability is Ability.NATURAL_CURE
        if was.status is not Status.NONE and not is_cured:
            member.status, member.resting = was.status, was.resting
            member.sleep_turns = was.sleep_turns
            member.shown.turns_asleep = was.shown.turns_asleep
        for old, slot in zip(was.slots, member.slots, strict=True):
            slot.pp = min(old.own_pp if old.lent else old.pp, slot.pp)
    standing = [member for member in side.team if not member.fainted]
    side.active, side.left = standing[0], len(standing)
    side.team[0].position, side.active.position = side.active.place, 0


def _boosted(stat: int) -> int:
    return stat * 110 // 100
