"""`scout`: an opponent's Teams and habits, from their replays."""

import json
import re

import pytest
from helpers.games import played, showing, written
from helpers.paths import EXAMPLES
from helpers.replay_site import ReplaySite
from helpers.samples import Document
from helpers.tiny import MOLE, evaluate, write

import crucible
from crucible.report.rendering import page_parts
from crucible.scouting.habits import chance_of_new_team
from crucible.sets.edits import move_names

SAND = [
    showing("Tyranitar: Rock Slide", "Skarmory: Spikes", "Gengar", "Milotic: Surf", day=0),
    showing("Tyranitar: Dragon Dance", "Milotic: Recover", "Flygon", "Gengar", winner="Ash", day=1),
    showing("Tyranitar", "Skarmory: Roar", "Flygon: Earthquake", "Blissey", day=2),
]
RAIN = showing("Ludicolo: Rain Dance", "Kingdra: Surf", "Metagross", player="ash alt", day=92)
TEAMS = {name: EXAMPLES / f"{name}.txt" for name in ("tss", "offence", "stall")}


@pytest.fixture(scope="module")
def scouting():
    return crucible.scout([*SAND, RAIN], player=["ASH", "Ash-Alt"])


@pytest.fixture
def waits(monkeypatch, tmp_path):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("crucible.replays.sources.cache_dir", lambda: tmp_path / "cache")
    waits = []
    monkeypatch.setattr("crucible.replays.site.sleep", waits.append)
    return waits


@pytest.fixture
def site(waits):
    """It has 60 games of Ash's, of which the newest 52 are private."""
    with ReplaySite([None] * 61, "gen3ou") as running:
        for place, row in enumerate(running.rows):
            row |= {"user": "ash" if place else "gary", "private": int(0 < place <= 52)}
            running.logs[row["id"]] = showing("Zapdos: Thunderbolt", day=61 - place)
        yield running


def attack_evs(*events):
    """Of an Aerodactyl that hits Claydol as one with a Choice Band does, and later far softer."""

    def hit(left):
        return [
            "|move|p1a: Aerodactyl|Double-Edge|p2a: Claydol",
            f"|-damage|p2a: Claydol|{left}/100",
        ]

    leads = "Aerodactyl|100/100", "Claydol|100/100"
    rest = ["|move|p2a: Claydol|Rest|p2a: Claydol", "|-heal|p2a: Claydol|100/100"]
    game = written(hit(44), [*events], rest, hit(66), leads=leads)
    paste = crucible.scout(game, player="Ash").teams["paste"][0]
    return crucible.read_teams(paste)[0].members[0].evs[1]


@pytest.mark.parametrize("move", ["Thief", "Knock Off"])
def test_hits_after_a_choice_band_is_taken_do_not_lower_the_guess_at_attack(move):
    used = f"|move|p2a: Claydol|{move}|p1a: Aerodactyl"
    lost = f"|-enditem|p1a: Aerodactyl|Choice Band|[from] move: {move}|[of] p2a: Claydol"
    assert attack_evs(used, lost) > 200


def seen(result):
    return {row.species: row.seen for row in result.pokemon.itertuples()}


def test_games_that_each_show_part_of_a_team_are_merged(scouting):
    sand, rain = scouting.teams.itertuples()
    assert {*sand.species} == {"Tyranitar", "Skarmory", "Gengar", "Milotic", "Flygon", "Blissey"}
    assert (sand.games, sand.wins, sand.losses) == (3, 1, 2)
    assert (sand.first, sand.last) == ("2026-01-01", "2026-01-03")
    assert (rain.games, rain.species) == (1, ["Ludicolo", "Kingdra", "Metagross"])
    assert {*seen(scouting)["Milotic"]} == {"Surf", "Recover"}
    assert seen(scouting)["Gengar"] == []


def test_a_paste_is_whole_and_legal_and_has_all_that_was_seen(scouting):
    pastes = dict(zip(scouting.completions["team"], scouting.completions["paste"], strict=True))
    assert {*scouting.teams["paste"]} < {*pastes.values()}
    assert not evaluate(pastes, gauntlet=TEAMS["offence"]).errors
    for team in crucible.read_teams(pastes):
        assert len(team.members) == 6
        assert team.members[0].species in ("Tyranitar", "Ludicolo")
        for each in team.members[:1]:
            assert {*seen(scouting)[each.species]} <= {*each.moves}


def test_recent_games_count_more_in_the_habits(scouting):
    leads = scouting.habits.query("habit == 'lead'").set_index("name")
    assert leads["games"].to_dict() == {"Tyranitar": 3, "Ludicolo": 1}
    assert leads["share"]["Ludicolo"] == pytest.approx(0.4, abs=0.01)
    assert leads["field_share"]["Tyranitar"] > 0.1 > leads["field_share"]["Ludicolo"]
    assert scouting.new_team == pytest.approx((1 + 5.1) / (4 + 12.2), abs=0.001)


