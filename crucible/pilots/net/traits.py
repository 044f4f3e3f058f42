"""What a move or a Pokémon is, as inputs. None of this changes from turn to turn."""

from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.damage import is_rolled
from crucible.dex.items import Item
from crucible.dex.moves import ALL_MOVES, RAMPAGES, Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.types import TYPELESS, TYPES
from crucible.pilots.net.layout import Writer
from crucible.pilots.rules.support import BELLY_DRUM, boosts_of
from crucible.sets.memo import remember
from crucible.sets.profile import FOCUS_PUNCH, PURSUIT, RAPID_SPIN, Profile, typical

_MOST_REMEMBERED: Final = 20_000

_PURPOSES: Final = [
    *(Purpose.RECOVER, Purpose.REST, Purpose.WISH, Purpose.PROTECT, Purpose.SUBSTITUTE),
    *(Purpose.SPIKES, Purpose.PHAZE, Purpose.HAZE, Purpose.BATON_PASS, Purpose.LEECH_SEED),
    *(Purpose.CURE_TEAM, Purpose.REFRESH, Purpose.SLEEP_TALK, Purpose.TAUNT, Purpose.ENCORE),
    *(Purpose.SCREEN, Purpose.WEATHER, Purpose.WEAKEN, Purpose.CONFUSE, Purpose.COUNTER),
    *(Purpose.PAIN_SPLIT, Purpose.DESTINY_BOND, Purpose.ENDURE, Purpose.TRAP),
    *(Purpose.PERISH_SONG, Purpose.NONE),
]
_ABILITIES: Final[list[list[Ability]]] = [
    [Ability.INTIMIDATE],
    [Ability.LEVITATE],
    [Ability.NATURAL_CURE, Ability.SHED_SKIN],
    [Ability.SAND_STREAM],
    [Ability.ARENA_TRAP, Ability.SHADOW_TAG],
    [Ability.MAGNET_PULL],
    [Ability.PRESSURE],
    [Ability.SERENE_GRACE],
    [Ability.GUTS, Ability.MARVEL_SCALE],
    [Ability.VOLT_ABSORB, Ability.WATER_ABSORB, Ability.FLASH_FIRE],
    [Ability.SWIFT_SWIM, Ability.CHLOROPHYLL],
    [Ability.BLAZE, Ability.TORRENT, Ability.OVERGROW, Ability.SWARM],
    [Ability.HUGE_POWER, Ability.PURE_POWER],
    [Ability.SPEED_BOOST],
    [Ability.TRUANT],
]
_ITEMS: Final[list[list[Item]]] = [
    [Item.LEFTOVERS],
    [Item.CHOICE_BAND, Item.THICK_CLUB],
    [Item.LUM_BERRY, Item.CHESTO_BERRY],
    [Item.SALAC_BERRY],
    [Item.LIECHI_BERRY, Item.PETAYA_BERRY],
]


def _kinds(move: Move) -> list[bool]:
    purpose = purpose_of(move)
    attacks, raised = purpose is Purpose.ATTACK, purpose is Purpose.SET_UP
    boosts = boosts_of(move)
    return [
        *[purpose is each for each in _PURPOSES],
        attacks and move.priority > 0,
        attacks and move.explodes,
        move is PURSUIT,
        move is RAPID_SPIN,
        move is FOCUS_PUNCH,
        move is BELLY_DRUM,
        move.name in ("Seismic Toss", "Night Shade", "Super Fang"),
        move.name in ("Flail", "Reversal", "Endeavor"),
        move.name in ("Knock Off", "Thief", "Covet", "Trick"),
        move.name in ("Future Sight", "Doom Desire"),
        move.charges or move.recharges or move in RAMPAGES,
        move.status in (Status.TOXIC, Status.POISON),
        move.status is Status.PARALYSIS,
        move.status is Status.BURN,
        move.status is Status.SLEEP or purpose is Purpose.YAWN,
        raised and boosts.attack > 0,
        raised and boosts.sp_attack > 0,
        raised and boosts.speed > 0,
        raised and boosts.defense + boosts.sp_defense > 0,
    ]


_KINDS: Final = [_kinds(move) for move in ALL_MOVES]
_KIND_COUNT: Final = len(_KINDS[0])
_KINDS_HAD: Final = [[kind for kind, has in enumerate(kinds) if has] for kinds in _KINDS]
_TYPES: Final = [each for each in TYPES.values() if each is not TYPELESS]

_MOVES: Final[dict[Move, bytearray]] = {}
_POKEMON: Final[dict[Profile, bytearray]] = {}


def of_move(move: Move) -> bytearray:
    known = _MOVES.get(move)
    return remember(_MOVES, move, _move(move), _MOST_REMEMBERED) if known is None else known


def of_pokemon(profile: Profile) -> bytearray:
    return _POKEMON.get(profile) or remember(_POKEMON, profile, _pokemon(profile), _MOST_REMEMBERED)


def _move(move: Move) -> bytearray:
    out, secondary = Writer(_KIND_COUNT + 11), move.secondary
    for is_of_kind in _KINDS[move.index]:
        out.flag(is_of_kind)
    out.flag(True)
    out.flag(move.is_attack and not move.special)
    out.flag(move.is_attack and move.special)
    out.count(typical(move).power, 150)
    out.count(100 - move.accuracy, 40)
    out.count(secondary.chance if secondary.status is not Status.NONE else 0, 30)
    out.count(secondary.chance if secondary.flinches or secondary.confuses else 0, 30)
    out.count(secondary.chance * (secondary.user_boosts.total() - secondary.boosts.total()), 30)
    out.count(move.user_boosts.total() + boosts_of(move).total(), 2)
    out.flag(move.recoil_divisor > 0)
    out.flag(move.drains)
    return out.data


def _pokemon(profile: Profile) -> bytearray:
    pokemon = profile.pokemon
    out = Writer(len(_TYPES) + len(_ABILITIES) + len(_ITEMS) + _KIND_COUNT + 8)
    for each in _TYPES:
        out.flag(pokemon.has_type(each))
    for abilities in _ABILITIES:
        out.flag(_is_among(pokemon.ability, abilities))
    for items in _ITEMS:
        out.flag(_is_among(pokemon.item, items))

    # Each stat is taken as at level 100, against that of an ordinary OU Pokémon.
    level = pokemon.level
    out.count(pokemon.max_hp * 100 // level - 340, 200)
    out.count(pokemon.max_hp * pokemon.defense * 100 // (level * level) - 850, 700)
    out.count(pokemon.max_hp * pokemon.sp_defense * 100 // (level * level) - 850, 900)
    out.count(pokemon.attack * 100 // level - 260, 150)
    out.count(pokemon.sp_attack * 100 // level - 260, 150)
    out.count(pokemon.speed * 100 // level - 250, 130)

    chances = [0.0] * _KIND_COUNT
    physical = special = 0.0
    for move, chance in profile.kit.moves:
        for kind in _KINDS_HAD[move.index]:
            chances[kind] += chance
        if is_rolled(move):
            physical += 0.0 if move.special else chance
            special += chance if move.special else 0.0
    for chance in chances:
        out.put(min(chance, 1.0))
    out.put(physical / 3.0)
    out.put(special / 3.0)
    return out.data


def _is_among(wanted: object, group: list[Ability] | list[Item]) -> bool:
    """`in` would compare Enums by a slower way."""
    return any(each is wanted for each in group)
