"""Showdown's replay site, asked one thing at a time."""

import json
from dataclasses import dataclass
from time import monotonic, sleep
from typing import Any
from urllib.parse import urlencode

from crucible.dex.facts import to_id
from crucible.errors import InputError
from crucible.protocol.replay import ID, known_rating
from crucible.remedies import Remedy
from crucible.util.http import DownloadError, download
from crucible.util.notes import note
from crucible.util.text import printable

URL = "https://replay.pokemonshowdown.com"
DELAY = 1.0  # Seconds between requests. The site states no limit, so this is only manners.
MOST_BYTES = 20 * 2**20  # Of a replay.
PAGE = 50  # A search gives one row more than this, if there are more to be had.
RETRY_WAITS = (2.0, 8.0, 30.0)
LONGEST_WAIT = 120.0

_MOST_PAGES = 20  # Of one user's games.


class ForbiddenError(InputError):
    pass


@dataclass(frozen=True)
class ReplayListing:
    id: str
    format: str
    uploaded: int
    rating: int | None


class Site:
    def __init__(self, url: str, delay: float) -> None:
        self.url, self._delay, self._last = url, delay, -float("inf")
        self._refusal: InputError | None = None  # After one that lasts, nothing more is asked.

    def search(self, format: str | None, before: int | None) -> tuple[list[ReplayListing], bool]:
        """The newest first, and whether there are older ones."""
        rows = self._rows(format=format, before=before)
        return [*filter(None, map(_listing, rows))], len(rows) > PAGE

    def games_of(self, user: str, format: str, most: int) -> list[ReplayListing]:
        """The user's newest public ones."""
        found, before = dict[str, ReplayListing](), None
        for _ in range(_MOST_PAGES):
            rows = self._rows(user=user, format=format, before=before)
            found |= {each.id: each for each in map(_listing, rows) if each}
            oldest = rows[-1].get("uploadtime") if rows and isinstance(rows[-1], dict) else None
            if len(found) >= most or len(rows) <= PAGE or not isinstance(oldest, int):
                break
            # A page may end within a second, so that second is asked for again.
            before = oldest if before == oldest + 1 else oldest + 1
        return [*found.values()][:most]

    def replay(self, name: str) -> dict[str, Any] | None:
        """Empty if it has gone for good, and None if it cannot be had just now."""
        try:
            fields = self._json(f"/{name}.json")
        except ForbiddenError:
            return None
        return fields if isinstance(fields, dict) else None

    def _rows(self, **asked: object) -> list[object]:
        query = {key: value for key, value in asked.items() if value}
        rows = self._json(f"/search.json?{urlencode(query)}".removesuffix("?"))
        if isinstance(rows, dict) and "actionerror" in rows:
            raise InputError(
                f"The replay site refused the search: {printable(str(rows['actionerror']))}"
            )
        if not isinstance(rows, list):
            raise InputError(f"{self.url} sent no list of replays. Check the address.")
        return rows

    def _json(self, path: str) -> object:
        body = self._get(path)
        try:
            return json.loads(body.removeprefix(b"]"))  # Some of its replies begin with a bracket.
        except (ValueError, RecursionError):
            return None

    def _get(self, path: str) -> bytes:
        if self._refusal:
            raise self._refusal
        waits = iter(RETRY_WAITS)
        while True:
            sleep(max(self._last + self._delay - monotonic(), 0))
            try:
                return download(self.url + path, MOST_BYTES)
            except DownloadError as error:
                status = error.status
                if status in (404, 410):
                    return b"{}"
                if status == 403:
                    raise ForbiddenError(f"{error} Check the address.") from error
                wait = next(waits, None)
                if wait and error.retry_after is not None:
                    wait = error.retry_after
                is_passing = status is None or status == 429 or status >= 500
                if wait is None or wait > LONGEST_WAIT or not is_passing:
                    advice = f"What was fetched is kept: {Remedy.FETCH_LATER}"
                    refusal = InputError(f"{error} {advice}")
                    self._refusal = refusal if is_passing else None
                    raise refusal from error
                note(f"{error} Trying again in {wait:g} s.")
                sleep(wait)
            finally:
                self._last = monotonic()


def _listing(row: object) -> ReplayListing | None:
    """An id names a file, so one of any other form is passed over. So is a private replay."""
    if not isinstance(row, dict) or row.get("private") or row.get("password"):
        return None
    named, uploaded = ID.fullmatch(str(row.get("id"))), row.get("uploadtime")
    if named is None or not isinstance(uploaded, int):
        return None
    return ReplayListing(named[1], to_id(named[2]), uploaded, known_rating(row.get("rating")))
