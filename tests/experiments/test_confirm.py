"""`confirm_with`: conclusions, tested again under a second Pilot."""

import pytest
from helpers.tiny import CHAMP, JYNX, KARP, MOLE, member, write

import crucible

SEARCH = {"confirm_with": "search:10", "concurrency": 1}
# `rules` gives Metronome no value, and would rather growl. `search` tries it.
IDLE = member("Clefable", "Cute Charm", "Growl")
WAGGLING = member("Clefable", "Cute Charm", "Growl", "Metronome")
SPLASHERS = KARP + "".join(
    member(species, ability, "Splash")
    for species, ability in {
        "Hoppip": "Chlorophyll",
        "Spoink": "Thick Fat",
        "Feebas": "Swift Swim",
        "Wailmer": "Oblivious",
        "Azurill": "Thick Fat",
    }.items()
)


@pytest.fixture
def weak(field):
    return field({"a": KARP, "b": JYNX})


def test_a_real_gain_holds(weak, tmp_path):
    teams = {"karp": KARP, "mole": MOLE + CHAMP}
    result = crucible.compare(teams, gauntlet=weak, confirm_battles=600, **SEARCH)
    [row] = result.confirmation.itertuples()
    assert (row.team, row.finding) == ("mole", "holds")
    assert row.claimed == result.variants["difference"][0]
    assert row.ci_low > 0
    again = result.to_dict()["confirmation"]
    assert (again["pilot"], again["pilot_version"]) == ("search:10", 4)
    assert 0 < again["battles_run"] < again["max_battles"]
    result.save(tmp_path / "result.json")
    assert crucible.load(tmp_path / "result.json") == result


def test_it_changes_nothing_else(weak):
    teams = {"karp": KARP, "mole": MOLE}
    plain = crucible.compare(teams, gauntlet=weak, max_battles=200)
    confirmed = crucible.compare(teams, gauntlet=weak, max_battles=200, **SEARCH)
    assert plain.confirmation.empty
    assert confirmed.to_dict() | {"confirmation": None} == plain.to_dict()


def test_a_gain_that_needs_one_pilot_is_flagged(command, field, tmp_path):
    files = [write(tmp_path / f"{name}.txt", team) for name, team in (("a", IDLE), ("b", WAGGLING))]
    options = [
        "--gauntlet",
        field({"worm": member("Dratini", "Shed Skin", "Dragon Rage")}),
        "--max-battles",
        200,
        "--confirm-battles",
        200,
    ]
    done = command("compare", *files, *options, "--pilot", "search:10", "--confirm-with", "rules")
    assert done.status == 0
    assert "Depends on the Pilot" in done.out
    result = crucible.load("poke-crucible-comparison.json")
    assert list(result.variants["verdict"]) == ["better"]
    assert list(result.confirmation["finding"]) == ["pilot-specific"]
    result.report("page.html")
    assert "depends on the Pilot" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_too_few_battles_leave_it_open(weak):
    teams = {"karp": KARP, "jynx": JYNX}
    result = crucible.compare(teams, gauntlet=weak, confirm_battles=8, **SEARCH)
    assert list(result.confirmation["finding"]) == ["open"]
    assert result.to_dict()["confirmation"]["battles_run"] == 8


def test_a_critique_tests_each_gain(command, weak, tmp_path):
    team = write(tmp_path / "team.txt", KARP)
    options = ["--no-llm", "--gauntlet", weak, "--battles", 10, "--max-battles", 600]
    done = command("critique", team, *options, "--confirm-with", "search:10")
    result = crucible.load("poke-crucible-critique.json")
    gains = result.fixes.query("verdict == 'better'")
    assert list(result.confirmation["team"]) == list(gains["team"]) != []
    assert done.out.count("Under search:10 v4:") == len(gains)


@pytest.mark.slow
@pytest.mark.usefixtures("short_finish")
@pytest.mark.parametrize("start", [SPLASHERS, None], ids=["from a Team", "from nothing"])
def test_a_design_tests_each_winner(weak, start):
    options = {"llm": False, "gauntlet": weak, "max_battles": 300, "sparring": 0}
    result = crucible.design(start, **options, confirm_battles=20, **SEARCH)
    assert list(result.confirmation["team"]) == list(result.teams["team"])
    assert (result.confirmation["difference"] > 0.3).all()
    assert (result.to_dict()["confirmation"]["base"] is None) == (start is None)
    assert result.battles_run <= 300
    assert "Under another Pilot" not in result._repr_html_()
    assert "Tested again under search:10 v4" in result._repr_html_()


def test_ctrl_c_during_it_keeps_the_first_pilots_result(weak):
    teams = {"karp": KARP, "mole": MOLE}
    plain = crucible.compare(teams, gauntlet=weak, max_battles=200)

    def interrupt(finished, _):
        if finished > plain.to_dict()["battles_run"]:
            raise KeyboardInterrupt

    result = crucible.compare(teams, gauntlet=weak, max_battles=200, progress=interrupt, **SEARCH)
    assert result.variants.equals(plain.variants)
    assert result.to_dict()["confirmation"]["interrupted"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"confirm_with": "net"}, "already the Pilot"),
        ({"confirm_with": "serch"}, "no Pilot called"),
        ({"confirm_with": "RandomPlayer"}, "Confirm with net, rules or search"),
        ({"confirm_battles": 100}, "needs a Pilot"),
        ({"confirm_with": "search", "confirm_battles": 0}, "whole number"),
    ],
)
@pytest.mark.parametrize("job", [crucible.compare, crucible.critique, crucible.design])
def test_what_cannot_confirm_is_refused_before_any_battle(job, options, words):
    with pytest.raises(crucible.UsageError, match=words):
        job(JYNX, **options, progress=lambda *_: pytest.fail("A battle was played."))
