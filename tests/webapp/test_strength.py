"""Strengths, and the list of runs."""

import contextlib
import json
import re
from datetime import datetime, timedelta

import pytest
from helpers.app import WAIT, App, downloaded, heading_of_result, press
from helpers.browser import overflow
from helpers.paths import EXAMPLES
from helpers.processes import wait_until
from helpers.tiny import CHAMP, ILLEGAL, JYNX, KARP, MAGNET, MOLE, backup, write
from playwright.sync_api import expect

import crucible
from crucible.run.entries import gauntlet_named, legal_teams
from crucible.webapp import strengths, worker
from crucible.webapp.runs import Job, Runs
from crucible.webapp.strengths import YARDSTICK, Strengths, key_of

OFFENCE = (EXAMPLES / "offence.txt").read_text("utf-8")
HOSTILE = "<img src onerror=ran=1>"


def stored_run(folder, id, asked="2026-03-01T09:00", **fields):
    job = {"command": "review", "title": id, "asked": asked, "status": "cancelled"} | fields
    write(folder / "runs" / id / "job.json", json.dumps(job))


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app") / "data"
    for id, paste in (("quick", OFFENCE), ("mole", MOLE)):
        write(folder / "teams" / id / "1.txt", backup({id.title(): paste}))
    stored_run(
        folder,
        "by-rules",
        command="evaluate",
        title="Measure Quick",
        status="done",
        is_quick=True,
        team="quick",
        version=1,
        pastes={"Quick": OFFENCE},
        answer={"heading": "Quick wins 50.6% of its battles against g3"},
    )
    offers = [{"label": "Design 1", "note": "", "paste": MOLE + JYNX}]
    stored_run(
        folder,
        "designed",
        command="design",
        status="done",
        team="mole",
        version=1,
        pastes={"Mole": MOLE},
        answer={"heading": "Design 1", "offers": offers, "yardstick": YARDSTICK},
    )
    write(folder / "runs" / "designed" / "body.html", "<header><h1>Design 1</h1></header>")
    stored_run(folder, "slow", command="design", title="Design from Fish", pastes={"Fish": KARP})
    stored_run(folder, "hostile", (datetime.now() - timedelta(days=1)).isoformat(), title=HOSTILE)
    for number in range(120):
        stored_run(folder, f"game-{number}", f"2026-02-{1 + number // 10:02}T10:0{number % 10}")
    running = App(folder)
    yield running
    running.kill()


def battles_in(widget):
    return int(re.search(r"from ([\d,]+) battles", widget.inner_text())[1].replace(",", ""))


def kept_battles(app):
    files = (app.folder / "strengths" / YARDSTICK).glob("*.json")
    return {path.stem: json.loads(path.read_bytes())["battles"] for path in files}


