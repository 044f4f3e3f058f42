"""`bench.scenarios`: what is read from a log, what is left out, and that nothing leaks."""

import json
import re
from collections import Counter

import pytest
from helpers.bench_logs import BLAST, CAT, FAIRY, GUARD, SHARK, SHROOM, doubles, read, singles
from helpers.tiers import fuzzed
from hypothesis import given
from hypothesis import strategies as st

import crucible
from crucible import bench
from crucible.protocol.replay import read_replay
from scripts.validate import true_choices

KNOCK = f"|move|{CAT}|Knock Off|{SHARK}"
THEIRS = [GUARD[2], BLAST]


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    """Battles under random choices: the folder, the truth about each, and their Scenarios."""
    folder = tmp_path_factory.mktemp("simulated")
    truths = true_choices.simulate(24, 7, folder)
    return folder, truths, bench.scenarios(folder, per_replay=1000).to_dict()["scenarios"]


def first_players(result):
    return [row for row in result.to_dict()["scenarios"] if row["side"] == "p1"]


@pytest.mark.slow
def test_the_answers_read_are_the_true_ones_and_most_decisions_are_kept(simulated):
    _, truths, rows = simulated
    pairs = true_choices.marked(truths, rows)
    assert [row["answer"] for row, truth in pairs if not true_choices.is_right(row, truth)] == []
    assert sum(true_choices.is_state_right(*pair) for pair in pairs) > 0.99 * len(rows)
    assert len(rows) > 0.6 * sum(len(truth["choices"]) for truth in truths.values())
    assert not true_choices.is_right(pairs[0][0] | {"answer": "Splash"}, pairs[0][1])


def test_a_state_does_not_change_when_the_rest_of_the_log_is_cut_off(simulated, tmp_path):
    (folder, _, rows), compared = simulated, 0
    for log in sorted(folder.iterdir())[::2]:
        whole = {(r["turn"], r["side"]): r for r in rows if r["replay"] == log.stem}
        cut = log.read_text("utf-8").partition("\n|turn|7\n")[0] + "\n|tie"
        (tmp_path / log.name).write_text(cut, encoding="utf-8")
        (tmp_path / "other.log").write_text(doubles(GUARD + THEIRS), encoding="utf-8")
        found = bench.scenarios([tmp_path / log.name, tmp_path / "other.log"], per_replay=1000)
        for row in found.to_dict()["scenarios"]:
            if same := row["replay"] == log.stem and whole.pop((row["turn"], row["side"]), None):
                assert (row["state"], row["phase"]) == (same["state"], same["phase"])
                compared += 1
    assert compared > 30


def test_a_state_does_not_depend_on_the_turn_that_it_begins(tmp_path):
    tera = [f"|-terastallize|{CAT}|Water", KNOCK, f"|-enditem|{SHARK}|Life Orb", GUARD[1], *THEIRS]
    one, other = (
        first_players(read(doubles(turn), tmp_path))[0] for turn in (tera, GUARD + THEIRS)
    )
    assert (one["state"], one["options"]) == (other["state"], other["options"])
    assert one["answer"] != other["answer"]


@pytest.mark.parametrize("favourite", ["earlier", "later"])
def test_a_decider_that_sees_only_where_each_option_came_from_scores_at_chance(
    simulated, favourite
):
    """The players drew their moves evenly, so any edge among moves would be a leak."""
    scored = chance = variance = 0
    for slot in (row["slots"][0] for row in simulated[2] if len(row["slots"]) == 1):
        moves = {o["name"]: o["origin"] for o in slot["options"] if "Switch" not in o["name"]}
        liked = [name for name, origin in moves.items() if origin == favourite]
        if slot["answer"] in moves and 0 < len(liked) < len(moves):
            share = len(liked) / len(moves)
            scored += slot["answer"] in liked
            chance, variance = chance + share, variance + share * (1 - share)
    assert variance > 25
    assert abs(scored - chance) < 2.5 * variance**0.5


