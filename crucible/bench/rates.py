"""One model's figures over some answers."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median
from typing import Any

from crucible.bench.bins import range_text
from crucible.bench.records import AnswerRow, FiguresRow, TotalsRow
from crucible.stats.rates import clustered, total, whole_total

LEAST_CHANCE = 1e-4  # Odds come rounded, and one exact zero would make a log-loss infinite.


def answered(rows: Sequence[AnswerRow]) -> list[AnswerRow]:
    return [row for row in rows if row.outcome != "failed"]


def figures_of(model: str, rows: Sequence[AnswerRow]) -> dict[str, Any]:
    """The fields of a `FiguresRow`."""
    by_replay = defaultdict(list)
    for row in answered(rows):
        by_replay[row.replay].append(row.outcome == "right")
    found = clustered([(sum(own), len(own)) for own in by_replay.values()]) if by_replay else None
    figures = FiguresRow(
        model=model,
        rating_range=range_text(row.rating for row in answered(rows) or rows),
        scenarios=sum(map(len, by_replay.values())),
        replays=len(by_replay),
        accuracy=found.rate if found else None,
        accuracy_low=found.low if found else None,
        accuracy_high=found.high if found else None,
    )
    return dict(figures)


def totals_of(model: str, rows: Sequence[AnswerRow]) -> TotalsRow:
    figures, given = figures_of(model, rows), answered(rows)
    has_odds = any(row.answer_odds is not None for row in given)
    chances = [*map(_chance, given)] if has_odds else []
    seconds = [row.seconds for row in given if row.seconds is not None]
    slots, cost = sum(row.slots for row in given), total([row.cost for row in rows])
    return TotalsRow(
        **figures,
        invalid=sum(row.outcome == "invalid" for row in rows),
        failed=len(rows) - len(given),
        slot_accuracy=sum(row.slots_right for row in given) / slots if slots else None,
        log_loss=fmean(0 - math.log(max(p, LEAST_CHANCE)) for p in chances) if chances else None,
        median_latency=median(seconds) if seconds else None,
        input_tokens=whole_total([row.input_tokens for row in given]),
        output_tokens=whole_total([row.output_tokens for row in given]),
        cost=cost,
        unpriced_failures=sum(row.unpriced_failures for row in rows),
        accuracy_per_dollar=figures["accuracy"] / cost if cost and given else None,
        builds=sorted({row.build for row in given if row.build}),
    )


def _chance(row: AnswerRow) -> float:
    """An answer with no odds was sure of itself."""
    return float(row.outcome == "right") if row.answer_odds is None else row.answer_odds
