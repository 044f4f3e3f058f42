"""From the logs of runs to the rows of a result."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from crucible.league.game.trainers import TRAINERS
from crucible.league.playing import LoggedDecision, RunLog
from crucible.league.results import FALLS, MEASURES, USAGE, FigureRow, LeagueMatchupRow, RunRow
from crucible.stats.rates import total
from crucible.stats.ratios import contrast

_EARLY = [trainer.name for trainer in TRAINERS[:2]]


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
        truncated=sum(entry.outcome == "truncated" for entry in entries),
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
