"""The calculator agrees with the engine."""

from helpers.paths import EXAMPLES

import crucible
from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.fresh import roll_table
from crucible.calculator.lines import chance_text
from scripts.validate.calc import check


def test_rolls_and_ko_chances_are_the_engines():
    found = check(400, seed=1)
    assert found.faults == []
    assert len(found.scores) > 30
    assert abs(found.bias) < 3
    assert found.scatter < 1.6


def test_a_table_has_the_rolls_of_each_encounter():
    team = crucible.read_teams(EXAMPLES / "tss.txt")[0].members
    for user, row in zip(team, roll_table(team, team), strict=True):
        for target, found in zip(team, row, strict=True):
            encounter = Encounter(Fighter(user), Fighter(target))
            assert found == {move: encounter.damage(move).rolls for move in encounter.attacks}


def test_only_what_is_certain_is_shown_as_certain():
    shown = [chance_text(each) for each in (0, 1e-6, 7 / 16, 1 - 1e-6, 1)]
    assert shown == ["0%", "0.1%", "43.8%", "99.9%", "100%"]
