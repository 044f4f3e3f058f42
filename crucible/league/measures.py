"""What is measured of a model in a set-up. Each measure is a sum over its runs, over another."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from crucible.league.game.trainers import TRAINERS
from crucible.league.playing import LoggedDecision, RunLog
from crucible.league.records import FigureRow, LeagueMatchupRow, RunRow
from crucible.stats.rates import total
from crucible.stats.ratios import Pairs, contrast

_EARLY = [trainer.name for trainer in TRAINERS[:2]]


@dataclass(frozen=True)
class Measure:
    label: str
    of: Callable[[RunRow], tuple[float | None, float]]
    is_share: bool = False
    most: float = math.inf

    def pairs(self, runs: Sequence[RunRow]) -> Pairs:
        """A run whose figure is unknown counts for nothing."""
        return [(0, 0) if top is None else (top, bottom) for top, bottom in map(self.of, runs)]


def _a_run(label: str, field: str, most: float = math.inf) -> Measure:
    return Measure(label, lambda run: (getattr(run, field), 1), most=most)


def _ratio(label: str, field: str, among: str = "decisions", *, is_share: bool = True) -> Measure:
    most = 1 if is_share else math.inf
    return Measure(label, lambda run: (getattr(run, field), getattr(run, among)), is_share, most)


def _beat(place: int) -> Measure:
    return Measure(
        f"Beat {TRAINERS[place].name}", lambda run: (run.battles_won > place, 1), True, 1
    )


FALLS = {f"beat_{each.name.lower()}": _beat(place) for place, each in enumerate(TRAINERS)}
MEASURES = {
    "battles_won": _a_run("Battles won a run", "battles_won", len(TRAINERS)),
    **FALLS,
    "hp_lost_a_decision": _ratio("HP lost a decision", "hp_lost", is_share=False),
    "early_hp_lost_a_decision": _ratio(
        "HP lost a decision, first two battles", "early_hp_lost", "early_decisions", is_share=False
    ),
    "hp_lost_a_turn": _ratio("HP lost a turn that was chosen", "hp_lost", "turns", is_share=False),
    "attack_share": _ratio("Attacks", "attacks"),
    "switch_share": _ratio("Switches", "switches"),
    "item_share": _ratio("Items", "items_used"),
    "stay_share": _ratio("Free switches declined", "stays"),
    "items_used": _a_run("Items used a run", "items_used"),
    "items_at_half": _a_run("Items used at half HP or more, a run", "items_at_half"),
    "items_at_half_share": _ratio("Items at half HP or more", "items_at_half"),
    "clear_kos_taken": _ratio("Clear KOs taken", "clear_kos_taken", "clear_kos"),
    "foe_kos_taken": _ratio("Sure KOs that the foe went for", "foe_kos_taken", "foe_kos"),
    "criticals": _a_run("Critical hits a run", "criticals"),
    "foe_criticals": _a_run("The foe's critical hits a run", "foe_criticals"),
    "misses": _a_run("Misses a run", "misses"),
    "foe_misses": _a_run("The foe's misses a run", "foe_misses"),
    "invalid_share": _ratio("Invalid answers", "invalid"),
}
# These are plain summaries, with no interval.
USAGE = {
    "peak_potion_odds": "Peak odds for a potion",
    "median_latency": "Median decision time",
    "total_latency": "Total decision time",
    "cost": "Cost",
}


def run_row(model: str, setup: str, seed: int, log: RunLog) -> RunRow:
    entries = log.entries
    early, kinds = [e for e in entries if e.trainer in _EARLY], Counter(e.kind for e in entries)
    clear, foes = Counter(e.took_clear_ko for e in entries), Counter(e.foe_took_ko for e in entries)
    return RunRow(
        model=model,
        setup=setup,
        seed=seed,
        **log.ending,
        decisions=len(entries),
        turns=sum(entry.moment == "turn" for entry in entries),
        hp_lost=sum(entry.hp_lost for entry in entries),
        early_decisions=len(early),
        early_hp_lost=sum(entry.hp_lost for entry in early),
        attacks=kinds["move"],
        switches=kinds["switch"],
        stays=kinds["stay"],
        items_used=kinds["item"],
        items_at_half=sum((entry.patient_hp or 0) >= 0.5 for entry in entries),
        clear_kos=clear[True] + clear[False],
        clear_kos_taken=clear[True],
        foe_kos=foes[True] + foes[False],
        foe_kos_taken=foes[True],
        invalid=sum(entry.outcome == "invalid" for entry in entries),
        peak_potion_odds=_peak([entry.potion_odds for entry in entries]),
        seconds=total([entry.seconds for entry in entries]),
        cost=total([entry.cost for entry in entries]),
    )


def figure_rows(runs: Sequence[RunRow], entries: Sequence[LoggedDecision]) -> Iterator[FigureRow]:
    """Of one model in one set-up, with 95% intervals."""
    labels: dict[str, Any] = {"model": runs[0].model, "setup": runs[0].setup, "runs": len(runs)}
    for name, measure in MEASURES.items():
        found = contrast([(1, measure.pairs(runs))], measure.most)
        low, high = (
            found.interval(0.95) if found and (found.error or name in FALLS) else (None, None)
        )
        if low is not None and high is not None:
            low, high = max(low, 0), min(high, measure.most)
        value = found.value if found else None
        yield FigureRow(measure=name, value=value, ci_low=low, ci_high=high, **labels)
    times = [entry.seconds for entry in entries if entry.seconds is not None]
    usage = (
        _peak([run.peak_potion_odds for run in runs]),
        round(statistics.median(times), 4) if times else None,
        total([run.seconds for run in runs]),
        total([run.cost for run in runs]),
    )
    for name, value in zip(USAGE, usage, strict=True):
        yield FigureRow(measure=name, value=value, ci_low=None, ci_high=None, **labels)


def matchup_rows(
    model: str, setup: str, entries: Sequence[LoggedDecision]
) -> list[LeagueMatchupRow]:
    """By who was out at the last choice of a turn, the costliest first."""
    decisions, lost = Counter[tuple[str, str, str]](), Counter[tuple[str, str, str]]()
    meeting = None
    for entry in entries:
        if entry.moment == "turn" or meeting is None:
            meeting = entry.trainer, entry.pokemon, entry.foe
            decisions[meeting] += 1
        lost[meeting] += entry.hp_lost
    return [
        LeagueMatchupRow(
            model=model,
            setup=setup,
            trainer=trainer,
            pokemon=pokemon,
            foe=foe,
            decisions=decisions[trainer, pokemon, foe],
            hp_lost=hp,
        )
        for (trainer, pokemon, foe), hp in lost.most_common()
    ]


def _peak(odds: Sequence[float | None]) -> float | None:
    return max((each for each in odds if each is not None), default=None)