@pytest.mark.slow
def test_a_figure_shows_early_and_sharpens_to_the_evaluations_own(tabs, app, tmp_path):
    page = tabs("runs?words=quick")
    expect(page.locator(".runs > li > span")).to_have_text(
        "Out of date Quick wins 50.6% of its battles"
    )
    page.get_by_role("link", name="Measure Quick").click()
    expect(page.locator("#outdated")).to_contain_text("with a simpler bot")
    widget = page.get_by_role("group", name="Strength")
    widget.get_by_text(re.compile("95% interval .* from .* battles")).wait_for()
    widget.get_by_role("button", name="Stop").click()
    widget.get_by_role("button", name="Sharpen").wait_for()
    rough = battles_in(widget)
    page.reload()
    widget.get_by_role("button", name="Sharpen").wait_for()
    assert 0 < battles_in(widget) == rough < 1600
    widget.get_by_role("button", name="Sharpen").press("Enter")
    expect(widget).not_to_contain_text(f"from {rough} battles", timeout=WAIT)
    assert battles_in(widget) > rough
    expect(widget.get_by_role("button", name="Stop")).to_be_focused()

    # An edit gets a figure of its own, and the figure for the sets before it stops.
    edit = OFFENCE.replace("Thunder Wave", "Toxic")
    before, after = (key_of(*crucible.read_teams(paste)) for paste in (OFFENCE, edit))
    page.evaluate("pointStrengthAt", edit)
    wait_until(lambda: after in kept_battles(app))
    then = kept_battles(app)
    wait_until(lambda: kept_battles(app)[after] > then[after] + 40)
    assert kept_battles(app)[before] == then[before] < 1600
    for paste in (ILLEGAL, "", MOLE * 1000):
        page.evaluate("pointStrengthAt", paste)
        expect(widget).to_have_attribute("data-status", "illegal", timeout=WAIT)
    expect(widget).to_contain_text("A Team is measured once it is legal.")

    # The run's page has the figure meanwhile. Stopped, it is finished by the run itself.
    press(page, "Run it again")
    assert battles_in(widget) >= then[before]
    widget.get_by_role("button", name="Stop").click()
    rate = re.match(r"Quick wins ([\d.]+%)", heading_of_result(page))[1]
    assert crucible.load(downloaded(page, "the result file", tmp_path)).to_dict()["pilot"] == "net"
    expect(page.locator("#outdated")).to_have_count(0)
    page = tabs("runs/by-rules")
    widget = page.get_by_role("group", name="Strength")
    assert battles_in(widget) == 1600
    page.evaluate("pointStrengthAt", OFFENCE.replace("Zapdos", "Sparky (Zapdos)") + "\n")
    expect(widget).to_have_attribute("data-status", "final", timeout=WAIT)
    assert (widget.locator("b").inner_text(), battles_in(widget)) == (rate, 1600)


def test_a_design_is_kept_as_a_new_team(tabs, app):
    for _ in range(2):
        press(page := tabs("runs/designed"), "Keep as a new Team")
        assert page.url.endswith("/teams/mole-2")
    pastes = [path.read_text("utf-8") for path in sorted(app.folder.glob("teams/mole*/*.txt"))]
    assert ["Jynx" in each for each in pastes] == [False, True]


def test_runs_are_found_by_words_kind_and_date_and_deleted_from_the_list(tabs, app):
    page = tabs("runs?since=nonsense&page=-3")
    rows, count = page.locator(".runs > li"), page.locator("#run-count")
    page.on("dialog", lambda dialog: dialog.accept())
    expect(rows).to_have_count(100)
    expect(page.locator("h2", has_text="Yesterday").locator("+ ul")).to_contain_text(HOSTILE)
    assert (overflow(page), page.evaluate("typeof ran")) == (0, "undefined")
    page.get_by_role("link", name="Older runs").click()
    expect(rows.last).to_contain_text("game-0")

    page.get_by_label("Search").fill("MAGIKARP design")
    expect(rows.get_by_role("link")).to_have_text(["Design from Fish"])
    page.get_by_label("Kind").select_option("Reviews")
    expect(count).to_contain_text("No run matches that.")
    page.get_by_label("Search").fill("")
    page.get_by_label("From", exact=True).fill("2026-02-03")
    page.get_by_label("To", exact=True).fill("2026-02-04")
    expect(count).to_have_text("20 runs.")
    page.reload()
    expect(page.locator("h2")).to_have_text(["4 February 2026", "3 February 2026"])

    page.get_by_role("button", name="Delete game-39").press("Enter")
    expect(page.get_by_role("button", name="Delete game-38")).to_be_focused()
    page.get_by_label("Tick all shown").check()
    page.get_by_label("Tick game-25").uncheck()
    page.get_by_role("button", name="Delete the ticked").click()
    expect(rows.get_by_role("link")).to_have_text(["game-25"])
    assert len([*app.folder.glob("runs/game-*")]) == 101


