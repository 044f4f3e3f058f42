"""Replays as people have them: damaged, old, doubled, private, or behind a short link."""

import json

import pytest
from helpers.bench_logs import read, singles
from helpers.games import BOLT, PECK, ZAPDOS, review, showing, written
from helpers.tiny import member, write
from helpers.web_site import Site
from hypothesis import given, settings
from hypothesis import strategies as st

import crucible
from crucible.protocol.replay import ReplayError, read_replay
from crucible.replays.game import game_of
from crucible.reviewer.known_teams import with_teams
from crucible.reviewer.positions import Positions

pytestmark = pytest.mark.usefixtures("compiled")

SETS = "Skarmory: Spikes", "Zapdos: Thunderbolt", "Celebi: Recover"
SEEN = {"Skarmory": ["Spikes"], "Zapdos": ["Thunderbolt"], "Celebi": ["Recover"]}
GAME = showing(*SETS, winner="Ash")
UNDATED = GAME.partition("\n")[2]
PAGE = '<!DOCTYPE html>\n<script type="text/plain" class="battle-log-data">\n{}</script>\n'
QUIET = ["|move|p1a: Zapdos|Rest|p1a: Zapdos", "|-fail|p1a: Zapdos"]


def scout(replays, player="Ash"):
    return crucible.scout(replays, player=player)


def seen(result):
    return {row.species: row.seen for row in result.pokemon.itertuples()}


def findings(result):
    fields = result.to_dict()
    return [fields[key] for key in ("turns", "decisions", "luck", "turning_points", "errors")]


