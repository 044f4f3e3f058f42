"""Whole sets and Teams that agree with what logs show of them. The Belief does the inferring.

`seen_of` and `inferred_of` put a Pokémon in words, with what was seen apart from what was inferred.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median_high, median_low
from typing import TypeVar

from mypy_extensions import u64

from crucible.dex import witness
from crucible.dex.abilities import Ability
from crucible.dex.chronicle import Act, Stance
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER
from crucible.dex.species import species_named
from crucible.dex.stats import NO_EVS, PERFECT_IVS, STAT_LABELS, Stats, calculate_stats
from crucible.dex.team import PokemonSet
from crucible.dex.view import Seen, sighted
from crucible.engine.build import build_of, own_version
from crucible.engine.dice import Dice
from crucible.replays.shown import ShownSet, ShownTeam
from crucible.sets.belief.belief import belief_about, unseen_beside
from crucible.sets.belief.clues import ANY, Clues, Range, Ranges, Reader, no_clues
from crucible.sets.belief.drawing import Imagined, about_unseen, draw, likeliest
from crucible.sets.belief.history import PokemonHistory
from crucible.sets.belief.repertoire import SLOTS, name_of, repertoire_of
from crucible.sets.library import FITTED, LEAD
from crucible.util.text import listed

Members = Sequence[PokemonSet]
_T = TypeVar("_T")

NO_ITEM = "No item"

_MOST_RIVALS = 3  # In Speed.
_HASTENED = {Weather.RAIN: Ability.SWIFT_SWIM, Weather.SUN: Ability.CHLOROPHYLL}


@dataclass(frozen=True)
class Inference:
    """A whole set, with the chance of each move and item that the Pokémon may well have."""

    member: PokemonSet
    chances: dict[str, float]
    speed: tuple[float, float]  # The range that it must lie in.


@dataclass(frozen=True)
class Completion:
    inferred: list[Inference]  # Of those that appeared, in that order.
    unseen: list[PokemonSet]

    @property
    def members(self) -> list[PokemonSet]:
        return [*(each.member for each in self.inferred), *self.unseen]


class PossibleSets:
    """What one of `team` may be. `games` has what it did in each, and the sets that it met."""

    def __init__(
        self,
        shown: ShownSet,
        team: Sequence[ShownSet],
        games: Sequence[tuple[PokemonHistory, Members]] = (),
    ) -> None:
        seen = as_it_came(shown)
        blank = no_clues(repertoire_of(FITTED, seen.species, seen.level))
        clues = _pooled(blank, [_read(blank, *game) for game in games])
        lead = [LEAD] if shown is team[0] else []
        self.belief = belief_about(seen, [*lead, *(each.species for each in team)], clues)
        self._hp = Range(shown.max_hp, shown.max_hp) if shown.max_hp else ANY

    def likeliest(self) -> Inference:
        return self._inference(likeliest(self.belief))

    def drawn(self, draws: random.Random) -> Inference:
        return self._inference(draw(self.belief, draws.random(), _dice(draws)))

    def _inference(self, imagined: Imagined) -> Inference:
        belief = self.belief
        moves = [*(move for move, _ in belief.moves()), *imagined.moves]
        chances = {name_of(move): belief.chance_of_move(move) for move in moves}
        chances |= {
            item.value: belief.chance_of(item) for item in (Item.CHOICE_BAND, imagined.item)
        }
        return Inference(imagined.member(self._hp), chances, (belief.slowest, belief.fastest))


def completions(
    shown: Sequence[ShownTeam], side: int, given: Members | None
) -> tuple[Completion, Completion]:
    """By side. `given` is the true Team of `side`, if that is known.

    Damage tells of two Pokémon at once. So both Teams first get the usual sets that fit best, then
    the foe's spreads are fitted to those, and last the spreads of `side` to the foe's.
    """
    side = side if given else 0
    ours, theirs = shown[side], shown[1 - side]
    own = given or [each.member for each in _infer(ours, usual_members(theirs))]
    foes = _complete(theirs, own)
    both = {1 - side: foes, side: _complete(ours, foes.members)}
    return both[0], both[1]


def as_own(member: PokemonSet) -> Seen:
    """As its player knows it, before the battle."""
    build = build_of(member)
    seen = Seen(build.pokemon.species, member.level, build.stats)
    seen.item, seen.ability, seen.moves = build.pokemon.item, build.pokemon.ability, build.listed
    return seen


def as_it_came(shown: ShownSet) -> Seen:
    """As its foe would know it, had it shown all that before the battle."""
    seen = sighted(species_named(shown.species), shown.seen.level)
    seen.moves, seen.ruled_out = tuple(shown.moves)[:SLOTS], ruled_out_as_it_came(shown)
    seen.item = Item(shown.item.name) if shown.item else Item.UNKNOWN
    seen.ability = Ability(shown.ability.name) if shown.ability else Ability.UNKNOWN
    return seen


def ruled_out_as_it_came(shown: ShownSet) -> int:
    """What it did once its item had changed says nothing of the one that it came with."""
    seen = shown.seen
    return seen.ruled_out if seen.item is Item.UNKNOWN else seen.ruled_out & ~witness.ITEMS


def usual_members(team: ShownTeam) -> list[PokemonSet]:
    """The sets that best fit what was shown, damage and the order of moves aside."""
    return [PossibleSets(each, team.members).likeliest().member for each in team.members]


def unseen_members(
    seen: Sequence[ShownSet], size: int, draws: random.Random | None = None
) -> list[PokemonSet]:
    """The likeliest, or else some that are drawn by their odds."""
    species, unseen = [each.seen.species for each in seen], []
    while len(species) < size:
        partners = unseen_beside(species)
        added = _choose(partners.species, partners.odds, draws)
        belief = about_unseen(added, 100, tuple(species))
        imagined = draw(belief, draws.random(), _dice(draws)) if draws else likeliest(belief)
        species.append(added)
        unseen.append(imagined.member())
    return unseen


def _complete(team: ShownTeam, foes: Members) -> Completion:
    return Completion(_infer(team, foes), unseen_members(team.members, team.size))


def _infer(team: ShownTeam, foes: Members) -> list[Inference]:
    members = team.members
    return [PossibleSets(each, members, [(each.history, foes)]).likeliest() for each in members]


def _choose(options: Sequence[_T], odds: list[float], draws: random.Random | None) -> _T:
    return draws.choices(options, odds)[0] if draws else options[odds.index(max(odds))]


def _dice(draws: random.Random) -> Dice:
    return Dice(u64(draws.getrandbits(62)))


def _read(clues: Clues, history: PokemonHistory, foes: Members) -> Clues:
    reader = Reader([*map(as_own, foes)])
    for clue in history.clues:
        clues = reader.read(clues, clue)
    return clues


def _pooled(blank: Clues, games: Sequence[Clues]) -> Clues:
    """Each game's clues rest on guesses at the foe's sets, so the middle one is believed."""

    def middle(unread: Range, *ranges: Range) -> Range:
        low = median_low([each.low for each in ranges if each.low != unread.low] or [unread.low])
        highs = [each.high for each in ranges if each.high != unread.high]
        return Range(*sorted((low, median_high(highs or [unread.high]))))

    def pooled(*each: Ranges) -> Ranges:
        stats = [(one.attack, one.sp_attack, one.bulk, one.sp_bulk, one.speed) for one in each]
        attack, sp_attack, bulk, sp_bulk, speed = map(middle, *stats)
        powers = [*map(middle, *(one.powers for one in each))]
        return Ranges(attack, sp_attack, bulk, sp_bulk, speed, powers)

    first = pooled(blank.first, *(each.first for each in games))
    return Clues(blank.limits, first, pooled(blank.second, *(each.second for each in games)))


def seen_of(shown: ShownSet) -> list[str]:
    facts = [each.name or NO_ITEM for each in (shown.item, shown.ability) if each]
    return [*facts, *(move.name for move in shown.moves)]


def inferred_of(shown: ShownSet, inference: Inference, *, is_foe_given: bool = False) -> list[str]:
    member, seen = inference.member, seen_of(shown)
    likely = [
        f"{name or NO_ITEM} ({_how_sure(inference.chances[name])})"
        for name in (member.item, *member.moves)
        if (name or NO_ITEM) not in seen
        and name in inference.chances  # Or else it was put there to make a paste legal.
    ]
    speed = _speed(inference) if is_foe_given else _order(shown)
    return [*likely, *speed, *_spread(shown, member)]


def _how_sure(chance: float) -> str:
    """In words, since the library has too few sets for its odds to be taken at face value."""
    return "very likely" if chance > 0.9 else "likely" if chance > 0.6 else "a guess"


def _speed(inference: Inference) -> Iterator[str]:
    member, (low, high) = inference.member, inference.speed
    base = species_named(member.species).base_stats
    least = calculate_stats(base, member.level, "", NO_EVS, PERFECT_IVS).speed
    most = calculate_stats(base, member.level, "Jolly", Stats(*[252] * 6), PERFECT_IVS).speed
    ends = []
    if least < low <= most:
        ends.append(f"at least {low:.0f}")
    if 0.9 * least <= high < most:
        ends.append(f"at most {high:.0f}")
    if ends and low <= high:
        yield f"Speed {' and '.join(ends)}, from who moved first"


def _order(shown: ShownSet) -> Iterator[str]:
    """With no figure, since the other side's Speeds are guesses too. The closest say most."""
    passed = _unhindered((act, act.target) for act in shown.history.led)
    trailed = _unhindered((act, act.user) for act in shown.history.trailed)
    for word, sign, rivals in (("Faster", -1, passed - trailed), ("Slower", 1, trailed - passed)):
        closest = sorted((sign * species_named(name).base_stats.speed, name) for name in rivals)
        if closest:
            yield f"{word} than {listed([name for _, name in closest[:_MOST_RIVALS]])}"