@pytest.mark.slow
def test_the_list_goes_on_under_the_focus_and_a_run_is_asked_for_once(tabs, app):
    page = tabs("runs?until=2026-03-01&words=fish")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Tick Design from Fish").check()
    (link := page.get_by_role("link", name="Design from Fish")).focus()
    page.request.post(f"{app.address}runs/slow/repeat")
    page.locator(".runs progress").wait_for()
    expect(link).to_be_focused()
    expect(page.locator("nav .badge")).to_have_text("1")
    page.get_by_role("button", name="Delete the ticked").click()
    expect(page.locator("#run-refusal")).to_contain_text("This run has not ended.")

    # These wait behind the design, and a Strength does not.
    first, second = tabs("runs/by-rules"), tabs("runs/by-rules")
    for tab in (first, second):
        press(tab, "Run it again")
    assert first.url == second.url
    second.close()
    first.evaluate("pointStrengthAt", CHAMP)
    expect(first.get_by_role("group")).to_contain_text("95% interval 0.0%", timeout=WAIT)
    expect(first.locator("#live")).to_have_text("Waiting its turn, behind 1 run.")
    press(first, "Cancel")
    first.close()

    page.get_by_role("button", name="Cancel Design from Fish").press("Enter")
    expect(page.get_by_role("button", name="Delete Design from Fish")).to_be_focused(timeout=WAIT)
    expect(page.get_by_label("Tick Design from Fish")).to_be_checked()


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Opens the same store again and again."""
    monkeypatch.setenv("POKE_CONCURRENCY", "1")
    return lambda: contextlib.closing(Strengths(tmp_path, gauntlet_named(None)))


@pytest.mark.slow
def test_a_strength_that_was_interrupted_ends_as_an_evaluation_does(opened, monkeypatch):
    [team] = crucible.read_teams(OFFENCE)
    for most in (120, 400):
        monkeypatch.setattr(strengths, "MOST_BATTLES", most)
        with opened() as store:
            wait_until(lambda: not store.watch(team))
    options = {"gauntlet": "g4", "arena": "engine", "battles": 2, "concurrency": 1}
    [row] = crucible.evaluate(OFFENCE, **options).to_dict()["strength"]
    found = store.of(*legal_teams(OFFENCE))
    assert (found.rate, found.low, found.high, found.battles) == pytest.approx(
        (row["strength"], row["ci_low"], row["ci_high"], 400)
    )


def test_a_ranking_gives_every_team_a_rough_figure_first_and_can_be_stopped(opened, tmp_path):
    teams = legal_teams([MOLE, CHAMP, JYNX, MAGNET])
    write(tmp_path / YARDSTICK / f"{key_of(teams[0])}.json", '{"format_version": 1, "rate": 7')
    with opened() as store:
        assert [store.of(team) for team in teams] == [None] * 4
        store.rank(teams)
        wait_until(lambda: store.ranking.measured == 4)
        store.stop_ranking()
        assert store.ranking is None
    played = [store.of(team).battles for team in teams]
    assert max(played) - min(played) <= 40
    assert max(played) < strengths.MOST_BATTLES


def test_a_figure_that_cannot_be_saved_says_so(opened, tmp_path):
    [team] = legal_teams(MOLE)
    write(tmp_path / YARDSTICK, "A file, where its folder should be.")
    with opened() as store:
        wait_until(lambda: not store.watch(team))
        assert (store.of(team), "Cannot write" in store.error_of(team)) == (None, True)


def test_other_replays_make_another_run(opened, tmp_path):
    stored_run(tmp_path, "slow", command="design", status="waiting", pastes={"Fish": KARP})
    with opened() as store, contextlib.closing(Runs(tmp_path / "runs", store)) as runs:
        ids = [
            runs.add(Job(command="review", title="Review a.log"), {"a.log": log}).id
            for log in (b"one", b"one", b"two")
        ]
    assert ids[0] == ids[1] != ids[2]
    assert {path.name for path in (tmp_path / "runs").iterdir()} == {"slow", *ids}


@pytest.mark.parametrize("command", ["evaluate", "critique", "compare", "design", "prepare"])
def test_quick_is_never_another_pilot(command, tmp_path, monkeypatch):
    monkeypatch.setattr(crucible, command, lambda _, **options: options)
    job = Job(command=command, title="", is_quick=True, keep=["Dugtrio:set"])
    options = worker._call(job, tmp_path, {})
    assert (options["pilot"], "max_battles" in options) == ("net", command != "evaluate")
    assert options.get("keep", job.keep) == ["Dugtrio:set"]
