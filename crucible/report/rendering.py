"""Filling the templates. Every value of a result is escaped."""

import base64
import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files

import jinja2
import pandas as pd
from markupsafe import Markup

from crucible.bench import results as benched
from crucible.critic import results as critiques
from crucible.designer import fitness
from crucible.designer import results as designer
from crucible.evaluation import field as fields
from crucible.evaluation import results as evaluations
from crucible.evaluation.evidence import EvidenceRow
from crucible.experiments import comparison as comparisons
from crucible.league import probe_results, study_results
from crucible.league import results as league_results
from crucible.protocol.narrator import narrate
from crucible.protocol.replay import embedded
from crucible.report import (
    benches,
    charts,
    designs,
    evidence,
    leagues,
    limits,
    rivals,
    summaries,
    text,
)
from crucible.report.boards import boards
from crucible.report.text import reporting_faults
from crucible.results.battles import points
from crucible.results.records import Record
from crucible.reviewer import results as reviews
from crucible.scouting import preparation
from crucible.scouting import results as scouting


def page(record: Record) -> str:
    """A whole document, which needs nothing else and may fetch nothing."""
    return _document(f"kinds/{record.kind}.html", record=record, frame="page.html")


def page_parts(record: Record) -> tuple[str, str]:
    """Its title, as text, and its body, for a page that has `styles` and `scripts` of its own."""
    whole = _render(
        f"kinds/{record.kind}.html", record=record, frame="page.html", outer="parts.html"
    )
    title, _, body = whole.partition("</title>")
    return Markup(title).striptags(), body


def styles() -> Markup:
    return _static("figures.css") + _static("page.css") + _static("viewer.css")


def scripts() -> Markup:
    return _static("page.js") + _static("viewer.js")


def replay_page(log: str, names: tuple[str, str]) -> str:
    """One battle in the viewer. The page holds its log as a replay that is downloaded does."""
    return _document("replay.html", log=log, names=names, embedded=Markup(embedded(log, names)))


def fragment(record: Record, remarks: Sequence[str]) -> str:
    """The answer alone, for a notebook."""
    frame = {"frame": "fragment.html", "style": _static("figures.css"), "remarks": remarks}
    return _render(f"kinds/{record.kind}.html", record=record, **frame)


def evidence_fragment(rows: Sequence[EvidenceRow], battles: Callable[[], pd.DataFrame]) -> str:
    return _render(
        "evidence.html", rows=rows, battles=battles, style=_static("figures.css"), remarks=[]
    )


def _document(name: str, **values: object) -> str:
    style, script = styles(), scripts()
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return _render(name, style=style, script=script, policy=policy, **values)


def _render(name: str, **values: object) -> str:
    template = environment().get_template(name)
    with reporting_faults():
        return text.harmless(template.render(values))


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.PackageLoader("crucible.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=text.clipped,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    made.filters.update(
        counted=text.counted, number=text.number, percent=text.percent, points=points
    )
    made.globals.update(
        evidence_of=evidence,
        benched=benched,
        benches=benches,
        boards=boards,
        document=_document,
        charts=charts,
        comparisons=comparisons,
        critiques=critiques,
        designer=designer,
        designs=designs,
        evaluations=evaluations,
        fields=fields,
        fitness=fitness,
        league=league_results,
        probes=probe_results,
        studies=study_results,
        leagues=leagues,
        limits=limits,
        narrate=narrate,
        preparation=preparation,
        reviews=reviews,
        scouting=scouting,
        rivals=rivals,
        summaries=summaries,
    )
    return made


@cache
def _static(name: str) -> Markup:
    return Markup((files("crucible.report") / "static" / name).read_text(encoding="utf-8"))


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
