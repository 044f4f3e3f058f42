"""`study`: models by set-ups on shared seeds, with predictions that were sealed first."""

import contextlib
import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from pydantic import BaseModel, ValidationError

from crucible.errors import InputError, UsageError
from crucible.league.records import MEASURES, RunRow
from crucible.league.runs import MOST_MODELS, play_all, require_all_ready, require_few_enough
from crucible.league.study_file import Prediction, StudyPlan, read_plan
from crucible.league.study_results import (
    ContrastRow,
    PredictionRow,
    PredictionVerdict,
    Study,
    StudyRecord,
)
from crucible.models.deciders import Decider
from crucible.run.keywords import takes_options
from crucible.run.options import StudyOptions
from crucible.run.run import DeciderRun
from crucible.stats.contrasts import Ratio, contrast
from crucible.util.files import digest, user_path, write_atomically
from crucible.util.notes import note
from crucible.util.text import quoted

LEVEL = 0.9

_ALWAYS_EXPLORED = ("battles_won", "early_hp_lost_a_decision", "items_used")


@takes_options
def study(path: str | os.PathLike[str], **options: Unpack[StudyOptions]) -> Study:
    """Play the study that a TOML file describes, and judge its predictions.

    The first call seals the study, in a file beside it, and later calls report any edit. `seed`
    takes the place of the file's. The other options are those of `run`, and it resumes likewise.
    """
    if not isinstance(path, str | os.PathLike):
        raise UsageError("A study is given as the path of its TOML file.")
    path = user_path(path)
    plan = read_plan(path)
    options["seed"] = plan.seed if options["seed"] is None else options["seed"]
    require_few_enough(len(plan.models) * len(plan.setups) * plan.seeds)
    run = DeciderRun(options, plan.sources, MOST_MODELS)
    require_all_ready(run, plan.setups[0])
    sealed = seal(replace(plan, seed=run.seed), run.deciders, path)
    note(*plan.notes, *(f"Since it was sealed: {edit}" for edit in sealed.edits))

    fields = play_all(run, plan.setups, plan.seeds)
    cells = _Cells(fields["runs"])
    predictions = [_judged(each, stands, cells, plan.seeds) for each, stands in sealed.predictions]
    record = StudyRecord(
        kind="study",
        notes=plan.notes,
        title=plan.title,
        seal=sealed.sha256,
        edits=sealed.edits,
        predictions=predictions,
        exploratory=[*_explored(plan, predictions, cells)],
        **fields,
    )
    return Study(record)


class _Cells:
    """The runs of each model in each set-up, by seed."""

    def __init__(self, runs: Sequence[RunRow]) -> None:
        self._runs: dict[tuple[str, str], dict[int, RunRow]] = {}
        for run in runs:
            self._runs.setdefault((run.model, run.setup), {})[run.seed] = run

    def contrast(self, measure: str, models: Sequence[str], setups: Sequence[str]) -> Ratio | None:
        """Over the seeds that all of those cells have finished."""
        signed = [
            ((-1) ** (row + column), self._runs.get((model, setup), {}))
            for row, model in enumerate(models)
            for column, setup in enumerate(setups)
        ]
        shared = sorted(set.intersection(*({*runs} for _, runs in signed)))
        of = MEASURES[measure]
        terms = [(sign, of.pairs([runs[seed] for seed in shared])) for sign, runs in signed]
        return contrast(terms, of.most)


def _fields(
    measure: str, models: Sequence[str], setups: Sequence[str], found: Ratio | None
) -> dict[str, Any]:
    low, high = found.interval(LEVEL) if found else (None, None)
    value, seeds = (found.value, found.count) if found else (None, 0)
    named = {"measure": measure, "models": [*models], "setups": [*setups], "seeds": seeds}
    return named | {"value": value, "ci_low": low, "ci_high": high}


def _judged(prediction: Prediction, stands: bool, cells: _Cells, seeds: int) -> PredictionRow:
    """No verdict is given until every seed is in: the runs that end first are the worst ones."""
    about = prediction.measure, prediction.model, prediction.setup
    found = cells.contrast(*about)
    fields = _fields(*about, found)
    verdict, needed = _verdict(prediction, fields["ci_low"], fields["ci_high"]), None
    if found is None or found.count < seeds:
        verdict = "undecided"
    elif verdict == "undecided":
        needed = _seeds_needed(prediction, found)
    return PredictionRow(
        **fields,
        **{key: getattr(prediction, key) for key in ("claim", "above", "below")},
        verdict=verdict,
        seeds_needed=needed,
        exploratory=not stands,
    )


