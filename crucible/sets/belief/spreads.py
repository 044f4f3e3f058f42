"""The legal nature and EVs that fit the clues, and are otherwise nearest to a set's own."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.facts import FACTS
from crucible.dex.stats import MOST_EVS, MOST_EVS_A_STAT, STAT_IDS, Stats
from crucible.sets.belief.clues import Range

_STEP: Final = 4  # EVs for a point, at level 100.
_MOST: Final = MOST_EVS_A_STAT // _STEP
_BUDGET: Final = MOST_EVS // _STEP
# Costs, in steps moved.
_MISSED: Final = 4000.0  # For each whole factor by which a stat is out of its range.
_NEW_RISE: Final = 55.0  # A nature that raises another stat,
_NEW_FALL: Final = 120.0  # or that lowers another.
_SPARE_ORDER: Final = (5, 2, 4, 1, 3)  # Which stats take the EVs that are left over.
_NATURES: Final = {
    name: (STAT_IDS.index(row["plus"]), STAT_IDS.index(row["minus"])) if row else (0, 0)
    for name, row in FACTS["natures"].items()
}


class Spread:
    def __init__(self, nature: str, evs: Stats) -> None:
        self.nature: Final = nature
        self.evs: Final = evs


class Bending:
    """`wanted` has a Range for each of the six stats. Those of the defences are of bulk."""

    def __init__(self, base: Stats, level: i64, ivs: Stats, wanted: list[Range]) -> None:
        self._level: Final = level
        self._born: Final = [2 * base[stat] + ivs[stat] for stat in range(6)]
        self._has_one_hp: Final = base.hp == 1
        self._wanted: Final = wanted
        self._rise: i64 = 0
        self._fall: i64 = 0
        self._hp = 0.0

    def nearest(self, own: Spread) -> Spread:
        usual = [evs // _STEP for evs in own.evs]
        own_rise, own_fall = self._rise, self._fall = _NATURES.get(own.nature, (0, 0))
        if self._miss(usual) == 0.0:
            return own
        best, best_steps, least = own.nature, usual, _MISSED * self._miss(usual)
        for nature in [own.nature, *_NATURES]:
            self._rise, self._fall = _NATURES.get(nature, (0, 0))
            fixed = _NEW_RISE if self._rise != own_rise else 0.0
            fixed += _NEW_FALL if self._fall != own_fall else 0.0
            if fixed >= least or (self._rise == 0 and nature != own.nature):
                continue
            for hp in self._hp_options(usual[0]):
                steps = self._steps(usual, hp)
                cost = fixed + _MISSED * self._miss(steps)
                for stat in range(6):
                    cost += float(abs(steps[stat] - usual[stat]))
                if cost < least:
                    best, best_steps, least = nature, steps, cost
        return Spread(best, Stats(*[_STEP * each for each in best_steps]))

    def _hp_options(self, usual: int) -> list[int]:
        low, high = self._span(0)
        return [min(max(each, low), high) for each in (usual, _MOST, _MOST // 2, 0)]

    def _steps(self, usual: list[int], hp: int) -> list[int]:
        """Each stat is moved into its range. Then those with room give or take the difference."""
        self._hp = self._stat(0, hp)
        lows, highs, steps = [hp], [hp], [hp]
        for stat in range(1, 6):
            low, high = self._span(stat)
            lows.append(low)
            highs.append(high)
            steps.append(min(max(usual[stat], low), high))
        spare: int = _BUDGET - sum(steps)
        for floors in (lows, [0] * 6):
            for stat in (4, 2, 3, 1, 5):
                moved = min(max(-spare, 0), steps[stat] - floors[stat])
                steps[stat], spare = steps[stat] - moved, spare + moved
        for must_have_some in (True, False):
            for stat in _SPARE_ORDER:
                if stat != self._fall and (usual[stat] > 0 or not must_have_some):
                    moved = min(spare, highs[stat] - steps[stat])
                    steps[stat], spare = steps[stat] + moved, spare - moved
        return steps

    def _span(self, stat: int) -> tuple[int, int]:
        """The fewest and the most steps that put a stat in its range, or nearest to it."""
        wanted = self._wanted[stat]
        low = min(self._count_below(stat, wanted.low), _MOST)
        return low, max(self._count_below(stat, wanted.high + 0.001) - 1, low)

    def _count_below(self, stat: int, figure: float) -> int:
        low, high = 0, _MOST + 1
        while low < high:
            middle = (low + high) >> 1
            if self._figure(stat, middle) < figure:
                low = middle + 1
            else:
                high = middle
        return low

    def _miss(self, steps: list[int]) -> float:
        self._hp, miss = self._stat(0, steps[0]), 0.0
        for stat, wanted in enumerate(self._wanted):
            figure = self._figure(stat, steps[stat])
            gap = max(max(wanted.low / figure, figure / wanted.high) - 1.0, 0.0)
            miss += gap * (10.0 if stat == 0 or stat == 5 else 1.0)  # These two are seen exactly.
        return miss

    def _figure(self, stat: int, steps: int) -> float:
        return self._stat(stat, steps) * (self._hp if stat == 2 or stat == 4 else 1.0)

    def _stat(self, stat: i64, steps: i64) -> float:
        born: i64 = self._born[stat]
        grown = (born + steps) * self._level // 100
        if stat == 0:
            return 1.0 if self._has_one_hp else float(grown + self._level + 10)
        tenths: i64 = 11 if stat == self._rise else 9 if stat == self._fall else 10
        return float((grown + 5) * tenths // 10)
