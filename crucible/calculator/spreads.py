"""The search for the fewest EVs that meet some goals. Its answers are exact.

Once HP is chosen, each goal rests on one stat, so each stat takes the least that meets its own
goals. Every HP is tried, since one more can be worse: Spikes, sand and Leftovers all round down.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from crucible.calculator.goals import HP, Goal, Survive
from crucible.dex.facts import FACTS
from crucible.dex.species import species_named
from crucible.dex.stats import MOST_EVS, MOST_EVS_A_STAT, NO_EVS, STAT_IDS, Stats, calculate_stats
from crucible.dex.team import PokemonSet

STEP = 4  # The EVs that make a point of a stat.
FULL_EVS = Stats(*[MOST_EVS_A_STAT] * len(STAT_IDS))
NATURES = ("Hardy", *(name for name, row in FACTS["natures"].items() if "plus" in row))

_Question = Callable[[PokemonSet], float]


class SpreadSearch:
    """Over one set's nature and EVs, each from `least` to `most`. Its IVs stay as they are.

    It remembers what it has measured, so more questions about the same goals cost little.
    """

    def __init__(self, member: PokemonSet, least: Stats = NO_EVS, most: Stats = FULL_EVS) -> None:
        self._member, self._least, self._most = member, usable(least), usable(most)
        self._needs: dict[tuple[tuple[Goal, ...], int], dict[int, int | None]] = {}
        self._answers: dict[tuple[_Question, int, int], float] = {}

    def cheapest(
        self, goals: Sequence[Goal], nature: str, budget: int = MOST_EVS
    ) -> PokemonSet | None:
        """Of those that cost the same, the one with most HP. None if none is within the budget."""
        spreads = [*self._spreads(goals, nature, budget, only_cheaper=True)]
        return replace(self._member, nature=nature, evs=spreads[-1]) if spreads else None

    def reach(self, goal: Goal, others: Sequence[Goal], natures: Sequence[str]) -> float:
        """What a goal measures at best, given all the EVs that the others leave."""
        stat, reached = goal.stat, []
        rivals = [each for each in others if each.stat == stat]
        for nature in natures:
            for evs in self._spreads(others, nature, MOST_EVS, only_cheaper=False):
                # HP takes none of them, since each HP has its own turn.
                spare = 0 if stat == HP else MOST_EVS - sum(evs)
                amount = min(evs[stat] + spare, self._most[stat])
                if not self._meets(rivals, nature, evs.hp, amount):
                    amount = evs[stat]
                reached.append(self._ask(goal, goal.measure, nature, evs.hp, amount))
        return max(reached, default=0)

    def _spreads(
        self, goals: Sequence[Goal], nature: str, budget: int, *, only_cheaper: bool
    ) -> Iterator[Stats]:
        """The cheapest at each HP, rising. With `only_cheaper`, none costs more than the last."""
        by_stat = [[goal for goal in goals if goal.stat == stat] for stat in range(len(STAT_IDS))]
        defences = sorted({goal.stat for goal in goals if isinstance(goal, Survive)})
        floor = [*self._least]
        for stat, own in enumerate(by_stat):
            if own and stat not in defences:
                amount = self._fewest(own, nature, 0, budget - sum(floor) + floor[stat])
                if amount is None:
                    return
                floor[stat] = amount
        for hp in range(floor[HP], self._most.hp + 1, STEP):
            evs = [hp, *floor[1:]]
            if sum(evs) > budget:
                return
            for stat in defences:
                most = budget - sum(evs) + evs[stat]
                amount = self._fewest(by_stat[stat], nature, hp, most)
                if amount is None:
                    break
                evs[stat] = amount
            else:
                yield Stats(*evs)
                budget = sum(evs) if only_cheaper else budget

    def _fewest(self, goals: Sequence[Goal], nature: str, hp: int, most: int) -> int | None:
        """The EVs that goals of one stat need."""
        member, stat, eased = self._member, goals[0].stat, tuple(goal.eased for goal in goals)
        stats = _stats_by_evs(member.species, member.level, nature, member.ivs)
        # Natures that do the same to that stat agree.
        needs = self._needs.setdefault((eased, stats[-1][stat]), {})
        if hp not in needs:
            needs[hp] = self._search(eased, nature, hp, needs.get(hp - STEP))
        if (least := needs[hp]) is None:
            return None
        amounts, unmet = range(least, min(most, self._most[stat]) + 1, STEP), goals[0]
        for amount in amounts:
            # The goal that was last missed is the likeliest to be missed again.
            for goal in (unmet, *goals):
                if not self._meets([goal], nature, hp, amount):
                    unmet = goal
                    break
            else:
                return amount
        return None

    def _search(self, goals: Sequence[Goal], nature: str, hp: int, guess: int | None) -> int | None:
        """For goals that more EVs never hurt. `guess` is what they needed at an HP near this."""
        stat = goals[0].stat
        amounts = range(self._least[stat], self._most[stat] + 1, STEP)

        def is_enough(amount: int) -> bool:
            return self._meets(goals, nature, hp, amount)

        if not amounts:
            return None
        if guess is None:
            if not is_enough(amounts[-1]):
                return None
            return amounts[bisect_left(amounts, True, key=is_enough)]
        upwards = range(min(guess, amounts[-1]), amounts.stop, STEP)
        amount = next(filter(is_enough, upwards), None)
        while amount and amount - STEP in amounts and is_enough(amount - STEP):
            amount -= STEP
        return amount

    def _meets(self, goals: Sequence[Goal], nature: str, hp: int, amount: int) -> bool:
        return all(self._ask(goal, goal.is_met, nature, hp, amount) for goal in goals)

    def _ask(self, goal: Goal, question: _Question, nature: str, hp: int, amount: int) -> float:
        """Of the set with `amount` EVs in the goal's stat, and `hp` in HP if it rests on that."""
        member, stat, hp = self._member, goal.stat, hp if isinstance(goal, Survive) else 0
        stats = _stats_by_evs(member.species, member.level, nature, member.ivs)
        key = (question, stats[hp // STEP].hp, stats[amount // STEP][stat])
        if key not in self._answers:
            evs = [hp, *NO_EVS[1:]]
            evs[stat] = amount
            self._answers[key] = question(replace(member, nature=nature, evs=Stats(*evs)))
        return self._answers[key]


def usable(evs: Stats) -> Stats:
    """Without those that fall short of a point."""
    return Stats(*(amount - amount % STEP for amount in evs))


@lru_cache(maxsize=1024)
def _stats_by_evs(species: str, level: int, nature: str, ivs: Stats) -> list[Stats]:
    """With 0 EVs in every stat, with 4, and so on."""
    base = species_named(species).base_stats
    return [
        calculate_stats(base, level, nature, Stats(*[amount] * len(STAT_IDS)), ivs)
        for amount in range(0, MOST_EVS_A_STAT + 1, STEP)
    ]
