"""Each model's figures, and the folder that holds them: `<version>/<bin>/<model>.summary.json`."""

import hashlib
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median
from typing import Any

from crucible.bench import menus
from crucible.bench.bins import range_text
from crucible.bench.results import (
    AnswerRow,
    Answers,
    AnswersRecord,
    FiguresRow,
    ScenarioRow,
    TotalsRow,
)
from crucible.errors import InputError, UsageError
from crucible.replays import sources
from crucible.results.loading import load_kind
from crucible.results.records import SkippedRow, stamp
from crucible.stats.rates import clustered, total, whole_total
from crucible.util.files import digest, is_reserved

SUFFIX = ".summary.json"


LEAST_CHANCE = 1e-4  # Odds come rounded, and one exact zero would make a log-loss infinite.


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