def test_a_move_that_only_this_turn_shows_is_never_offered(tmp_path):
    def uses(move):
        return [f"|move|p1a: Celebi|{move}|p2a: Blissey"]

    found = read(singles(*map(uses, ["Psychic", "Giga Drain", "Leech Seed", "Psychic"])), tmp_path)
    first, last = first_players(found)
    assert (first["turn"], first["options"]) == (1, ["Giga Drain", "Leech Seed", "Psychic"])
    assert (first["state"]["own"]["pokemon"][0]["used"], last["turn"]) == ([], 4)
    assert (
        dict(found.left_out.values)["Only this turn shows that it had that move or teammate"] == 2
    )


@pytest.mark.parametrize(
    ("turn", "answer"),
    [
        (
            [KNOCK, f"|move|{SHROOM}|Spore|{FAIRY}"],
            "Knock Off at foe Garchomp | Spore at foe Clefable",
        ),
        (
            [GUARD[0], f"|move|{SHROOM}|Pollen Puff|{CAT}"],
            "Protect | Pollen Puff at ally Incineroar",
        ),
        ([f"|-terastallize|{SHROOM}|Water", *GUARD[:2]], "Protect | Terastallize and Protect"),
        (
            ["|switch|p1a: Dragonite|Dragonite, L50|100/100", GUARD[1]],
            "Switch to Dragonite | Protect",
        ),
        (
            [
                f"|move|{CAT}|Parting Shot|{FAIRY}",
                "|switch|p1a: Dragonite|Dragonite, L50|100/100",
                GUARD[1],
            ],
            "Parting Shot at foe Clefable | Protect",
        ),
        ([GUARD[0], f"|cant|{SHROOM}|move: Taunt|Rage Powder"], "Protect | Rage Powder"),
        (
            [f"|move|{CAT}|Spore|{SHARK}|[from] ability: Magic Bounce", KNOCK, GUARD[1]],
            "Knock Off at foe Garchomp | Protect",
        ),
    ],
    ids=["targets", "an ally", "Tera", "a switch", "a pivot", "Taunt", "a bounced move"],
)
def test_both_actions_are_read(tmp_path, turn, answer):
    [row] = first_players(read(doubles(turn + THEIRS), tmp_path))
    assert row["answer"] == answer
    assert answer in row["options"]
    assert not [name for name in row["options"] if name.count("Terastallize") > 1]
    assert "Switch to Dragonite | Switch to Dragonite" not in row["options"]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ([f"|cant|{CAT}|flinch"], "flinched"),
        ([f"|-damage|{CAT}|0 fnt", f"|faint|{CAT}"], "fainted"),
        ([f"|-singleturn|{SHARK}|move: Follow Me", KNOCK], "redirected"),
        ([KNOCK, f"|-activate|{SHARK}|ability: Storm Drain"], "redirected"),
        ([f"|-damage|{FAIRY}|0 fnt", f"|faint|{FAIRY}", KNOCK], "target had fainted"),
        ([f"|move|{CAT}|Knock Off||[still]"], "not shown"),
        ([f"|-start|{CAT}|Encore", KNOCK], "Encore"),
        (
            [f"|-enditem|{CAT}|Eject Button", "|switch|p1a: Dragonite|Dragonite, L50|100/100"],
            "forced out",
        ),
        (["|drag|p1a: Dragonite|Dragonite, L50|100/100"], "forced out"),
        ([KNOCK, "|replace|p1a: Zoroark|Zoroark, L50"], "Illusion"),
    ],
)
def test_what_the_log_does_not_tell_is_left_out_and_counted(tmp_path, lines, reason):
    found = read(doubles([*THEIRS, GUARD[1], *lines]), tmp_path)
    assert first_players(found) == []
    assert found.left_out["reason"].str.contains(reason).sum() == 1


def test_a_called_move_is_not_the_choice_and_a_locked_pokemon_has_none(tmp_path):
    rage = "|move|p1a: Dragonite|Outrage|p2a: Garchomp"
    copy = [
        GUARD[2],
        f"|move|{FAIRY}|Copycat|{FAIRY}",
        f"|move|{FAIRY}|Outrage|{CAT}|[from] move: Copycat",
    ]
    entry = ["|switch|p1a: Dragonite|Dragonite, L50|100/100", GUARD[1]]
    log = doubles(entry, [rage, GUARD[1], *copy], [f"{rage}|[from] lockedmove", GUARD[1]])
    found = read(log, tmp_path).scenarios
    assert list(found["answer"][1:]) == ["Outrage | Protect", "Protect | Copycat", "Protect"]


