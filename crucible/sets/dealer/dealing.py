"""Dealing Teams from a Metagame, by Gibbs sampling: each member in turn is drawn again, to suit
its five teammates. No battle has a say in which Teams are kept.

No Team is dealt that is a near copy of a real one: with its species, or most of its moves.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from crucible.dex.team import TEAM_SIZE, PokemonSet, Team
from crucible.sets.dealer.metagame import TRAITS, Floats, Metagame
from crucible.sets.edits import with_lead
from crucible.sets.roles import style_of

NEAR_COPY = 15  # Of a Team's 24 moves, each on the same species.

# The fitted weights are held small, and the best-knit Teams are struck out as near copies. So with
# the weights as they are, members would suit each other less than they do even on the ladder.
_EMPHASIS = 2

_CHAINS = 600
_SETTLING = 40  # Sweeps in which the sets' own odds are fitted.
_APART = 3  # Sweeps between two Teams of one chain.
_STEP = 0.5
_DOUBT = 5  # Teams' worth of belief that a species is kept as often as any other.
_MOST_FAVOUR = 3  # How many times its own share an Archetype can be raised to.
_CHOICES = 6  # Teams that are dealt for each that is kept.


class Originals:
    """Teams that must not be copied."""

    def __init__(self, teams: Iterable[Team]) -> None:
        self.teams = [*teams]
        self._by_species = defaultdict[frozenset[str], list[int]](list)
        self._users = defaultdict[tuple[str, str], list[int]](list)
        for place, team in enumerate(self.teams):
            self._by_species[_species(team.members)].append(place)
            for member in team.members:
                for move in _moves(member):
                    self._users[member.species, move].append(place)
        self._shared: dict[PokemonSet, NDArray[np.int8]] = {}

    def near(self, members: Sequence[PokemonSet]) -> list[int]:
        """The places of those that a Team with these members is a near copy of."""
        shared = reduce(np.add, map(self._moves_shared, members))
        alike = np.flatnonzero(shared >= NEAR_COPY).tolist()
        return sorted({*alike, *self._by_species.get(_species(members), [])})

    def _moves_shared(self, member: PokemonSet) -> NDArray[np.int8]:
        """With each of the Teams."""
        if member not in self._shared:
            self._shared[member] = shared = np.zeros(len(self.teams), np.int8)
            for move in _moves(member):
                shared[self._users[member.species, move]] += 1
        return self._shared[member]


def _species(members: Iterable[PokemonSet]) -> frozenset[str]:
    return frozenset(member.species for member in members)


def _moves(member: PokemonSet) -> set[str]:
    return {"Hidden Power" if move.startswith("Hidden Power") else move for move in member.moves}


def dealt(metagame: Metagame, originals: Originals, seed: str) -> Iterator[list[Team]]:
    """Batches without end. None is a near copy of an original. Showdown has yet to rule on them."""
    draws = np.random.default_rng([*seed.encode()])
    chains = _Chains(metagame, originals, draws)
    for sweep in range(_SETTLING):
        chains.fit_odds(_STEP * min(1, 2 - 2 * sweep / _SETTLING))
    leads = metagame.features @ metagame.vector(metagame.leads)
    while True:
        for _ in range(_APART):
            chains.sweep()
        picks = chains.picks[draws.random(_CHAINS) < chains.chances_kept()]
        firsts = (leads[picks] + draws.gumbel(size=picks.shape)).argmax(1)
        teams = (Team(name="", members=tuple(metagame.members[at] for at in row)) for row in picks)
        yield [*map(with_lead, teams, firsts)]


class _Chains:
    def __init__(self, metagame: Metagame, originals: Originals, draws: np.random.Generator):
        self._metagame, self._originals, self._draws = metagame, originals, draws
        self._pairs, features = _EMPHASIS * metagame.matrix, metagame.features
        self._needs = _EMPHASIS * metagame.vector(metagame.needs)
        usual = metagame.shares @ features * (TEAM_SIZE - 1) / TEAM_SIZE
        self._odds = np.log(metagame.shares) - features @ (usual @ self._pairs)
        self._styles = dict.fromkeys(metagame.styles, 1.0)  # How often each has lately come up.
        self.picks = np.zeros((_CHAINS, TEAM_SIZE), np.int64)
        self._seated = np.zeros((_CHAINS, TEAM_SIZE, features.shape[1]), np.float32)
        self.sweep()

    def sweep(self) -> Floats:
        """Returns each chain's chance of each set, summed over its six draws."""
        metagame, total = self._metagame, np.float32(0)
        for place in range(TEAM_SIZE):
            self._seated[:, place] = 0
            fits = metagame.fits(self._seated.sum(1), self._pairs, self._needs)
            chances = softmax(fits + self._odds, 1)
            below = chances.cumsum(1)
            points = self._draws.random((_CHAINS, 1), np.float32) * below[:, -1:]
            self.picks[:, place] = (below > points).argmax(1)
            self._seated[:, place] = metagame.features[self.picks[:, place]]
            total = total + chances
        return np.asarray(total)

    def fit_odds(self, step: float) -> None:
        """So that each set is as common as the Metagame says, among the Teams that are kept.

        The commonest Teams are the likeliest to be near copies, so their species need the help.
        """
        metagame, chances = self._metagame, self.sweep()
        species = metagame.features[:, len(TRAITS) :]
        seated, kept = species[self.picks].sum(1), self.chances_kept()
        survival = (kept @ seated + _DOUBT * kept.mean()) / (seated.sum(0) + _DOUBT)
        found = chances.mean(0) * (species @ survival) + 1e-9
        found *= metagame.shares.sum() / found.sum()
        self._odds += step * np.log(metagame.shares / found).clip(-1, 1)

    def chances_kept(self) -> Floats:
        """For each chain's Team: none for a near copy, and less if its style comes up too often."""
        members, wanted = self._metagame.members, self._metagame.styles
        teams = (tuple(members[at] for at in row) for row in self.picks.tolist())
        styles = [
            "" if self._originals.near(own) else style_of(Team(name="", members=own))
            for own in teams
        ]
        self._styles = {name: 0.8 * n + styles.count(name) for name, n in self._styles.items()}
        scale = sum(self._styles.values()) / _MOST_FAVOUR
        odds = {name: min(scale * wanted[name] / n, 1) for name, n in self._styles.items()}
        return np.array([odds.get(style, 0) for style in styles], np.float32)


