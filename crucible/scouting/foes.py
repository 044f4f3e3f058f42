"""Their Pokémon, as a plan knows them: what each has shown, and what else it is likely to have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from crucible.calculator.fresh import built
from crucible.claims.facts import paste_of
from crucible.counters import boosts_of
from crucible.dex.facts import to_id
from crucible.dex.moves import MOVES
from crucible.dex.stats import NO_EVS, PERFECT_IVS, Stats
from crucible.dex.team import MOVE_SLOTS, PokemonSet
from crucible.replays.inference import NO_ITEM
from crucible.scouting.records import FoeMoveRow, FoeRow
from crucible.scouting.rivals import Rival
from crucible.sets.edits import move_names, with_fitting_ivs
from crucible.sets.roles import kind_of

_EXPECTED = 0.5  # The chance of a move, from which a switch-in must be able to take it.
_POSSIBLE = 0.2  # The chance from which its damage is shown.
_COMMONEST = 10  # Species, that stand for a Team which they have not shown.
_HIDDEN_POWER = "Hidden Power"


@dataclass(frozen=True)
class Foe:
    member: PokemonSet  # Its likeliest set.
    seen: list[str]  # Moves, in any game. A Hidden Power is here only if its type is known.
    unseen: dict[str, float]  # With their chances, the likeliest first.
    is_item_seen: bool
    speeds: tuple[int, int]  # The least and the most, among the sets that it may have.
    has_shown_hidden_power: bool = False  # Of one of the `unseen` types.
    chance: float = 1.0  # That it is on the Team.
    refused: tuple[str, ...] = ()  # Moves that were seen, and are not legal on that set now.
    is_pasted: bool = False  # Or else its spread is a guess.

    @property
    def species(self) -> str:
        return self.member.species

    @property
    def moves(self) -> list[str]:
        return [*self.seen, *self.unseen]

    @cached_property
    def expected(self) -> list[PokemonSet]:
        """Sets that between them have every move that it has shown, or more likely has than not."""
        using = (self.using(name) for name in self.moves if self.expects(name))
        return [*dict.fromkeys([self.member, *using])]

    @cached_property
    def set_up(self) -> str | None:
        """The move with which it boosts, if it is expected to have one."""
        names = (name for each in self.expected for name in move_names(each))
        boosting = (name for name in names if boosts_of(replace(self.member, moves=(name,))))
        return next((name for name in islice(boosting, 1) if self.expects(name)), None)

    def may_have_speed(self, speed: int) -> bool:
        """With a spread other than those that were guessed. No Speed is taken to be lowered."""
        if self.is_pasted:
            return False
        least = replace(self.member, nature="Hardy", evs=NO_EVS)
        most = replace(self.member, nature="Jolly", evs=Stats(0, 0, 0, 0, 0, 252), ivs=PERFECT_IVS)
        slowest, fastest = (built(each).stats.speed for each in (least, most))
        return min(slowest, self.speeds[0]) <= speed <= fastest

    def expects(self, move: str) -> bool:
        return move in self.seen or self.unseen.get(move, 0) >= _EXPECTED

    def called(self, move: str) -> str:
        """Its name in a sentence."""
        if move in self.seen:
            return move
        return f"likely {move}" if self.expects(move) else f"possible {move}"

    def using(self, move: str) -> PokemonSet:
        """Its likeliest set, with that move in place of the one that it is least likely to have."""
        names = move_names(self.member)
        if move in names:
            return self.member
        if move.startswith(_HIDDEN_POWER):
            names = [name for name in names if not name.startswith(_HIDDEN_POWER)]
        names.sort(key=lambda name: -2 if name in self.seen else -self.unseen.get(name, 0))
        return with_fitting_ivs(replace(self.member, moves=(*names[: MOVE_SLOTS - 1], move)))

    def row(self) -> FoeRow:
        moves = [
            FoeMoveRow(
                move=name,
                seen=name in self.seen,
                chance=self.unseen.get(name, 1),
                paste=paste_of(self.using(name)),
            )
            for name in self.moves
        ]
        return FoeRow(
            species=self.species,
            chance=round(self.chance, 2),
            paste=paste_of(self.member),
            item=self.member.item,
            item_seen=self.is_item_seen,
            hidden_power_seen=self.has_shown_hidden_power,
            moves=moves,
            refused=[*self.refused],
        )


def foes_of(rival: Rival) -> list[Foe]:
    """Those that were seen, or for a new Team the commonest."""
    sets = dict[str, list[tuple[PokemonSet, float]]]()
    for version in rival.versions:
        for member in version.team.members:
            sets.setdefault(member.species, []).append((member, version.weight))
    if rival.is_new:
        commonest = sorted(sets.values(), key=lambda own: -sum(weight for _, weight in own))
        whole = sum(version.weight for version in rival.versions)
        return [_typical(own, whole) for own in commonest[:_COMMONEST]]
    return [_shown(sets[species], rival) for species in rival.species]


def _typical(sets: Sequence[tuple[PokemonSet, float]], whole: float) -> Foe:
    """With the set that is most like all the others."""
    odds = _odds(sets)
    member = max(
        (each for each, _ in sets),
        key=lambda each: sum(odds[name] for name in (*move_names(each), each.item)),
    )
    chance = min(sum(weight for _, weight in sets) / whole, 1)
    return Foe(member, [], _possible(odds, member), False, _speeds(sets), chance=chance)


def _shown(sets: Sequence[tuple[PokemonSet, float]], rival: Rival) -> Foe:
    member = sets[0][0]
    if not rival.scouted:
        return Foe(member, move_names(member), {}, True, _speeds(sets), is_pasted=True)
    shown = next(row.seen for row in rival.scouted.pokemon if row.species == member.species)
    used = [name for name in shown if _is_move(name) and name != _HIDDEN_POWER]
    legal = {name for each, _ in sets for name in move_names(each)}
    seen, refused = [m for m in used if m in legal], tuple(m for m in used if m not in legal)
    odds = {row.name: row.chance for row in rival.scouted.odds if row.species == member.species}
    unseen = _possible(odds or _odds(sets), member, used)  # An earlier release's file has no odds.
    is_item_seen = (member.item or NO_ITEM) in shown
    if not is_item_seen and member.item == "Choice Band" and kind_of(member) == "special":
        member = replace(member, item="")  # The item is guessed apart from the moves.
    has_shown = _HIDDEN_POWER in shown
    return Foe(member, seen, unseen, is_item_seen, _speeds(sets), has_shown, refused=refused)


def _odds(sets: Sequence[tuple[PokemonSet, float]]) -> dict[str, float]:
    """Of each move and item."""
    odds, whole = dict[str, float](), sum(weight for _, weight in sets)
    for member, weight in sets:
        for name in (*move_names(member), member.item):
            odds[name] = odds.get(name, 0) + weight / whole
    return odds


def _possible(
    odds: Mapping[str, float], member: PokemonSet, seen: Sequence[str] = ()
) -> dict[str, float]:
    """The likeliest set's moves are among them, however long their odds."""
    own = (name for name in move_names(member) if name in odds)
    likely = (name for name, chance in odds.items() if chance >= _POSSIBLE and _is_move(name))
    kept = {name: odds[name] for name in (*own, *likely) if name not in seen}
    return {name: min(round(kept[name], 2), 1) for name in sorted(kept, key=lambda n: -kept[n])}


def _is_move(name: str) -> bool:
    return name.startswith(_HIDDEN_POWER) or to_id(name) in MOVES


def _speeds(sets: Sequence[tuple[PokemonSet, float]]) -> tuple[int, int]:
    speeds = [built(member).stats.speed for member, _ in sets]
    return min(speeds), max(speeds)
