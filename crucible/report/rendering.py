"""An outline as HTML. Every value of a result is escaped."""

import base64
import hashlib
import html
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from crucible.evaluation.evidence import EvidenceRow
from crucible.evaluation.evidence_outline import Battles, evidence_summary
from crucible.protocol.narrator import narrate
from crucible.protocol.replay import embedded
from crucible.report.boards import boards
from crucible.report.text import clipped, harmless, reporting_faults
from crucible.results import charts, limits, wording, words
from crucible.results.outline import Special, blocks_for, cut_text, spans_for
from crucible.results.result import Result
from crucible.reviewer import telling as reviews


def page(result: Result[Any]) -> str:
    """A whole document, which needs nothing else and may fetch nothing."""
    with reporting_faults():
        outline = result._outline()
        return _document("page.html", record=result._record, outline=outline)


def page_parts(result: Result[Any]) -> tuple[str, str]:
    """Its title, as text, and its body, as the app words them. It has `styles` and `scripts`."""
    with reporting_faults(), wording.for_the_app():
        outline = result._outline()
        body = _render("page.html", record=result._record, outline=outline, outer="body.html")
    return harmless(" ".join(outline.title.split())), body


def fragment(result: Result[Any]) -> str:
    """The summary, for a notebook."""
    with reporting_faults():
        parts = result._outline().summary(result._record)
        return _render("fragment.html", parts=parts, style=_static("figures.css"))


def evidence_fragment(rows: Sequence[EvidenceRow], battles: Battles) -> str:
    with reporting_faults():
        parts = evidence_summary(rows, battles)
        return _render("fragment.html", parts=parts, style=_static("figures.css"))


def replay_page(log: str, names: tuple[str, str]) -> str:
    """One battle in the viewer. The page holds its log as a replay that is downloaded does."""
    return _document("replay.html", log=log, names=names, embedded=Markup(embedded(log, names)))


def styles() -> Markup:
    return _static("figures.css") + _static("page.css") + _static("viewer.css")


def scripts() -> Markup:
    return _static("page.js") + _static("viewer.js")


def _document(name: str, **values: object) -> str:
    style, script = styles(), scripts()
    policy = (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return _render(name, style=style, script=script, policy=policy, **values)


def _render(name: str, **values: object) -> str:
    return harmless(environment().get_template(name).render(values))


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.PackageLoader("crucible.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=clipped,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    made.filters.update(
        counted=words.counted,
        kind=_kind,
        message=wording.message,
        number=words.number,
        percent=words.percent,
        points=words.points,
        sets=words.sets_in,
        text=_as_text,
    )
    made.globals.update(
        blocks_for=blocks_for,
        boards=boards,
        charts=charts,
        cut_text=cut_text,
        document=_document,
        limits=limits,
        narrate=narrate,
        reviews=reviews,
        spans_for=spans_for,
        special=_special,
        worded=wording.worded,
    )
    return made


def _kind(part: object) -> str:
    """The name of a block's or a span's class. Every sort of Chart is drawn alike."""
    return "Chart" if isinstance(part, charts.Chart) else type(part).__name__


def _as_text(text: str) -> Markup:
    """For between tags, where quotation marks need no escaping. Never for an attribute."""
    return Markup(html.escape(str(clipped(text)), quote=False))


def _special(block: Special) -> Markup:
    file, macro = block.macro.split(".")
    module = environment().get_template(f"parts/{file}.html").module
    return Markup(getattr(module, macro)(*block.arguments))


@cache
def _static(name: str) -> Markup:
    return Markup((files("crucible.report") / "static" / name).read_text(encoding="utf-8"))


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
