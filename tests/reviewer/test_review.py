"""`review`: what it says of a game's choices, luck and Teams."""

import itertools
import re

import pytest
from helpers.games import BOLT, PECK, ZAPDOS, played, review, written
from helpers.paths import EXAMPLES
from helpers.tiny import member, write

import crucible
from crucible.dex.chronicle import percent
from crucible.dex.view import SWITCH, Ask, View
from crucible.engine.build import build_of
from crucible.engine.sight import look
from crucible.evaluation.lockstep import view_of
from crucible.protocol.replay import read_replay
from crucible.replays.game import game_of
from crucible.reviewer.known_teams import with_teams
from crucible.reviewer.positions import Positions
from crucible.reviewer.telling import reviews_of
from crucible.run.entries import gauntlet_named

pytestmark = pytest.mark.usefixtures("compiled")

TSS = EXAMPLES / "tss.txt"


@pytest.fixture(scope="module")
def pair():
    return tuple(crucible.read_teams([TSS, EXAMPLES / "offence.txt"]))


def test_a_missed_ko_is_a_blunder_and_the_better_option_has_its_reason():
    result = review(written(PECK), team=ZAPDOS, steps=100)
    [row] = result.decisions.itertuples()
    assert (row.side, row.chosen, row.best, row.grade) == (
        "p1",
        "Drill Peck",
        "Thunderbolt",
        "blunder",
    )
    assert re.match(
        r"Zapdos's Thunderbolt does \d+-\d+% to Gyarados, a KO, where Drill", row.reason
    )
    assert row.loss > 2.5 * row.loss_error > 0
    assert (result.options["option"][0], len(result.options)) == ("Thunderbolt", 3)
    assert result.winner == "p2"
    [point] = result.turning_points.itertuples()
    assert point.before > 0.8 > point.after
    assert "Gary's Gyarados KO'd Zapdos with a critical Double-Edge" in point.text
    assert [*review(written(BOLT, winner="Ash"), team=ZAPDOS).decisions["grade"]] == ["best"]


@pytest.mark.slow
def test_the_best_option_is_not_measured_on_the_luck_that_picked_it():
    """Metagross explodes on a Ghost. Its switches are close, so luck decides which tops them."""
    bench = {"Suicune": "Pressure", "Milotic": "Marvel Scale", "Vaporeon": "Water Absorb"}
    bench |= {"Lapras": "Water Absorb", "Blastoise": "Torrent"}
    team = member("Metagross", "Clear Body", "Explosion") + "".join(
        member(*each, "Surf", "Ice Beam", "Rest", evs="252 HP / 252 SpA") for each in bench.items()
    )
    turn = ["|move|p1a: Metagross|Explosion|p2a: Gengar", "|-immune|p2a: Gengar"]
    turn += ["|faint|p1a: Metagross"]
    log = written(turn, leads=("Metagross|100/100", "Gengar|100/100"), sizes=(6, 5))
    was_outmeasured = []
    for seed in range(12):
        result = review(log, team=team, side="p1", seed=seed)
        chances, row = result.options.set_index("option")["win_chance"], result.decisions.iloc[0]
        assert row["loss"] == pytest.approx(chances[row["best"]] - chances["Explosion"], abs=2e-4)
        was_outmeasured.append(chances[row["best"]] < chances.max())
    assert any(was_outmeasured)  # A pick that went by these figures would top them every time.
    assert not all(was_outmeasured)


def test_nobody_is_blamed_for_passing_over_a_move_that_was_only_guessed():
    result = review(written(PECK), side="ash")
    bolt = result.options.set_index("option").loc["Thunderbolt"]
    assert (bolt["guessed"], bolt["win_chance"]) == (True, result.options["win_chance"].max())
    assert [*result.decisions["grade"]] == ["best"]


@pytest.mark.parametrize(
    ("lines", "lead", "side", "kind", "sign"),
    [
        (PECK, "70/100", "p2", "critical hits", 1),
        (["|cant|p1a: Zapdos|par"], "100/100 par", "p1", "lost turns", -1),
        (BOLT, "100/100 par", "p1", "lost turns", 1),
        (["|cant|p1a: Zapdos|slp"], "100/100 slp", "p1", "sleep", 0),  # It could not have woken.
        (
            ["|move|p1a: Zapdos|Thunder|p2a: Gyarados", "|-miss|p1a: Zapdos"],
            "40/100",
            "p1",
            "misses",
            -1,
        ),
    ],
)
def test_luck_goes_to_its_kind_and_its_side(lines, lead, side, kind, sign):
    dance = ["|move|p2a: Gyarados|Dragon Dance|p2a: Gyarados", "|-boost|p2a: Gyarados|atk|1"]
    lines = [*dance, *lines] if " " in lead else [*lines, *dance * (lines is not PECK)]
    luck = review(written(lines, leads=(f"Zapdos|{lead}", "Gyarados|100/100")), side="p1").luck
    gain = luck[(luck["side"] == side) & (luck["kind"] == kind)]["gain"].sum()
    assert int(gain > 0.01) - int(gain < -0.01) == sign


