"""A new kind of result needs only a record, its tables and an outline."""

import pytest
from helpers.samples import Document

from crucible.cli.terminal import console
from crucible.report.terminal import draw
from crucible.results.charts import Chart, Line
from crucible.results.outline import Item, Outline, Paste, Section, Table, off_page, on_page
from crucible.results.records import Count, Interval, Rate, Record, stamp
from crucible.results.result import Frame, Result, Stored


class SpeciesRow(Interval, of="share"):
    species: str
    share: Rate
    teams: Count


class CensusRecord(Record):
    count: Count
    species: list[SpeciesRow]


class Census(Result[CensusRecord]):
    count = Stored[int]("The Teams that were counted.")
    species = Frame("A row for each species.")

    def _outline(self):
        lines = [Line(row.species, *row.estimate, row.teams) for row in self._record.species]
        return Outline(
            title=f"{self.count} Teams",
            answer=["<Most> have sand.", on_page("For the page."), off_page("For a summary.")],
            detail=[
                Section("Usage", Chart("Species", "Share", lines, counted="Teams")),
                Section("Nothing", [None, ""]),
                Section("Leads", Table(["Lead", "Teams"], [["Zapdos", "2"]])),
                Section("The usual set", Paste("Tyranitar\n- Crunch"), announced=True),
            ],
            method="They were counted.",
        )


@pytest.fixture
def census():
    row = SpeciesRow(species="Tyranitar", share=0.75, ci_low=0.3, ci_high=0.95, teams=3)
    fields = stamp("seed") | {"kind": "census", "reproducible": True, "notes": []}
    return Census(CensusRecord(**fields, count=4, species=[row]))


def test_its_tables_have_each_interval_after_its_figure_and_are_documented(census):
    assert [*census.species] == ["species", "share", "ci_low", "ci_high", "teams"]
    assert [*census.to_dict()["species"][0]] == [*census.species]
    assert Census.species.__doc__ == "A row for each species."
    with pytest.raises(AttributeError):
        census.count = 5


def test_as_text(census):
    assert repr(census).split("\n") == [
        "4 Teams",
        "<Most> have sand.",
        "For a summary.",
        "",
        "Species    Share    95% interval  Teams",
        "Tyranitar  75.0%  30.0% to 95.0%      3",
        "",
        "Lead    Teams",
        "Zapdos      2",
        "",
        "The usual set:",
        "Tyranitar",
        "- Crunch",
    ]


def test_a_page_has_the_method_and_a_notebook_has_the_summary(census, tmp_path):
    census.report(tmp_path / "page.html")
    page, notebook = Document(tmp_path / "page.html").text, Document(census._repr_html_()).text
    for words in ("<Most> have sand.", "75.0% 30.0% to 95.0%", "Zapdos 2", "Tyranitar - Crunch"):
        assert (words in page, words in notebook) == (True, True)
    for words in ("For the page.", "Usage", "They were counted."):
        assert (words in page, words in notebook) == (True, False)
    assert ("For a summary." in page, "For a summary." in notebook) == (False, True)
    assert "Nothing" not in page


def test_no_line_that_is_printed_ends_in_a_space(capsys):
    table = Table(["Lead", "Role"], [["Zapdos", "Pivot"], ["Skarmory", ""]], words=["Role"])
    draw(console(), ["2 Teams", Item("Leads", table)])
    lines = ["2 Teams", "", "Leads", "  Lead      Role", "  Zapdos    Pivot", "  Skarmory"]
    assert capsys.readouterr().out.splitlines() == lines
