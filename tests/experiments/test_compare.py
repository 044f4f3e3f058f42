"""`compare`, and the alternatives that it expands."""

import re

import pytest
from helpers import bots
from helpers.tiny import CHAMP, ILLEGAL, KARP, MOLE, evaluate, member, write

import crucible

SURE = member("Machamp", "Guts", "Cross Chop", "Earthquake")
TOOTHLESS = member("Machamp", "Guts", "Leer")
LAX = member("Snorlax", "Immunity", "Body Slam")


@pytest.fixture
def compare(field):
    def run(*teams, against=CHAMP, **options):
        usual = {"gauntlet": field({"Fighting/foe": against}), "pilot": "rules", "concurrency": 1}
        return crucible.compare(*teams, **(usual | {"max_battles": 4000} | options))

    return run


def changes_of(result):
    return sorted("; ".join(changes) for changes in result.variants["changes"])


def test_each_verdict_is_given_where_it_is_due(compare):
    idle = CHAMP.replace("252 Spe", "4 SpA / 252 Spe")
    variants = {"mewtwo": ILLEGAL, "toothless": TOOTHLESS, "idle": idle, "sure": SURE}
    result = compare({"base": CHAMP}, variants, max_battles=40_000)
    table = result.variants
    assert list(table["team"]) == ["sure", "idle", "toothless"]
    assert list(table["verdict"]) == ["better", "equivalent", "worse"]
    assert (table["ci_low"] < table["difference"]).all()
    assert list(result.errors) == ["mewtwo"]
    assert list(result.matchups["archetype"]) == ["Fighting"] * 3
    assert result.to_dict()["battles_run"] < 20_000
    assert re.search(r"sure +better +\+", repr(result))


def test_with_too_few_battles_it_is_undecided_on_either_arena(compare, arena):
    result = compare(CHAMP, SURE, max_battles=5, arena=arena)
    assert list(result.variants["verdict"]) == ["undecided"]
    assert (result.to_dict()["battles_run"], result.to_dict()["arena"]) == (4, arena)


def test_its_battles_are_those_of_evaluate(compare, field):
    result = compare({"base": CHAMP}, {"sure": SURE}, max_battles=200, seed="same")
    options = {"gauntlet": field({"foe": CHAMP}), "arena": "engine", "seed": "same"}
    ranked = evaluate({"base": CHAMP, "sure": SURE}, battles=100, **options).strength
    strength = dict(zip(ranked["team"], ranked["strength"], strict=True))
    assert result.base["strength"][0] == strength["base"]
    assert result.variants["difference"][0] == pytest.approx(strength["sure"] - strength["base"])


def test_equal_runs_give_equal_bytes_and_the_file_opens(compare, tmp_path):
    compare(CHAMP, SURE).save(tmp_path / "1.json")
    result = compare(CHAMP, SURE, concurrency=3)
    result.save(tmp_path / "3.json")
    assert (tmp_path / "1.json").read_bytes() == (tmp_path / "3.json").read_bytes()
    assert crucible.load(tmp_path / "1.json") == result


def test_battles_that_fail_are_reported_and_decide_nothing(compare):
    result = compare(CHAMP, SURE, max_battles=4, arena="showdown", pilot=bots.Lost)
    assert sum(row["battles"] for row in result.to_dict()["failed"]) == 4
    assert result.variants[["verdict", "battles"]].values.tolist() == [["undecided", 0]]
    assert not result.reproducible


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        (
            "Earthquake",
            "Earthquake / Rock Slide or Rest",
            ["Rest for Earthquake", "Rock Slide for Earthquake"],
        ),
        ("Machamp", "Machamp @ Leftovers / Lum Berry", ["Lum Berry for Leftovers"]),
        ("Hardy Nature", "Hardy Nature\nAdamant Nature", ["Adamant for Hardy"]),
        ("Hardy Nature", "EVs: 252 HP\nHardy Nature", ["EVs 252 HP"]),
        (
            "- Earthquake",
            "IVs: 30 Atk / 30 Def\n- Hidden Power [Ice] / Fire",
            ["Hidden Power Fire for Hidden Power Ice"],
        ),
    ],
    ids=["moves", "items", "natures", "evs", "hidden power"],
)
def test_alternatives_become_variants_of_the_first_options(compare, old, new, changes):
    result = compare(SURE.replace(old, new), max_battles=20)
    assert changes_of(result) == [f"Machamp: {change}" for change in changes]
    assert result.errors == {}