def test_baton_pass_keeps_its_boosts_and_a_choice_item_its_lock(tmp_path):
    passing = ["|-boost|p1a: Celebi|spa|2", "|move|p1a: Celebi|Baton Pass|p1a: Celebi"]
    passing += ["|switch|p1a: Zapdos|Zapdos|100/100|[from] Baton Pass"]
    bolt = ["|move|p1a: Zapdos|Thunderbolt|p2a: Blissey"]
    row = first_players(read(singles(passing, bolt, bolt), tmp_path))[-1]
    assert row["state"]["own"]["pokemon"][1]["boosts"] == {"spa": 2}

    speed = ["|move|p1a: Dragonite|Extreme Speed|p2a: Garchomp", GUARD[1]]
    log = doubles(["|switch|p1a: Dragonite|Dragonite, L50|100/100", GUARD[1]], speed, speed)
    _, free, locked = first_players(read(log, tmp_path))
    assert ["Outrage | Protect" in row["options"] for row in (free, locked)] == [True, False]


def test_a_move_that_fired_at_once_is_not_still_charging_and_a_perish_count_falls(tmp_path):
    beam = [f"|move|{FAIRY}|Moonblast||[still]", f"|-prepare|{FAIRY}|Moonblast"]
    beam += [
        f"|-anim|{FAIRY}|Moonblast|{CAT}",
        f"|-start|{FAIRY}|perish3",
        f"|-start|{FAIRY}|perish2",
    ]
    rows = read(doubles(GUARD + beam, GUARD + THEIRS), tmp_path).to_dict()["scenarios"]
    assert rows[1]["answer"] == "Protect | Moonblast at foe Incineroar"
    assert rows[3]["state"]["own"]["pokemon"][1]["effects"] == ["perish2"]


def test_a_moves_facts_follow_the_weather(tmp_path):
    log = doubles([*GUARD, BLAST, "|-weather|RainDance"], [*GUARD, BLAST])
    rows = read(log.replace("Encore", "WeatherBall"), tmp_path).to_dict()["scenarios"]
    name = "Weather Ball at foe Incineroar"
    dry, wet = (
        o["facts"] for row in rows[1::2] for o in row["slots"][1]["options"] if o["name"] == name
    )
    assert (dry["type"], wet["type"], wet["effectiveness"]) == (
        "Normal special",
        "Water special",
        ["2x"],
    )
    assert wet["damage"] > 4 * dry["damage"]


def test_names_chat_and_passwords_stay_out(tmp_path):
    log = doubles(GUARD + THEIRS)
    fields = {"id": "gen9vgc2025regh-12-sesamepw", "players": ["Alice Secret"], "log": log}
    (tmp_path / "alice-secret.json").write_text(json.dumps(fields), encoding="utf-8")
    (tmp_path / "alice-vs-bob.log").write_text(doubles([KNOCK, GUARD[1]]), encoding="utf-8")
    found = bench.scenarios(tmp_path)
    assert "gen9vgc2025regh-12" in set(found.scenarios["replay"])
    assert not re.search(
        r"alice|bob|secret|hunter2|sesame|\btom\b", json.dumps(found.to_dict()), re.I
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda log: log.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda log: log.encode("utf-16"),
        lambda log: b"]" + json.dumps({"log": log, "rating": 1}).encode(),
        lambda log: (
            '<!DOCTYPE html><script type="text/plain" class="battle-log-data">'
            + log.replace("/", "\\/")
            + "</script>"
        ).encode(),
    ],
    ids=["Windows", "UTF-16", "JSON", "a page"],
)
def test_a_replay_reads_the_same_however_it_was_saved_and_is_counted_once(tmp_path, saved):
    log = doubles(GUARD + THEIRS)
    clean = read(log, tmp_path)
    (tmp_path / "other.txt").write_bytes(saved(log))
    assert bench.scenarios(tmp_path / "other.txt", per_replay=1000) == clean
    both = bench.scenarios(tmp_path)
    assert (len(both), both.notes) == (2, ["Copies of a battle already read, passed over: 1."])


