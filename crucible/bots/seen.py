"""What a View shows of each side and each Pokémon."""

from dataclasses import dataclass, field

from crucible.dex.abilities import Ability
from crucible.dex.effects import ON_POKEMON, ON_SIDE
from crucible.dex.items import Item
from crucible.dex.stats import STAGE_IDS, STAT_IDS
from crucible.dex.types import types_among
from crucible.dex.view import Seen, SideView

_EFFECTS = ON_POKEMON | ON_SIDE


@dataclass(frozen=True)
class SeenPokemon:
    """A foe's HP is out of 100, and its `moves` are those that it has used. None is not known."""

    species: str
    level: int
    types: tuple[str, ...]
    hp: int
    max_hp: int
    status: str  # "", "brn", "frz", "par", "psn", "tox" or "slp".
    item: str | None  # "" if it has none.
    ability: str | None
    moves: tuple[str, ...]
    pp: tuple[int, ...] | None
    stats: dict[str, int] | None = field(hash=False)
    boosts: dict[str, int] = field(hash=False)  # Only those that are not 0.


@dataclass(frozen=True)
class SeenSide:
    active: SeenPokemon
    team: tuple[SeenPokemon, ...]  # One's own in Team order, and a foe's as they appeared.
    size: int
    spikes: int
    effects: frozenset[str]  # On the side or on its active Pokémon, such as "Reflect" or "Taunt".
    perish_count: int
    last_move: str | None


def seen_side(side: SideView, *, is_own: bool) -> SeenSide:
    team = tuple(_pokemon(each, is_own=is_own) for each in side.team)
    return SeenSide(
        active=team[side.place],
        team=team,
        size=side.size,
        spikes=side.spikes,
        effects=frozenset(name for flag, name in _EFFECTS.items() if getattr(side, flag)),
        perish_count=side.perish_count,
        last_move=side.last_move.name if side.last_move else None,
    )


def _pokemon(one: Seen, *, is_own: bool) -> SeenPokemon:
    stages = () if one.boosts.is_clear() else zip(STAGE_IDS, one.boosts.stages(), strict=True)
    return SeenPokemon(
        species=one.species.name,
        level=one.level,
        types=tuple([each.name for each in types_among(one.type1, one.type2)]),
        hp=one.hp,
        max_hp=one.max_hp,
        status=one.status.value,
        item=None if one.item is Item.UNKNOWN else one.item.value,
        ability=None if one.ability is Ability.UNKNOWN else one.ability.value,
        moves=tuple([move.name for move in one.moves]),
        pp=tuple(one.pp) if is_own else None,
        stats=dict(zip(STAT_IDS, one.stats, strict=True)) if is_own else None,
        boosts={stat: stage for stat, stage in stages if stage},
    )
