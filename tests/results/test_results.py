"""Result files: what they hold, that they open for ever, and what `load` says of anything else."""

import json
import math
import os

import pytest
from helpers import bots
from helpers.paths import FIXTURES
from helpers.tiny import ILLEGAL, KARP, MAGNET, MOLE, backup, duel, round_robin, write

import crucible

# Written by the first release, and never to be edited or made again.
EVALUATION, DUEL = FIXTURES / "evaluation-v1.json", FIXTURES / "duel-v1.json"
VERIFICATION = FIXTURES / "verification-v1.json"


def fields_of(path):
    return json.loads(path.read_text(encoding="utf-8"))


def holds(new, old):
    """Whether all of `old` is in `new`, which may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*-v1.json")), ids=lambda path: path.stem)
def test_a_version_1_file_opens_whole_and_saves_whole(path, tmp_path):
    crucible.load(path).save(tmp_path / "again.json")
    assert holds(fields_of(tmp_path / "again.json"), fields_of(path))


def test_a_version_1_evaluation_gives_every_table():
    result = crucible.load(EVALUATION)
    assert isinstance(result, crucible.Evaluation)
    assert (result.seed, list(result.errors)) == ("fixture", ["Uber"])
    assert result.strength[["team", "battles"]].values.tolist() == [["Mole", 4], ["Champ", 4]]
    assert set(result.matchups["opponent"]) == {"Magnet", "Karp"}
    assert set(result.archetypes["archetype"]) == {"Steel", "Fish"}
    assert len(result.battles) == 12
    assert set(result.failed["opponent"]) == {"Jynx"}
    for drawn in (repr(result), result._repr_html_()):
        assert all(text in drawn for text in ("Mole", "100.0%", "Uber", "not counted: 4"))


def test_a_version_1_duel_gives_every_table():
    result = crucible.load(DUEL)
    assert isinstance(result, crucible.Duel)
    assert result.ci_low < result.win_rate == result.battles["score"].mean() < result.ci_high
    assert list(result.pilots["crashes"]) == [2, 0]
    assert list(result.forfeits["opponent"]) == ["Jynx", "Jynx"]
    assert "of 4 battles against rules" in repr(result)
    assert "<table" in result._repr_html_()


def test_a_version_1_verification_gives_its_differences():
    result = crucible.load(VERIFICATION)
    assert isinstance(result, crucible.Verification)
    assert (result.mismatches, list(result.errors)) == (2, ["Nonsense"])
    assert list(result.differences["play"]) == ["random", "rules"]
    assert "0 of 2 battles" in repr(result)


@pytest.mark.parametrize(
    ("kind", "tables"),
    [
        ("comparison", ["base", "variants", "matchups", "speed_tiers", "ko_chances"]),
        ("critique", ["weaknesses", "fixes", "matchups", "facts", "dropped", "calls"]),
        ("design", ["teams", "measures", "lineage", "archive", "generations", "proposers"]),
    ],
)
def test_version_1_advice_gives_every_table(kind, tables):
    result = crucible.load(FIXTURES / f"{kind}-v1.json")
    assert type(result) is getattr(crucible, kind.title())
    assert [name for name in tables if getattr(result, name).empty] == []
    assert f"seed {result.seed}" in repr(result)


def test_an_evaluation_has_the_promised_keys_and_can_be_run_again_from_them(tmp_path):
    gauntlet = write(tmp_path / "field.txt", backup({"Steel/magnet": MAGNET}))
    usual = {"gauntlet": gauntlet, "battles": 2, "concurrency": 1}  # The default Pilot and arena.
    result = crucible.evaluate({"Möle": MOLE, "uber": ILLEGAL}, seed="ß", **usual)
    result.save(tmp_path / "r.json")
    assert crucible.load(tmp_path / "r.json") == result
    saved = fields_of(tmp_path / "r.json")
    assert saved.keys() >= fields_of(EVALUATION).keys()
    assert holds(
        saved,
        {
            "format_version": 1,
            "kind": "evaluation",
            "crucible_version": crucible.__version__,
            "seed": "ß",
            "pilot": "net",
            "arena": "showdown",
            "turns": sum(saved["per_battle"]["turns"]),
            "errors": [{"team": "uber"}],
            "strength": [
                {
                    "team": "Möle",
                    "strength": 1,
                    "ci_high": 1,
                    "matchups": [
                        {"opponent": "magnet", "archetype": "Steel", "win_rate": 1, "battles": 2}
                    ],
                }
            ],
        },
    )
    assert str(tmp_path) not in json.dumps(saved)

    write(
        gauntlet, backup({"{archetype}/{team}".format(**r): r["paste"] for r in saved["opponents"]})
    )
    teams = {row["team"]: row["paste"] for row in saved["teams"]}
    again = crucible.evaluate(teams, seed=saved["seed"], **usual)
    assert again.gauntlet_version == saved["gauntlet_version"]
    assert again.battles.equals(result.battles)


def test_a_duel_with_no_finished_battle_or_time_limit_is_still_strict_json(tmp_path):
    duel(bots.Lost, total=1, move_timeout=math.inf).save(tmp_path / "r.json")
    saved = fields_of(tmp_path / "r.json")
    assert saved.keys() >= fields_of(DUEL).keys()
    assert holds(saved, {"kind": "duel", "win_rate": None, "battles": 0, "move_timeout": None})
    assert math.isnan(crucible.load(tmp_path / "r.json").win_rate)


def test_names_stay_text_in_a_notebook():
    teams = {"<img src=a>": MOLE, "karp": KARP, "<img src=b>": ILLEGAL}
    page = round_robin(teams, battles=1, seed="<img src=c>")._repr_html_()
    assert "<img" not in page
    assert all(f"&lt;img src={name}&gt;" in page for name in "abc")


def test_keys_that_a_later_release_adds_are_kept(tmp_path):
    fields = fields_of(EVALUATION) | {"mood": "good"}
    fields["strength"][0]["rating"] = 1500
    assert holds(crucible.load(write(tmp_path / "r.json", json.dumps(fields))).to_dict(), fields)


def test_a_save_that_fails_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = write(tmp_path / "out" / "r.json", "precious")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(crucible.InputError, match="No space left"):
        crucible.load(DUEL).save(path)
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], "precious")


def edited(**changes):
    return json.dumps(fields_of(EVALUATION) | changes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "Check the path"),
        ("", "not JSON"),
        (edited()[:500], "cut short"),
        ("[" * 200_000, "not JSON"),
        ("[1]", "not a crucible result"),
        ('{"format_version": 1}', "not a crucible result"),
        (edited(format_version=2), "later crucible"),
        (edited(kind="prophecy"), "'prophecy'"),
        (edited(strength=[{}]), "damaged at strength.0.team"),
        (edited(teams=[]), "does not hold"),
        (edited(per_battle=fields_of(EVALUATION)["per_battle"] | {"side": []}), "differ in length"),
    ],
    ids=range(11),
)
def test_load_says_what_is_wrong(text, message, tmp_path):
    if text is not None:
        write(tmp_path / "r.json", text)
    with pytest.raises(crucible.InputError, match=message):
        crucible.load(tmp_path / "r.json")
