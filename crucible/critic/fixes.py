"""What the set library would put in one part of a set, or in a member's place.

Showdown has yet to rule on any of it.
"""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache, cached_property
from importlib.resources import files

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.critic.team_stats import MemberStats, TeamStats
from crucible.dex.conditions import Weather
from crucible.dex.damage import damage
from crucible.dex.facts import FACTS
from crucible.dex.moves import move_named
from crucible.dex.species import species_named
from crucible.dex.stats import PERFECT_IVS, STAT_IDS, Stats
from crucible.dex.team import PokemonSet, Team
from crucible.engine.build import Build, build_of
from crucible.pilots.library import WRITTEN
from crucible.teams.edits import move_names, with_fitting_ivs, with_member
from crucible.teams.reading import TEAM_SIZE

MOVE_SLOTS = 4
MOST_EVS, MOST_EVS_A_STAT = 508, 252

_TOKEN_POWER = 20  # Rapid Spin and Knock Off are not used for their damage.


_POINTS_FOR_AN_EDGE = 8.0  # What a set is taken to gain by beating the foes that it is wanted for.
_LEAST_THREAT = 0.12  # Of a health bar a turn: less than that, anybody can play round.


def usual(member: PokemonSet, values: Callable[[PokemonSet], Iterable[str]]) -> list[str]:
    """What its species' sets have, counting most those that are likely and share its moves."""
    counts: Counter[str] = Counter()
    for like, weight in _relatives(member):
        for value in values(like):
            counts[value] += weight
    return [value for value, _ in counts.most_common()]


@cache
def standard(field: str) -> list[str]:
    """The items or moves that any set of the library has, commonest first."""
    sets = [each.member for own in WRITTEN.sets.values() for each in own]
    values = (value for each in sets for value in (each.moves if field == "moves" else [each.item]))
    return [value for value, _ in Counter(values).most_common()]


@cache
def learnset(species: str) -> list[str]:
    with referee() as server:
        return server.learnset(species, defaults.FORMAT)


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


def other_items(member: PokemonSet) -> list[PokemonSet]:
    items = dict.fromkeys([*usual(member, lambda like: [like.item]), "Leftovers", "Lum Berry"])
    hits_hard = sum(move.is_attack and not move.special for move in build_of(member).moves) >= 3
    return [
        replace(member, item=item)
        for item in items
        if item != member.item and (item != "Choice Band" or hits_hard)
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
    return [like for like, _ in _relatives(member) if set(like.moves) != set(move_names(member))]


def _relatives(member: PokemonSet) -> list[tuple[PokemonSet, int]]:
    moves = set(move_names(member))
    sets = WRITTEN.sets.get(member.species, [])
    weighed = [
        (each.member, round(each.weight) * 3 ** len(moves & {*each.member.moves})) for each in sets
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


@cache
def worth() -> dict[str, dict[str, float]]:
    """By species and set: the points that it adds to a Team, from scripts/measure_sets.py."""
    return dict(json.loads(files("crucible.critic").joinpath("worth.json").read_bytes()))


class Recruiter:
    def __init__(self, team_stats: TeamStats) -> None:
        self._team_stats = team_stats
        self._edges: dict[tuple[PokemonSet, str], float] = {}

    def recruits(
        self,
        foes: Mapping[str, float],
        wanted: Callable[[PokemonSet], bool] = lambda member: True,
    ) -> list[PokemonSet]:
        """The best set of each species that the Team lacks, best first, for facing those `foes`."""
        present = {member.species for member in self._team_stats.team.members}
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

    def swaps(self, recruits: list[PokemonSet], leavers: list[MemberStats]) -> list[Team]:
        """Each recruit for each leaver, the best of both first. An empty place comes first."""
        team = self._team_stats.team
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
        for opponent in self._team_stats.opponents:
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