def test_a_lead_is_usual_only_if_it_began_most_games(scouting):
    def page(*leads):
        games = [showing(lead, day=day) for day, lead in enumerate(leads, 1)]
        return page_parts(crucible.scout(games, player="Ash"))[1]

    assert "Their usual lead" in page_parts(scouting)[1]
    varied, single = page("Zapdos", "Jynx", "Steelix"), page("Zapdos")
    assert "3 different" in varied
    assert "in their one game" in single
    assert "usual lead" not in varied + single


ODD = "Zapdos: Thunderbolt, Roar, Drill Peck", "Armaldo: Rock Blast", "Jynx", "Raikou", "Steelix"


@pytest.mark.parametrize(
    ("other", "extra", "differences"),
    [
        (
            ("Zapdos: Thunderbolt, Rest, Toxic", "Armaldo", "Jynx", "Steelix"),
            (),
            [["Zapdos: Rest, Toxic"], ["Zapdos: Roar, Drill Peck"]],
        ),
        (
            ("Zapdos", "Armaldo", "Jynx", "Steelix"),
            ["|-enditem|p1a: Steelix|Lum Berry|[eat]"],
            [["Steelix: Lum Berry"], ["Steelix: Leftovers"]],
        ),
    ],
)
def test_the_same_six_with_a_changed_set_are_one_team_with_variants(other, extra, differences):
    first = showing(*ODD, extra=["|-heal|p1a: Steelix|100/100|[from] item: Leftovers"])
    result = crucible.scout([first, showing(*other, day=1, extra=extra)], player="Ash")
    [team] = result.to_dict()["teams"]
    assert [each["differences"] for each in team["variants"]] == differences
    assert (team["games"], differences[0][0] in repr(result)) == (2, True)
    for each in team["variants"]:  # What one game showed, and the other allows, is on both.
        assert "Raikou" in each["paste"]
        assert "Rock Blast" in each["paste"]
    assert {each["paste"] for each in team["variants"]} < {*result.completions["paste"]}


def test_games_that_agree_make_no_variants():
    result = crucible.scout(
        [showing(*ODD), showing("Zapdos: Rest", *ODD[1:3], day=2)], player="Ash"
    )
    assert [each["variants"] for each in result.to_dict()["teams"]] == [[]]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (ODD, ("Zapdos", "Armaldo", "Jynx", "Steelix", "Regice", "Umbreon")),
        (
            ("Tyranitar: Rock Slide, Earthquake, Roar", "Skarmory", "Blissey"),
            ("Tyranitar: Crunch, Pursuit", "Skarmory", "Blissey"),
        ),
    ],
)
def test_seven_species_or_a_common_core_with_other_sets_are_two_teams(first, second):
    games = [showing(*first), showing(*second, day=1)]
    assert len(crucible.scout(games, player="Ash").teams) == 2


def test_a_player_who_keeps_changing_teams_is_likelier_to_bring_a_new_one():
    assert chance_of_new_team([1] * 20) > 0.7 > chance_of_new_team([1]) > 0.3
    assert chance_of_new_team([10, 10]) < 0.2


def test_nothing_is_called_seen_from_a_game_that_fits_two_teams():
    rests = ("Armaldo", "Jynx", "Raikou", "Steelix"), ("Regice", "Umbreon", "Weezing", "Milotic")
    games = [showing("Zapdos: Roar", *rests[day % 2], day=day) for day in range(4)]
    result = crucible.scout([*games, showing("Zapdos: Toxic", day=9)], player="Ash")
    assert [*result.teams["games"]] == [3, 2]
    assert [*result.games["doubtful"]] == [True, *[False] * 4]
    assert [*result.pokemon.query("species == 'Zapdos'")["seen"]] == [["Roar"]] * 2


def test_a_game_that_shows_little_adds_nothing_and_the_start_of_another_is_a_copy():
    brief = showing("Tyranitar", "Gengar: Taunt", day=5)
    result = crucible.scout([SAND[0].partition("|turn|4")[0], *SAND, brief], player="Ash")
    assert ([*result.teams["games"]], seen(result)["Gengar"]) == ([4], [])
    assert result.notes == ["log is the start of log (2), and was passed over."]


def test_real_battles_are_put_with_their_teams_and_nothing_seen_is_false(server):
    teams = [ruling.team for ruling in server.validate(crucible.read_teams(TEAMS), "gen3ou")]
    logs = [played((teams[n % 2], teams[2]), n, 25)[0] for n in range(6)]
    result = crucible.scout(
        [re.sub(r"\|player\|p1\|p1", "|player|p1|Ash", x) for x in logs], player="Ash"
    )
    assert [*result.games["team"]] == ["Team 1", "Team 2"] * 3
    for row in result.pokemon.itertuples():
        [true] = (
            each for each in teams[row.team == "Team 2"].members if each.species == row.species
        )
        moves = (move.partition(" Power")[0] for move in move_names(true))
        assert {each.removesuffix(" Power") for each in row.seen} <= {
            true.item,
            true.ability,
            *moves,
        }


