"""What the pages share: the app's state, drawing a page, and reading a form."""

import contextlib
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from flask import abort, current_app, redirect, request, url_for
from werkzeug import Response

from crucible import defaults, teams
from crucible.arena.showdown_pool import referee
from crucible.claims.facts import paste_of
from crucible.dex.facts import to_id
from crucible.dex.hidden_power import hidden_power_type
from crucible.dex.moves import HIDDEN_POWER, move_named
from crucible.dex.species import species_named
from crucible.dex.team import PokemonSet
from crucible.dex.types import types_among
from crucible.errors import CrucibleError
from crucible.report import rendering
from crucible.report.text import harmless
from crucible.run.entries import gauntlet_named
from crucible.webapp.background import Background
from crucible.webapp.drafts import Draft, Drafts, is_new
from crucible.webapp.kept_games import KeptGames
from crucible.webapp.kept_teams import KeptTeams, Version
from crucible.webapp.receipts import Receipts
from crucible.webapp.runs import Job, Runs
from crucible.webapp.strengths import Strengths

MOST_BYTES, MOST_FILES = 50 * 2**20, 300  # In one form.
MOST_PASTED = 2**20  # Characters of Teams.
LONGEST_TEAM = 20_000  # Characters. Six sets take about a thousand.


class State:
    """`asking` is held to ask Showdown, so that one server does, and `playing` to touch a game."""

    def __init__(self, folder: Path) -> None:
        gauntlet = gauntlet_named(None)  # This installs Showdown, if need be.
        self.opponents = gauntlet.opponents
        self.strengths = Strengths(folder / "strengths", gauntlet)
        self.teams, self.games = KeptTeams(folder / "teams"), KeptGames(folder / "games")
        self.runs = Runs(folder / "runs", self.strengths)
        self.teams.latest()  # So that the first page does not wait for them to be read.
        self.receipts = Receipts()
        self.drafts = Drafts(folder / "drafts")
        self.duels, self.spreads = Background(), Background()
        self.asking, self.playing = threading.Lock(), threading.Lock()
        threading.Thread(target=self._wake_showdown, daemon=True).start()

    def unfinished(self) -> list[Draft]:
        """A deleted Team's draft is not listed, but comes back with it."""
        drafts = self.drafts.listed()
        return [each for each in drafts if is_new(each.id) or self.teams.versions(each.id)]

    def checked(self, reading: teams.Reading) -> teams.Reading:
        with self.asking, referee() as server:
            return teams.check(reading, server, defaults.FORMAT)

    def _wake_showdown(self) -> None:
        """So that the first ruling does not wait for it. That ruling will report any fault."""
        with contextlib.suppress(CrucibleError):
            self.checked(teams.Reading((self.opponents[0].team,), (), ()))

    def close(self) -> None:
        self.runs.close()
        self.strengths.close()
        self.duels.close()
        self.spreads.close()


def state() -> State:
    held: State = current_app.extensions["crucible"]
    return held


def draw(page: str, **values: object) -> str:
    pending = sum(job.is_pending for job in state().runs.listed())
    template = _environment().get_template(f"app/{page}.html")
    form = {} if page == "refused" else request.form  # What was refused may be too large to read.
    return harmless(template.render(values, form=form, pending=pending, here=request.endpoint))


def warm_up() -> None:
    """So that no page waits for its template."""
    for name in _environment().list_templates(filter_func=lambda name: name.startswith("app/")):
        _environment().get_template(name)


def go_to(endpoint: str, **values: Any) -> Response:
    return redirect(url_for(endpoint, **values), 303)


def started(job: Job, replays: dict[str, bytes] | None = None) -> Response:
    """With the effort that the form asks for."""
    job.is_quick = "quick" in request.form
    return go_to("runs.show", id=state().runs.add(job, replays).id)


def checked(reading: teams.Reading) -> teams.Reading:
    return state().checked(reading)


def latest_of(id: str) -> Version:
    return (state().teams.versions(id) or abort(404))[-1]


def job_named(id: str) -> Job:
    return state().runs.get(id) or abort(404)


def pastes_of(versions: Sequence[Version]) -> dict[str, str]:
    """By names that differ."""
    names = [each.label for each in versions]
    return {
        name if names.count(name) == 1 else f"{name} ({each.id})": each.paste
        for name, each in zip(names, versions, strict=True)
    }


def _types_of(species: str) -> list[str]:
    """None for a name that is not of Gen 3, as in a file that was edited."""
    try:
        found = species_named(species)
    except LookupError:
        return []
    return [each.name for each in types_among(found.type1, found.type2)]


def _type_of(move: str, member: PokemonSet) -> str:
    if to_id(move).startswith(to_id(HIDDEN_POWER.name)):
        return hidden_power_type(member.ivs)
    try:
        return move_named(move).listed_type.name
    except LookupError:
        return ""


@cache
def _environment() -> jinja2.Environment:
    """The reports', with no limit on a text's length, since a form must give back all of one."""
    reports = rendering.environment()
    own = jinja2.PrefixLoader({"app": jinja2.PackageLoader("crucible.webapp")})
    assert reports.loader is not None
    made = reports.overlay(loader=jinja2.ChoiceLoader([own, reports.loader]), finalize=None)
    made.globals = reports.globals | {
        "url_for": url_for,
        "paste_of": paste_of,
        "types_of": _types_of,
        "type_of": _type_of,
        "strength_of": lambda team: state().strengths.of(team),
        "unfinished": lambda: state().unfinished(),
        "upload_limit": f"{MOST_FILES} files and {MOST_BYTES >> 20} MiB",
    }
    return made