def balanced(pool: Iterable[Team], count: int) -> list[Team]:
    """Up to that many, in which species, moves, items, leads and styles are as common as in the
    pool. None is a near copy of another.

    Of each few in turn, it keeps the one that brings those kept so far nearest to the pool. So the
    first of them are a fair sample too.
    """
    teams = [*itertools.islice(pool, _CHOICES * count)]
    marks = [Counter(_marks(team)) for team in teams]
    places = {mark: place for place, mark in enumerate({m: 0 for own in marks for m in own})}
    table = np.zeros((len(teams), len(places)), np.float32)
    for row, own in zip(table, marks, strict=True):
        row[[places[mark] for mark in own]] = [*own.values()]
    table -= table.sum(0) / max(len(teams), 1)
    chosen, excess = list[Team](), np.zeros(len(places), np.float32)
    others, barred = Originals(teams), np.zeros(len(teams), bool)
    for first in range(0, len(teams), _CHOICES):
        if (free := first + np.flatnonzero(~barred[first : first + _CHOICES])).size:
            place = free[np.square(table[free] + excess).sum(1).argmin()]
            chosen.append(teams[place])
            excess += table[place]
            barred[others.near(teams[place].members)] = True
    return chosen


def _marks(team: Team) -> Iterator[object]:
    yield from [("lead", team.members[0].species), style_of(team)] * 2
    for member in team.members:
        yield from (member.species, member.species, member.item, *member.moves)


def named(teams: Sequence[Team]) -> list[Team]:
    """Each for two or three of its members, the rarest first, as in "Moltres and Flygon"."""
    usage = Counter(member.species for team in teams for member in team.members)
    taken: dict[str, Team] = {}
    for team in teams:
        rarest = sorted((member.species for member in team.members), key=usage.__getitem__)
        groups = (each for size in range(2, 7) for each in itertools.combinations(rarest, size))
        names = (f"{', '.join(group[:-1])} and {group[-1]}" for group in groups)
        name = next(name for name in names if name not in taken)
        taken[name] = replace(team, name=name)
    return [*taken.values()]