def test_a_choice_band_is_inferred_from_damage_and_kept_apart_from_what_was_seen():
    def metagross(left):
        turn = ["|move|p2a: Metagross|Earthquake|p1a: Snorlax", f"|-damage|p1a: Snorlax|{left}/100"]
        turn += ["|move|p1a: Snorlax|Curse|p1a: Snorlax"]
        log = written(turn, leads=("Snorlax|100/100", "Metagross|100/100"), sizes=(1, 6))
        return review(log, team=member("Snorlax", "Thick Fat", "Curse", evs="252 Spe"))

    hard, soft = metagross(38), metagross(60)
    [row] = hard.pokemon.itertuples()
    assert (row.species, row.seen) == ("Metagross", ["Earthquake"])
    assert any(line.startswith("Choice Band") for line in row.inferred)
    [[banded], [plain]] = (crucible.read_teams(each.teams["paste"][0]) for each in (hard, soft))
    assert banded.members[0].item == "Choice Band" != plain.members[0].item
    assert len(hard.teams["unseen"][0]) == 5


def test_a_turning_point_says_what_a_move_did_besides_damage():
    freeze = ["|move|p2a: Jirachi|Ice Punch|p1a: Celebi", "|-damage|p1a: Celebi|70/100"]
    freeze += ["|-status|p1a: Celebi|frz", "|cant|p1a: Celebi|frz"]
    log = written(freeze, [], leads=("Celebi|100/100", "Jirachi|100/100"), sizes=(6, 6))
    result = review(log, side="p1")
    assert [*result.turning_points["text"]] == [
        "Gary's Jirachi hit Celebi for 30% with Ice Punch, leaving it frozen, and Ash's Celebi was "
        "frozen solid."
    ]


def test_speed_is_inferred_from_who_moved_first():
    turn = ["|move|p2a: Gyarados|Taunt|p1a: Zapdos", *BOLT]
    result = review(written(turn, winner="Ash"), team=ZAPDOS.replace("252 Spe", "100 Spe"))
    assert "Speed at least 261, from who moved first" in result.pokemon["inferred"][0]
    [team] = crucible.read_teams(result.teams["paste"][0])
    assert build_of(team.members[0]).stats.speed > 261


@pytest.mark.slow
def test_changing_the_later_turns_changes_no_grade(pair):
    log = played(pair, 3, 7)[0]
    other = log.partition("|turn|4\n")[0] + "|turn|4\n|switch|p2a: Ditto|Ditto|100/100\n|win|p1"
    whole, changed = (review(each, team=TSS).to_dict() for each in (log, other))
    assert whole["turns"][:3] != changed["turns"][:3]  # The graph has hindsight.
    assert len(changed["decisions"]) >= 3
    assert changed["decisions"] == [row for row in whole["decisions"] if row["turn"] < 4]


def test_with_a_paste_each_choice_is_rebuilt_as_its_player_had_it():
    teams, compared = (each.team for each in gauntlet_named("g1").opponents), 0
    for seed, pair in enumerate(itertools.pairwise(itertools.islice(teams, 8))):
        true, view = {}, View(0)

        def watch(bout, true=true, view=view):
            if bout.battle.p1.ask:
                look(bout.battle.p1, view)
                true[len(bout.steps)] = _knowable(view)

        log, bout = played(pair, seed, 40, at_random=seed % 2 == 1, watch=watch)
        game = game_of(read_replay(log, ""))
        positions = Positions(game.events, with_teams(game, "p1", pair[:1]).teams, 0)
        made = [(seen, bout.steps[step][0]) for step, seen in true.items()]
        for choice in (c for turn in game.turns for c in turn.choices if c.side == 0):
            view = positions.view(0, choice.at, choice.ask)
            names = {at: move.name for at, move in enumerate(view.me.active.moves)}
            names |= {SWITCH + at: each.species.name for at, each in enumerate(view.me.team)}
            chosen = [names[action] for seen, action in made if seen == _knowable(view)]
            assert (choice.move or choice.entering) in chosen
            compared += 1
    assert compared > 150


