"""Opening a result file of any kind."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from crucible.bench.records import AnswersRecord, RankingRecord, ScenariosRecord
from crucible.bench.results import Answers, Ranking, Scenarios
from crucible.comparison.records import ComparisonRecord
from crucible.comparison.results import Comparison
from crucible.critic.records import CritiqueRecord
from crucible.critic.results import Critique
from crucible.designer.records import DesignRecord
from crucible.designer.results import Design
from crucible.evaluation import records
from crucible.evaluation.opening import open_record
from crucible.evaluation.results import Duel, Evaluation, Verification
from crucible.league.records import LeagueRecord, ProbeRecord, StudyRecord
from crucible.league.results import League, Probe, Study

_OPENING = re.compile(rb'[\xef\xbb\xbf\xfe\xff\s]*\{\s*"')  # After any byte-order mark.

AnyResult = (
    Evaluation
    | Duel
    | Verification
    | Comparison
    | Critique
    | Design
    | Scenarios
    | Answers
    | Ranking
    | League
    | Study
    | Probe
)

_KINDS: dict[str, tuple[Callable[[Any], AnyResult], type[records.Record]]] = {
    "evaluation": (Evaluation, records.EvaluationRecord),
    "duel": (Duel, records.DuelRecord),
    "verification": (Verification, records.VerificationRecord),
    "comparison": (Comparison, ComparisonRecord),
    "critique": (Critique, CritiqueRecord),
    "design": (Design, DesignRecord),
    "scenarios": (Scenarios, ScenariosRecord),
    "answers": (Answers, AnswersRecord),
    "ranking": (Ranking, RankingRecord),
    "league": (League, LeagueRecord),
    "study": (Study, StudyRecord),
    "probe": (Probe, ProbeRecord),
}


def load(path: str | os.PathLike[str]) -> AnyResult:
    """Open a result that any release of crucible up to this one saved."""
    kinds = {kind: record for kind, (_, record) in _KINDS.items()}
    record = open_record(Path(path).expanduser(), kinds, are_all=True)
    return _KINDS[record.kind][0](record)


def looks_like_a_result(path: str) -> bool:
    """Whether it names a file of JSON, rather than a paste or anything else."""
    try:
        file = Path(path).expanduser()
        if not file.is_file():
            return False
        with file.open("rb") as opened:
            return _OPENING.match(opened.read(1024).replace(b"\0", b"")) is not None
    except (OSError, RuntimeError, ValueError):
        return False
