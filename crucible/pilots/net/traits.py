"""What a move, a Pokémon or an unseen foe is, as inputs. Battles share all of this."""

from functools import cache
from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import is_rolled
from crucible.dex.items import Item
from crucible.dex.moves import ALL_MOVES, RAMPAGES, Move, move_named, variant
from crucible.dex.pokemon import Pokemon
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.species import Species
from crucible.dex.types import GHOST, STEEL, TYPELESS, TYPES
from crucible.dex.view import sighted
from crucible.pilots.net.layout import Writer
from crucible.pilots.rules.fight import share
from crucible.pilots.rules.support import BELLY_DRUM, boosts_of
from crucible.sets.belief.belief import Unseen, popular_species
from crucible.sets.belief.guess import foe_profile
from crucible.sets.library import FITTED
from crucible.sets.memo import remember
from crucible.sets.odds import total
from crucible.sets.profile import FOCUS_PUNCH, PURSUIT, RAPID_SPIN, STRANGER, Profile, typical

_MOST_REMEMBERED: Final = 20_000
_STANDARD_POWER: Final = 100

# The first of an unseen Pokémon's `roles`.
_ARENA_TRAP: Final = 0
_MAGNET_PULL: Final = 1
_GHOST: Final = 2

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


class _Unmet:
    """A species as it is guessed to be before it has shown anything."""

    def __init__(self, species: Species) -> None:
        profile = foe_profile(FITTED, sighted(species, 100), False)
        pokemon, kit = profile.pokemon, profile.kit
        self.roles: Final = [
            float(pokemon.ability is Ability.ARENA_TRAP),
            float(pokemon.ability is Ability.MAGNET_PULL),
            float(pokemon.has_type(GHOST)),
            float(pokemon.has_type(STEEL)),
            float(pokemon.ability is Ability.SAND_STREAM),
            float(pokemon.is_grounded()),
            float(pokemon.speed > 330),
            *(kit.spin, kit.spikes, kit.phaze, kit.pursuit, kit.explosion, kit.set_up),
            kit.recovery,
        ]
        # What an ordinary Pokémon's attack of each type takes from it.
        attacks = [variant(move_named("Tackle"), each, _STANDARD_POWER) for each in TYPES.values()]
        self.taken: Final = [
            share(STRANGER.pokemon, pokemon, move, Weather.NONE, False) for move in attacks
        ]


class AverageUnseen:
    """Each figure is the mean for one of the foe's Pokémon that has not appeared."""

    def __init__(self, unseen: Unseen) -> None:
        unmet = _unmet()
        self.roles: Final = _means([each.roles for each in unmet], unseen.odds)
        self._taken: Final = _means([each.taken for each in unmet], unseen.odds)

    def damage_from(self, user: Pokemon, move: Move) -> float:
        """Roughly the share of its HP that an attack takes, with no boosts."""
        if not is_rolled(move):
            return 0.0
        stat = float(user.sp_attack if move.special else user.attack) * 100.0 / float(user.level)
        stat *= 1.5 if user.item is Item.CHOICE_BAND and not move.special else 1.0
        power = float(move.power) * (1.5 if user.has_type(move.type) else 1.0)
        standard = float(_STANDARD_POWER * STRANGER.pokemon.attack)
        return self._taken[move.type.index] * stat * power / standard

    def chance_to_trap(self, target: Pokemon) -> float:
        by_magnet = self.roles[_MAGNET_PULL] if target.has_type(STEEL) else 0.0
        return by_magnet + (self.roles[_ARENA_TRAP] if target.is_grounded() else 0.0)

    def chance_of_ghost(self) -> float:
        return self.roles[_GHOST]


_AVERAGES: Final[dict[Unseen, AverageUnseen]] = {}


def of_unseen(unseen: Unseen) -> AverageUnseen:
    known = _AVERAGES.get(unseen)
    return known or remember(_AVERAGES, unseen, AverageUnseen(unseen), _MOST_REMEMBERED)


@cache
def _unmet() -> list[_Unmet]:
    return [_Unmet(species) for species in popular_species()]


def _means(rows: list[list[float]], odds: list[float]) -> list[float]:
    whole = total(odds)
    means = []
    for column in range(len(rows[0])):
        mean = 0.0
        for index, row in enumerate(rows):
            mean += row[column] * odds[index]
        means.append(mean / whole)
    return means
