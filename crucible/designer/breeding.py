"""Candidates, made by the changes that a builder would make. Showdown has yet to rule on them."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from crucible.calculator.fresh import built
from crucible.designer.constraints import Constraints
from crucible.dex.stats import MOST_EVS_A_STAT
from crucible.dex.team import MOVE_SLOTS, TEAM_SIZE, PokemonSet, Team
from crucible.sets.alternatives import usual_swaps
from crucible.sets.benchmarks import outspeeding
from crucible.sets.dealer.pool import SetPool, clashes
from crucible.sets.edits import move_names, with_fitting_ivs, with_lead, with_member
from crucible.sets.roles import STALL_WALLS, kind_of, style_of

_USUAL_MOVES = 0.8  # The share of new moves that people play beside the other three.

Proposer = Literal["start", "random", "critic", "model"]


@dataclass(frozen=True, eq=False)
class Candidate:
    team: Team
    parent: "Candidate | None"
    proposer: Proposer
    how: str  # The mutation's name, or the reason given.
    generation: int

    @cached_property
    def style(self) -> str:
        return style_of(self.team)

    @cached_property
    def species(self) -> frozenset[str]:
        return frozenset(member.species for member in self.team.members)

    def ancestry(self) -> list["Candidate"]:
        """From the first, and ending with itself."""
        line = [self]
        while line[-1].parent:
            line.append(line[-1].parent)
        return line[::-1]


class Mutator:
    """A change that cannot be made gives the Team back as it was."""

    def __init__(
        self,
        draws: random.Random,
        pool: SetPool,
        constraints: Constraints,
        foes: Sequence[PokemonSet],
    ) -> None:
        self._draws, self._pool, self._constraints = draws, pool, constraints
        self._tiers = [_speed(foe) for foe in foes]

    def move(self, team: Team) -> Team:
        def learn(member: PokemonSet) -> PokemonSet:
            new, moves = self._pool.move(member), move_names(member)
            kept = [move for move in moves if not clashes(move, new)]
            if len(kept) == MOVE_SLOTS:
                del kept[self._draws.randrange(MOVE_SLOTS)]
            learnt = with_fitting_ivs(replace(member, moves=(*kept, new), hidden_power=""))
            return member if new in moves else learnt

        def swap(member: PokemonSet) -> PokemonSet:
            swaps = usual_swaps(member, self._draws.choice(move_names(member)))
            return self._draws.choice(swaps) if swaps else learn(member)

        return self._alter(team, swap if self._draws.random() < _USUAL_MOVES else learn)

    def item(self, team: Team) -> Team:
        return self._alter(team, lambda member: replace(member, item=self._pool.item(member)))

    def spread(self, team: Team) -> Team:
        def retrain(member: PokemonSet) -> PokemonSet:
            nature, evs = self._pool.spread(member)
            return replace(member, nature=nature, evs=evs)

        return self._alter(team, retrain)

    def speed_tier(self, team: Team) -> Team:
        def creep(member: PokemonSet) -> PokemonSet:
            slowest, fastest = (_speed(_with_speed_evs(member, n)) for n in (0, MOST_EVS_A_STAT))
            tiers = [tier for tier in self._tiers if slowest <= tier < fastest]
            return (tiers and outspeeding(member, self._draws.choice(tiers))) or member

        return self._alter(team, creep)

    def whole_set(self, team: Team) -> Team:
        return self._alter(team, lambda member: self._pool.set_of(member.species))

    def member(self, team: Team) -> Team:
        return self._swap(team, lambda member: True, None)

    def lead(self, team: Team) -> Team:
        return with_lead(team, self._draws.randrange(1, len(team.members)))

    def towards_stall(self, team: Team) -> Team:
        for _ in range(STALL_WALLS - sum(map(_is_wall, team.members))):
            team = self._swap(team, lambda member: not _is_wall(member), _is_wall)
        return team

    def crossover(self, team: Team, other: Team) -> Team:
        """It takes up to three of the other's members, each for its own of that species if any."""
        for gift in self._draws.sample(other.members, self._draws.randint(1, 3)):
            species = [member.species for member in team.members]
            places = [
                at for at, each in enumerate(team.members) if self._constraints.may_replace(each)
            ]
            if gift.species in species:
                team = with_member(team, species.index(gift.species), gift)
            elif places:
                team = with_member(team, self._draws.choice(places), gift)
        return team

    def completed(self, team: Team | None) -> Team:
        """Six members, with all that is kept and nothing banned, and no other change."""
        kept, banned = self._constraints.kept, self._constraints.banned
        members = [kept.get(each.species) or each for each in team.members] if team else []
        present = {member.species for member in members}
        due = [
            exact or self._pool.set_of(name) for name, exact in kept.items() if name not in present
        ]
        vacant = [at for at, member in enumerate(members) if member.species in banned]
        vacant += range(len(members), TEAM_SIZE)
        spare = [
            at for at, each in enumerate(members) if at not in vacant and each.species not in kept
        ]
        vacant += self._draws.sample(spare, max(len(due) - len(vacant), 0))
        places = dict(enumerate(members))
        for place in self._draws.sample(vacant, len(vacant)):
            teammates = [member.species for member in places.values()]
            places[place] = due.pop() if due else self._pool.member(teammates, {*banned, *kept})
        whole = Team(name="", members=tuple(places[place] for place in range(TEAM_SIZE)))
        return whole if team else self._pool.with_a_lead(whole)

    def within_limit(self, team: Team) -> Team:
        """With changes undone at random, until few enough are left."""
        constraints, start = self._constraints, self._constraints.start
        if start is None or constraints.max_changes is None:
            return team
        originals = {member.species for member in start.members}
        for _ in range(2 * TEAM_SIZE):
            if constraints.changes(team) <= constraints.max_changes:
                break
            species = [member.species for member in team.members]
            new = [at for at, name in enumerate(species) if name not in originals]
            undone = self._draws.choice([*constraints.missing_from(team), None])
            if undone is None and start.members[0].species in species:
                team = with_lead(team, species.index(start.members[0].species))
            elif undone and undone.species in species:
                team = with_member(team, species.index(undone.species), undone)
            elif undone and new:
                team = with_member(team, self._draws.choice(new), undone)
        return team

    def _alter(self, team: Team, change: Callable[[PokemonSet], PokemonSet]) -> Team:
        places = [at for at, each in enumerate(team.members) if self._constraints.may_alter(each)]
        if not places:
            return team
        place = self._draws.choice(places)
        return with_member(team, place, change(team.members[place]))

    def _swap(
        self,
        team: Team,
        may_go: Callable[[PokemonSet], bool],
        wanted: Callable[[PokemonSet], bool] | None,
    ) -> Team:
        may_replace = self._constraints.may_replace
        places = [at for at, each in enumerate(team.members) if may_replace(each) and may_go(each)]
        taken = {*self._constraints.banned, *(member.species for member in team.members)}
        if not places or self._pool.species() <= taken:
            return team
        place = self._draws.choice(places)
        teammates = [each.species for at, each in enumerate(team.members) if at != place]
        return with_member(team, place, self._pool.member(teammates, taken, wanted))