def test_a_broken_unfinished_or_foreign_file_is_skipped_by_name(command, tmp_path):
    log, folder = doubles(GUARD + THEIRS), tmp_path / "replays"
    files = {
        "good.log": (log, None),
        "cut.json": (json.dumps({"log": log})[:200], "cut short"),
        "live.log": (log.replace("|win|", "|c|"), "unfinished"),
        "triples.log": (log.replace("|doubles", "|triples"), "of triples"),
        "team.txt": ("Skarmory @ Leftovers", "not a Showdown replay"),
        "page.html": ("<html><p>404</p>", "no whole battle"),
    }
    folder.mkdir()
    for name, (text, _) in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    done = command("bench", "scenarios", "--source", folder)
    found = crucible.load("data/scenarios/scenarios.json")
    assert (done.status, len(found), len(found.errors)) == (1, 2, 5)
    for name, [reason] in found.errors.items():
        assert files[name][1] in reason
        assert name in done.out


@given(st.data())
def test_a_damaged_log_gives_scenarios_or_an_input_error(tmp_path_factory, data):
    lines = doubles([KNOCK, GUARD[1], *THEIRS], GUARD + THEIRS).split("\n")
    for _ in range(4):
        place = data.draw(st.integers(0, len(lines) - 1))
        parts = lines[place].split("|")
        junk = st.sampled_from(
            ["", "p1a: X", "p3z", "-1", "٣", "Ditto", "swap", "faint", "9" * 5000]
        )
        parts[data.draw(st.integers(0, len(parts) - 1))] = data.draw(junk)
        lines[place] = "|".join(parts[: data.draw(st.integers(2, 6))])
    try:
        found = read("\n".join(lines), tmp_path_factory.mktemp("damaged"))
    except crucible.InputError:
        return
    assert all(row.answer in row.options for row in found.scenarios.itertuples())


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5), st.lists
)
_FIELDS = st.sampled_from(["id", "log", "rating", "format", "formatid", "players", "password"])


@fuzzed(
    20,
    100,
    content=st.binary() | st.dictionaries(_FIELDS, _JSON, max_size=3),
    suffix=st.sampled_from(["json", "log", "html"]),
)
def test_any_file_gives_scenarios_or_an_input_error(tmp_path_factory, content, suffix):
    if isinstance(content, dict):
        content = json.dumps({"log": doubles([*GUARD, *THEIRS])} | content).encode()
    path = tmp_path_factory.mktemp("any") / f"replay.{suffix}"
    path.write_bytes(content)
    try:
        found = bench.scenarios(path)
    except crucible.InputError:
        return
    assert all(row.answer in row.options for row in found.scenarios.itertuples())


def test_they_are_drawn_from_every_phase_by_the_seed(simulated):
    def drawn(seed):
        return bench.scenarios(
            sorted(simulated[0].iterdir())[:4], per_replay=6, seed=seed
        ).scenarios

    phases = Counter(drawn("a")["phase"])
    assert (phases.total(), len(phases)) == (24, 3)
    assert min(phases.values()) >= 6
    assert drawn("a").equals(drawn("a"))
    assert not drawn("a").equals(drawn("b"))


def test_ratings_go_into_bins_and_unrated_games_have_their_own(tmp_path):
    def bin_of(rating, **options):
        return read(doubles(GUARD, THEIRS, rating=rating), tmp_path, **options).scenarios["bin"][0]

    assert [bin_of(1750), bin_of(""), bin_of(1)] == ["1700-1799", "unrated", "unrated"]
    assert [bin_of(each, bins=[1500, 1700]) for each in (1499, 1500, 1700)] == [
        "1000-1499",
        "1500-1699",
        "1700+",
    ]
    with pytest.raises(crucible.InputError, match="under 1800"):
        bin_of(1750, min_rating=1800)


@pytest.mark.slow
def test_every_real_replay_is_read(real_data):
    found = bench.scenarios(real_data / "replays")
    assert (found.errors, found.to_dict()["replays"]) == ({}, 258)
    assert len(found) >= 1500
    assert all(row.answer in row.options for row in found.scenarios.itertuples())
    assert not found.left_out["reason"].str.contains("could not be followed").any()


def test_a_replay_from_a_chat_or_a_terminal_is_the_same_replay():
    log = doubles([*GUARD, BLAST])
    forms = f"```json\n{json.dumps({'log': log})}\n```", log.replace("|move|", "\x1b[31m|move|")
    assert [read_replay(text, "") for text in forms] == [read_replay(log, "")] * 2
