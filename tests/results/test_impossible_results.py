"""A result file with figures that no run could give is refused as it is opened."""

import json

import pytest
from helpers.paths import FIXTURES

import crucible


@pytest.mark.parametrize(
    ("kind", "rows", "change", "said"),
    [
        (
            "evaluation",
            "strength",
            {"strength": 7},
            "strength.0.strength: .* less than or equal to 1",
        ),
        ("evaluation", "strength", {"ci_low": 9, "ci_high": -3}, "strength.0.ci_low: .* to 1"),
        ("evaluation", "strength", {"ci_high": -3}, "strength.0.ci_high: .* to 0"),
        ("evaluation", "strength", {"battles": 10**30}, "strength.0.battles"),
        ("evaluation", "strength", {"battles": -1}, "strength.0.battles"),
        ("comparison", "variants", {"difference": 2}, "variants.0.difference"),
        ("ranking", "ratings", {"ci_low": 5000}, "above ci_high"),
        ("ranking", "ratings", {"accuracy_low": 0.99}, "above accuracy_high"),
    ],
)
def test_a_figure_that_is_out_of_its_range(kind, rows, change, said, tmp_path):
    fields = json.loads((FIXTURES / f"{kind}-v1.json").read_bytes())
    fields[rows][0] |= change
    (tmp_path / "result.json").write_text(json.dumps(fields), encoding="utf-8")
    with pytest.raises(crucible.InputError, match=said):
        crucible.load(tmp_path / "result.json")


@pytest.mark.parametrize("form", ["[%s]", '{"format_version": 1, "kind": "duel", "teams": [%s]}'])
def test_a_file_of_empty_objects_is_refused_unread(form, tmp_path):
    (tmp_path / "result.json").write_text(form % ",".join(["{}"] * 500_000), encoding="utf-8")
    with pytest.raises(crucible.InputError, match="not a crucible result"):
        crucible.load(tmp_path / "result.json")


def test_a_fault_in_drawing_is_not_blamed_on_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr("crucible.evaluation.duel_results.length_facts", lambda record: 1 / 0)
    with pytest.raises(crucible.CrucibleError, match=r"ZeroDivisionError.*a bug in crucible"):
        crucible.load(FIXTURES / "duel-v1.json").report(tmp_path / "page.html")