def test_a_species_that_nobody_plays_and_what_is_banned_still_give_a_legal_paste():
    log = showing("Ditto", "Wobbuffet: Counter", "Pidgey: Gust, Double Team")
    result = crucible.scout(log, player="Ash")
    assert not evaluate(result.teams["paste"][0], gauntlet=TEAMS["offence"]).errors
    assert "Gust" in result.teams["paste"][0]
    assert result.notes == [
        "Team 1's paste lacks Wobbuffet and Pidgey's Double Team, to be legal now."
    ]


def test_other_formats_and_players_are_counted_and_an_unknown_name_is_refused(tmp_path):
    write(tmp_path / "games" / "ash.log", SAND[0])
    write(tmp_path / "games" / "uu.log", SAND[1].replace("] OU", "] UU"))
    write(tmp_path / "games" / "misty.log", SAND[2].replace("Ash", "Misty"))
    write(tmp_path / "games" / "links.txt", "https://replay.pokemonshowdown.com/gen9ou-1")
    result = crucible.scout(tmp_path / "games", player="ash")
    fields = result.to_dict()
    assert (fields["other_formats"], fields["other_players"]) == ({"gen3uu": 1, "gen9ou": 1}, 1)
    assert (len(result.games), result.errors) == (1, {})
    with pytest.raises(
        crucible.InputError, match=r'of "Brock". The players are Gary, Ash and Misty'
    ):
        crucible.scout(tmp_path / "games", player=["Ash", "Brock"])


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ({"player": " , "}, "--player"),
        ({"player": 3}, "is a name"),
        ({"player": "Ash", "games": 301}, "from 1 to 300"),
        ({"player": "Ash", "delay": 0.1}, "at least 1"),
    ],
)
def test_wrong_options_are_refused(options, saying):
    with pytest.raises(crucible.UsageError, match=saying):
        crucible.scout(SAND, **options)


def test_the_site_is_searched_past_private_games_and_nothing_is_fetched_twice(site, waits):
    site.troubles = [(429, "", {"Retry-After": "7"})]
    options = {"player": "A S H", "base_url": site.url, "delay": 3, "games": 5}
    first = crucible.scout(**options)
    assert [*first.games["game"]] == [f"gen3ou-{number}" for number in range(7, 2, -1)]
    assert 7 in waits
    assert sum(2 < wait <= 3 for wait in waits) == len(site.requests) - 1
    assert crucible.scout(**options) == first
    assert len(site.fetched) == 5
    with pytest.raises(crucible.InputError, match='no public gen3ou game of "Misty"'):
        crucible.scout(**options | {"player": "Misty"})


def test_a_site_that_keeps_refusing_is_left_alone_and_what_came_is_used(site):
    post = " and ".join(f"[url=https://replay.pokemonshowdown.com/gen3ou-{n}]" for n in range(1, 5))
    options = {"player": "Ash", "base_url": site.url, "delay": 0}
    crucible.scout("replay.pokemonshowdown.com/gen3ou-4", **options)
    site.troubles = [(429, "", {})] * 99
    result = crucible.scout(post, **options)
    assert [*result.games["game"]] == ["gen3ou-4"]
    assert [*result.errors] == ["gen3ou-1", "gen3ou-2", "gen3ou-3"]
    assert {*site.fetched} == {"/gen3ou-4.json", "/gen3ou-1.json"}


def test_a_scouting_serves_as_a_gauntlet(scouting, command, tmp_path):
    scouting.save("ash.json")
    assert command("gauntlet", "add", "ash", "ash.json").status == 0
    results = [evaluate(MOLE, gauntlet=each).to_dict() for each in (scouting, "ash.json", "ash")]
    weights = [[row["weight"] for row in each["opponents"]] for each in results]
    assert weights == [[*scouting.completions["weight"]]] * 3
    assert len(weights[0]) > 2 * len(scouting.teams)
    assert results[0]["strength"] == results[1]["strength"] == results[2]["strength"]
    write(tmp_path / "other.json", json.dumps(results[0]))
    with pytest.raises(crucible.InputError, match="Give a file of scouting"):
        evaluate(MOLE, gauntlet="other.json")


def test_the_command_writes_the_result_and_its_page_and_passes_them_over(command, tmp_path):
    write(tmp_path / "game.log", SAND[0].replace("Gary", "<b>Gary[red]"))
    for _ in range(2):
        done = command("scout", ".", "--player", "Ash", "--out", "ash.json")
        assert (done.status, done.out.splitlines()[0]) == (0, "Ash: 1 Team in 1 game.")
    assert [*crucible.load("ash.json").teams["games"]] == [1]
    assert "<b>Gary[red]" in Document(tmp_path / "ash.html").text


def test_real_replays_are_scouted(real_data):
    result = crucible.scout(real_data / "replays" / "gen3ou", player="Player23")
    assert seen(result)["Skarmory"] == ["No item", "Spikes", "Thief", "Drill Peck"]
    assert (result.teams["last"][0], result.errors) == ("2026-11-20", {})
