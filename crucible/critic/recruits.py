"""Which sets of the library to try in a member's place."""

import json
import math
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from importlib.resources import files

from crucible.critic.dossier import Dossier, Part
from crucible.dex.conditions import Weather
from crucible.dex.damage import damage
from crucible.dex.team import PokemonSet, Team
from crucible.engine.build import Build, build_of
from crucible.pilots.library import WRITTEN
from crucible.teams.edits import with_member
from crucible.teams.reading import TEAM_SIZE

_POINTS_FOR_AN_EDGE = 8.0  # What a set is taken to gain by beating the foes that it is wanted for.
_LEAST_THREAT = 0.12  # Of a health bar a turn: less than that, anybody can play round.


@cache
def worth() -> dict[str, dict[str, float]]:
    """By species and set: the points that it adds to a Team, from scripts/measure_sets.py."""
    return dict(json.loads(files("crucible.critic").joinpath("worth.json").read_bytes()))


class Recruiter:
    def __init__(self, dossier: Dossier) -> None:
        self._dossier = dossier
        self._edges: dict[tuple[PokemonSet, str], float] = {}

    def recruits(
        self,
        foes: Mapping[str, float],
        wanted: Callable[[PokemonSet], bool] = lambda member: True,
    ) -> list[PokemonSet]:
        """The best set of each species that the Team lacks, best first, for facing those `foes`."""
        present = {member.species for member in self._dossier.team.members}
        worst = Counter(foes).most_common(8)
        total = sum(weight for _, weight in worst) or 1
        merits = {
            each.member: worth().get(species, {}).get(each.name, 0.0)
            + _POINTS_FOR_AN_EDGE
            * sum(n * self._edge(each.member, foe) for foe, n in worst)
            / total
            for species, sets in WRITTEN.sets.items()
            for each in sets
            if species not in present and wanted(each.member)
        }
        best: dict[str, PokemonSet] = {}
        for member in sorted(merits, key=lambda member: -merits[member]):
            best.setdefault(member.species, member)
        return list(best.values())

    def swaps(self, recruits: list[PokemonSet], leavers: list[Part]) -> list[Team]:
        """Each recruit for each leaver, the best of both first. An empty place comes first."""
        team = self._dossier.team
        places = (
            [len(team.members)]
            if len(team.members) < TEAM_SIZE
            else [each.place for each in leavers]
        )
        return [with_member(team, place, recruit) for recruit in recruits for place in places]

    @cached_property
    def _foes(self) -> dict[str, list[Build]]:
        """A few of each species' sets stand for all."""
        builds: dict[str, list[Build]] = {}
        for opponent in self._dossier.opponents:
            for member in opponent.team.members:
                if len(builds.setdefault(member.species, [])) < 4:
                    builds[member.species].append(build_of(member))
        return builds

    def _edge(self, member: PokemonSet, foe: str) -> float:
        """From -1 to 1: how far it outhits that foe."""
        if (member, foe) not in self._edges:
            ours = build_of(member)
            ratios = [_threat(ours, each) / _threat(each, ours) for each in self._foes.get(foe, [])]
            edges = [math.tanh(math.log(ratio)) for ratio in ratios]
            self._edges[member, foe] = round(math.fsum(edges) / max(len(edges), 1), 6)
        return self._edges[member, foe]


def _threat(user: Build, target: Build) -> float:
    hits = (
        damage(user.pokemon, target.pokemon, move, Weather.NONE) * move.accuracy / 100
        for move in user.moves
        if move.is_attack and not move.explodes and move.priority >= 0
    )
    return min(max(max(hits, default=0.0) / int(target.pokemon.max_hp), _LEAST_THREAT), 1.0)
