"""The set library is legal, and covers what people really use."""

import re
import subprocess
import sys
import tomllib

import pytest
from helpers.paths import ROOT

import crucible
from crucible.dex.facts import FACTS
from crucible.dex.hidden_power import hidden_power_ivs
from crucible.dex.stats import PERFECT_IVS, Stats
from crucible.dex.team import PokemonSet, Team
from crucible.sets.library import FITTED, WRITTEN, learnset

LIBRARY = tomllib.loads(
    (ROOT / "crucible" / "sets" / "libraries" / "sets.toml").read_text(encoding="utf-8")
)
SETS = [(species, entry) for species, entries in LIBRARY.items() for entry in entries]


def alone(species, entry):
    types = [move.split()[-1] for move in entry["moves"] if move.startswith("Hidden Power ")]
    member = PokemonSet(
        species=species,
        moves=tuple(entry["moves"]),
        item=entry["item"],
        ability=entry["ability"],
        nature=entry["nature"],
        evs=Stats(*entry["evs"]),
        ivs=hidden_power_ivs(types[0]) if types else PERFECT_IVS,
    )
    return Team(name=f"{species}: {entry['name']}", members=(member,))


def run_coverage(stats):
    command = [sys.executable, "-m", "scripts.validate.set_coverage", stats]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_every_set_is_legal(server):
    rulings = server.validate([alone(species, entry) for species, entry in SETS], "gen3ou")
    assert {ruling.team.name: ruling.problems for ruling in rulings if ruling.problems} == {}


def test_the_stored_learnsets_are_showdowns(server):
    for species in [*FACTS["species"], "Unown-B"]:
        assert learnset(species) == server.learnset(species, "gen3ou")


def test_names_are_spelt_as_in_the_dex():
    for species, entry in SETS:
        assert species in FACTS["species"]
        assert entry["item"] in FACTS["items"]
        assert entry["nature"] in FACTS["natures"]
        for move in entry["moves"]:
            assert move in FACTS["moves"] or move.removeprefix("Hidden Power ") in FACTS["types"]


def test_set_names_are_unique_within_a_species():
    names = [(species, entry["name"]) for species, entry in SETS]
    assert len(set(names)) == len(names)


def test_weights_are_percentages_of_a_species():
    totals = {species: sum(one["weight"] for one in sets) for species, sets in LIBRARY.items()}
    assert totals == dict.fromkeys(LIBRARY, 100)


def test_every_species_has_a_popularity():
    assert set(WRITTEN.popularity) == set(LIBRARY)


def test_real_usage_is_covered(real_data):
    report = run_coverage(real_data / "stats" / "gen3ou-1760.json").stdout
    shares = dict(re.findall(r"^(.+): ([\d.]+)% covered", report, re.MULTILINE))
    assert float(shares["species"]) >= 98
    assert float(shares["move slots"]) >= 90
    assert float(shares["items"]) >= 90


def test_the_fitted_library_knows_the_species_of_teams_that_it_never_saw(real_data):
    teams = crucible.read_teams(
        [real_data / "teams" / name for name in ("g2", "modern/dump-c.txt")]
    )
    assert {member.species for team in teams for member in team.members} <= FITTED.sets.keys()


def test_coverage_is_weighted_by_usage(tmp_path):
    stats = tmp_path / "stats.json"
    stats.write_text("""{"data": {
        "Skarmory": {"usage": 0.6, "Moves": {"spikes": 5, "fly": 5}, "Items": {"leftovers": 5}},
        "Magikarp": {"usage": 0.2, "Moves": {"splash": 1}, "Items": {"leftovers": 1}}
    }}""")
    report = run_coverage(stats).stdout
    assert "species: 75.0% covered" in report
    assert "move slots: 37.5% covered" in report
    assert "37.50%  Skarmory: fly" in report


@pytest.mark.parametrize("text", ["not JSON", "[]", '{"data": []}', '{"data": {}}'])
def test_a_file_that_is_not_statistics_is_refused(tmp_path, text):
    stats = tmp_path / "stats.json"
    stats.write_text(text)
    result = run_coverage(stats)
    assert result.returncode == 2
    assert "cannot read" in result.stderr
