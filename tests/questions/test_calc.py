"""`calc`, as a player uses it."""

import subprocess
import sys

import pytest
from helpers.paths import EXAMPLES

import crucible

TSS = EXAMPLES / "tss.txt"


def first_row(*sets, **options):
    return crucible.calc(*sets, **options).to_dict()["moves"][0]


def test_a_line_that_is_typed_back_gives_itself():
    row = first_row("+1 252+ Atk Salamence Rock Slide", "248 HP / 0 Def Zapdos")
    assert row["text"] == (
        "+1 252+ Atk Salamence Rock Slide vs. 248 HP / 0 Def Zapdos: 317-374 (82.7 - 97.6%) "
        "-- guaranteed 2HKO after Leftovers recovery"
    )
    assert (len(row["rolls"]), row["rolls"][0], row["rolls"][-1]) == (16, 317, 374)
    assert row["ko_chances"] == [0, 1, 1, 1]


@pytest.mark.parametrize(
    ("attacker", "defender", "options", "said"),
    [
        ("Dugtrio Earthquake", "Gengar", {}, "vs. Levitate Gengar: 0-0 (0 - 0%) -- immune"),
        ("Blissey Seismic Toss", "248 HP Swampert", {}, "100-100 (24.8 - 24.8%) -- no KO in 4"),
        ("CB Aerodactyl Rock Slide", "Salamence", {"intimidate": True}, "-1 252 Atk Choice Band"),
        ("Metagross Meteor Mash", "Gyarados", {"intimidate": True}, "Clear Body Metagross"),
        ("Heracross Reversal", "Skarmory", {"attacker_hp": 1}, "Heracross at 1 HP Reversal"),
        ("Heracross Facade", "Skarmory", {"attacker_status": "burn"}, "Guts burned Heracross"),
        ("Heracross Megahorn", "Skarmory", {"reflect": True}, "Skarmory through Reflect:"),
        ("Heracross Brick Break", "Skarmory", {"reflect": True}, "Def Skarmory:"),
        ("Tyranitar Pursuit", "Gengar", {"switching": True}, "Gengar switching out:"),
        ("Tyranitar Crunch", "Celebi", {}, "after sand damage and Leftovers recovery"),
        ("Rhydon Rock Blast", "Zapdos", {"critical": True}, "(2-5 strikes)"),
        ("Swampert Surf", "Blissey", {"defender_hp": "5%", "spikes": 3}, "3 layers of Spikes"),
        ("Swampert Counter", "Snorlax", {}, "twice the damage that Swampert takes"),
    ],
)
def test_a_line_names_what_matters(attacker, defender, options, said):
    assert said in first_row(attacker, defender, **options)["text"]


def test_a_bare_boost_takes_a_set_that_can_get_it():
    attacker = crucible.calc("+1 Salamence", "Swampert").to_dict()["attacker"]
    assert "Dragon Dance" in attacker["paste"]
    assert attacker["boosts"] == {"atk": 1, "spe": 1}


def test_every_way_to_give_a_set_gives_the_same():
    [team] = crucible.read_teams(TSS)
    paste = next(each for each in team.paste.split("\n\n") if each.startswith("Swampert"))
    ways = [f"{TSS}:swampert", f"{TSS}:tss/Swampert", (team, "Swampert"), team.members[3], paste]
    rows = [first_row(each, "Tyranitar") for each in ways]
    assert rows == rows[:1] * len(ways)


def test_a_paste_gets_the_ivs_of_its_hidden_power():
    assert first_row("Gengar\n- Hidden Power Ice", "Flygon")["move"] == "Hidden Power Ice"


@pytest.mark.parametrize(
    ("attacker", "options", "said"),
    [
        ("Swamprt", {}, "Did you mean Swampert?"),
        ("Salamence Rock Slid", {}, '"Rock Slid" is no species'),
        ("Gengar\n- Thunderbolz", {}, "Did you mean Thunderbolt?"),
        ("300 Atk Salamence", {}, "at most 255 a stat"),
        (f"{TSS}:Mew", {}, "It has Skarmory, Tyranitar"),
        (TSS, {}, "as in team.txt:Skarmory"),
        ("Swampert", {"moves": ["Srf"]}, "Did you mean Surf?"),
        ("Swampert", {"attacker_boosts": {"luck": 1}}, "Use atk, def"),
        ("Swampert", {"attacker_boosts": {"atk": 7}}, "from -6 to 6"),
        ("Swampert", {"defender_hp": 999}, "Give from 1 to 334"),
        ("Swampert", {"defender_hp": 0.5}, "such as 50%"),
        ("Swampert", {"defender_status": "tox"}, "cannot be badly poisoned"),
    ],
)
def test_bad_input_is_refused_with_the_fix(attacker, options, said):
    with pytest.raises(crucible.CrucibleError) as refusal:
        crucible.calc(attacker, "Skarmory", **options)
    assert said in str(refusal.value)


def test_the_command_goes_both_ways_and_saves_only_with_out(command, tmp_path):
    words = ["calc", "Salamence", f"{TSS}:Swampert", "--attacker-boosts", "+1 Atk"]
    done = command(*words)
    assert done.status == 0
    assert "Salamence (its commonest set): Choice Band" in done.out
    assert "Swampert Ice Beam vs." in done.out
    assert not [*tmp_path.glob("*.json")]
    command(*words, "--out", "calc.json")
    same = crucible.calc(*words[1:3], attacker_boosts={"atk": 1})
    assert crucible.load(tmp_path / "calc.json") == same
    assert [*same.moves["move"]] == [row["move"] for row in same.to_dict()["moves"]]


def test_the_command_imports_nothing_heavy():
    words = [sys.executable, "-X", "importtime", "-m", "crucible", "calc", "Gengar", "Blissey"]
    imports = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    assert not [name for name in ("numpy", "pandas", "jinja2", "poke_env") if name in imports]


def test_sand_halves_a_critical_solar_beam_too():
    sets = "Celebi Solar Beam", "Breloom"
    dry, sandy = (first_row(*sets, critical=True, weather=each) for each in ("none", "sand"))
    assert sandy["high"] == pytest.approx(dry["high"] / 2, abs=3)
