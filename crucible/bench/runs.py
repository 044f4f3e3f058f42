"""The folder of runs: `<version>/<bin>/<model>.summary.json`."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crucible.bench import menus, sources
from crucible.bench.rates import totals_of
from crucible.bench.records import AnswerRow, AnswersRecord, ScenarioRow, SkippedRow
from crucible.bench.results import Answers
from crucible.errors import InputError, UsageError
from crucible.evaluation.opening import open_record
from crucible.evaluation.records import stamp
from crucible.util.files import digest

SUFFIX = ".summary.json"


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
    if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", plain.partition(".")[0]):  # Windows' devices.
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


def read(source: sources.Source) -> tuple[list[AnswersRecord], list[SkippedRow]]:
    named = sources.paths_of(source)
    found: dict[tuple[str, ...], AnswersRecord] = {}
    folders: dict[tuple[str, str], Path] = {}
    skipped = []
    for path, name in sources.files_in(named):
        if not name.endswith(SUFFIX) and path not in named:
            continue
        try:
            summary = open_record(path, {"answers": AnswersRecord})
        except InputError as error:
            skipped.append(sources.skipped(name, str(error).replace(str(path), "It")))
            continue
        version = summary.scenarios_hash, summary.prompt_hash
        folders.setdefault(version, path.parent.parent)
        if found.setdefault((*version, summary.model, summary.bin), summary) != summary:
            skipped.append(
                sources.skipped(name, "Another file has that model's answers in that bin.")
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
