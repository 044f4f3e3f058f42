"""What the evidence says of one Team before any fix is tried."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from crucible.arena.battle import Outcome, ScheduledBattle
from crucible.arena.tally import Blow, Tally
from crucible.dex.damage import is_rolled
from crucible.dex.facts import to_id
from crucible.dex.moves import FRUSTRATION, MOVES, RETURN
from crucible.dex.team import PokemonSet, Team
from crucible.dex.types import TYPELESS
from crucible.engine.ledger import FULL_HP
from crucible.evaluation.evidence import EvidenceRow
from crucible.evaluation.records import StrengthRow
from crucible.experiments.experiment import Experiment, Trials
from crucible.run.budget import even
from crucible.run.schedule import duel_battles
from crucible.sets.edits import move_names
from crucible.stats.rates import Estimate, Sample, estimate
from crucible.stats.sequential import Difference
from crucible.teams import Opponent
from crucible.teamwork.foes import Foe, foes_among
from crucible.teamwork.roles import Role, roles_of

Means = dict[str, float]
"""By name, a mean over battles. Damage is in health bars."""

NOTICEABLY = 0.03  # Below the Team's Strength.

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Losses:
    """What one side suffered, in so many battles."""

    damage: Counter[Blow]
    faints: Counter[Blow]
    battles: int
    foe_battles: Mapping[str, int]

    @classmethod
    def of_tally(cls, tally: Tally) -> "Losses":
        return cls(tally.taken, tally.faints, max(tally.battles, 1), tally.foe_battles)

    @classmethod
    def of_row(cls, row: EvidenceRow) -> "Losses":
        taken = row.taken
        blows = [*zip(taken.pokemon, taken.source, taken.foe, taken.move, strict=True)]
        damage = Counter(dict(zip(blows, taken.damage, strict=True)))
        faints = Counter(dict(zip(blows, taken.faints, strict=True)))
        return cls(
            damage, faints, row.battles, dict(zip(row.foes.foe, row.foes.battles, strict=True))
        )

    @cached_property
    def damage_by_source(self) -> Means:
        return _means(((blow[1], n) for blow, n in self.damage.items()), self.battles * FULL_HP)

    @cached_property
    def kos_by_type(self) -> Means:
        attacks = ((type_of(blow[3]), n) for blow, n in self.faints.items() if blow[3])
        return _means(attacks, self.battles)

    @cached_property
    def kos_by_foe(self) -> Means:
        """Over the battles against Teams that have it."""
        totals = self.culprits()
        return {foe: totals[foe] / battles for foe, battles in sorted(self.foe_battles.items())}

    def culprits(self, *, victim: str = "", type: str = "") -> Counter[str]:
        """The KOs of each foe: all of them, or those on one victim or with one type."""
        kos: Counter[str] = Counter()
        for (pokemon, _, foe, move), count in sorted(self.faints.items()):
            if foe and victim in ("", pokemon) and (not type or (move and type_of(move) == type)):
                kos[foe] += count
        return kos

    def kos_by_move(self, foe: str, victim: str = "") -> Counter[str]:
        kos: Counter[str] = Counter()
        for (pokemon, _, by, move), count in sorted(self.faints.items()):
            if by == foe and move and count and victim in ("", pokemon):
                kos[move] += count
        return kos

    def sources(self, source: str) -> Counter[str]:
        """The damage that each foe has the credit for."""
        damage: Counter[str] = Counter()
        for (_, its_source, foe, _), amount in sorted(self.damage.items()):
            if foe and its_source == source:
                damage[foe] += amount
        return damage


@dataclass(frozen=True)
class MemberStats:
    """What one member did, as means over the Team's battles."""

    place: int
    member: PokemonSet
    appearances: float
    turns: float
    dealt: float
    kos: float
    taken: float
    faints: float
    uses: Means
    hits: Means  # The damage of each move's own hits.

    @property
    def name(self) -> str:
        return self.member.species


