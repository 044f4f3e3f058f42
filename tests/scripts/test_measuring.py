"""What a script that measures keeps, and which Teams it may look at."""

import json
import sys

import numpy as np
import pandas as pd
from helpers.bouts import generated_pairs
from scipy.special import expit

from scripts.common import forecasts, logbook, real_teams


def test_each_line_is_printed_and_saved_with_what_made_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(logbook, "FOLDER", tmp_path / "measurements")
    monkeypatch.setattr(sys, "argv", ["scripts/validate/advice.py", "DATA", "--training"])
    book = logbook.Logbook(seed=7)
    book.add("3 were kept", kept=np.int64(3), gains=np.array([0.5, 0.25]))

    saved = json.loads(book.path.read_bytes())
    assert capsys.readouterr().out == "3 were kept\n"
    assert saved["lines"] == [{"text": "3 were kept", "kept": 3, "gains": [0.5, 0.25]}]
    assert (saved["script"], saved["arguments"]) == ("validate.advice", ["DATA", "--training"])
    assert saved["seed"] == 7
    assert {"commit", "weights"} <= saved.keys()


def test_a_check_on_training_teams_meets_no_test_team(monkeypatch):
    teams = [team for pair in generated_pairs("split", 4) for team in pair]
    real = real_teams.RealTeams(teams[:5], [], [], real_teams.TestTeams(teams[5:]))
    monkeypatch.setattr(real_teams.RealTeams, "from_folder", lambda _: real)
    given = real_teams.check_parser(None).parse_args(["DATA", "--training"])
    split = real_teams.split(given)
    assert len(split.test.teams) == len(real.test.teams)
    assert not {*split.test.teams} & {*split.modern}
    assert not any(map(real.test.resemble, [*split.test.teams, *real_teams.experts(given)]))


def test_chances_that_are_too_near_even_have_a_slope_above_one():
    draws = np.random.default_rng(0)
    odds = draws.normal(0, 1.5, 6000)
    won = (draws.random(6000) < expit(odds)).astype(float)
    table = pd.DataFrame({"battle": range(6000), "true": expit(odds), "timid": expit(odds / 2)})
    for column, truth in (("true", 1), ("timid", 2)):
        _, low, high = forecasts.slope(table.assign(won=won), column)
        assert 0.85 * truth < low < truth < high < 1.15 * truth
