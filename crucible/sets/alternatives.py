"""What people play: a species' usual sets and partners, and other choices for a part of a set.

It draws on the fitted library. Showdown has yet to rule on any of it.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice

from crucible.dex.conditions import Weather
from crucible.dex.damage import damage
from crucible.dex.facts import FACTS
from crucible.dex.moves import move_named
from crucible.dex.species import species_named
from crucible.dex.stats import MOST_EVS, MOST_EVS_A_STAT, PERFECT_IVS, STAT_IDS, Stats, lowered_by
from crucible.dex.team import MOVE_SLOTS, PokemonSet
from crucible.engine.build import build_of
from crucible.sets.edits import move_names, with_fitting_ivs
from crucible.sets.library import FITTED, learnset

COMMON = 100  # Teams in 10,000, for a species that is worth suggesting.

_PLAYED = 1.0  # The percentage of its species below which a set may be one player's mistake.
_STANDARD = 2.0  # Users in 10,000 Teams, for a move or item that is taken seriously.
_TOKEN_POWER = 20  # Rapid Spin and Knock Off are not used for their damage.


@cache
def played(species: str) -> dict[PokemonSet, float]:
    """Its sets, each with its share, commonest first. Empty for a species that nobody plays."""
    sets = FITTED.sets.get(species, [])
    return {each.member: each.weight / 100 for each in sets if each.weight >= _PLAYED}


def partner_odds(
    teammates: Collection[str], power: float = 1.0, among: int | None = None
) -> dict[str, float]:
    """How likely each other species is beside these, `among` so many of the most popular.

    A `power` below 1 favours the rare ones. `net`'s inputs rest on these floats to the last bit.
    """
    popular = islice(FITTED.popularity.items(), among)
    odds = {name: count**power for name, count in popular if name not in teammates}
    for teammate in teammates:
        for name, pull in FITTED.partners.get(teammate, {}).items():
            if name in odds:
                odds[name] *= pull
    return odds


def usual(member: PokemonSet, values: Callable[[PokemonSet], Iterable[str]]) -> list[str]:
    """What its species' sets have, counting most those that are common and share its moves."""
    counts: dict[str, float] = {}
    for like, weight in _relatives(member):
        for value in values(like):
            counts[value] = counts.get(value, 0) + weight
    return sorted(counts, key=lambda value: -counts[value])


@cache
def standard(field: str) -> list[str]:
    """The items or moves that people play on anything, commonest first."""
    counts: dict[str, float] = {}
    for species, teams in FITTED.popularity.items():
        for member, share in played(species).items():
            for value in member.moves if field == "moves" else filter(None, [member.item]):
                counts[value] = counts.get(value, 0) + teams * share
    return sorted(
        (name for name, n in counts.items() if n >= _STANDARD), key=lambda name: -counts[name]
    )


@lru_cache(maxsize=20_000)
def attacks_with(member: PokemonSet) -> set[str]:
    """Of "atk" and "spa", those that its moves use."""
    moves = [
        move for move in build_of(member).moves if move.power_varies or move.power > _TOKEN_POWER
    ]
    return {"spa" if move.special else "atk" for move in moves}


def item_adds_damage(member: PokemonSet) -> bool:
    held, bare = build_of(member), build_of(replace(member, item=""))
    target = build_of(PokemonSet(species="Mew", ability="Synchronize", moves=("Pound",))).pokemon
    return any(
        damage(held.pokemon, target, move, Weather.NONE)
        > damage(bare.pokemon, target, move, Weather.NONE)
        for move in held.moves
    )


def other_moves(member: PokemonSet, dropped: list[str]) -> list[PokemonSet]:
    """With something else for `dropped`, and any empty slot filled."""
    had = move_names(member)
    kept = [move for move in had if move not in dropped]
    pool = dict.fromkeys(usual(member, lambda like: like.moves) or _generic_moves(member))
    has_hidden_power = any(move.startswith("Hidden Power") for move in kept)
    options = [
        move
        for move in pool
        if move not in had and not (has_hidden_power and move.startswith("Hidden Power"))
    ]
    gaps = max(min(MOVE_SLOTS - len(kept), len(options)), 1)
    return [
        with_fitting_ivs(replace(member, moves=(*kept, *options[: gaps - 1], last)))
        for last in options[gaps - 1 :]
    ]


