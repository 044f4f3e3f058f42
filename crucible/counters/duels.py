"""One on one, played out on the engine.

The member takes the Tactic that does best against the foe's best reply to it. That pair is chosen
on a few trial duels, and then measured on fresh dice.
"""

import math
import zlib
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import Final

from crucible.calculator.damage import name_of
from crucible.counters.tactics import WEARING, Duellist, Tactic, is_boosted
from crucible.dex.scramble import scrambled
from crucible.engine import turn
from crucible.engine.choices import is_trapped
from crucible.engine.state import Battle

MOST_TURNS: Final = 50  # If both still stand, neither can break the other.
LONG_ENOUGH: Final = 20  # Turns. No foe stays in so long to win by plain attacks.
MOST_DUELS: Final = 30
USUALLY: Final = 0.6  # Of the duels. With less, it is a toss-up.

_TRIALS: Final = 3
_CAREFUL_TRIALS: Final = 10
_TRIAL_TURNS: Final = 16  # For each trial duel. If they last longer, fewer are played.
_FEWEST_DUELS: Final = 5
_CLEAR_LEAD: Final = 5
_CAREFUL_LEAD: Final = 9
_ENOUGH_TURNS: Final = 250  # Long duels are few, since luck evens out within each.


class Outcome(StrEnum):
    """For the member, from the best to the worst."""

    WINS = "wins"
    WALLS = "walls"  # It holds out without winning.
    PHAZES = "phazes"  # It forces out a foe that has boosted.
    TRADES = "trades"  # Both faint, as by its Explosion.
    TOSS_UP = "toss-up"  # Only of many duels together.
    IS_PHAZED = "is phazed"  # It could win only by boosting, and the foe forces it out.
    LOSES = "loses"


_HOLDS: Final = (Outcome.WINS, Outcome.WALLS, Outcome.PHAZES)
_SCORES: Final = {
    Outcome.WINS: 1.0,
    Outcome.WALLS: 0.7,
    Outcome.PHAZES: 0.6,
    Outcome.TRADES: -0.5,
    Outcome.IS_PHAZED: -0.6,
    Outcome.LOSES: -1.0,
}
_HP_SCORE: Final = (
    0.3  # For all of its HP. A narrow win in a trial may be luck, and a wide one is not.
)


@dataclass(frozen=True)
class Duel:
    outcome: Outcome
    times: int  # That it did so well. For a toss-up, the times that it held its own.
    played: int
    hp_left: float  # The member's share, in the mean of those times.
    moves: tuple[str, ...]  # Those that the member chose, the most used first.
    foes_moves: tuple[str, ...]

    @property
    def holds(self) -> bool:
        """The foe does not get past it."""
        return self.outcome in _HOLDS


def duel(start: Battle, seed: str, *, is_switching_in: bool = False) -> Duel:
    """The foe is the first side, and each side has a teammate to be forced out to.

    If the member `is_switching_in`, the foe has a free turn. The foe never explodes: that would
    be a trade, and says nothing of who beats whom.
    """
    ring = _Ring(start, seed, is_switching_in)
    replies = ring.foe.tactics(ring.member)
    tactics = [*ring.member.tactics(ring.foe), *ring.member.explosions()]
    found = ring.measure(*_best_pair(ring, tactics, replies, _TRIALS), _CLEAR_LEAD)
    if found.times == found.played:
        return found
    # Luck has a say here, so it may have misled the trials too.
    return ring.measure(*_best_pair(ring, tactics, replies, _CAREFUL_TRIALS), _CAREFUL_LEAD)


def _best_pair(
    ring: "_Ring", tactics: list[Tactic], replies: list[Tactic], trials: int
) -> tuple[Tactic, Tactic]:
    best, best_score = (tactics[0], replies[0]), -math.inf
    if len(tactics) == len(replies) == 1:
        return best
    for tactic in tactics:
        worst, worst_score = replies[0], math.inf
        for reply in replies:
            if (score := ring.trial(tactic, reply, trials)) < worst_score:
                worst, worst_score = reply, score
            if worst_score <= best_score or worst_score <= _SCORES[Outcome.LOSES]:
                break
        # What refuted one Tactic is the likeliest to refute the next.
        replies = [worst, *(each for each in replies if each != worst)]
        if worst_score > best_score:
            best, best_score = (tactic, worst), worst_score
        if best_score >= _SCORES[Outcome.WINS]:
            break
    return best