@pytest.fixture
def site(monkeypatch, tmp_path):
    """Each of its games was played on a day of its own."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("crucible.replays.sources.cache_dir", lambda: tmp_path / "cache")
    monkeypatch.setattr("crucible.replays.site.sleep", lambda _: None)
    names = "gen3ou-1", "gen3ou-2-sesamepw", "gen3oubeta-3", "smogtours-gen3ou-4", "rom-gen3ou-5"
    with Site() as running:
        monkeypatch.setattr("crucible.replays.site.URL", running.url)
        monkeypatch.setattr("crucible.teams.sources.SHOWDOWN_SITE", running.url)
        for day, name in enumerate(names, 1):
            running.pages[f"/{name}.json"] = json.dumps({"log": showing(*SETS, day=day)}).encode()
        yield running


@pytest.mark.parametrize(
    ("old", "new", "turn"),
    [
        ("|turn|2", "|turn|2\n|-damage|p1a: Skarmory|??/100", 2),
        ("|turn|2", "|turn|2\n|move|p1a: Skarmory|Roost|p1a: Skarmory", 2),
        ("|turn|3", "|turn|three", 2),
        ("Zapdos|Zapdos|100/100", "Zapdos|Zapdos|??/100", 2),
        ("Skarmory|Skarmory|100/100", "Skarmory|Skarmory|??/100", 1),
    ],
    ids=["HP", "move", "turn", "entry", "lead"],
)
def test_scout_reads_past_a_line_that_it_cannot_and_names_it(old, new, turn, tmp_path):
    result = scout(write(tmp_path / "odd.log", GAME.replace(old, new)))
    assert (seen(result), [*result.games["result"]]) == (SEEN, ["win"])
    [note] = result.notes
    assert note.startswith(f"odd.log: a line of turn {turn} cannot be read")
    assert new.rpartition("\n")[2] in note


def test_a_hit_after_hp_that_cannot_be_read_says_nothing_of_the_spread():
    def hit(hp):
        return ["|move|p2a: Gyarados|Double-Edge|p1a: Zapdos", f"|-damage|p1a: Zapdos|{hp}/100"]

    heal = "|-heal|p1a: Zapdos|??/100"
    [inferred] = scout(written([*hit(40), heal], [*hit(41), heal], hit(39))).pokemon["inferred"]
    assert not [each for each in inferred if "hits that it took" in each]


def test_a_review_that_stops_early_still_lists_all_that_the_log_shows():
    result = review(GAME.replace("|turn|2", "|turn|2\n|-damage|p1a: Skarmory|??/100"))
    assert [*result.turns["turn"]] == [1, 2]
    assert [*result.pokemon.query("side == 'p1'")["species"]] == [*SEEN]


@settings(max_examples=60)
@given(st.data())
def test_a_damaged_log_is_read_or_refused(data):
    ability = "|-ability|p1a: Zapdos|Pressure|[from] ability: Trace|[of] p2a: Gyarados"
    lines = showing(*SETS, extra=[ability, "|cant|p1a: Celebi|nopp|Recover", *PECK]).split("\n")
    junk = st.sampled_from(["", "p1a: X", "x: y", "-1", "Ditto", "drag", "faint", "9" * 30])
    for _ in range(3):
        place = data.draw(st.integers(0, len(lines) - 1))
        parts = lines[place].split("|")
        parts[data.draw(st.integers(0, len(parts) - 1))] = data.draw(junk)
        lines[place] = "|".join(parts)
    try:
        prepared = with_teams(
            game_of(read_replay("\n".join(lines), "", may_be_cut_off=True)), None, []
        )
    except ReplayError:
        return
    assert all(len(team.members) <= 6 for team in prepared.teams)


@pytest.mark.parametrize("hp", ["70.0/100", "69.2/100", "70/100 "])
def test_hp_with_a_decimal_or_a_space_is_read(hp, tmp_path):
    log = written(PECK)
    assert findings(review(log.replace("70/100", hp))) == findings(review(log))
    toss = ["|move|p2a: Blissey|Seismic Toss|p1a: Celebi", "|-damage|p1a: Celebi|70/100|[silent]"]
    log = singles(toss, ["|move|p2a: Blissey|Toxic|p1a: Celebi"], toss[:1])
    assert read(log.replace("70/100", hp), tmp_path) == read(log, tmp_path)


def test_an_old_pain_split_sets_the_hp_of_both():
    def log(*lines):
        turn = ["|move|p1a: Gengar|Pain Split|p2a: Gyarados", *lines]
        return written(turn, [], leads=("Gengar|10/100", "Gyarados|100/100"))

    cause = "[from] move: Pain Split"
    old = log(f"|-sethp|p2a: Gyarados|54/100|p1a: Gengar|68/100|{cause}")
    new = log(f"|-sethp|p2a: Gyarados|54/100|{cause}", f"|-sethp|p1a: Gengar|68/100|{cause}")
    assert findings(review(old)) == findings(review(new))
    assert [*crucible.play_on(old, turn=2, side="p1").pokemon["hp"]] == [68, 54]


def test_mist_is_rebuilt_and_lasts_five_turns():
    mist = ["|move|p1a: Articuno|Mist|p1a: Articuno", "|-sidestart|p1: Ash|Mist"]
    growl = ["|move|p2a: Blissey|Growl|p1a: Articuno", "|-activate|p1a: Articuno|move: Mist"]
    log = written(mist + growl, [], leads=("Articuno|100/100", "Blissey|100/100"))
    prepared = with_teams(game_of(read_replay(log, "")), "p1", [])
    lines = Positions(prepared.game.events, prepared.teams, 0).hindsight(prepared.game.turns[1].at)
    assert [side.mist for side in lines.next_foe().battle.sides] == [4, 0]


def used(species, *moves):
    return [[f"|move|p1a: {species}|{move}|p2a: Gyarados|[miss]"] for move in moves]


def copying(species, move, copied):
    return [*used(species, move)[0], f"|-activate|p1a: {species}|move: Mimic|{copied}"]


def test_only_the_move_that_mimic_or_sketch_copied_is_not_seen():
    def enter(species):
        return [f"|switch|p1a: {species}|{species}|100/100"]

    turns = [copying("Blissey", "Mimic", "Surf"), *used("Blissey", "Surf", "Seismic Toss")]
    turns += [enter("Smeargle"), copying("Smeargle", "Sketch", "Surf"), enter("Blissey")]
    turns += [enter("Smeargle"), *used("Smeargle", "Surf", "Spore")]
    log = written(*turns, leads=("Blissey|100/100", "Gyarados|100/100"), sizes=(6, 6))
    assert seen(scout(log)) == {
        "Blissey": ["Mimic", "Seismic Toss"],
        "Smeargle": ["Sketch", "Spore"],
    }


@pytest.mark.parametrize("item", ["", " @ Choice Band"])
def test_a_dittos_true_paste_fits_whatever_it_copied(item):
    transform = ["|move|p1a: Ditto|Transform|p2a: Breloom", "|-transform|p1a: Ditto|p2a: Breloom"]
    punch = ["|-singleturn|p1a: Ditto|move: Focus Punch", *used("Ditto", "Focus Punch")[0]]
    away, back = ([f"|switch|p1a: {each}|{each}|100/100"] for each in ("Zapdos", "Ditto"))
    leads = "Ditto|100/100", "Breloom|100/100"
    log = written(transform, punch, away, back, transform, leads=leads, sizes=(2, 1))
    log = log.replace("Gyarados", "Breloom")
    paste = member("Ditto", "Limber", "Transform").replace("Ditto", f"Ditto{item}") + ZAPDOS
    assert review(log, side="p1", team=paste).errors == {}
    assert seen(scout(log))["Ditto"] == ["Transform"]


@pytest.mark.parametrize("name", ["Ash", "guest 42"])
def test_a_guest_who_logs_in_is_found_by_either_name(name):
    log = GAME.replace("|p1|Ash|", "|p1|Guest 42|").replace("|turn|2", "|player|p1|Ash|1|\n|turn|2")
    assert scout(log, name).games[["account", "result"]].values.tolist() == [["Ash", "win"]]
    log = written([*PECK, "|player|p1|", "|player|p1|Ash|1|"]).replace("Ash", "Guest 42", 1)
    assert repr(review(log, side=name)).startswith("Ash lost to Gary")


def test_a_name_may_begin_with_a_bracket():
    log = GAME.replace("Ash|1|", "Ash|blue|").replace("Ash", "[CL] Ash")
    assert scout(log, "CLAsh").games[["account", "result"]].values.tolist() == [["[CL] Ash", "win"]]


@pytest.mark.parametrize(
    ("old", "new"), [("] OU", "] OU (beta)"), ("] OU", "] OU (Blitz)"), ("|gen|3\n", "")]
)
def test_the_format_is_known_by_its_other_names(old, new):
    assert seen(scout(GAME.replace(old, new))) == SEEN


@pytest.mark.parametrize(
    ("move", "hit", "told"),
    [
        ("Thunder Wave", [], "used Thunder Wave"),
        ("Thunder", ["|-damage|p2a: Tyranitar|60/100"], "hit Tyranitar for 40% with Thunder"),
    ],
)
def test_a_status_that_a_berry_cures_is_not_said_to_last(move, hit, told):
    turn = [f"|move|p1a: Zapdos|{move}|p2a: Tyranitar", *hit, "|-status|p2a: Tyranitar|par"]
    turn += ["|-enditem|p2a: Tyranitar|Lum Berry|[eat]", "|-curestatus|p2a: Tyranitar|par|[msg]"]
    result = review(written(turn, [], leads=("Zapdos|100/100", "Tyranitar|100/100")))
    assert [*result.turning_points["text"]] == [
        f"Ash's Zapdos {told} (Tyranitar's Lum Berry cured the paralysis at once)."
    ]


def test_two_pages_in_one_file_are_refused_as_two_logs_are():
    with pytest.raises(crucible.InputError, match="several battles"):
        scout(PAGE.format(GAME) + PAGE.format(showing(*SETS, day=1)))


def test_a_large_page_with_no_battle_is_refused():
    """A search that began afresh at each of these would take hours."""
    with pytest.raises(crucible.InputError, match="no whole battle"):
        scout("<html>\n" + 'class="log">|a ' * 300_000)


@pytest.mark.parametrize("order", [1, -1])
def test_the_start_of_a_game_is_not_reviewed_beside_it(order):
    whole = written(QUIET, PECK)
    result = review(
        [whole[: whole.index("-crit") + 3], whole, whole.partition("|turn|2")[0]][::order]
    )
    assert ([*result.games["ending"]], len(result.habits)) == (["played"], 0)
    assert [note.partition(" is ")[2] for note in result.notes] == [
        "the start of log (2), and was passed over."
    ] * 2


@pytest.mark.parametrize(
    "games",
    [
        [GAME, GAME.replace("|t:|17", "|t:|16")],
        [UNDATED, UNDATED.replace("Gary", "Misty")],
        [UNDATED, UNDATED.replace("|win|Ash", "|win|Gary")],
        [json.dumps({"id": f"gen3ou-{number}", "log": UNDATED}) for number in (1, 2)],
    ],
    ids=["time", "opponent", "winner", "id"],
)
def test_two_games_with_the_same_moves_are_two_and_a_copy_is_not(games):
    result = scout([*games, games[0]])
    assert len(result.games) == 2
    assert result.notes == ["log (3) is a copy of log, and was passed over."]


def test_a_players_own_download_is_a_copy_of_the_spectators_replay():
    assert len(scout([GAME, UNDATED.replace("100/100", "334/334")]).games) == 1


def test_the_benchmark_counts_two_games_with_the_same_moves(tmp_path):
    log = singles(*used("Celebi", "Recover", "Psychic", "Recover"))
    for second in (1, 2):
        write(tmp_path / "games" / f"{second}.log", f"|t:|{1_700_000_000 + second}\n{log}")
    assert crucible.bench.scenarios(tmp_path / "games").to_dict()["replays"] == 2


def test_habits_are_of_a_person_and_not_of_a_side():
    games = [written(PECK), written(PECK).replace("Ash", "Misty")]
    options = {"team": ZAPDOS, "steps": 64}
    assert review(games, side="p1", **options).habits.empty
    habits = review(games, side="Ash,Misty", **options).habits
    assert habits[["player", "games"]].values.tolist() == [["Ash", 2]]


@pytest.mark.parametrize("nickname", ["Zapdos", "Twin"])
def test_a_game_with_two_of_a_species_is_refused_and_the_other_is_reviewed(nickname):
    twins = written([f"|switch|p1a: {nickname}|Zapdos|100/100"], QUIET, sizes=(6, 6))
    result = review([twins, written(BOLT)])
    assert [*result.games["game"]] == ["log (2)"]
    assert "second Zapdos on turn 1. Species Clause" in result.errors["log"][0]


@pytest.mark.parametrize("words", [("scout", "--player", "Ash"), ("review", "--steps", 20)])
def test_the_password_in_a_files_name_is_nowhere(words, command, tmp_path):
    fields = json.dumps({"id": "gen3ou-1", "password": "sesame", "log": written(PECK)})
    files = {
        "gen3ou-1-sesamepw.json": fields,
        "gen3ou-1-sesamepw (1).json": fields,
        "battle-gen3ou-2-SESAMEpw_files/broken.json": fields[:99],
    }
    for name, text in files.items():
        write(tmp_path / "games" / name, text)
    done = command(*words, "games", "--out", "out.json")
    lost = command(*words, "gen3ou-3-sesamepw.json")
    texts = [done.out, done.err, lost.err]
    texts += [(tmp_path / f"out.{suffix}").read_text("utf-8") for suffix in ("json", "html")]
    assert "sesame" not in "".join(texts).lower()
    assert [*crucible.load("out.json").errors] == ["battle-gen3ou-2_files/broken.json"]
    assert "There is no gen3ou-3.json" in lost.err


def test_the_benchmark_keeps_no_password(tmp_path):
    log = singles(*used("Celebi", "Recover", "Psychic", "Recover"))
    write(tmp_path / "games" / "gen3ou-1-sesamepw.log", log)
    write(tmp_path / "games" / "gen3ou-2-sesamepw.log", log[:200])
    result = crucible.bench.scenarios(tmp_path / "games")
    assert [*result.errors] == ["gen3ou-2.log"]
    assert "sesame" not in json.dumps(result.to_dict())


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("https://psim.us/r/gen3ou-1", "gen3ou-1"),
        ("psim.us/battle-gen3ou-2-sesamepw", "gen3ou-2"),
        ("replay.pokemonshowdown.com/gen3oubeta-3", "gen3oubeta-3"),
        ("psim.us/r/smogtours-gen3ou-4", "smogtours-gen3ou-4"),
        ("http://rom.psim.us/battle-gen3ou-5", "rom-gen3ou-5"),
    ],
)
def test_a_link_is_followed_alone_or_among_others(link, name, site):
    assert [*scout(link).games["game"]] == [name]
    result = scout(f"Game 1: ({link}). Game 2: replay.pokemonshowdown.com/ou-7, of old.")
    assert ([*result.games["game"]], result.to_dict()["other_formats"]) == ([name], {"ou": 1})


@pytest.mark.parametrize(
    "form", ["{}", PAGE + "<div>psim.us/r/gen3ou-8</div>"], ids=["log", "page"]
)
def test_a_link_beside_a_log_is_followed_and_one_in_its_chat_is_not(form, site):
    log = form.format(f"{GAME}|c|Gary|see replay.pokemonshowdown.com/gen3ou-9\n")
    result = scout(f"The first game: https://replay.pokemonshowdown.com/gen3ou-1\n{log}")
    assert ([*result.games["game"]], site.requests) == (["gen3ou-1", "log"], ["/gen3ou-1.json"])


@pytest.mark.parametrize("player", ["サトシ", "Ash,★"])
def test_the_site_is_not_searched_for_a_name_that_no_account_can_have(player, site):
    with pytest.raises(crucible.UsageError, match="letters A to Z"):
        crucible.scout(player=player)
    assert site.requests == []
    assert len(scout(GAME.replace("Ash", "サトシ"), "サトシ").games) == 1


@pytest.mark.parametrize(("link", "query"), [("12", ""), ("12-sesame", "&password=sesame")])
def test_a_private_teams_link_is_said_to_need_its_password(link, query, site):
    site.pages[f"/api/getteam?teamid=12{query}&full=1"] = b']{"team":null}'
    with pytest.raises(crucible.InputError, match="private and its password") as caught:
        crucible.read_teams(f"psim.us/t/{link}")
    assert "sesame" not in str(caught.value)


def test_an_empty_file_is_called_empty(tmp_path):
    with pytest.raises(crucible.InputError, match="It is empty"):
        scout(write(tmp_path / "game.log", ""))


def test_the_benchmark_does_not_follow_a_team_without_end(tmp_path):
    """Each Scenario would hold them all."""
    crowd = [f"|switch|p1a: {number}|Celebi|100/100" for number in range(30)]
    log = singles(*used("Celebi", "Recover", "Psychic", "Recover"), crowd, [])
    assert read(log, tmp_path).errors == {"game.log": ["Its log cannot be followed to the end."]}
