"""All that a practice game shows its player: what Showdown's screen and its tooltips would.

The foe comes from the player's View. The engine's Side gives the player's own Pokémon, and counts
of turns that anybody could keep, since the rules fix them: weather, screens, Wish and Taunt.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from crucible.calculator.damage import name_of
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.effects import ON_POKEMON, ON_SIDE
from crucible.dex.items import Item
from crucible.dex.pokemon import Pokemon, weather_between
from crucible.dex.stats import STAT_LABELS, staged
from crucible.dex.types import types_among
from crucible.dex.view import Ask, Seen, SideView, View
from crucible.dex.witness import ability_bit
from crucible.engine.state import Battler, Side
from crucible.practice import buttons
from crucible.practice.assumed import Assumed
from crucible.practice.buttons import MoveButton, SwitchButton
from crucible.protocol.narrator import NarratedTurn
from crucible.replays.lasting import Effects
from crucible.sets.belief.repertoire import repertoire_of
from crucible.sets.library import FITTED

_STAGES = (*STAT_LABELS[1:], "Accuracy", "Evasion")
_REST_TURNS, _MOST_SLEEP, _MOST_TOXIC = 2, 4, 15


@dataclass(frozen=True)
class Member:
    """A foe's HP is out of 100, and its `moves` are those that it has used."""

    species: str
    types: list[str]
    hp: int
    max_hp: int
    status: str  # Such as "slp".
    count: str  # Of its sleep or Toxic, such as "Slept 1 of 2 turns".
    item: str | None  # None if it is not known, and "" if it has none.
    abilities: list[str]  # Those that it may have, or none if it could have any.
    moves: list[tuple[str, int, int]]  # Each with its PP left, and its most.
    stats: dict[str, int]  # But for HP, and before any boost. A foe's are not known.
    speeds: tuple[int, int]  # The least and most that it may have, before any boost.


@dataclass(frozen=True)
class Half:
    """One side of the field. The last four are of its active Pokémon, as things stand."""

    team: list[Member]
    unseen: int
    conditions: list[str]  # Such as "Reflect: 3 turns".
    active: Member
    effects: list[str]  # Such as "+1 Atk".
    stats: dict[str, int]
    speeds: tuple[int, int]


@dataclass(frozen=True)
class Screen:
    weather: str  # Such as "Rain: 3 turns".
    ours: Half
    theirs: Half
    asked: str  # Such as "who receives a Baton Pass". It is "" for an ordinary turn.
    moves: list[MoveButton]
    forced: MoveButton | None
    switches: list[SwitchButton]  # For each of `ours.team`.
    assumed: str  # The set that the damage is against.
    story: list[NarratedTurn]


def screen_of(
    view: View, side: Side, actions: Mapping[str, int], story: list[NarratedTurn]
) -> Screen:
    assumed = Assumed(view)
    return Screen(
        weather=_weather(view.weather, side.battle.weather_turns),
        ours=_ours(view, side),
        theirs=_theirs(view, side, assumed),
        asked=view.ask.value if actions and view.ask is not Ask.TURN else "",
        moves=buttons.move_buttons(side.active, actions, assumed),
        forced=buttons.forced_button(side.active, actions, assumed),
        switches=buttons.switch_buttons(side, actions),
        assumed=assumed.foe,
        story=story,
    )


def _ours(view: View, side: Side) -> Half:
    team = [_own(seen, own) for seen, own in zip(view.me.team, side.team, strict=True)]
    active, user = team[view.me.place], side.active
    speed = user.effective_speed(_felt_weather(view))
    stages = dict(zip(_STAGES, user.boosts.stages(), strict=True))
    stats = {name: staged(stat, stages[name]) for name, stat in active.stats.items()}
    return Half(
        team=team,
        unseen=0,
        conditions=[*_conditions(view.me, side)],
        active=active,
        effects=[*_effects(view.me, side)],
        stats=stats | {"Spe": speed},
        speeds=(speed, speed),
    )


def _theirs(view: View, side: Side, assumed: Assumed) -> Half:
    foe, abilities = view.foe.active, _abilities_now(view.foe.active, side)
    team = [
        _foe(each, abilities if each is foe else _abilities(each), assumed, is_out=each is foe)
        for each in view.foe.team
    ]
    stats = team[view.foe.place].speeds
    if side.foe.volatiles.transformed:  # It has the Speed of one of ours.
        stats = side.foe.active.speed, side.foe.active.speed
    speeds = [
        _speed_with(foe, stat, ability, _felt_weather(view))
        for stat in stats
        for ability in abilities or [Ability.NONE]
    ]
    return Half(
        team=team,
        unseen=view.foe.size - len(team),
        conditions=[*_conditions(view.foe, side.foe)],
        active=team[view.foe.place],
        effects=[*_effects(view.foe, side.foe)],
        stats={},
        speeds=(min(speeds), max(speeds)),
    )


