"""Learning a Metagame from Teams, or moving one towards usage statistics.

What goes with what is fitted by pseudo-likelihood: each member is guessed from its five teammates.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from crucible.dex.stats import NO_EVS
from crucible.dex.team import MOVE_SLOTS, TEAM_SIZE, PokemonSet, Team
from crucible.sets.alternatives import played
from crucible.sets.dealer.dealing import Originals
from crucible.sets.dealer.metagame import TRAITS, Floats, Metagame, Picks, traits_of
from crucible.sets.edits import move_names, with_fitting_ivs
from crucible.sets.library import SpeciesUsage
from crucible.sets.roles import style_of

_T = TypeVar("_T")

Sets = dict[PokemonSet, float]
Weighted = Sequence[tuple[float, Team]]

# How many members' worth of evidence it takes to move a weight far from where it was.
# scripts/build/metagame.py --folds tries others.
FIRMNESS = {"traits": 180.0, "species": 24.0, "needs": 2.0, "leads": 8.0}

MOST_SETS = 1_500  # Fitting and dealing take time in proportion.

_LEAST_SHARE = 1e-5  # Of Teams, for a set.
_WORTH_ADDING = 0.15  # How much commoner a move or an item is in the statistics than in our sets.
_SETS_VARIED = 3
_NEED_SLEEP = {"Sleep Talk", "Snore"}


def distinct(teams: Sequence[Team], weight: float = 1.0) -> Weighted:
    """A builder's many versions of one Team count as one between them."""
    originals = Originals(teams)
    return [(weight / len(originals.near(team.members)), team) for team in teams]


def plain(member: PokemonSet) -> PokemonSet:
    """Only what a library keeps, and the IVs for its Hidden Power."""
    bare = PokemonSet(
        species=member.species,
        moves=tuple(sorted(name.replace("Frustration", "Return") for name in move_names(member))),
        item=member.item,
        ability=member.ability,
        nature=member.nature or "Serious",
        evs=member.evs,
    )
    return with_fitting_ivs(bare)


def sets_in(teams: Weighted) -> Sets:
    return summed({plain(member): weight} for weight, team in teams for member in team.members)


def styles_in(teams: Weighted) -> dict[str, float]:
    return summed({style_of(team): weight} for weight, team in teams)


def summed(parts: Iterable[Mapping[_T, float]]) -> dict[_T, float]:
    totals: dict[_T, float] = {}
    for part in parts:
        totals |= {key: totals.get(key, 0) + amount for key, amount in part.items()}
    return totals


def learnt(before: Metagame, teams: Weighted, firmness: Mapping[str, float] = FIRMNESS) -> Metagame:
    """With what goes with what, and who leads, moved towards these Teams."""
    picks, weights = picks_of(before, teams)
    if not len(picks):
        return before
    pairs, needs = _partnerships(before, picks, weights, firmness)
    leads = _leads(before, picks, weights, firmness["leads"])
    names = before.names
    rows = {name: _named(names[at:], pairs[at, at:]) for at, name in enumerate(names)}
    return replace(before, pairs=rows, needs=_named(names, needs), leads=_named(names, leads))


def picks_of(metagame: Metagame, teams: Weighted) -> tuple[Picks, Floats]:
    """The sets nearest to each whole Team whose species it has, and those Teams' weights."""
    places = defaultdict[str, list[int]](list)
    for place, member in enumerate(metagame.members):
        places[member.species].append(place)

    def nearest(member: PokemonSet) -> int:
        moves, traits = {*move_names(member)}, traits_of(member)

        def likeness(place: int) -> tuple[int, bool, float]:
            other = metagame.members[place]
            shared = len(moves.intersection(other.moves)) - len(traits ^ traits_of(other))
            return shared, member.evs == other.evs, metagame.shares[place]

        return max(places[member.species], key=likeness)

    kept = [
        (weight, team)
        for weight, team in teams
        if sum(member.species in places for member in team.members) == TEAM_SIZE
    ]
    picks = np.array([[*map(nearest, team.members)] for _, team in kept], np.int64)
    return picks, np.array([weight for weight, _ in kept], np.float32)


def _partnerships(
    before: Metagame, picks: Picks, weights: Floats, firmness: Mapping[str, float]
) -> tuple[Floats, Floats]:
    features, size = before.features, len(before.names)
    own = features[picks].reshape(-1, size)
    teammates = features[picks].sum(1).repeat(TEAM_SIZE, 0) - own
    counts, rows = weights.repeat(TEAM_SIZE), np.arange(picks.size)
    # Each feature's own popularity is fitted too, lest the pairs stand in for it. It is not kept.
    usual = np.average(teammates, 0, counts).astype(np.float32)

    def loss(table: Floats) -> tuple[float, Floats]:
        matrix, (needs, popularity) = (table[:size] + table[:size].T) / 2, table[size:]
        offsets = np.log(before.shares) + features @ (popularity - usual @ matrix - needs / 2)
        log_odds = log_softmax(before.fits(teammates, matrix, needs) + offsets, 1)
        errors = counts[:, None] * (np.exp(log_odds) @ features - own)
        by_pair = (teammates - usual).T @ errors
        by_need = (errors * ((teammates == 0) - 0.5)).sum(0) * is_trait
        slopes = np.vstack([(by_pair + by_pair.T) / 2, by_need, errors.sum(0)])
        return -float(counts @ log_odds[rows, picks.ravel()]), slopes

    is_trait = np.arange(size) < len(TRAITS)
    by_feature = np.where(is_trait, firmness["traits"], firmness["species"])
    penalties = [np.sqrt(np.outer(by_feature, by_feature)), [firmness["needs"]] * size, [1] * size]
    start = np.vstack([before.matrix, before.vector(before.needs), np.zeros(size)])
    table = _minimum(loss, start, np.vstack(penalties))
    return (table[:size] + table[:size].T) / 2, table[size]


