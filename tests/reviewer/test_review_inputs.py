"""What `review` can be given, and what it says of a game that it cannot wholly follow."""

import io
import json
import re

import pytest
from helpers.games import BOLT, PECK, ZAPDOS, review, written
from helpers.samples import MARKUP, Document
from helpers.tiny import ILLEGAL, KARP, MOLE, backup, round_robin, write
from helpers.web_site import Site

import crucible

pytestmark = pytest.mark.usefixtures("compiled")

LOG = written(PECK)
PAGE = '<script type="text/plain" class="battle-log-data">{}</script>'
QUIET = ["|move|p1a: Zapdos|Rest|p1a: Zapdos", "|-fail|p1a: Zapdos"]


def findings(result):
    fields = result.to_dict()
    return [[row | {"game": ""} for row in fields[key]] for key in ("turns", "decisions", "luck")]


@pytest.fixture(scope="module")
def clean():
    return findings(review(LOG, side="p1"))


@pytest.fixture
def site(monkeypatch):
    with Site() as running:
        monkeypatch.setattr("crucible.replays.site.URL", running.url)
        yield running


@pytest.mark.parametrize(
    "data",
    [
        json.dumps({"log": LOG}).encode(),
        PAGE.format(LOG.replace("/", "\\/")).encode(),
        LOG.replace("\n", "\r\n").encode("utf-16"),
        LOG.replace("a: Zapdos", "a: Bird").replace("a: Gyarados", "a: Bird").encode(),
        LOG.replace("|turn|1\n", "|turn|1\n|c|☆Gary||turn|2\n|j| Misty\n").encode(),
        LOG.replace("70/100", "70/100g").encode(),
    ],
    ids=["json", "page", "windows", "nicknames", "chat", "colours"],
)
def test_every_form_of_a_game_gives_the_same_review(data, clean, tmp_path):
    (tmp_path / "game").write_bytes(data)
    assert findings(review(tmp_path / "game", side="Red, ASH! ")) == clean


def test_a_link_is_fetched_and_its_password_is_not_kept(site, clean):
    site.pages["/gen3ou-12-sesamepw.json"] = json.dumps({"log": LOG}).encode()
    result = review("https://replay.pokemonshowdown.com/gen3ou-12-sesamepw?p2", side="p1")
    assert (findings(result), [*result.games["game"]]) == (clean, ["gen3ou-12"])
    with pytest.raises(crucible.InputError, match="no such replay"):
        review("smogtours.psim.us/battle-gen3ou-13")
    with pytest.raises(crucible.InputError, match="Only links such as"):
        review(f"{site.url}/gen3ou-12")
    assert site.requests == ["/gen3ou-12-sesamepw.json", "/smogtours-gen3ou-13.json"]


def test_the_command_reads_stdin_and_writes_the_result_and_its_page(command, tmp_path, clean):
    stdin = io.TextIOWrapper(io.BytesIO(LOG.encode()))
    done = command("review", "-", "--side", "Ash", "--steps", 20, "--out", "a.json", stdin=stdin)
    assert (done.status, findings(crucible.load("a.json"))) == (0, clean)
    assert done.out.startswith("Ash lost to Gary in 1 turn.")
    assert "The judge is a bot" in Document(tmp_path / "a.html").text


def test_the_command_does_not_write_its_page_over_the_replay(command, tmp_path):
    page = write(tmp_path / "game.html", PAGE.format(LOG))
    done = command("review", page, "--out", "game.json")
    assert (done.status, page.read_text("utf-8")) == (2, PAGE.format(LOG))
    assert "--page" in done.err


def test_one_of_our_own_battles_is_reviewed_and_the_paste_finds_its_side(tmp_path):
    round_robin({"Mole": MOLE, "Karp": KARP}, battles=1, replays=tmp_path / "replays")
    [row] = review(tmp_path / "replays", team=backup({"a": ZAPDOS, "b": MOLE})).games.itertuples()
    assert (row.players[row.side == "p2"], row.winner, row.ending) == ("Mole", row.side, "played")


@pytest.mark.parametrize(
    ("paste", "last", "words"),
    [
        (MOLE, BOLT, "turn 1: p1's Zapdos comes in, and the paste has none"),
        (ZAPDOS + MOLE, BOLT, "turn 1: p1's Team has 1 Pokémon"),
        (ZAPDOS.replace("Thunderbolt", "Thunder"), BOLT, "turn 2: p1's Zapdos uses Thunderbolt"),
        (ZAPDOS.replace("Zapdos", "Zapdos @ Choice Band"), BOLT, "turn 2: .* changes moves"),
        (ZAPDOS, ["|-heal|p1a: Zapdos|76/100|[from] item: Leftovers"], "turn 2: .* has Leftovers"),
        (ILLEGAL, BOLT, "Mewtwo"),
    ],
    ids=["species", "size", "move", "choice band", "item", "illegal"],
)
def test_a_paste_that_contradicts_the_log_is_refused_with_the_turn(paste, last, words):
    with pytest.raises(crucible.InputError, match=words):
        review(written(QUIET, last), team=paste, side="p1")