def _with_speed_evs(member: PokemonSet, evs: int) -> PokemonSet:
    return replace(member, evs=member.evs._replace(speed=evs))


def _speed(member: PokemonSet) -> int:
    return built(member).stats.speed


def _is_wall(member: PokemonSet) -> bool:
    return kind_of(member) == "wall"


_MUTATIONS: dict[str, tuple[Callable[[Mutator, Team], Team], int]] = {
    "member": (Mutator.member, 35),
    "set": (Mutator.whole_set, 25),
    "move": (Mutator.move, 20),
    "item": (Mutator.item, 6),
    "spread": (Mutator.spread, 6),
    "Speed tier": (Mutator.speed_tier, 6),
    "lead": (Mutator.lead, 6),
}
_CROSSED = 0.15  # The share of offspring that have two parents.
_TWICE = 0.25  # The share of mutants that have a second mutation.
_DEALT_FOUNDERS = 0.5
_STALL_FOUNDERS = 0.2


class Breeder:
    def __init__(
        self,
        draws: random.Random,
        mutator: Mutator,
        constraints: Constraints,
        dealt: Sequence[Team],
    ) -> None:
        """With no start, some founders are taken from the `dealt` Teams."""
        self._draws, self._mutator, self._constraints = draws, mutator, constraints
        self._dealt = dealt

    def founders(self, start: Candidate | None, count: int) -> list[Candidate]:
        """Built from nothing; or the start, completed and with up to four members replaced."""
        founders = []
        for _ in range(count):
            team = self._mutator.completed(start.team if start else None)
            if not start and self._draws.random() < _DEALT_FOUNDERS:
                team = self._draws.choice(self._dealt)
            for _ in range(self._draws.randint(0, 4) if start else 0):
                team = self._mutator.member(team)
            if self._draws.random() < _STALL_FOUNDERS:
                team = self._mutator.towards_stall(team)
            founders += self._allowed(team, start, "rebuilt" if start else "built", 0)
        return founders

    def offspring(
        self, parents: Sequence[Candidate], odds: Sequence[float], count: int, generation: int
    ) -> list[Candidate]:
        offspring = []
        for parent in self._draws.choices(parents, odds, k=count):
            if self._draws.random() < _CROSSED:
                mate = self._draws.choice(parents)
                team, how = self._mutator.crossover(parent.team, mate.team), "crossover"
            else:
                team, how = self._mutant(parent.team)
            offspring += self._allowed(team, parent, how, generation)
        return offspring

    def _mutant(self, team: Team) -> tuple[Team, str]:
        odds = [weight for _, weight in _MUTATIONS.values()]
        names = self._draws.choices([*_MUTATIONS], odds, k=1 + (self._draws.random() < _TWICE))
        for name in names:
            team = _MUTATIONS[name][0](self._mutator, team)
        return team, " and ".join(dict.fromkeys(names))

    def _allowed(
        self, team: Team, parent: Candidate | None, how: str, generation: int
    ) -> list[Candidate]:
        team = self._mutator.within_limit(team)
        if self._constraints.breach(team):
            return []
        return [Candidate(team, parent, "random", how, generation)]