def _own(seen: Seen, own: Battler) -> Member:
    stats = (own.attack, own.defense, own.sp_attack, own.sp_defense, own.speed)
    slots = own.slots[: own.move_count]
    return Member(
        species=seen.species.name,
        types=_types(seen),
        hp=seen.hp,
        max_hp=seen.max_hp,
        status=seen.status.value if seen.hp else "",
        count=_count(seen, [seen.ability], is_out=own.is_active()),
        item=seen.item.value,
        abilities=[seen.ability.value],
        moves=[(name_of(slot.move), *buttons.pp_of(slot)) for slot in slots],
        stats=dict(zip(STAT_LABELS[1:], stats, strict=True)),
        speeds=(own.speed, own.speed),
    )


def _foe(seen: Seen, abilities: list[Ability], assumed: Assumed, *, is_out: bool) -> Member:
    limits = repertoire_of(FITTED, seen.species, seen.level)
    return Member(
        species=seen.species.name,
        types=_types(seen),
        hp=seen.hp,
        max_hp=seen.max_hp,
        status=seen.status.value if seen.hp else "",
        count=_count(seen, abilities, is_out=is_out),
        item=None if seen.item is Item.UNKNOWN else seen.item.value,
        abilities=[each.value for each in abilities],
        moves=[(each.name, assumed.pp_of(seen.species, each), each.max_pp) for each in seen.moves],
        stats={},
        speeds=(int(limits.least.speed), int(limits.most.speed)),
    )


def _types(seen: Seen) -> list[str]:
    return [each.name for each in types_among(seen.type1, seen.type2)]


def _abilities(foe: Seen) -> list[Ability]:
    """Those of its species that nothing has ruled out."""
    if foe.ability is not Ability.UNKNOWN:
        return [foe.ability]
    species = foe.species
    left = [each for each in species.abilities if not foe.ruled_out & ability_bit(species, each)]
    return left or species.abilities


def _abilities_now(foe: Seen, side: Side) -> list[Ability]:
    """None after Skill Swap or Transform, which do not say what it has become."""
    if trap := buttons.trapping_ability(side.active):
        return [trap]
    theirs = side.foe
    is_told = theirs.active.shown.copied_ability is not Ability.UNKNOWN
    is_changed = theirs.witness.is_altered and not theirs.volatiles.identified  # By Foresight.
    return [] if is_changed and not is_told else _abilities(foe)


def _speed_with(foe: Seen, stat: int, ability: Ability, weather: Weather) -> int:
    model = Pokemon(foe.species, foe.level, foe.stats._replace(speed=stat))
    model.ability, model.item, model.status = ability, foe.item, foe.status
    model.boosts.copy_from(foe.boosts)
    return model.effective_speed(weather)


def _felt_weather(view: View) -> Weather:
    return weather_between(view.me.active, view.foe.active, view.weather)


def _count(seen: Seen, abilities: list[Ability], *, is_out: bool) -> str:
    """How long a sleep will last is hidden from both players, unless it is Rest's."""
    if seen.hp and seen.status is Status.SLEEP:
        is_sure = seen.resting and Ability.EARLY_BIRD not in abilities
        most = _REST_TURNS if seen.resting else _MOST_SLEEP
        return f"Slept {seen.turns_asleep} of {'' if is_sure else 'up to '}{most} turns"
    if seen.hp and seen.status is Status.TOXIC and is_out:
        return f"Toxic: {min(seen.toxic_turns + 1, _MOST_TOXIC)}/16 next"
    return ""


def _effects(view: SideView, side: Side) -> Iterator[str]:
    if not view.active.hp:
        return
    stages = zip(_STAGES, view.active.boosts.stages(), strict=True)
    yield from (f"{stage:+} {name}" for name, stage in stages if stage)
    for flag, name in ON_POKEMON.items():
        if getattr(view, flag):
            yield _lasting(name, side.volatiles.taunt_turns) if flag == "taunted" else name
    if view.disabled:
        yield f"{view.disabled.name} disabled"
    if view.perish_count:
        yield f"Perish {view.perish_count}"
    if view.active.flash_fire:
        yield "Flash Fire"
    if isinstance(view.lasting, Effects):
        yield from sorted(view.lasting.names)


def _conditions(view: SideView, side: Side) -> Iterator[str]:
    if view.spikes:
        yield f"Spikes \N{MULTIPLICATION SIGN}{view.spikes}"
    for flag, name in ON_SIDE.items():
        if turns := getattr(side, flag):
            yield _lasting(name, turns)
    if view.doom:
        yield _lasting(view.doom.name, view.doom_turns)


def _weather(weather: Weather, turns: int) -> str:
    if weather is Weather.NONE:
        return ""
    name = weather.name.title()
    return _lasting(name, turns) if turns else f"{name}: no end"


def _lasting(name: str, turns: int) -> str:
    """The turns count this one."""
    return f"{name}: {turns} {'turn' if turns == 1 else 'turns'}"