def _leads(before: Metagame, picks: Picks, weights: Floats, firmness: float) -> Floats:
    features = before.features[picks]

    def loss(leads: Floats) -> tuple[float, Floats]:
        log_odds = log_softmax(features @ leads, 1)
        expected = (np.exp(log_odds)[..., None] * features).sum(1)
        return -float(weights @ log_odds[:, 0]), weights @ (expected - features[:, 0])

    return _minimum(loss, before.vector(before.leads), np.array(firmness))


def _minimum(
    loss: Callable[[Floats], tuple[float, Floats]], start: Floats, penalties: NDArray[np.float64]
) -> Floats:
    """Of the loss, plus a penalty on the square of each step from the `start`."""
    scales = penalties**-0.5

    def penalised(steps: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        value, slopes = loss(moved(steps))
        return value + float(np.square(steps).sum()) / 2, (slopes * scales).ravel() + steps

    def moved(steps: NDArray[np.float64]) -> Floats:
        return np.array(start + steps.reshape(start.shape) * scales, np.float32)

    return moved(minimize(penalised, np.zeros(start.size), jac=True, method="L-BFGS-B", tol=1e-5).x)


def _named(names: Sequence[str], values: Floats) -> dict[str, float]:
    rounded = (round(float(value), 2) for value in values)
    return {name: value for name, value in zip(names, rounded, strict=True) if value}


def by_species(sets: Sets) -> dict[str, Sets]:
    grouped = defaultdict[str, Sets](dict)
    for member, share in sets.items():
        grouped[member.species][member] = share
    return {**grouped}


def scaled(shares: Mapping[_T, float], total: float) -> dict[_T, float]:
    whole = sum(shares.values())
    return {key: total * share / whole for key, share in shares.items()}


def commonest_sets(sets: Sets) -> Sets:
    """As shares of Teams. If some must go, their species' other sets make up for them."""
    commonest = Counter(scaled(sets, TEAM_SIZE)).most_common(MOST_SETS)
    kept = by_species({member: share for member, share in commonest if share >= _LEAST_SHARE})
    usage = {species: sum(own.values()) for species, own in by_species(sets).items()}
    groups = (scaled(own, usage[species]) for species, own in kept.items())
    return scaled({member: share for own in groups for member, share in own.items()}, TEAM_SIZE)


def sets_for(species: str, own: Sets, habits: SpeciesUsage) -> Sets:
    """Its `own` sets, or failing those the library's or the statistics'. Each move and item that
    they have too little of is put on copies of the commonest. Showdown has yet to rule on them."""
    sets = own or played(species) or {with_fitting_ivs(commonest(species, habits)): 1.0}
    variants = dict.fromkeys(_variants(sets, habits), min(sets.values()))
    return variants | sets


def _variants(sets: Sets, habits: SpeciesUsage) -> Iterator[PokemonSet]:
    """A Choice Band set is left alone, since few changes suit one."""
    shares = scaled(sets, 1)
    had = summed(dict.fromkeys((*each.moves, each.item), shares[each]) for each in sets)
    free = [member for member in sets if member.item != "Choice Band"]
    for usual in sorted(free, key=sets.__getitem__)[-_SETS_VARIED:]:
        for item, share in habits.items.items():
            if share - had.get(item, 0) >= _WORTH_ADDING and item != "Choice Band":
                yield replace(usual, item=item)
        for move, share in habits.moves.items():
            if share - had.get(move, 0) >= _WORTH_ADDING and move not in usual.moves:
                yield from _with_move(usual, move, habits)


def _with_move(member: PokemonSet, move: str, habits: SpeciesUsage) -> Iterator[PokemonSet]:
    """In place of either of the two rarest that it has, or of its other Hidden Power."""
    powers = [name for name in member.moves if name.startswith("Hidden Power")]
    rarest = sorted(member.moves, key=lambda name: habits.moves.get(name, 0))[:2]
    for dropped in powers if powers and move.startswith("Hidden Power") else rarest:
        moves = sorted({*member.moves, move} - {dropped})
        if "Rest" in moves or _NEED_SLEEP.isdisjoint(moves):
            yield with_fitting_ivs(replace(member, moves=tuple(moves)))


def commonest(species: str, habits: SpeciesUsage) -> PokemonSet:
    moves = [name for name, _ in Counter(habits.moves).most_common()]
    spare_powers = [name for name in moves if name.startswith("Hidden Power")][1:]
    nature, evs = max(habits.spreads, key=habits.spreads.__getitem__, default=("Serious", NO_EVS))
    return PokemonSet(
        species=species,
        moves=tuple(sorted([name for name in moves if name not in spare_powers][:MOVE_SLOTS])),
        item=max(habits.items, key=habits.items.__getitem__, default=""),
        ability=max(habits.abilities, key=habits.abilities.__getitem__),
        nature=nature,
        evs=evs,
    )


def pulled(sets: Sets, habits: SpeciesUsage | None, power: float) -> Sets:
    """One round of raking, for each move and item that the statistics list. At a `power` of 1 its
    share among one species' sets becomes theirs, and at 0 it stays."""
    shares = {**habits.moves, **habits.items} if habits else {}
    for name, wanted in shares.items():
        having = {member for member in sets if name in (*member.moves, member.item)}
        share = sum(sets[member] for member in sets if member in having) / sum(sets.values())
        if 0 < share < 0.999 and wanted < 0.999:
            factor = (wanted / (1 - wanted) / (share / (1 - share))) ** power
            sets = {one: weight * (factor if one in having else 1) for one, weight in sets.items()}
    return sets