@dataclass(frozen=True)
class TeamStats:
    team: Team
    opponents: tuple[Opponent, ...]
    strength: StrengthRow
    evidence: EvidenceRow
    usual: Losses  # Of the opponents, when they play each other.
    # By member: what the Team's Strength is without it, less with it.
    without: Mapping[str, Difference]

    @cached_property
    def roles(self) -> list[Role]:
        uses, kos = (
            {part.name: part.uses for part in self.parts},
            {part.name: part.kos for part in self.parts},
        )
        return roles_of(self.team, self.foes, uses, kos)

    @cached_property
    def foes(self) -> list[Foe]:
        return foes_among(opponent.team for opponent in self.opponents)

    @cached_property
    def leads(self) -> list[Foe]:
        teams = (opponent.team for opponent in self.opponents)
        return foes_among(replace(team, members=team.members[:1]) for team in teams)

    def against(self, is_meant: Callable[[PokemonSet], bool]) -> tuple[Estimate, int] | None:
        """The win rate against the Teams that have such a set, and the battles behind it."""
        rows = {row.opponent: row for row in self.strength.matchups}
        met = [
            (rows[each.team.name], each)
            for each in self.opponents
            if each.team.name in rows and any(map(is_meant, each.team.members))
        ]
        samples = [Sample(row.win_rate * row.battles, row.battles, of.weight) for row, of in met]
        if not samples:
            return None
        return estimate(samples, met[0][1].is_drawn), sum(each.battles for each in samples)

    def is_hard(self, species: str, by: float = 0.0) -> bool:
        """Whether the Team does no better than usual against it, or worse `by` so much."""
        found = self.against(lambda member: member.species == species)
        return found is not None and found[0].rate <= self.strength.strength - by + _ROUNDING

    @cached_property
    def least_missed_first(self) -> list[MemberStats]:
        return sorted(self.parts, key=lambda part: (self.missed(part), part.dealt))

    def missed(self, part: MemberStats) -> float:
        """The Strength that the Team loses without it, or 0 if that was not measured."""
        return -self.without[part.name].mean if part.name in self.without else 0.0

    def worst_set(self, foe: str, attack_type: str = "") -> PokemonSet:
        """Of that species' sets, the one whose moves score most KOs, on the Teams that win most.

        It has an attack of that type, if any does.
        """
        losing = {row.opponent: 1 - row.win_rate for row in self.strength.matchups}
        kos = self.losses.kos_by_move(foe)
        blame = defaultdict[PokemonSet, float](float)
        for each in self.opponents:
            for member in (member for member in each.team.members if member.species == foe):
                scored = 1 + sum(kos[move] for move in move_names(member))
                blame[member] += scored * losing.get(each.team.name, 0)
        return max(
            blame, key=lambda each: (attack_type in map(type_of, move_names(each)), blame[each])
        )

    @cached_property
    def losses(self) -> Losses:
        return Losses.of_row(self.evidence)

    @cached_property
    def parts(self) -> list[MemberStats]:
        return [self._part(place, member) for place, member in enumerate(self.team.members)]

    def exploiters(self, foes: Mapping[str, float], most: int = 2) -> list[str]:
        """The Archetypes that bring most of those foes, and win most."""
        losing = {row.opponent: 1 - row.win_rate for row in self.strength.matchups}
        threats: dict[str, list[float]] = {}
        for opponent in self.opponents:
            brought = sum(foes.get(member.species, 0) for member in opponent.team.members)
            if opponent.team.name in losing:
                threats.setdefault(opponent.archetype, []).append(
                    brought * losing[opponent.team.name]
                )
        # Among a few Teams a mean is mostly luck, so it is drawn towards 0.
        means = {archetype: sum(each) / (len(each) + 5) for archetype, each in threats.items()}
        return [name for name in sorted(means, key=lambda name: -means[name])[:most] if means[name]]

    def _part(self, place: int, member: PokemonSet) -> MemberStats:
        row, name, battles = self.evidence, member.species, self.evidence.battles
        at = row.members.pokemon.index(name)
        dealt = [i for i, pokemon in enumerate(row.dealt.pokemon) if pokemon == name]
        moves = [i for i, pokemon in enumerate(row.uses.pokemon) if pokemon == name]
        blows = [blow for blow in self.losses.damage if blow[0] == name]
        return MemberStats(
            place=place,
            member=member,
            appearances=row.members.appearances[at] / battles,
            turns=row.members.turns[at] / battles,
            dealt=sum(row.dealt.damage[i] for i in dealt) / (battles * FULL_HP),
            kos=sum(row.dealt.kos[i] for i in dealt) / battles,
            taken=sum(self.losses.damage[blow] for blow in blows) / (battles * FULL_HP),
            faints=sum(self.losses.faints[blow] for blow in blows) / battles,
            uses={row.uses.move[i]: row.uses.uses[i] / battles for i in moves},
            hits=_means(
                ((row.dealt.move[i], row.dealt.damage[i]) for i in dealt), battles * FULL_HP
            ),
        )


def type_of(move: str) -> str:
    """Of a move as evidence names it. No type is a hole for Explosion, or for fixed damage."""
    if move.startswith("Hidden Power "):
        return move.removeprefix("Hidden Power ")
    known = MOVES.get(to_id(move))
    if known is None or known.explodes or not (is_rolled(known) or known in (RETURN, FRUSTRATION)):
        return TYPELESS.name
    return known.type.name


def _means(counts: Iterable[tuple[str, int]], over: int) -> Means:
    totals: Counter[str] = Counter()
    for name, count in counts:
        totals[name] += count
    return {name: total / over for name, total in sorted(totals.items())}


def usual_losses(opponents: list[Team], experiment: Experiment, battles: int) -> Losses:
    tally = Tally()

    def gather(row: int, battle: ScheduledBattle, outcome: Outcome) -> None:
        for side in outcome.tallies or ():
            tally.add(side)

    scheduled = itertools.islice(duel_battles(opponents, experiment.seed), battles)
    experiment.observe([*scheduled], gather)
    return Losses.of_tally(tally)


def measure_without(team: Team, trials: Trials, battles: int) -> dict[str, Difference]:
    """Each member's absence, as a change in Strength. Empty if there are too few battles for it."""
    members = team.members
    each = even(trials.affordable(battles) // (len(members) + 1))
    if not each or len(members) == 1:
        return {}
    short = [replace(team, members=members[:at] + members[at + 1 :]) for at in range(len(members))]
    trials.scores([team, *short], each)
    return {
        member.species: trials.gain(team, rest) for member, rest in zip(members, short, strict=True)
    }
