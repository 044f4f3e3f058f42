"""The language model that advice may ask: which it is, and what a result says of its calls."""

from collections.abc import Iterator

from crucible.errors import UsageError
from crucible.models.asker import Asker
from crucible.models.client import Client
from crucible.models.registry import model_from
from crucible.results.outline import Link, Parts, Small, Table, Text, Words, caveat
from crucible.results.records import Number, Row
from crucible.results.wording import message
from crucible.results.words import counted, shown
from crucible.run.shared_options import AdviceOptions


class CallRow(Row):
    """As the call was first made, even if this run read it from the cache."""

    model: str
    build: str | None
    outcome: str
    input_tokens: int | None
    output_tokens: int | None
    seconds: Number | None
    cost: float | None


class ModelRow(Row):
    name: str
    effort: str | None
    calls: list[CallRow]
    failure: str | None  # Why the critique went on without it.


def asker_for(options: AdviceOptions) -> Asker | None:
    if not options["llm"] and options["model"] is not None:
        raise UsageError("A model was named, and also turned off. Drop one of the two options.")
    if not options["llm"]:
        return None
    model = model_from(options["model"], effort=options["effort"], base_url=options["base_url"])
    return Asker(model, max_cost=options["max_cost"], cache=options["cache"])


def model_row(asker: Asker, failure: str | None) -> ModelRow:
    calls = [CallRow(**call.record()) for call in asker.calls]
    effort = asker.model.effort if isinstance(asker.model, Client) else None
    return ModelRow(name=asker.model.name, effort=effort, calls=calls, failure=failure)


def model_text(model: ModelRow | None) -> str:
    if model is None:
        return "No model was used."
    calls, costs = model.calls, [call.cost for call in model.calls]
    tokens = sum((call.input_tokens or 0) + (call.output_tokens or 0) for call in calls)
    cost = "cost unknown" if None in costs else f"${sum(filter(None, costs)):.4f}"
    failed = " It failed, and the run went on without it." if model.failure else ""
    return f"Model {model.name}: {counted(len(calls), 'call')}, {tokens:,} tokens, {cost}.{failed}"


def model_warning(model: ModelRow | None) -> Iterator[Parts]:
    if model and model.failure:
        yield caveat("The model failed, and the run went on without it.", Link("See why.", "model"))


def model_use(model: ModelRow | None) -> Iterator[Parts]:
    """What a model was asked, and what that cost."""
    if model is None:
        return
    yield Text([model_text(model), f"Effort: {model.effort}." if model.effort else ""])
    yield caveat(message(model.failure or ""))
    rows: list[list[Words]] = [
        [
            [row.model, Small(row.build) if row.build else ""],
            row.outcome,
            *(shown(count, "{:,}", "unknown") for count in (row.input_tokens, row.output_tokens)),
            shown(row.seconds, "{:,.1f}", "unknown"),
            shown(row.cost, "{:,.4f}", "unknown"),
        ]
        for row in model.calls
    ]
    if rows:
        columns = ["Model", "Outcome", "Tokens in", "Tokens out", "Seconds", "Dollars"]
        yield Table(columns, rows, words=["Outcome"])
