"""`rank`: from each model's answers to its figures and its rating.

A model's answers are kept in `<version>/<bin>/<model>.summary.json`.
"""

import hashlib
import itertools
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median
from typing import Any, Unpack

import numpy as np

from crucible import defaults
from crucible.bench import menus
from crucible.bench.bins import range_text
from crucible.bench.ranking_records import (
    AnswerRow,
    AnswersRecord,
    FiguresRow,
    PairRow,
    PartRow,
    RankingRecord,
    RatingRow,
    TotalsRow,
)
from crucible.bench.ranking_results import Answers, Ranking
from crucible.bench.results import PHASES, ScenarioRow
from crucible.errors import InputError, UsageError
from crucible.replays import sources
from crucible.replays.sources import Source
from crucible.results.loading import load_kind
from crucible.results.records import SkippedRow, stamp
from crucible.run.keywords import takes_options
from crucible.run.shared_options import SeedOptions
from crucible.stats import ratings
from crucible.stats.rates import clustered, total, whole_total
from crucible.util.files import digest, is_reserved

MOST_MODELS = 64

_Answers = Mapping[str, list[AnswerRow]]

SUFFIX = ".summary.json"


LEAST_CHANCE = 1e-4  # Odds come rounded, and one exact zero would make a log-loss infinite.


@takes_options
def rank(source: Source = defaults.RUNS, **options: Unpack[SeedOptions]) -> Ranking:
    """Rate the models whose summaries are in a folder that `evaluate` wrote, or in a part of it.

    They must be of one version: the same Scenarios, instructions and order of options. `seed` is
    for the bootstrap.
    """
    summaries, skipped = read_summaries(source)
    return Ranking(ranking_of(summaries, str(options["seed"]), skipped=skipped))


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


@dataclass(frozen=True)
class BenchVersion:
    """What runs must share to be pooled."""

    scenarios_hash: str
    prompt_hash: str
    instructions: str
    seed: str

    @property
    def name(self) -> str:
        return f"{self.scenarios_hash[:8]}-{self.prompt_hash[:8]}"

    def summaries(
        self, model: str, rows: Sequence[AnswerRow], **fields: Any
    ) -> Iterator[AnswersRecord]:
        """One for each bin."""
        for label in sorted({row.bin for row in rows}):
            own = [row for row in rows if row.bin == label]
            yield AnswersRecord(
                **stamp(self.seed),
                **fields,
                kind="answers",
                notes=[],
                errors=[],
                version=self.name,
                scenarios_hash=self.scenarios_hash,
                prompt_hash=self.prompt_hash,
                model=model,
                bin=label,
                instructions=self.instructions,
                totals=totals_of(model, own),
                answers=own,
            )


def version_of(scenarios: Sequence[ScenarioRow], instructions: str, seed: str) -> BenchVersion:
    rows = hashlib.sha256()
    for row in scenarios:
        rows.update(row.model_dump_json().encode())
    return BenchVersion(
        rows.hexdigest(), digest([menus.LAYOUT, instructions, seed]), instructions, seed
    )


def file_name(model: str) -> str:
    """Plain enough for any file system, and different for each model."""
    plain = re.sub(r"[^a-z0-9.]+", "-", model.lower())[:60].strip("-.")
    if is_reserved(plain):
        plain = f"model-{plain}"
    return model if plain == model else f"{plain or 'model'}-{digest(model)[:6]}"


def replace_summaries(folder: Path, model: str, summaries: Sequence[AnswersRecord]) -> None:
    """`folder` is a version's. No earlier summary of the model's is left beside them."""
    name = file_name(model) + SUFFIX
    for summary in summaries:
        Answers(summary).save(folder / summary.bin / name)
    for path in folder.glob(f"*/{name}"):
        if path.parent.name not in {summary.bin for summary in summaries}:
            path.unlink()


def read_summaries(source: sources.Source) -> tuple[list[AnswersRecord], list[SkippedRow]]:
    named = sources.paths_of(source)
    found: dict[tuple[str, ...], AnswersRecord] = {}
    folders: dict[tuple[str, str], Path] = {}
    skipped = []
    for path, name in sources.files_in(named):
        if not name.endswith(SUFFIX) and path not in named:
            continue
        try:
            summary: AnswersRecord = load_kind(path, "answers")._record
        except InputError as error:
            skipped.append(SkippedRow.of(name, str(error).replace(str(path), "It")))
            continue
        version = summary.scenarios_hash, summary.prompt_hash
        folders.setdefault(version, path.parent.parent)
        if found.setdefault((*version, summary.model, summary.bin), summary) != summary:
            skipped.append(
                SkippedRow.of(name, "Another file has that model's answers in that bin.")
            )
    if len(folders) > 1:
        raise UsageError(
            "Those runs differ in their Scenarios, instructions or seed, so they cannot be pooled. "
            "Rank one of:\n" + "\n".join(f"  {folder}" for folder in [*folders.values()][:20])
        )
    if not found:
        why = (f"{row.file}: {row.reason}" for row in skipped[:10])
        raise InputError(
            "\n".join([f"There is no *{SUFFIX} to rank. Run `crucible bench eval`.", *why])
        )
    return [*found.values()], skipped


def answered(rows: Sequence[AnswerRow]) -> list[AnswerRow]:
    return [row for row in rows if row.outcome not in ("failed", "truncated")]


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
    replied = [row for row in rows if row.outcome != "failed"]
    has_odds = any(row.answer_odds is not None for row in given)
    chances = [*map(_chance, given)] if has_odds else []
    seconds = [row.seconds for row in given if row.seconds is not None]
    slots, cost = sum(row.slots for row in given), total([row.cost for row in rows])
    return TotalsRow(
        **figures,
        invalid=sum(row.outcome == "invalid" for row in rows),
        failed=len(rows) - len(replied),
        truncated=len(replied) - len(given),
        slot_accuracy=sum(row.slots_right for row in given) / slots if slots else None,
        log_loss=fmean(0 - math.log(max(p, LEAST_CHANCE)) for p in chances) if chances else None,
        median_latency=median(seconds) if seconds else None,
        input_tokens=whole_total([row.input_tokens for row in replied]),
        output_tokens=whole_total([row.output_tokens for row in replied]),
        cost=cost,
        unpriced_failures=sum(row.unpriced_failures for row in rows),
        accuracy_per_dollar=figures["accuracy"] / cost if cost and given else None,
        builds=sorted({row.build for row in given if row.build}),
    )


def _chance(row: AnswerRow) -> float:
    """An answer with no odds was sure of itself."""
    return float(row.outcome == "right") if row.answer_odds is None else row.answer_odds
