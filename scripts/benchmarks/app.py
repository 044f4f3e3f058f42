"""How soon the app answers, with 500 Teams, 500 runs and 200 games.

    python -m scripts.benchmarks.app

A page's time is from the request to its last byte, after any redirect, in an app that has just
been started. An edit's is taken in Chromium, from the change to the new figure on the page.
All is timed twice: alone, and while a design is using every core.
"""

import argparse
import itertools
import json
import re
import shutil
import time
from collections import defaultdict
from importlib.resources import files
from pathlib import Path
from statistics import median

import httpx2
from playwright.sync_api import Page

import crucible
from crucible import defaults
from crucible.sets.edits import with_lead
from crucible.teams.export import as_backup
from scripts import ROOT
from scripts.common.app import browser_tab, data_folder, running_app
from scripts.common.logbook import Logbook

TEAMS, RUNS, GAMES = 500, 500, 200
ROUNDS, MOVES, EDITS = 20, 200, 20
SETTLING = 8  # Seconds for the app's workers to start, as a player finds their Team.

# Gives the milliseconds until each of these parts of the page has a new figure.
EDIT = """async (amount) => {
  const shown = (selector) => document.querySelector(selector)?.textContent;
  const until = async (isDone) => {
    while (!isDone()) await new Promise((done) => setTimeout(done, 4));
    return performance.now() - started;
  };
  const changed = (selector, before = shown(selector)) => until(() => shown(selector) !== before);
  const strength = document.querySelector("[data-strength]");
  const paste = strength.dataset.paste;
  const isMeasured = () => strength.dataset.paste !== paste && strength.dataset.status !== "stale"
    && shown(".strength-figure b").includes("%");

  const field = document.querySelector("[aria-label='Spe EVs']");
  const started = performance.now();
  const parts = [changed("[aria-label='Spe stat']"), changed("#damage"), until(isMeasured)];
  field.value = amount;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  return Promise.all(parts);
}"""

Times = dict[str, list[float]]


class Client:
    """It keeps the milliseconds that each request took, by what it was for."""

    def __init__(self, address: str) -> None:
        self.times: Times = defaultdict(list)
        self._http = httpx2.Client(
            base_url=address, follow_redirects=True, trust_env=False, timeout=120
        )

    def ask(self, what: str, path: str, **form: str) -> httpx2.Response:
        started = time.perf_counter()
        reply = self._http.post(path, data=form) if form else self._http.get(path)
        self.times[what].append(1000 * (time.perf_counter() - started))
        return reply.raise_for_status()

    def play(self, team: str) -> None:
        page = self.ask("A new game", "play", team=f"{team}/1", against="?", pilot="net")
        self.ask("A hint", f"{page.url}?hint=1")
        while options := re.findall(r'name="option" value="([^"]+)"(?![^>]*disabled)', page.text):
            [position] = re.findall(r'name="position" value="([^"]+)"', page.text)
            page = self.ask("A move", str(page.url), position=position, option=options[0])

    def wait_for(self, run: str, words: str) -> None:
        while words not in self.ask("", run).text:
            time.sleep(1)


def fill(folder: Path) -> str:
    """One run and one game are real, and the rest are copies. Returns the id of a Team."""
    dealt = crucible.read_teams((files("crucible.teams") / "gauntlets/g4.txt").read_text("utf-8"))
    led = (with_lead(team, place) for place in range(3) for team in dealt)
    filed = [
        (f"Folder {at % 12}", team) for at, team in enumerate(itertools.islice(led, TEAMS - 1))
    ]
    with running_app(folder) as address:
        client = Client(address)
        client.ask("", "", paste=as_backup(filed))
        paste = (ROOT / "examples" / "tss.txt").read_text("utf-8")
        run = client.ask("", "", paste=paste, name="Sand", measure="")
        client.wait_for(str(run.url), "Download the page")
        client.play("sand")
    [result], [game] = (folder / "runs").iterdir(), (folder / "games").iterdir()
    for number in range(RUNS - 1):
        copy = result.with_name(f"{result.name}{number}")
        shutil.copytree(result, copy, copy_function=lambda old, new: Path(new).hardlink_to(old))
    for number in range(GAMES - 1):
        fields = json.loads(game.read_bytes()) | {"id": f"{game.stem}{number}", "seed": game.stem}
        game.with_stem(fields["id"]).write_text(json.dumps(fields), "utf-8")
    assert len([*(folder / "teams").iterdir()]) == TEAMS
    return "sand"


def time_pages(client: Client, folder: Path, team: str) -> list[str]:
    """Returns which of the requests were for pages."""
    runs, games = (sorted((folder / name).iterdir()) for name in ("runs", "games"))
    teams = sorted((folder / "teams").iterdir())
    paste = (ROOT / "examples" / "stall.txt").read_text("utf-8")
    for number in range(ROUNDS):
        pages = {name: name.lower() for name in ("Review", "Prepare", "Play", "Runs")} | {
            "Teams": "",
            "A search of Teams": "?q=skarmory+spikes&sort=strength",
            "The ranking": "shelf/ranking",
            "A Team": f"teams/{teams[number].name}",
            "A result": f"runs/{runs[number].name}",
            "A kept game": f"play/{games[number].stem}",
        }
        for what, path in pages.items():
            client.ask(what, path)
        client.ask("Ruling on a paste", "check", paste=paste + " " * number)
    while len(client.times["A move"]) < MOVES:
        client.play(team)
    return [*pages]


def time_edits(page: Page, times: Times) -> None:
    """Each comes while the Team before it is still being measured."""
    page.get_by_label("HP EVs").fill("0")
    page.locator("#threats[aria-busy=false]").wait_for()
    for number in range(1, EDITS + 1):
        page.wait_for_timeout(1000)
        parts = ("Stats, after an edit", "Damage, after an edit", "A first Strength, after an edit")
        for what, took in zip(parts, page.evaluate(EDIT, 8 * number), strict=True):
            times[what].append(took)


def timed(is_busy: bool) -> Times:
    with data_folder() as folder:
        team = fill(folder)
        with running_app(folder) as address, browser_tab(1280, 900) as page:
            client = Client(address)
            time.sleep(SETTLING)
            if is_busy:
                run = client.ask("", f"teams/{team}/run", command="design")
                client.wait_for(str(run.url), "s left")
            pages = time_pages(client, folder, team)
            page.goto(f"{address}teams/{team}")
            time_edits(page, client.times)
    others = {what: own for what, own in client.times.items() if what and what not in pages}
    slowest = max((client.times[what] for what in pages), key=median)
    return {f"The slowest of {len(pages)} pages": slowest} | others


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    book, both = Logbook(defaults.SEED), [timed(False), timed(True)]
    book.table("Request", "Alone", "Beside a design")
    for what in both[0]:
        book.row(what, *(f"{median(own[what]):,.0f}, {max(own[what]):,.0f}" for own in both))


if __name__ == "__main__":
    main()
