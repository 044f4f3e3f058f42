"""`rank`: from the models' answers to their ratings."""

import hashlib
import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from crucible import defaults
from crucible.bench.bins import range_text
from crucible.bench.results import (
    PHASES,
    AnswerRow,
    AnswersRecord,
    PairRow,
    PartRow,
    Ranking,
    RankingRecord,
    RatingRow,
)
from crucible.bench.summaries import answered, figures_of, read_summaries, totals_of
from crucible.errors import UsageError
from crucible.replays.sources import Source
from crucible.results.records import SkippedRow, stamp
from crucible.run import checks
from crucible.stats import ratings

MOST_MODELS = 64

_Answers = Mapping[str, list[AnswerRow]]


def rank(source: Source = defaults.RUNS, *, seed: str | int = defaults.SEED) -> Ranking:
    """Rate the models whose summaries are in a folder that `evaluate` wrote, or in a part of it.

    They must be of one version: the same Scenarios, instructions and order of options. `seed` is
    for the bootstrap.
    """
    summaries, skipped = read_summaries(source)
    return Ranking(ranking_of(summaries, checks.seed(seed), skipped=skipped))


def ranking_of(
    summaries: Sequence[AnswersRecord],
    seed: str,
    *,
    skipped: Sequence[SkippedRow] = (),
    unfinished: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> RankingRecord:
    answers: dict[str, list[AnswerRow]] = defaultdict(list)
    for summary in sorted(summaries, key=lambda each: (each.model, each.bin)):
        answers[summary.model] += summary.answers
    if len(answers) > MOST_MODELS:
        raise UsageError(f"That is {len(answers)} models, and a ranking can have {MOST_MODELS}.")
    wins, shared = _head_to_head(answers)
    rows = sorted(_rated(answers, wins, seed), key=lambda row: (not row.comparisons, -row.rating))
    ranked = {row.model: answers[row.model] for row in rows}
    points = {row.id: row for own in answers.values() for row in answered(own)}
    total, names, first = wins.sum(axis=0), [*answers], summaries[0]
    return RankingRecord(
        **stamp(seed),
        kind="ranking",
        reproducible=all(summary.reproducible for summary in summaries),
        notes=[*notes, *_notes(rows, len(points))],
        errors=list(skipped),
        version=first.version,
        scenarios_hash=first.scenarios_hash,
        prompt_hash=first.prompt_hash,
        rating_range=range_text(row.rating for row in points.values()),
        scenarios=len(points),
        replays=len({row.replay for row in points.values()}),
        unfinished=list(unfinished),
        ratings=rows,
        by_bin=_parts(ranked, sorted({row.bin for row in points.values()}), lambda row: row.bin),
        by_phase=_parts(ranked, PHASES, lambda row: row.phase),
        by_format=_parts(ranked, sorted({*map(_format, points.values())}), _format),
        head_to_head=[
            PairRow(
                model=names[a],
                opponent=names[b],
                shared=int(shared[a, b]),
                wins=int(total[a, b]),
                losses=int(total[b, a]),
            )
            for a, b in itertools.permutations(range(len(names)), 2)
        ],
    )


def _head_to_head(answers: _Answers) -> tuple[ratings.Array, ratings.Array]:
    """Each replay's table of wins, and how many Scenarios each two models both answered."""
    marks: dict[str, dict[str, ratings.Array]] = defaultdict(dict)
    for model, rows in enumerate(answers.values()):
        for row in answered(rows):
            own = marks[row.replay].setdefault(row.id, np.zeros(len(answers)))
            own[model] = 1 if row.outcome == "right" else -1
    wins = np.zeros((max(len(marks), 1), len(answers), len(answers)))
    shared = np.zeros(wins.shape[1:])
    for place, replay in enumerate(sorted(marks)):
        table = np.stack([*marks[replay].values()])
        wins[place] = (table > 0).T.astype(float) @ (table < 0)
        shared += np.abs(table).T @ np.abs(table)
    return wins, shared


def _rated(answers: _Answers, wins: ratings.Array, seed: str) -> list[RatingRow]:
    draws = np.random.default_rng(int.from_bytes(hashlib.sha256(seed.encode()).digest()))
    won, lost = wins.sum(axis=(0, 2)), wins.sum(axis=(0, 1))
    rows = []
    for place, (found, model) in enumerate(zip(ratings.rate(wins, draws), answers, strict=True)):
        comparisons = int(won[place] + lost[place])
        rows.append(
            RatingRow(
                **dict(totals_of(model, answers[model])),
                rating=round(found.rating, 1),
                ci_low=round(found.low, 1),
                ci_high=round(found.high, 1),
                confidence=found.confidence if comparisons else 0.0,
                win_rate=float(won[place]) / comparisons if comparisons else None,
                comparisons=comparisons,
            )
        )
    return rows


def _parts(
    answers: _Answers, parts: Sequence[str], part_of: Callable[[AnswerRow], str]
) -> list[PartRow]:
    return [
        PartRow(**figures_of(model, own), part=part)
        for part in parts
        for model, rows in answers.items()
        if (own := [row for row in answered(rows) if part_of(row) == part])
    ]


def _format(row: AnswerRow) -> str:
    return f"{row.format}, open sheets" if row.open_sheets else row.format


def _notes(rows: Sequence[RatingRow], scenarios: int) -> list[str]:
    notes = ["A rating needs a second model to compare with."] if len(rows) == 1 else []
    for row in rows:
        if row.scenarios < scenarios:
            notes.append(
                f"{row.model} answered {row.scenarios:,} of the {scenarios:,} Scenarios. Its "
                "rating allows for that, and its accuracy does not."
            )
        if row.truncated:
            notes.append(
                f"{row.truncated:,} replies of {row.model} ran out of tokens, and are not scored."
            )
        if len(row.builds) > 1:
            notes.append(f"{row.model} answered with several builds: {', '.join(row.builds[:5])}.")
    return notes
