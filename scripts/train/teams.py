"""The Teams that `net` trains on: real, mutated, dealt, designed and strange.

A Pilot plays a Team that it has not met worse than one that it has, so most are met only once.
They need not be legal. None resembles a test Team, or one that is held out for the learning curve.
"""

import itertools
import random
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from crucible import Team, teams
from crucible.dex.facts import FACTS
from crucible.dex.stats import Stats
from crucible.dex.team import PokemonSet
from crucible.run.entries import gauntlet_named
from crucible.sets.dealer.dealing import Originals, dealt
from crucible.sets.dealer.metagame import shipped
from crucible.sets.dealer.pool import SetPool
from crucible.sets.edits import with_lead, with_member
from crucible.sets.library import FITTED
from crucible.sets.roles import bulk
from crucible.teams.generated import generated_teams
from scripts.common.real_teams import RealTeams, TestTeams, legal

DESIGNED = Path(__file__).with_name("designed.txt")
HELD_OUT = 12  # Expert Teams, for the learning curve.
FIELD = 5000  # Teams that are dealt as those of `g4` were, with another seed.

_MOVES, _ITEMS = [*FACTS["moves"]], [*FACTS["items"]]


@dataclass(frozen=True)
class TrainingTeams:
    modern: list[Team]
    backup: list[Team]
    ladder: list[Team]
    field: list[Team]
    written: list[Team]  # The project's own: `g1`, and the winners of runs of `crucible design`.
    held_out: list[Team]
    barred: TestTeams  # The test Teams, and those that are held out.

    @classmethod
    def gather(cls, data: Path | None) -> "TrainingTeams":
        """With no `data`, the project's own Teams stand in for all the rest."""
        written = [opponent.team for opponent in gauntlet_named("g1").opponents]
        written += legal(teams.read(DESIGNED).teams)
        if data is None:
            own, held_out = written[2:], written[:2]
            return cls(own, own, own, own, own, held_out, TestTeams(held_out))
        real = RealTeams.from_folder(data)
        experts = sorted(real.modern + real.backup, key=lambda team: team.digest)
        unlike_the_rest = [
            team
            for team in experts
            if team in real.modern
            and not TestTeams([each for each in experts if each is not team]).resemble(team)
        ]
        held_out = unlike_the_rest[:HELD_OUT]
        modern = [team for team in real.modern if team not in held_out]
        barred = TestTeams(real.test.teams + held_out)
        deals = dealt(shipped(), Originals(barred.teams), "training")
        field = [*itertools.islice(itertools.chain.from_iterable(deals), FIELD)]
        return cls(modern, real.backup, real.ladder, field, written, held_out, barred)


def _need(team: Team) -> float:
    """The chance that it is kept. Bulky Teams take longest to learn, so they get more play."""
    return max((sum(map(bulk, team.members)) - 400) / 1800, 0.35)


class TeamMix:
    """It draws from each kind of Team by its share."""

    def __init__(self, given: TrainingTeams, seed: str) -> None:
        self._given = given
        self._draws = random.Random(seed)
        self._pool = SetPool(self._draws, {})
        self._strange = generated_teams(seed)
        self._experts = given.modern * 2 + given.backup
        users = defaultdict[str, list[Team]](list)
        for team in given.modern + given.backup:
            for move in sorted({move for member in team.members for move in member.moves}):
                users[move].append(team)
        self._users_by_move = [each for each in users.values() if len(each) > 1]
        self._shares = {
            self._expert: 12,
            self._mutant: 25,
            self._rare: 16,
            self._ladder: 6,
            self._field: 20,
            self._drawn: 10,
            self._own: 5,
            self._odd: 6,
        }

    def pairing(self) -> tuple[Team, Team]:
        """A strange Team mostly meets another, since a rout teaches little."""
        first = self.team()
        if self._draws.random() < 0.02:
            return next(self._strange), next(self._strange)
        return first, self.team()

    def team(self) -> Team:
        while True:
            [make] = self._draws.choices([*self._shares], [*self._shares.values()])
            team = make()
            if self._draws.random() < _need(team) and not self._given.barred.resemble(team):
                return team

    def _expert(self) -> Team:
        return self._draws.choice(self._experts)

    def _rare(self) -> Team:
        """Every move is as likely as any other to be why it was drawn."""
        team = self._draws.choice(self._draws.choice(self._users_by_move))
        return self._mutated(team, self._draws.randint(0, 3))

    def _ladder(self) -> Team:
        return self._mutated(self._draws.choice(self._given.ladder), self._draws.randint(0, 4))

    def _field(self) -> Team:
        return self._mutated(self._draws.choice(self._given.field), self._draws.randint(0, 1))

    def _own(self) -> Team:
        return self._mutated(self._draws.choice(self._given.written), self._draws.randint(0, 2))

    def _mutant(self) -> Team:
        return self._mutated(self._expert(), self._draws.randint(1, 6))

    def _odd(self) -> Team:
        """With a few members, moves or items that nobody would choose."""
        team, draws = self._mutant(), self._draws
        for place in draws.sample(range(len(team.members)), draws.randint(1, 3)):
            member = team.members[place]
            if draws.random() < 0.5:
                unused = sorted(FITTED.sets.keys() - {each.species for each in team.members})
                member = self._pool.set_of(draws.choice(unused))
            elif draws.random() < 0.7:
                member = self._with_move(member, draws.choice(_MOVES))
            else:
                member = replace(member, item=draws.choice(_ITEMS))
            team = with_member(team, place, member)
        return team

    def _drawn(self) -> Team:
        members: list[PokemonSet] = []
        for _ in range(6):
            members.append(self._partner_for(members))
        return Team(name="drawn", members=tuple(members))

    def _mutated(self, team: Team, changes: int) -> Team:
        draws = self._draws
        for _ in range(changes):
            place, roll = draws.randrange(len(team.members)), draws.random()
            member = team.members[place]
            if roll < 0.1:
                team = with_lead(team, place)
                continue
            if roll < 0.4 or member.species not in FITTED.sets:
                others = [each for each in team.members if each is not member]
                member = self._partner_for(others)
            elif roll < 0.75:
                member = self._pool.set_of(member.species)
            elif roll < 0.9:
                member = self._with_move(
                    member, draws.choice(self._pool.set_of(member.species).moves)
                )
            else:
                member = self._respread(member)
            team = with_member(team, place, member)
        return team

    def _partner_for(self, members: list[PokemonSet]) -> PokemonSet:
        return self._pool.member([member.species for member in members], but=())

    def _with_move(self, member: PokemonSet, move: str) -> PokemonSet:
        if move in member.moves or move.startswith("Hidden Power"):
            return member
        kept = self._draws.sample(member.moves, min(len(member.moves), 3))
        return replace(member, moves=(*kept, move))

    def _respread(self, member: PokemonSet) -> PokemonSet:
        evs = [*member.evs]
        source, target = self._draws.choices(range(6), [ev + 1 for ev in evs])[0], self._stat()
        moved = self._draws.randint(0, min(evs[source], max(252 - evs[target], 0)))
        evs[source] -= moved
        evs[target] += moved
        return replace(member, evs=Stats(*evs))

    def _stat(self) -> int:
        return self._draws.choice([0, 0, 1, 2, 3, 4, 5, 5])