def _unhindered(races: Iterable[tuple[Act, Stance]]) -> set[str]:
    """The rival in each, if both Pokémon were surely at their own Speed."""
    return {
        rival.species.name
        for act, rival in races
        if not any(
            each.boosts.speed
            or each.status is Status.PARALYSIS
            or _HASTENED.get(act.weather) in each.species.abilities
            for each in (act.user, act.target)
        )
    }


def _spread(shown: ShownSet, member: PokemonSet) -> Iterator[str]:
    """A KO says little of either side's spread, and nor does a single hit."""
    for acts, verb in ((shown.history.dealt, "dealt"), (shown.history.taken, "took")):
        for kind, is_special in (("physical", False), ("special", True)):
            moves = build_of(member).moves if verb == "dealt" else []
            count = sum(
                act.hp_left > 0
                and (own := own_version(moves, act.move)) is not HIDDEN_POWER
                and own.special == is_special
                for act in acts
            )
            attack, defence = ("SpA", "SpD") if is_special else ("Atk", "Def")
            stats = [attack] if verb == "dealt" else ["HP", defence]
            evs = " / ".join(f"{member.evs[STAT_LABELS.index(stat)]} {stat}" for stat in stats)
            if count > 1:
                yield f"{evs} would fit the {count} {kind} hits that it {verb}"