def usual_swaps(member: PokemonSet, dropped: str) -> list[PokemonSet]:
    """With a move that people play beside its other three, and that suits its nature and item."""
    had = move_names(member)
    kept = [move for move in had if move != dropped]
    is_banded = member.item == "Choice Band"
    options = dict.fromkeys(
        move
        for like, _ in _relatives(member)
        if {*kept} <= {*like.moves} and (like.item == "Choice Band") == is_banded
        for move in like.moves
        if move not in had
    )
    swaps = (with_fitting_ivs(replace(member, moves=(*kept, move))) for move in options)
    unfit = {lowered_by(member.nature)} - attacks_with(member)
    return [swap for swap in swaps if not unfit & attacks_with(swap)]


def other_items(member: PokemonSet) -> list[PokemonSet]:
    items = dict.fromkeys([*usual(member, lambda like: [like.item]), "Leftovers", "Lum Berry"])
    hits_hard = sum(move.is_attack and not move.special for move in build_of(member).moves) >= 3
    return [
        replace(member, item=item)
        for item in items
        if item not in ("", member.item) and (item != "Choice Band" or hits_hard)
    ]


def other_natures(member: PokemonSet) -> list[PokemonSet]:
    """First those that raise a stat it has trained, at the cost of one that it has not."""
    trained = dict(zip(STAT_IDS[1:], member.evs[1:], strict=True))
    used = attacks_with(member)
    spare = min(
        trained,
        key=lambda stat: (stat in used or stat not in ("atk", "spa"), trained[stat], stat in used),
    )
    raised = sorted((stat for stat in trained if stat != spare), key=lambda stat: -trained[stat])
    fitting = [_nature(plus, spare) for plus in raised[:2] if trained[plus]]
    known = usual(member, lambda like: [like.nature])
    natures = [*(each for each in known if each in fitting), *fitting, *known]
    return [
        replace(member, nature=each) for each in dict.fromkeys(natures) if each != member.nature
    ]


def other_spreads(member: PokemonSet) -> list[PokemonSet]:
    likes = [like for like, _ in _relatives(member)]
    spreads = [replace(member, evs=like.evs, nature=like.nature) for like in likes]
    return [each for each in (replace(member, evs=_respent(member)), *spreads) if each != member]


def at_its_best(member: PokemonSet) -> PokemonSet:
    """Level 100, the best IVs for its Hidden Power, and full power for Return."""
    named = replace(member, moves=tuple(move_names(member)), ivs=PERFECT_IVS, level=100)
    return with_fitting_ivs(replace(named, happiness=0 if "Frustration" in named.moves else 255))


def other_sets(member: PokemonSet) -> list[PokemonSet]:
    """The most alike first. Its gender stays, as does an Attack IV that the moves can spare."""

    def fitted(like: PokemonSet) -> PokemonSet:
        is_free = "atk" not in attacks_with(like) and like.ivs == PERFECT_IVS
        is_plain = is_free and not any(move.startswith("Hidden Power") for move in like.moves)
        ivs = like.ivs._replace(attack=member.ivs.attack) if is_plain else like.ivs
        return replace(like, ivs=ivs, gender=member.gender)

    return [
        fitted(like) for like, _ in _relatives(member) if set(like.moves) != set(move_names(member))
    ]


@lru_cache(maxsize=5_000)
def _relatives(member: PokemonSet) -> list[tuple[PokemonSet, float]]:
    moves = set(move_names(member))
    weighed = [
        (like, share * 3 ** len(moves & {*like.moves}))
        for like, share in played(member.species).items()
    ]
    return sorted(weighed, key=lambda pair: -pair[1])


def _generic_moves(member: PokemonSet) -> list[str]:
    """For a species that the library lacks: standard moves that it learns, own types first."""
    species, learnt = species_named(member.species), learnset(member.species)
    moves = [move_named(name) for name in standard("moves") if name in learnt]
    moves.sort(key=lambda move: not (move.power and move.type in (species.type1, species.type2)))
    return [move.name for move in moves]


def _nature(plus: str, minus: str) -> str:
    leaning = {"plus": plus, "minus": minus}
    return str(next(name for name, row in FACTS["natures"].items() if row == leaning))


def _respent(member: PokemonSet) -> Stats:
    """EVs that were idle go to HP, and then to what it uses."""
    used = attacks_with(member)
    evs = dict(zip(STAT_IDS, member.evs, strict=True)) | dict.fromkeys({"atk", "spa"} - used, 0)
    for stat in ("hp", *sorted(used), "spe", "def", "spd"):
        evs[stat] += max(min(MOST_EVS - sum(evs.values()), MOST_EVS_A_STAT - evs[stat]), 0)
    return Stats(*evs.values())