def _verdict(rule: Prediction, low: float | None, high: float | None) -> PredictionVerdict:
    if low is None or high is None:
        return "undecided"
    if (rule.above is None or low > rule.above) and (rule.below is None or high < rule.below):
        return "held"
    is_out = (rule.above is not None and high <= rule.above) or (
        rule.below is not None and low >= rule.below
    )
    return "failed" if is_out else "undecided"


def _seeds_needed(rule: Prediction, found: Ratio) -> int | None:
    bounds = [bound for bound in (rule.above, rule.below) if bound is not None]
    return found.count_to_clear(min(bounds, key=lambda bound: abs(bound - found.value)), LEVEL)


def _explored(
    plan: StudyPlan, judged: Sequence[PredictionRow], cells: _Cells
) -> Iterator[ContrastRow]:
    """Each difference, and difference of differences, about which nothing was predicted."""
    predicted = [(row.measure, {*row.models}, {*row.setups}) for row in judged]
    measures = dict.fromkeys([*_ALWAYS_EXPLORED, *(row.measure for row in judged)])
    models, setups = [*plan.models], [setup.name for setup in plan.setups]
    for measure, (rows, columns) in itertools.product(measures, ((2, 1), (1, 2), (2, 2))):
        for some in itertools.combinations(models, rows):
            for pair in itertools.combinations(setups, columns):
                about = measure, some, pair[::-1]  # A later set-up is a change to an earlier one.
                found = cells.contrast(*about)
                if found and (measure, {*some}, {*pair}) not in predicted:
                    yield ContrastRow(**_fields(*about, found))


class _Terms(BaseModel):
    """All that a study commits to. Its title, its comments and its layout are free to change."""

    seeds: int
    seed: str
    models: dict[str, str]  # Each with a hash of its code, or of its address and effort.
    setups: dict[str, dict[str, Any]]
    predictions: list[Prediction]

    @property
    def digest(self) -> str:
        return digest(self.model_dump())


class _SealFile(BaseModel):
    sha256: str
    terms: _Terms


@dataclass(frozen=True)
class Seal:
    """`predictions` has those that were sealed and those written since, with which are which."""

    sha256: str
    edits: list[str]
    predictions: list[tuple[Prediction, bool]]


def seal(plan: StudyPlan, deciders: Mapping[str, Decider], study: Path) -> Seal:
    """The seal is kept beside the study's file, and is never written over."""
    path = study.with_name(f"{study.name}.seal")
    now = _Terms(
        seeds=plan.seeds,
        seed=plan.seed,
        models={
            name: f"{source} {digest(deciders[name].identity)[:16]}"
            for name, source in plan.models.items()
        },
        setups={setup.name: setup.terms for setup in plan.setups},
        predictions=plan.predictions,
    )
    if not path.exists():
        sealed = _SealFile(sha256=now.digest, terms=now)
        write_atomically(path, sealed.model_dump_json(indent=2) + "\n")
    then = _read(path)
    later = [each for each in now.predictions if each not in then.predictions]
    predictions = [(each, _stands(each, then, now)) for each in then.predictions]
    return Seal(then.digest, _edits(then, now), predictions + [(each, False) for each in later])


def _read(path: Path) -> _Terms:
    with contextlib.suppress(OSError, ValidationError):
        sealed = _SealFile.model_validate_json(path.read_bytes())
        if sealed.sha256 == sealed.terms.digest:
            return sealed.terms
    raise InputError(
        f"The seal {path} is damaged or was edited. Put it back as it was, or copy the study to a "
        "new name and give it a new seed."
    )


def _stands(prediction: Prediction, then: _Terms, now: _Terms) -> bool:
    """Whether it is put to the very test that was promised."""
    return (
        (then.seeds, then.seed) == (now.seeds, now.seed)
        and all(then.models.get(name) == now.models.get(name) for name in prediction.model)
        and all(then.setups.get(name) == now.setups.get(name) for name in prediction.setup)
    )


def _edits(then: _Terms, now: _Terms) -> list[str]:
    edits = [
        f"The {name} went from {before} to {after}."
        for name, before, after in (
            ("number of seeds", then.seeds, now.seeds),
            ("seed", quoted(then.seed), quoted(now.seed)),
        )
        if before != after
    ]
    edits += _changes("model", then.models, now.models) + _changes(
        "set-up", then.setups, now.setups
    )
    return edits + _changes("prediction", _by_claim(then), _by_claim(now))


def _by_claim(terms: _Terms) -> dict[str, list[Prediction]]:
    everything = terms.predictions
    return {
        one.claim: [each for each in everything if each.claim == one.claim] for one in everything
    }


def _changes(kind: str, before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    return [
        f"The {kind} {quoted(name)} was "
        + ("added." if name not in before else "removed." if name not in after else "changed.")
        for name in before | after
        if before.get(name) != after.get(name)
    ]
