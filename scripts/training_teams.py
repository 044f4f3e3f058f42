"""The Teams that `net` trains on: real, mutated, dealt from the library, designed and strange.

A Pilot plays a Team that it has not met worse than one that it has, so most are met only once.
They need not be legal. None resembles a test Team.
"""

import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from real_teams import RealTeams, legal

from crucible import Team, teams
from crucible.critic.lean import bulk
from crucible.critic.sets import partner_odds
from crucible.dex.facts import FACTS
from crucible.dex.stats import Stats
from crucible.dex.team import PokemonSet
from crucible.pilots.library import FITTED
from crucible.run.entries import gauntlet_named
from crucible.teams.edits import with_lead, with_member
from crucible.teams.generated import generated_teams

DESIGNED = Path(__file__).with_name("designed.txt")

_MOVES, _ITEMS = [*FACTS["moves"]], [*FACTS["items"]]


def written_teams() -> list[Team]:
    """The project's own: `g1`, and the winners of runs of `crucible design`."""
    g1 = [opponent.team for opponent in gauntlet_named("g1").opponents]
    return g1 + legal(teams.read(DESIGNED).teams)


def _need(team: Team) -> float:
    """The chance that it is kept. Bulky Teams take longest to learn, so they get more play."""
    return max((sum(map(bulk, team.members)) - 400) / 1800, 0.35)


class Dealer:
    def __init__(self, real: RealTeams, written: list[Team], seed: str) -> None:
        self._real, self._written = real, written
        self._draws = random.Random(seed)
        self._strange = generated_teams(seed)
        self._experts = real.modern * 2 + real.backup
        users = defaultdict[str, list[Team]](list)
        for team in real.modern + real.backup:
            for move in sorted({move for member in team.members for move in member.moves}):
                users[move].append(team)
        self._users_by_move = [each for each in users.values() if len(each) > 1]
        self._shares = {
            self._expert: 16,
            self._mutant: 34,
            self._rare: 16,
            self._ladder: 7,
            self._dealt: 16,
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
            if self._draws.random() < _need(team) and not self._real.test.resemble(team):
                return team

    def _expert(self) -> Team:
        return self._draws.choice(self._experts)

    def _rare(self) -> Team:
        """Every move is as likely as any other to be why it was drawn."""
        team = self._draws.choice(self._draws.choice(self._users_by_move))
        return self._mutated(team, self._draws.randint(0, 3))

    def _ladder(self) -> Team:
        return self._mutated(self._draws.choice(self._real.ladder), self._draws.randint(0, 4))

    def _own(self) -> Team:
        return self._mutated(self._draws.choice(self._written), self._draws.randint(0, 2))

    def _mutant(self) -> Team:
        return self._mutated(self._expert(), self._draws.randint(1, 6))

    def _odd(self) -> Team:
        """With a few members, moves or items that nobody would choose."""
        team, draws = self._mutant(), self._draws
        for place in draws.sample(range(len(team.members)), draws.randint(1, 3)):
            member = team.members[place]
            if draws.random() < 0.5:
                unused = sorted(FITTED.sets.keys() - {each.species for each in team.members})
                member = self._set_of(draws.choice(unused))
            elif draws.random() < 0.7:
                member = self._with_move(member, draws.choice(_MOVES))
            else:
                member = replace(member, item=draws.choice(_ITEMS))
            team = with_member(team, place, member)
        return team

    def _dealt(self) -> Team:
        members: list[PokemonSet] = []
        for _ in range(6):
            members.append(self._set_of(self._partner_for(members)))
        return Team(name="dealt", members=tuple(members))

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
                member = self._set_of(self._partner_for(others))
            elif roll < 0.75:
                member = self._set_of(member.species)
            elif roll < 0.9:
                member = self._with_move(member, draws.choice(self._set_of(member.species).moves))
            else:
                member = self._respread(member)
            team = with_member(team, place, member)
        return team

    def _partner_for(self, members: list[PokemonSet]) -> str:
        """Rare species come up more often than they do in play."""
        odds = partner_odds([member.species for member in members], power=0.8)
        return self._draws.choices([*odds], [*odds.values()])[0]

    def _set_of(self, species: str) -> PokemonSet:
        sets = FITTED.sets[species]
        return self._draws.choices(sets, [each.weight**0.8 for each in sets])[0].member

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
