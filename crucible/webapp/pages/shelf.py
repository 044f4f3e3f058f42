"""The shelf of Teams: finding, filing, deleting, ranking and exporting them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Self

from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from crucible.errors import UsageError
from crucible.results.charts import Chart
from crucible.teams.export import as_backup
from crucible.util.text import MAX_NAME, slug
from crucible.webapp import shelf
from crucible.webapp.kept_teams import Version, alphabetical
from crucible.webapp.pages.common import draw, state
from crucible.webapp.pages.paging import Page
from crucible.webapp.receipts import Receipt, new_ticket

pages = Blueprint("shelf", __name__, url_prefix="/shelf")

_ORDERS = {
    "": "By name",
    "strength": "By Strength",
    "changed": "Newest first",
    "folder": "By folder",
}


@dataclass(frozen=True)
class Query:
    """Which Teams an address asks for. Every link and form of the shelf passes it on."""

    q: str = ""
    folder: str = ""
    sort: str = ""
    page: int = 0

    @classmethod
    def asked(cls) -> Self:
        args = request.args
        return cls(
            q=args.get("q", "")[:MAX_NAME].strip(),
            folder=args.get("folder", ""),
            sort=args["sort"] if args.get("sort") in _ORDERS else "",
            page=args.get("page", 0, type=int),
        )

    def url(self, endpoint: str, **changes: Any) -> str:
        values = {name: value for name, value in (vars(self) | changes).items() if value}
        return url_for(endpoint, **values)

    def among(self, teams: Sequence[Version]) -> list[Version]:
        found = shelf.found(teams, self.q, self.folder)
        match self.sort:
            case "strength":
                found.sort(key=_rate, reverse=True)
            case "changed":
                found.sort(key=lambda each: each.saved_at, reverse=True)
            case "folder":
                found.sort(key=lambda each: (not each.folder, alphabetical(each.folder)))
        return found


def listing(teams: Sequence[Version]) -> dict[str, Any]:
    """What shelf.html needs to draw those of `teams` that the address asks for."""
    query, strengths = Query.asked(), state().strengths
    found, folders = query.among(teams), shelf.folders(teams)
    if query.folder:
        folders.setdefault(query.folder, 0)  # Its last Team may just have left it.
    return {
        "teams": teams,
        "found": found,
        "query": query,
        "shown": Page.asked(found),
        "folders": folders,
        "orders": _ORDERS,
        "progress": strengths.ranking,
        "can_measure": any(strengths.would_rank(each.team) for each in found),
        "errors": sorted({strengths.error_of(each.team) for each in found} - {""}),
    }


@pages.get("/deleted")
def deleted() -> str:
    return draw("deleted", **listing(state().teams.latest_deleted()))


@pages.get("/found")
def found() -> list[str]:
    """Their ids, for the search of a chooser."""
    return [each.id for each in _found()]


@pages.post("/move")
def move() -> ResponseReturnValue:
    ids, kept = _ticked(), state().teams
    kept.move(*ids, folder=request.form["to"])
    return _done(Receipt("moved", [each for each in kept.latest() if each.id in ids]))


@pages.post("/delete")
def delete() -> ResponseReturnValue:
    return binned(_ticked())


@pages.post("/restore")
def restore() -> ResponseReturnValue:
    ids, kept = _ticked(), state().teams
    kept.restore(*ids)
    return _done(Receipt("restored", [each for each in kept.latest() if each.id in ids]))


def binned(ids: Sequence[str]) -> ResponseReturnValue:
    kept = state().teams
    kept.delete(*ids)
    gone = sorted(filter(None, map(kept.deleted, ids)), key=lambda v: alphabetical(v.team.name))
    return _done(Receipt("deleted", gone))


@pages.get("/ranking")
def ranking() -> str:
    values = listing(state().teams.latest())
    standings = shelf.standings(values["found"], state().strengths)
    ends = [end for each in standings for end in (each.strength.low, each.strength.high)]
    return draw(
        "ranking",
        **values | {"shown": Page.asked(standings)},
        standings=standings,
        axis=Chart("Team", "Strength", [], spans=ends),
    )


@pages.post("/ranking")
def rank() -> ResponseReturnValue:
    state().strengths.rank(each.team for each in _found())
    return _to("shelf.ranking", sort="", page="")


@pages.post("/ranking/stop")
def stop() -> ResponseReturnValue:
    state().strengths.stop_ranking()
    return _to("shelf.ranking" if "ranking" in request.form else "teams.home")


@pages.get("/ranking.csv")
def spreadsheet() -> Response:
    """Excel needs the byte order mark to read UTF-8."""
    text = shelf.ranking_csv(_found(), state().strengths)
    return _download(text.encode("utf-8-sig"), "ranking", "csv", "text/csv")


@pages.get("/backup.txt")
def backup() -> Response:
    text = as_backup((each.folder, each.team) for each in _found() if each.team.members)
    return _download(text.encode(), "teams", "txt", "text/plain")


def _found() -> list[Version]:
    return Query.asked().among(state().teams.latest())


def _rate(version: Version) -> float:
    known = state().strengths.of(version.team)
    return known.rate if known else -1


def _ticked() -> list[str]:
    """One box may stand for many Teams, with slashes between their ids."""
    ids = [id for each in request.form.getlist("team") for id in each.split("/")]
    if not ids:
        raise UsageError("No Team was ticked. Go back, and tick some.")
    return [*dict.fromkeys(ids)]


def _done(receipt: Receipt) -> ResponseReturnValue:
    state().receipts.put(ticket := new_ticket(), receipt)
    return _to("teams.home", done=ticket)


def _to(endpoint: str, **values: str) -> ResponseReturnValue:
    return redirect(Query.asked().url(endpoint, **values), 303)


def _download(content: bytes, kind: str, suffix: str, mimetype: str) -> Response:
    query = Query.asked()
    name = slug(f"{kind} {query.folder} {query.q}")
    disposition = f"attachment; filename={name}-{date.today()}.{suffix}"
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": disposition})
