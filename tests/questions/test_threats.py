"""`threats`, as a player uses it."""

import subprocess
import sys

import pytest
from helpers.paths import EXAMPLES, FIXTURES
from helpers.samples import Document

import crucible

TSS = EXAMPLES / "tss.txt"
MAGNETON = "Magneton @ Leftovers\nAbility: Magnet Pull\nEVs: 252 SpA\n- Thunderbolt\n"


@pytest.fixture(scope="module")
def listed():
    return crucible.threats(TSS, sets=60).to_dict()


def rows_of(listed, foe):
    rows = [row for row in listed["threats"] if row["foe"] == foe]
    assert rows
    return rows


def test_magneton_answers_skarmory():
    for row in rows_of(crucible.threats(MAGNETON, sets=20).to_dict(), "Skarmory"):
        assert row["beaten_by"] == row["switch_ins"] == row["revengers"] == ["Magneton"]


def test_dugtrio_picks_off_tyranitar_and_blissey(listed):
    assert {"Tyranitar", "Blissey"} <= {*rows_of(listed, "Dugtrio")[0]["picks_off"]}


def test_swampert_walls_no_special_attacker_with_hidden_power_grass(listed):
    rows = [*rows_of(listed, "Zapdos"), *rows_of(listed, "Jirachi")]
    grassy = [row for row in rows if "Hidden Power Grass" in row["moves"]]
    assert grassy
    assert not [row for row in grassy if "Swampert" in row["switch_ins"] + row["beaten_by"]]
    assert "Swampert" in rows_of(listed, "Aerodactyl")[0]["switch_ins"]


def test_those_with_one_answer_or_none_come_first_and_boosted_forms_are_there(listed):
    is_covered = [len(row["answers"]) > 1 for row in listed["threats"]]
    assert is_covered == sorted(is_covered)
    assert {*is_covered} == {False, True}
    assert {"atk": 1, "spe": 1} in [row["boosts"] for row in rows_of(listed, "Tyranitar")]


def test_the_damage_behind_an_answer_is_calcs(listed):
    row = rows_of(listed, "Aerodactyl")[0]
    taken = next(each["taken"] for each in row["members"] if each["member"] == "Swampert")
    said = crucible.calc(row["paste"], f"{TSS}:Swampert", moves=[taken["move"]]).to_dict()
    assert (said["moves"][0]["low"], said["moves"][0]["high"]) == (taken["low"], taken["high"])


def test_the_team_stands_among_the_common_speeds(listed):
    tiers = listed["speed_tiers"]
    assert [each["speed"] for each in tiers] == sorted((e["speed"] for e in tiers), reverse=True)
    ours = {each["species"] for each in tiers if each["usage"] is None}
    assert ours == {each["member"] for each in listed["members"]}


def test_it_can_be_held_against_other_teams_or_a_scouting():
    (stall,) = crucible.read_teams(EXAMPLES / "stall.txt")
    against = crucible.threats(TSS, gauntlet=EXAMPLES / "stall.txt").to_dict()
    assert {row["foe"] for row in against["threats"]} == {each.species for each in stall.members}
    assert against["coverage"] == pytest.approx(1)
    scouted = crucible.threats(TSS, gauntlet=FIXTURES / "scouting-v1.json", sets=6).to_dict()
    assert scouted["sets"] == 6


def test_the_command_writes_a_grid_and_saves_only_with_out(command, tmp_path, listed):
    done = command("threats", TSS, "--sets", "60", "--page", "grid.html")
    assert "Dugtrio picks off" in done.out
    assert "picked off" in Document(tmp_path / "grid.html").text
    assert not [*tmp_path.glob("*.json")]
    command("threats", TSS, "--sets", "60", "--out", "threats.json")
    assert crucible.load(tmp_path / "threats.json").to_dict() == listed


def test_a_file_of_several_teams_needs_a_name(tmp_path):
    both = tmp_path / "both.txt"
    both.write_text("".join(f"=== [gen3ou] {name} ===\n\n{MAGNETON}\n" for name in "AB"))
    with pytest.raises(crucible.CrucibleError, match="--team"):
        crucible.threats(both)
    assert crucible.threats(both, name="B", sets=1).team == "B"


def test_the_command_needs_no_node_and_imports_nothing_heavy():
    words = [sys.executable, "-X", "importtime", "-m", "crucible", "threats", TSS, "--sets", "2"]
    done = subprocess.run(words, capture_output=True, text=True, check=True, env={"PATH": ""})
    assert not [name for name in ("pandas", "jinja2", "poke_env") if name in done.stderr]
