"""`spread`, as a player uses it."""

import pytest
from helpers.paths import EXAMPLES

import crucible
from scripts.validate.spread import check

TSS = EXAMPLES / "tss.txt"
ROCK_SLIDE = "+1 252+ Atk Salamence Rock Slide"


def best(member, **goals):
    return crucible.spread(member, **goals).to_dict()["spreads"][0]


def ko_chances(attacker, defender, **options):
    return crucible.calc(attacker, defender, **options).to_dict()["moves"][0]["ko_chances"]


def test_it_equals_brute_force():
    found = check(cases=12, seed=1)
    assert found.faults == []
    assert found.counts["more HP can hurt"]


def test_calc_agrees_that_the_spread_survives_and_that_no_ev_is_spare():
    row = best("Zapdos", survive=[ROCK_SLIDE], nature="Timid")
    assert ko_chances(ROCK_SLIDE, row["paste"])[0] == 0
    assert row["evs_left"] == 508 - sum(row["evs"].values())
    for stat in (stat for stat, evs in row["evs"].items() if evs):
        evs = row["evs"] | {stat: row["evs"][stat] - 4}
        assert ko_chances(ROCK_SLIDE, f"{evs['hp']} HP / {evs['def']} Def Zapdos")[0] > 0


def test_a_goal_means_the_same_as_text_as_a_tuple_and_with_options():
    typed = best(
        "Swampert", survive=["Choice Band Metagross Meteor Mash three times on Spikes 90%"]
    )
    terms = {"hits": 3, "spikes": 1, "chance": 0.9}
    assert best("Swampert", survive=[("Choice Band Metagross", "Meteor Mash", terms)]) == typed
    assert best("Swampert", survive=[("Choice Band Metagross", "Meteor Mash")], **terms) == typed


def test_it_outspeeds_by_one_point_and_counts_its_own_boost():
    assert best("Tyranitar", outspeed=[200], nature="Adamant")["stats"]["spe"] == 201
    danced = best("Tyranitar", outspeed=["252+ Spe Gengar at +1"])
    assert (danced["nature"], danced["stats"]["spe"]) == ("Jolly", 234)  # 351, against 350.


def test_a_species_to_outspeed_is_its_fastest_common_set():
    assert best("Jolteon", outspeed=["Zapdos"], nature="Modest")["stats"]["spe"] == 329
    assert best("Jolteon", outspeed=["0 Spe Zapdos"])["evs"]["spe"] == 0


def test_it_keeps_hidden_power_and_a_substitute_of_101():
    jirachi = "Jirachi @ Leftovers\nEVs: 252 HP\n- Substitute\n- Hidden Power [Grass]"
    row = best(jirachi, outspeed=[250])
    assert row["stats"]["hp"] == 404
    assert "IVs: 30 Atk / 30 SpA" in row["paste"]
    assert best(jirachi, outspeed=[250], substitute=False)["evs"]["hp"] == 0


def test_goals_that_cannot_all_be_met_are_named_with_how_near_it_came():
    goals = {"survive": [ROCK_SLIDE], "outspeed": ["252+ Spe Moltres"], "evs": "252 SpA"}
    answer = crucible.spread("Zapdos", **goals).to_dict()
    (conflict,) = answer["conflicts"]
    assert answer["spreads"] == []
    assert conflict["conflicts_with"] == [answer["goals"][0]["text"]]
    assert conflict["reached"] == conflict["nearest"]["stats"]["spe"] < conflict["wanted"]


def test_a_hopeless_goal_says_what_the_bulkiest_spread_takes():
    answer = crucible.spread("Swampert", survive=["Choice Band Metagross Explosion"]).to_dict()
    assert "vs. 252 HP / 252+ Def Swampert" in answer["conflicts"][0]["text"]


def test_with_no_goals_it_says_what_the_evs_do_and_which_do_nothing():
    paste = "Blissey @ Leftovers\nEVs: 40 Atk / 252 Def / 6 Spe\nBold Nature\n- Ice Beam"
    answer = crucible.spread(paste).to_dict()
    assert {row["stat"]: row["evs"] for row in answer["idle"] if row["stat"]} == {
        "atk": 40,
        "spe": 2,
    }
    met = [row for row in answer["benchmarks"] if row["is_met"] and row["kind"] == "survive"]
    assert met
    assert not [row for row in met if "guaranteed OHKO" in row["line"]]
    assert all(0 < row["evs"] <= 24 for row in answer["benchmarks"] if not row["is_met"])


@pytest.mark.parametrize(
    ("goals", "said"),
    [
        ({"survive": ["Salamance Rock Slide"]}, "Salamence"),
        ({"survive": ["Salamence Rock Slide 9 hits"]}, "4"),
        ({"survive": [350]}, "a set and its move"),
        ({"survive": ["Blissey Toxic"]}, "no damage"),
        ({"ko": ["Skarmory with Thunderbolt"]}, "does not learn"),
        ({"outspeed": [("Jolteon", {"hits": 2})]}, "boost and weather"),
        ({"outspeed": [100] * 13}, "at most 12"),
        ({"outspeed": [100], "evs": "300 Atk"}, "252"),
        ({"nature": "Bold"}, "need a goal"),
    ],
)
def test_bad_input_is_refused_with_the_fix(goals, said):
    with pytest.raises(crucible.CrucibleError, match=said):
        crucible.spread("Swampert", **goals)


def test_the_command_gives_a_paste_and_saves_only_with_out(command, tmp_path):
    words = ["spread", f"{TSS}:Swampert", "--outspeed", "150"]
    assert "Swampert @ Leftovers" in command(*words).out
    assert not [*tmp_path.glob("*.json")]
    command(*words, "--out", "spread.json")
    assert crucible.load(tmp_path / "spread.json") == crucible.spread(words[1], outspeed=[150])
