"""Sealing a study before its first run, and finding what has been changed since."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from crucible.errors import InputError
from crucible.league.study_file import Prediction, StudyPlan
from crucible.models.deciders import Decider
from crucible.util.files import digest, write_atomically
from crucible.util.text import quoted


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