def _knowable(view):
    """A spectator's log has the player's own HP only as a percentage."""
    fields = view_of(view) | {"usable": view.usable * (view.ask is Ask.TURN)}
    for side in ("me", "foe"):  # Only a replay's View has these. test_lasting_effects checks them.
        del fields[side]["lasting"]
    for place, seen in enumerate(view.me.team, 1):
        fields[f"me Pokémon {place}"] |= {"hp": percent(seen.hp, seen.max_hp), "pp": 0, "spent": 0}
    return fields


def test_a_folder_gives_the_faults_that_a_player_repeats(command, tmp_path):
    rest = ["|move|p1a: Zapdos|Drill Peck|p2a: Gyarados", *PECK[1:3], "|-damage|p1a: Zapdos|20/100"]
    games = {
        "a": written(PECK),
        "b": written(rest, BOLT, winner="Ash").replace("Ash", "Red"),
        "copy": written(PECK),
    }
    for name, log in games.items():
        write(tmp_path / "games" / f"{name}.log", log)
    write(tmp_path / "games" / "notes.txt", "Bring Zapdos.")
    review(games["a"]).save(tmp_path / "games" / "earlier.json")
    done = command("review", "games", "--team", write(tmp_path / "mine.txt", ZAPDOS), "--steps", 64)
    result = crucible.load("poke-crucible-review.json")
    assert (done.status, [*result.errors], result.winner) == (1, ["notes.txt"], None)
    assert result.habits[["player", "fault", "games"]].values.tolist() == [
        ["Ash", "Passed up a KO", 2]
    ]
    assert [*result.games["winner"]] == ["p2", "p1"]
    assert result.win_rates[["by", "name", "games", "wins"]].values.tolist() == [
        ["all", "All games", 2, 1],
        ["team", "mine", 2, 1],
        ["lead", "Zapdos", 2, 1],
        ["foe", "Gyarados", 2, 1],
    ]
    for text in (done.out, (tmp_path / "poke-crucible-review.html").read_text("utf-8")):
        assert "Passed up a KO" in text
        assert "won 1 of 2 finished games, which is 50% (9% to 91%). With luck taken out" in text
        assert "copy.log is a copy" in text


@pytest.mark.slow
def test_a_real_replay_is_reviewed_to_its_end(real_data):
    replay = real_data / "replays" / "gen3ou" / "gen3ou-downloaded-cd56.html"
    result = review(replay, concurrency=2)
    assert [*result.turns["turn"]] == [*range(1, 15)]
    assert (set(result.decisions["side"]), result.errors) == ({"p1", "p2"}, {})
    assert len(result.decisions) > 25
    assert len(result.turning_points) in (3, 4)


def test_luck_is_told_as_chances_that_a_player_could_have_had():
    result = review(written(PECK), team=ZAPDOS)
    [(before, after)] = {
        *re.findall(
            r"critical hit. With [^,]*, Gary had (\d+)% before that roll, and (\d+)%",
            repr(result),
        )
    }
    [crit] = result.luck.query("kind == 'critical hits' and side == 'p2'").itertuples()
    assert int(after) - int(before) == pytest.approx(100 * crit.gain, abs=1)
    assert 0 <= int(before) < int(after) <= 100
    assert "The dice heavily favoured Gary, who won." in repr(result)


@pytest.mark.parametrize(
    ("message", "how"),
    [("forfeited", "by forfeit,"), ("lost due to inactivity", "on time,"), ("left", "or timer,")],
)
def test_a_game_that_was_given_up_says_how(message, how):
    log = written([*PECK[:2], f"|-message|Ash {message}."])
    assert how in repr(review(log, side="p1", team=ZAPDOS)).splitlines()[0]


def test_a_great_roll_is_in_the_story_even_if_no_turning_point_tells_of_it():
    record = review(written(PECK), team=ZAPDOS)._record
    [told], [untold] = map(reviews_of, (record, record.model_copy(update={"turning_points": []})))
    assert "critical hits" not in {row.kind for row in told.great_strokes}
    assert "critical hits" in {row.kind for row in untold.great_strokes}


def test_a_saved_review_opens_as_it_was(tmp_path):
    result = review(written(PECK), team=ZAPDOS)
    result.save(tmp_path / "review.json")
    assert crucible.load(tmp_path / "review.json") == result


def test_a_review_is_the_same_at_any_concurrency():
    assert review(written(PECK), concurrency=2) == review(written(PECK))


def test_a_cancelled_review_goes_on_where_it_stopped():
    log, handle, counts = written(*[["|cant|p1a: Zapdos|flinch"]] * 4), crucible.RunHandle(), []
    with pytest.raises(crucible.CancelledError):
        review(log, handle=handle, progress=lambda done, _: done == 2 and handle.cancel())
    resumed = review(log, progress=lambda done, total: counts.append((done, total)))
    assert counts[0] >= (2, 4)
    assert resumed == review(log)
