"""A result's main Chart or Graph, in matplotlib."""

from typing import TYPE_CHECKING, Any

from crucible.report.text import reporting_faults
from crucible.results import limits
from crucible.results.charts import Chart, Graph, Line
from crucible.results.result import Result
from crucible.util.text import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKS = {"up": ("#2b7bc4", "^"), "down": ("#cf6410", "v"), "level": ("#7b828c", "o")}
_GREY = _MARKS["level"][0]
_LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
_LONGEST_LABEL = 48


def plot(result: Result[Any], ax: "Axes | None") -> "Axes":
    with reporting_faults():
        figures = result._plotted()
    return _plot_graph(figures, ax) if isinstance(figures, Graph) else _plot_chart(figures, ax)


def _plot_chart(chart: Chart, ax: "Axes | None") -> "Axes":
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
    return printable(f"{line.label} ({line.aside})" if line.aside else line.label, _LONGEST_LABEL)


def _plot_graph(graph: Graph, ax: "Axes | None") -> "Axes":
    ax = ax or _new_axes(4)
    for each in graph.series:
        style: dict[str, Any] = {"color": f"C{each.colour % 10}"}
        if each.band:
            ax.fill_between(each.x, *each.band, alpha=0.1, linewidth=0, **style)
        marked = None if each.marked is None else [*each.marked]
        style |= {"linestyle": each.stroke, "marker": "o", "markevery": marked}
        # A legend leaves out a label that starts with an underscore.
        ax.plot(each.x, each.y, label=printable(each.label, _LONGEST_LABEL).lstrip("_"), **style)
    if graph.x_ticks:
        ax.set_xticks(graph.x_ticks)
    ax.set_yticks(graph.y_ticks, [f"{100 * tick:g}%" for tick in graph.y_ticks], **_LITERAL)
    ax.set(xlabel=graph.x_label, ylabel=graph.y_label)
    ax.set_title(graph.title, loc="left")
    if graph.series:
        for text in ax.legend(frameon=False).get_texts():
            text.set(**_LITERAL)
    ax.grid(axis="y", alpha=0.25)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _new_axes(height: float) -> "Axes":
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(8, height), layout="constrained")[1]