@pytest.mark.parametrize(
    ("log", "options", "words"),
    [
        (LOG.replace("[Gen 3] OU", "[Gen 3] Ubers"), {}, "a gen3ubers game. Only gen3ou"),
        (
            LOG.replace("|gen|3", "|gen|9").replace("Gen 3", "Gen 9"),
            {},
            "a gen9ou game. Only gen3ou",
        ),
        (LOG.partition("|turn|")[0], {}, "no play in it"),
        (LOG.replace("Gyarados", "Garchomp"), {}, "cannot be followed: .*Garchomp"),
        (written(*[[]] * 1001), {}, "over 1,000 turns"),
        ("Zapdos @ Leftovers\n- Thunderbolt", {}, "not a Showdown replay"),
        (LOG, {"side": "Misty"}, "Misty did not play in it. Give p1, p2, Ash or Gary"),
        (LOG, {"side": 1}, "p1, p2 or a player's name"),
        (LOG, {"steps": 1}, "steps"),
        (7, {}, "a file, a folder, a link or a log"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_cannot_be_reviewed_is_refused_with_the_cause(log, options, words):
    with pytest.raises(crucible.CrucibleError, match=words):
        review(log, **options)


def test_a_log_that_is_cut_off_in_mid_line_is_reviewed_as_far_as_it_goes():
    log = written(QUIET, QUIET, BOLT)
    result = review(log[: log.index("Thunderbolt") + 4], team=ZAPDOS)
    assert ([*result.decisions["turn"]], result.winner, result.errors) == ([1, 2], None, {})
    assert "cut off in turn 3" in result.notes[0]


def test_a_line_that_cannot_be_followed_ends_the_review_and_is_named():
    result = review(written(QUIET, ["|move|p1a: Zapdos|Roost|p1a: Zapdos"], BOLT), team=ZAPDOS)
    assert ([*result.turns["turn"]], result.winner) == ([1, 2], "p2")
    assert "Ash lost to Gary (reviewed up to turn 2)" in repr(result)
    assert "turn 2" in result.errors["log"][0]
    assert "Roost" in result.errors["log"][0]


def test_an_old_log_is_read_as_todays_would_be():
    dance = ["|move|p1a: Zapdos|Agility|p1a: Zapdos", "|-boost|p1a: Zapdos|spe|2"]
    passes = ["|move|p1a: Zapdos|Baton Pass|p1a: Zapdos", "|"]
    passes += ["|switch|p1a: Marowak|Marowak|100/100|[from] Baton Pass"]
    log = written(dance, passes, [], sizes=(6, 6))
    old = re.sub(r"\|\[from\] Baton Pass|\|upkeep\n|\|teamsize.*\n", "", log)
    assert findings(review(old, side="p1")) == findings(review(log, side="p1"))


def test_a_switch_that_pursuit_cuts_short_was_still_the_turns_choice():
    turn = ["|move|p2a: Tyranitar|Pursuit|p1a: Gengar|[from] Pursuit", "|-damage|p1a: Gengar|0 fnt"]
    turn += ["|faint|p1a: Gengar", "|switch|p1a: Zapdos|Zapdos|100/100"]
    log = written(turn, leads=("Gengar|30/100", "Tyranitar|100/100"), sizes=(2, 1))
    decisions = review(log, side="p1").decisions
    assert decisions[["asked", "chosen"]].values.tolist() == [["turn", "Switch to Zapdos"]]


def test_names_nicknames_and_chat_stay_text(command, tmp_path):
    name = "\x1b[2J[bold]" + MARKUP[:50]
    log = LOG.replace("Ash", f"A{name}").replace("a: Zapdos", f"a: {MARKUP}") + f"|c|Gary|{MARKUP}"
    log = log.replace(
        "|faint|", "|-heal|p2a: Gyarados|80/100|[from] move: Wish|[wisher] Egg\n|faint|"
    )
    done = command("review", write(tmp_path / "game.log", log), "--steps", 20)
    page = Document(tmp_path / "poke-crucible-review.html")
    assert (done.status, "\x1b" in done.out, "img" in page.tags) == (0, False, False)
    assert f"[bold]{MARKUP[:50]}" in done.out
    assert MARKUP[:50] in page.text
    assert "Egg" not in (tmp_path / "poke-crucible-review.json").read_text("utf-8")


def test_a_review_names_its_team_or_says_that_it_guessed(tmp_path):
    given = review(LOG, team={"Birds": ZAPDOS.replace("Zapdos", "Sparky (Zapdos)")})
    guessed = review(LOG, side="Gary")
    assert "Sparky" not in json.dumps(given.to_dict())
    assert "Ash's Team was given as Birds (Zapdos)." in repr(given)
    assert "Gary's Team was guessed from the game (Gyarados)." in repr(guessed)
    given.report(tmp_path / "page.html")
    page = Document(tmp_path / "page.html").text
    assert ("given as Birds Zapdos" in page, "- Thunderbolt" in page) == (True, True)