def test_alternatives_are_crossed_and_no_move_is_doubled(compare):
    paste = member("Machamp", "Guts", "Rest / Protect", "Protect / Cross Chop") + LAX
    assert (
        len(
            compare(
                paste.replace("Snorlax", "Snorlax @ Leftovers / Lum Berry"), max_battles=20
            ).variants
        )
        == 5
    )


def test_leads_tries_each_other_member_first(compare):
    result = compare({"t": CHAMP + MOLE + LAX}, leads=True, max_battles=20)
    assert changes_of(result) == ["Dugtrio leads", "Snorlax leads"]
    assert {paste.split()[0] for paste in result.variants["paste"]} == {"Dugtrio", "Snorlax"}


def test_a_changed_spread_lists_its_speed_tiers_and_ko_chances(compare):
    slow = member("Snorlax", "Immunity", "Body Slam", evs="252 HP / 252 Def")
    result = compare(
        LAX, slow, against=member("Machamp", "Guts", "Cross Chop", evs="252 Atk"), max_battles=4
    )
    assert result.speed_tiers.drop(columns="team").values.tolist() == [
        ["Snorlax", 159, 96, "Machamp", 146, 1, "faster", "slower"]
    ]
    chop = result.ko_chances.query("attacker == 'foe'").iloc[0]
    # Cross Chop does 467 to 550 of 461 HP before, and 341 to 402 of 524 after.
    assert (chop.move, chop.hits, chop.before, chop.after) == ("Cross Chop", 1, 1, 0)


def test_a_change_that_is_only_of_a_move_lists_its_kos_and_no_speed_tier(compare):
    result = compare(CHAMP, SURE, max_battles=4)
    assert result.speed_tiers.empty
    assert [*result.ko_chances["move_before"]] == ["no attack"]


FOURFOLD = "\n".join(["- Rest / Protect / Toxic / Return"] * 4)


@pytest.mark.parametrize(
    ("teams", "options", "error", "message"),
    [
        ([CHAMP], {}, crucible.UsageError, "nothing to compare"),
        ([ILLEGAL, CHAMP, KARP], {}, crucible.InputError, "the base, cannot battle"),
        (["missing.txt", CHAMP, KARP], {}, crucible.InputError, "no such file"),
        ([CHAMP, ILLEGAL], {}, crucible.InputError, "No variant can battle"),
        ([CHAMP.replace("- Dynamic Punch", FOURFOLD)], {}, crucible.InputError, "over 100"),
        ([CHAMP] * 102, {}, crucible.UsageError, "101 variants"),
        ([CHAMP, SURE], {"max_battles": 3}, crucible.UsageError, "4 or more"),
        ([CHAMP, SURE], {"margin": 0}, crucible.UsageError, "margin is in points"),
        ([CHAMP, SURE], {"pilot": "Random"}, crucible.UsageError, "no Pilot called"),
    ],
    ids=range(9),
)
def test_what_cannot_be_compared_says_why(compare, teams, options, error, message):
    with pytest.raises(error, match=message):
        compare(*teams, **options)


def test_the_command_shows_verdicts_and_keeps_names_as_text(command, tmp_path, field):
    write(tmp_path / "base.txt", LAX)
    write(tmp_path / "[red]slow.txt", LAX.replace("252 Atk / 252 Spe", "252 HP / 252 Def"))
    gauntlet = field({"foe": member("Machamp", "Guts", "Cross Chop", evs="4 Atk")})
    done = command(
        "compare", "base.txt", "[red]slow.txt", "--gauntlet", gauntlet, "--max-battles=40"
    )
    assert done.status == 0
    for text in ("[red]slow", "engine arena", "now is slower than Machamp", "KO chances"):
        assert text in done.out
    assert isinstance(crucible.load("poke-crucible-comparison.json"), crucible.Comparison)
