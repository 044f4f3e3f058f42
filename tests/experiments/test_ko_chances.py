"""The KO chances that `compare` lists."""

from dataclasses import replace

import pytest
from helpers.tiny import KARP, member

import crucible
from crucible.experiments.spreads import ko_chances

ZAPDOS = member("Zapdos", "Pressure", "Thunderbolt", "Hidden Power Grass", evs="252 SpA")
SWAMPERT = member("Swampert", "Torrent", "Protect", evs="252 HP")
BLISSEY = member("Blissey", "Natural Cure", "Seismic Toss", evs="252 HP")
SAND = member("Tyranitar", "Sand Stream", "Protect")
SPIKES = member("Skarmory", "Keen Eye", "Spikes")


def team(paste):
    return crucible.read_teams(paste)[0]


def test_a_changed_move_is_set_against_the_one_that_it_replaces(field):
    grass = ZAPDOS.replace("Hardy", "IVs: 30 Atk / 30 SpA\nHardy")
    ice = ZAPDOS.replace("Hardy", "IVs: 30 Atk / 30 Def\nHardy").replace("Grass", "Ice")
    options = {"gauntlet": field({"mud": SWAMPERT}), "max_battles": 8, "pilot": "rules"}
    rows = crucible.compare(grass, ice, concurrency=1, **options).ko_chances
    [row] = rows.to_dict("records")
    assert (row["move_before"], row["move"]) == ("Hidden Power Grass", "Hidden Power Ice")
    assert (row["hits"], row["before"], row["after"]) == (2, 1, 0)
    assert row["foe_set"] == "252 HP, Hardy"


# Three Seismic Tosses take 300 HP. Alakazam has 251 HP, and one more for each 4 EVs.
@pytest.mark.parametrize(
    ("item", "foes", "enough", "conditions"),
    [
        ("", BLISSEY, 301, ""),
        ("Leftovers", BLISSEY, 269, "Leftovers"),  # It regains 16 twice.
        ("Sitrus Berry", BLISSEY, 271, "Sitrus Berry"),
        ("Leftovers", BLISSEY + SAND, 301, "sand, Leftovers"),
        ("Leftovers", BLISSEY + SPIKES, 302, "Spikes, Leftovers"),  # It loses 37, and regains 36.
    ],
)
def test_what_comes_between_the_hits_counts(item, foes, enough, conditions):
    def with_hp(hp):
        built = team(
            member("Alakazam", "Synchronize", "Recover", evs=f"{4 * (hp - 251)} HP") + KARP
        )
        return replace(built, members=(replace(built.members[0], item=item), built.members[1]))

    changes = {hp: ko_chances(with_hp(hp - 1), with_hp(hp), [team(foes)]) for hp in range(252, 315)}
    lasts = [hp for hp, rows in changes.items() for row in rows if row.conditions == conditions]
    assert lasts[0] == enough


def test_a_move_that_wonder_guard_stops_has_no_chance():
    shedinja = team(member("Shedinja", "Wonder Guard", "Protect"))
    before, after = (
        team(member("Dugtrio", "Arena Trap", move)) for move in ("Earthquake", "Rock Slide")
    )
    [row] = ko_chances(before, after, [shedinja])
    assert (row.hits, row.before, row.after) == (1, 0, 1)
