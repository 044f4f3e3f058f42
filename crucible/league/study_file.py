"""Reading a study's file."""

import difflib
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from crucible import defaults
from crucible.errors import CrucibleError, InputError
from crucible.league.records import MEASURES
from crucible.league.runs import MOST_MODELS
from crucible.league.setups import Setup, setup_from
from crucible.run import checks
from crucible.util.text import printable, quoted, text_in, unfenced

MOST_SETUPS = 8
MOST_PREDICTIONS = 100

_CURLY = str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ")
_IN_A_FILE = re.compile(r"(.+\.py)(:\w+)")

_Name = Annotated[str, AfterValidator(printable), Field(min_length=1)]
_Sentence = Annotated[str, AfterValidator(lambda text: printable(text, 300))]
_OneOrTwo = Annotated[
    list[_Name],
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
    Field(max_length=2),
]


class _TomlTable(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Prediction(_TomlTable):
    """It holds if the whole interval of its measure, or of the difference, is within its bounds."""

    claim: _Sentence
    measure: str
    model: _OneOrTwo = []
    setup: _OneOrTwo = []
    above: float | None = None
    below: float | None = None

    @model_validator(mode="after")
    def _is_a_rule(self) -> Self:
        _require_among("measure", self.measure, MEASURES)
        if self.above is None and self.below is None:
            raise ValueError("it has no rule. Give above, below or both, as in above = 0")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ValueError("nothing is both above and below those. Swap them")
        measure, is_difference = MEASURES[self.measure], max(map(len, (self.model, self.setup))) > 1
        most = measure.most * (2 if len(self.model) == len(self.setup) == 2 else 1)
        least = -most if is_difference else 0
        if not all(least <= bound <= most for bound in (self.above or 0, self.below or 0)):
            hint = ", so write 50% as 0.5" if measure.is_share else ""
            raise ValueError(f"that figure runs from {least:g} to {most:g}{hint}")
        if any(len(pair) > len({*pair}) for pair in (self.model, self.setup)):
            raise ValueError("it compares something with itself. Name two that differ")
        return self


class _Setup(_TomlTable):
    threat_notes: bool = False
    bag: Any = None
    party: str | None = None
    style: str = "shift"
    instructions: str | None = None


class _StudyFile(_TomlTable):
    title: _Sentence = ""
    seeds: int = Field(defaults.SEEDS, ge=1, le=checks.MAX_LEAGUE_RUNS)
    seed: Any = defaults.SEED
    models: Annotated[
        dict[_Name, str],
        BeforeValidator(lambda given: _by_name(given)),
        Field(min_length=1, max_length=MOST_MODELS),
    ]
    setups: dict[_Name, _Setup] = Field(
        {"game rules": _Setup()}, min_length=1, max_length=MOST_SETUPS
    )
    predictions: list[Prediction] = Field([], max_length=MOST_PREDICTIONS)

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        """A prediction need not name the only model, or the only set-up."""
        for each in self.predictions:
            for kind, named, known in (
                ("model", each.model, self.models),
                ("setup", each.setup, self.setups),
            ):
                if not named and len(known) > 1:
                    raise ValueError(f"{quoted(each.claim)} names no {kind}. Give it one, or two")
                named += [] if named else known
                for name in named:
                    _require_among(kind, name, known)
        return self


@dataclass(frozen=True)
class StudyPlan:
    """`models` are as the file gives them, and `sources` with its folder put before any path."""

    title: str
    seeds: int
    seed: str
    models: dict[str, str]
    sources: dict[str, str]
    setups: list[Setup]
    predictions: list[Prediction]
    notes: list[str]


def read_plan(path: Path) -> StudyPlan:
    try:
        file = _StudyFile.model_validate(_parse(path))
    except ValidationError as error:
        problems = (_in_words(each) for each in error.errors()[:10])
        raise InputError("\n".join([f"{path} is not a study as it stands.", *problems])) from error
    setups: list[Setup] = []
    notes: list[str] = []
    try:
        for name, given in file.setups.items():
            party = given.party and (
                given.party if "\n" in given.party else path.parent / given.party
            )
            read = {"party": party, "instructions": _instructions(path, given.instructions)}
            setup, remarks = setup_from(name, **dict(given) | read)
            setups, notes = [*setups, setup], notes + remarks
        seed = checks.seed(file.seed)
    except CrucibleError as error:
        raise InputError(f"{path}: {error}") from error
    sources = {name: _beside(path, source) for name, source in file.models.items()}
    title = file.title or printable(path.stem)
    return StudyPlan(title, file.seeds, seed, file.models, sources, setups, file.predictions, notes)


def _parse(path: Path) -> dict[str, Any]:
    text = re.sub(r"\r+\n?", "\n", text_in(path)).rstrip("\x00\x1a")
    text = unfenced(text)
    for attempt in (text, text.translate(_CURLY)):  # As a word processor leaves it.
        try:
            return tomllib.loads(attempt)
        except (ValueError, RecursionError) as error:
            why = printable(str(error), 200)
    raise InputError(f"{path} is not TOML: {why}. Mend that, or start from examples/league.")


def _instructions(study: Path, given: str | None) -> str | None:
    """The text itself, or the name of a file that holds it."""
    if given and "\n" not in given and given.strip().lower().endswith((".txt", ".md")):
        return text_in(study.parent / given.strip())
    return given


def _by_name(models: object) -> object:
    listed = [models] if isinstance(models, str) else models
    if not isinstance(listed, list):
        return models
    if not all(isinstance(each, str) for each in listed) or len({*listed}) < len(listed):
        raise ValueError('give each model once, by name, as in models = ["rules", "random"]')
    return {each: each for each in listed}


def _beside(path: Path, source: str) -> str:
    match = _IN_A_FILE.fullmatch(source.strip())
    return f"{path.parent / match[1]}{match[2]}" if match and match[1][0] != "~" else source


def _require_among(kind: str, name: str, known: Iterable[str]) -> None:
    if name not in known:
        raise ValueError(f"there is no {kind} {quoted(name)}. {_hint(name, known)}")


def _hint(name: str, known: Iterable[str]) -> str:
    near = difflib.get_close_matches(name[:100], [*known], n=1)
    return f"Did you mean {near[0]}?" if near else f"There are: {', '.join(known)}"


def _in_words(error: Any) -> str:
    parts = [str(part + 1) if isinstance(part, int) else part for part in error["loc"]]
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        inner: dict[str, type[BaseModel]] = {"setups": _Setup, "predictions": Prediction}
        table = inner.get(parts[0], _StudyFile)
        message = f"there is no such key. {_hint(parts[-1], table.model_fields)}"
    elif error["type"] in ("float_type", "int_type"):
        message = f"{message}, with no quotes, and not {printable(repr(error['input']), 40)}"
    elif error["type"] == "missing":
        message = "it is missing"
    where = printable(".".join(parts))
    return f"  {where + ': ' if where else ''}{message}{'' if message.endswith('?') else '.'}"
