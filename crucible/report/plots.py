"""A result's headline Chart, or a curve of its own, in matplotlib."""

import itertools
from typing import TYPE_CHECKING, Any

from crucible.designer.results import DesignRecord
from crucible.errors import UsageError
from crucible.league.probe_results import ProbeRecord
from crucible.report import benches, leagues, limits, rivals
from crucible.report.charts import HEADLINES, Chart, Line
from crucible.report.designs import SERIES, Curve
from crucible.report.text import reporting_faults
from crucible.results.records import Record
from crucible.reviewer.results import ReviewRecord
from crucible.util.text import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HEADLINES = HEADLINES | dict.fromkeys(("ranking", "answers"), benches.headline)
_HEADLINES |= dict.fromkeys(("league", "study"), leagues.figures)
_HEADLINES |= {"scouting": rivals.usage, "preparation": rivals.choices}
_MARKS = {"up": ("#2b7bc4", "^"), "down": ("#cf6410", "v"), "level": ("#7b828c", "o")}
_GREY = _MARKS["level"][0]
_STROKES = {"best": (_MARKS["up"][0], "solid", "o"), "mean": (_GREY, "dashed", "s")}
_LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
_LONGEST_LABEL = 48


def plot(record: Record, ax: "Axes | None") -> "Axes":
    if isinstance(record, DesignRecord):
        return _plot_curve(Curve(record.generations), ax or _new_axes(4))
    if isinstance(record, ProbeRecord):
        return _plot_healing(record, ax or _new_axes(4))
    if isinstance(record, ReviewRecord):
        return _plot_chances(record, ax or _new_axes(4))
    if record.kind not in _HEADLINES:
        raise UsageError("This result has nothing to plot. Print it, or use its report.")
    with reporting_faults():
        chart = _HEADLINES[record.kind](record)
    lines = chart.lines[: limits.CHARTED]
    ax = ax or _new_axes(1.3 + 0.3 * len(lines))

    _draw_axis(ax, chart)
    for row, line in enumerate(lines):
        colour, marker = _MARKS[chart.lean(line)]
        ax.hlines(row, chart.within(line.low), chart.within(line.high), color=colour, linewidth=2)
        ax.plot(chart.within(line.value), row, marker=marker, color=colour, clip_on=False)
        figure = f"{printable(chart.figure(line.value), 10)}  {line.outcome}".strip()
        beside = ax.get_yaxis_transform()
        ax.text(1.02, row, figure, transform=beside, va="center", fontsize="small", **_LITERAL)
    ax.set_yticks(range(len(lines)), [*map(_label, lines)], **_LITERAL)
    ax.set_ylim(max(len(lines), 1) - 0.5, -0.5)
    if not lines:
        ax.set_title("Nothing was measured", loc="left")
    elif len(lines) < len(chart.lines):
        ax.set_title(f"The first {len(lines)} of {len(chart.lines):,}", loc="left")
    return ax


def _new_axes(height: float) -> "Axes":
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(8, height), layout="constrained")[1]


def _plot_curve(curve: Curve, ax: "Axes") -> "Axes":
    for name, values in curve.series.items():
        colour, dashes, mark = _STROKES[name]
        marker = mark if curve.is_marked else ""
        ax.plot(values, color=colour, linestyle=dashes, marker=marker, label=SERIES[name])
    ax.set_xticks(curve.numbered)
    ax.set_yticks(curve.ticks, [*map(curve.tick, curve.ticks)], **_LITERAL)
    ax.set_xlabel("Generation")
    ax.set_ylabel("Fitness")
    title = "Fitness in the search, which flatters" if curve.rows else "Nothing was measured"
    ax.set_title(title, loc="left")
    ax.legend(loc="lower right", frameon=False)
    ax.grid(axis="y", alpha=0.25)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _plot_healing(record: ProbeRecord, ax: "Axes") -> "Axes":
    """A colour for each model, and a dash for each count of potions."""
    for colour, (model, rows) in enumerate(leagues.by_model(record).items()):
        counts = dict.fromkeys(row.potions for row in rows)
        for potions, dashes in zip(counts, itertools.cycle(("solid", "dashed", "dotted"))):
            own = [row for row in rows if row.potions == potions]
            hp, style = [row.hp or 0 for row in own], f"C{colour % 10}"
            label = printable(f"{model}, {potions} left", _LONGEST_LABEL).lstrip("_")
            ax.plot(hp, [row.odds for row in own], "o", color=style, linestyle=dashes, label=label)
            lows, highs = [row.odds_low for row in own], [row.odds_high for row in own]
            ax.fill_between(hp, lows, highs, color=style, alpha=0.1, linewidth=0)
    ax.set(xlim=(0, 100), ylim=(0, 1), xlabel="The active Pokémon's HP, in percent")
    ax.set_ylabel("Odds of healing, with 95% intervals")
    for text in ax.legend(frameon=False).get_texts() if record.healing else ():
        text.set(**_LITERAL)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _plot_chances(record: ReviewRecord, ax: "Axes") -> "Axes":
    """A line for each game, with a dot for each mistake."""
    for review in record.reviews()[: limits.IN_A_NOTEBOOK]:
        label = printable(f"{review.player}: {review.game.game}", _LONGEST_LABEL).lstrip("_")
        mistaken = {row.turn for row in review.mistakes if row.side == review.side}
        marked = [place for place, turn in enumerate(review.curve) if turn in mistaken]
        ax.plot([*review.curve], [*review.curve.values()], "o-", markevery=marked, label=label)
    ax.axhline(0.5, color=_GREY, linewidth=1)
    ax.set(ylim=(0, 1), xlabel="Turn", ylabel="Chance of winning, with a dot for a mistake")
    for text in ax.legend(frameon=False).get_texts():
        text.set(**_LITERAL)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _draw_axis(ax: "Axes", chart: Chart) -> None:
    ax.set_xticks(chart.ticks, [*map(chart.tick, chart.ticks)], **_LITERAL)
    ax.set_xlim(chart.ticks[0], chart.ticks[-1])
    band = ". The band is the margin" if chart.margin else ""
    ax.set_xlabel(f"{chart.measure}, with 95% intervals{band}", **_LITERAL)
    ax.axvline(chart.even, color=_GREY, linewidth=1)
    if chart.margin:
        edges = chart.within(-chart.margin), chart.within(chart.margin)
        ax.axvspan(*edges, color=_GREY, alpha=0.15, linewidth=0)
    ax.grid(axis="x", alpha=0.25)
    ax.tick_params(axis="y", length=0)
    ax.spines[["left", "top", "right"]].set_visible(False)


def _label(line: Line) -> str:
    return printable(f"{line.label} ({line.note})" if line.note else line.label, _LONGEST_LABEL)
