"""Results in a notebook: their plots, and the fragments that they draw themselves as."""

import io
import re

import matplotlib
import pytest
from helpers.samples import (
    KINDS,
    Document,
    crowded,
    evolved,
    loaded,
    sample,
    with_an_idle_move,
    with_suffix,
)
from matplotlib import pyplot
from matplotlib.figure import Figure

import crucible

NOT_CHARTED = ["verification", "design", "scenarios", "probe", "review", "calculation"]
NOT_CHARTED += ["spread", "threats"]
PLOTTED = [kind for kind in KINDS if kind not in NOT_CHARTED]


@pytest.mark.parametrize("kind", PLOTTED)
def test_a_plot_is_drawn_on_the_axes_given_and_reads_no_name_as_maths(kind, tmp_path):
    ax = Figure(dpi=30).subplots()
    assert loaded(with_suffix(sample(kind), r"$\no{$"), tmp_path).plot(ax=ax) is ax
    ax.figure.savefig(io.BytesIO())
    assert any(r"$\no{$" in label.get_text() for label in ax.get_yticklabels())


def test_a_plot_makes_its_own_figure_and_has_the_strengths_in_order(tmp_path):
    matplotlib.use("agg")
    result = loaded(sample("gauntlet"), tmp_path)
    ax = result.plot()
    pyplot.close(ax.figure)
    assert [label.get_text() for label in ax.get_yticklabels()] == [*result.strength["team"]]
    spans = [[*each.get_segments()[0][:, 0]] for each in ax.collections]
    assert spans == result.strength[["ci_low", "ci_high"]].values.tolist()


@pytest.mark.parametrize(("count", "title"), [(0, "Nothing was"), (70, "first 64 of 70")])
def test_a_plot_says_when_it_is_empty_or_cut(count, title, tmp_path):
    fields = crowded(70)
    fields |= {"strength": fields["strength"][:count]}
    assert title in loaded(fields, tmp_path).plot(ax=Figure().subplots()).get_title("left")


@pytest.mark.parametrize("count", [0, 1, 3000])
def test_a_design_plots_its_best_and_mean_fitness_in_different_strokes(count, tmp_path):
    result, ax = loaded(evolved(count), tmp_path), Figure(dpi=30).subplots()
    best, mean = result.plot(ax=ax).lines
    assert [*best.get_ydata()] == [*result.generations["best_fitness"]]
    assert [*mean.get_ydata()] == [*result.generations["mean_fitness"]]
    assert best.get_linestyle() != mean.get_linestyle()
    assert ("flatters" if count else "Nothing was") in ax.get_title("left")


def test_a_review_plots_the_chance_of_winning_to_the_result(tmp_path):
    result = loaded(with_suffix(sample("review"), "$^$"), tmp_path)
    ax = result.plot(ax=Figure(dpi=30).subplots())
    ax.figure.savefig(io.BytesIO())
    assert [*ax.lines[0].get_ydata()] == [*result.turns["win_chance"], 0]


def test_a_verification_has_nothing_to_plot(tmp_path):
    with pytest.raises(crucible.UsageError, match="nothing to plot"):
        loaded(sample("verification"), tmp_path).plot()


@pytest.mark.parametrize("kind", KINDS)
def test_a_fragment_is_small_and_keeps_its_styles_to_itself(kind, tmp_path):
    fragment = loaded(sample(kind), tmp_path)._repr_html_()
    assert len(re.sub(r'srcdoc="[^"]*"', "", fragment)) < 20_000
    assert not {"script", "html", "link", "h1"} & {*Document(fragment).tags}
    style = re.search("<style>(.*)</style>", fragment, re.DOTALL)[1]
    rules = re.findall(r"([^{}]+)\{", re.sub(r"/\*.*?\*/|@media.*|\(.*?\)", "", style))
    assert all(each.strip().startswith(".crucible") for rule in rules for each in rule.split(","))


def test_evidence_draws_itself_even_if_there_is_none(tmp_path):
    assert "Never used: Spikes" in loaded(with_an_idle_move(), tmp_path).evidence._repr_html_()
    assert "no evidence" in loaded(sample("evaluation"), tmp_path).evidence._repr_html_()


def test_a_probe_plots_a_line_for_each_model_and_count_of_potions(tmp_path):
    ax = loaded(with_suffix(sample("probe"), "$^$"), tmp_path).plot(ax=Figure().subplots())
    ax.figure.savefig(tmp_path / "plot.png")
    assert [*ax.lines[0].get_xdata()] == [20, 70]
    assert [text.get_text() for text in ax.get_legend().texts][:2] == [
        f"rules$^$, {potions} left" for potions in (3, 10)
    ]