class _Ring:
    """Plays duels from one position."""

    def __init__(self, start: Battle, seed: str, is_switching_in: bool) -> None:
        self._start, self._battle = start, start.copy()
        self._first_dice = zlib.crc32(seed.encode(errors="replace"))
        self._is_switching_in = is_switching_in
        self.foe = Duellist(self._battle.p1.active)
        self.member = Duellist(self._battle.p2.active)
        self._choices: list[tuple[int, int]] = []

    def trial(self, tactic: Tactic, reply: Tactic, duels: int) -> float:
        """The member's mean score. Every trial has the same dice."""
        scores: list[float] = []
        turns = 0
        while len(scores) < duels and turns < duels * _TRIAL_TURNS:
            outcome = self._play(tactic, reply, MOST_DUELS + len(scores))
            lead = _health(self.member) - _health(self.foe)
            scores.append(_SCORES[outcome] + _HP_SCORE * lead)
            turns += self._battle.turn
        return math.fsum(scores) / len(scores)

    def measure(self, tactic: Tactic, reply: Tactic, lead: int) -> Duel:
        self._choices.clear()
        ends: list[tuple[Outcome, float]] = []
        while not self._has_enough([outcome for outcome, _ in ends], lead):
            ends.append((self._play(tactic, reply, len(ends)), _health(self.member)))
        verdict, counted = _verdict([outcome for outcome, _ in ends])
        healths = [health for outcome, health in ends if outcome in counted]
        theirs, ours = zip(*self._choices, strict=True)
        return Duel(
            outcome=verdict,
            times=len(healths),
            played=len(ends),
            hp_left=math.fsum(healths) / len(healths),
            moves=_most_used(self.member, ours),
            foes_moves=_most_used(self.foe, theirs),
        )

    def _has_enough(self, outcomes: list[Outcome], lead: int) -> bool:
        """Once one verdict leads the other by so many duels."""
        if len(outcomes) < _FEWEST_DUELS:
            return False
        held = sum(outcome in _HOLDS for outcome in outcomes)
        is_clear = abs(2 * held - len(outcomes)) >= lead
        return is_clear or len(outcomes) == MOST_DUELS or len(self._choices) >= _ENOUGH_TURNS

    def _play(self, tactic: Tactic, reply: Tactic, dice: int) -> Outcome:
        battle, member, foe = self._battle, self.member, self.foe
        ours, theirs = member.pokemon, foe.pokemon
        battle.copy_from(self._start)
        battle.dice.seed, battle.turn_cap = scrambled(self._first_dice + dice), MOST_TURNS
        member.tactic, member.set_ups, foe.tactic, foe.set_ups = tactic, 0, reply, 0
        turn.advance(battle)
        is_free, is_worn = self._is_switching_in, False
        while ours.hp and theirs.hp:
            if battle.capped:
                return Outcome.WALLS
            if not theirs.is_active():
                return Outcome.PHAZES
            if not ours.is_active():
                return Outcome.IS_PHAZED
            if ours.volatiles.perish_turns == 1 or theirs.volatiles.perish_turns == 1:
                return self._end_of_song()
            is_worn = ours.status in WEARING
            member.look()
            foe.look()
            first = foe.choose(member, is_free)
            second = turn.PASS if is_free else member.choose(foe)
            # A teammate is there only for a Roar that was meant, and not for Sleep Talk's.
            battle.p1.left = 2 if second >= 0 and tactic.phaze >> second & 1 else 1
            battle.p2.left = 2 if first >= 0 and reply.phaze >> first & 1 else 1
            turn.step(battle, first, second)
            self._choices.append((first, second))
            is_free = False
        if ours.hp:
            return Outcome.WINS
        if battle.turn > LONG_ENOUGH and not (is_worn or is_boosted(theirs)):
            return Outcome.WALLS
        return Outcome.LOSES if theirs.hp else Outcome.TRADES

    def _end_of_song(self) -> Outcome:
        """Whoever can leave does, and whoever cannot faints."""
        ours, theirs = (
            each.pokemon.volatiles.perish_turns == 1 and is_trapped(each.pokemon)
            for each in (self.member, self.foe)
        )
        if ours:
            return Outcome.TRADES if theirs else Outcome.LOSES
        if theirs:
            return Outcome.WINS
        return Outcome.PHAZES if self.member.tactic.perish_song else Outcome.IS_PHAZED


def _verdict(outcomes: list[Outcome]) -> tuple[Outcome, tuple[Outcome, ...]]:
    """What usually came of the duels, and the outcomes that count towards it."""
    counts, needed = Counter(outcomes), USUALLY * len(outcomes)
    if counts[Outcome.WINS] >= needed:
        return Outcome.WINS, (Outcome.WINS,)
    held = sum(counts[each] for each in _HOLDS)
    if held >= needed:
        return max((Outcome.WALLS, Outcome.PHAZES), key=counts.__getitem__), _HOLDS
    if len(outcomes) - held < needed:
        return Outcome.TOSS_UP, _HOLDS
    if counts[Outcome.TRADES] >= needed:
        return Outcome.TRADES, (Outcome.TRADES,)
    failures = (Outcome.LOSES, Outcome.IS_PHAZED)
    return max(failures, key=counts.__getitem__), (*failures, Outcome.TRADES)


def _health(side: Duellist) -> float:
    return int(side.pokemon.hp) / int(side.pokemon.max_hp)


def _most_used(side: Duellist, actions: tuple[int, ...]) -> tuple[str, ...]:
    return tuple(
        name_of(side.moves[slot]) for slot, _ in Counter(actions).most_common() if slot >= 0
    )
