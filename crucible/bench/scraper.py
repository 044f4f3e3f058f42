"""`scrape`: recent replays of a format, by rating bin."""

import difflib
import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from typing import Any, Unpack

import pandas as pd
from pydantic import BaseModel

from crucible import defaults
from crucible.bench.bins import WIDTH, Bins, bins_from
from crucible.errors import InputError, UsageError
from crucible.protocol.replay import ID, ReplayError, read_replay
from crucible.replays.site import ReplayListing, Site
from crucible.run import checks
from crucible.run.entries import replay_site
from crucible.run.keywords import takes_options
from crucible.run.options import Ratings, ScrapeOptions
from crucible.run.run import Reporter
from crucible.util.files import require_writable, user_path, write_atomically

_HOPELESS_AFTER = 5
_SETS = re.compile(r"bo\d$")  # In a best of three, the site lists a rating for few of the games.
_KEPT = ("id", "format", "formatid", "players", "log", "uploadtime", "rating")


@dataclass(frozen=True)
class Scrape:
    """What `folder` now holds. `notes` says which bins could not be filled, and why."""

    folder: Path
    wanted: int
    counts: dict[str, int]
    fetched: int
    notes: list[str]

    @property
    def bins(self) -> pd.DataFrame:
        rows = [(label, count, self.wanted) for label, count in self.counts.items()]
        return pd.DataFrame(rows, columns=["bin", "replays", "wanted"])


class _Index(BaseModel):
    """What earlier runs learnt, so that no page or replay is asked for twice."""

    # By id: when it was uploaded, and its rating unless only its log can tell.
    rated: dict[str, tuple[int, int | None]] = {}
    unusable: list[str] = []
    refused: list[str] = []  # They are asked for again.
    newest: int | None = None  # Every page between these two times has been read.
    oldest: int | None = None
    is_whole: bool = False  # There is nothing older.


@takes_options
def scrape(format: str, **options: Unpack[ScrapeOptions]) -> Scrape:
    """Fetch the newest public replays of a format into `out/<format>`, until each bin is full.

    `bins` are the ratings at which bins begin: by default `min_rating`, which is 1700, and 100
    above it. The search gives up after `max_pages` pages. The same call again goes on from there,
    and fetches nothing that it already has. `base_url` is a mirror of the replay site.
    """
    name, bins = checks.format_id(format)[:64], _bins(options["min_rating"], options["bins"])
    site = replay_site(options["base_url"], options["delay"])
    folder = user_path(options["out"]) / name
    require_writable(folder / "replay.json")
    scraper = _Scraper(site, name, folder, bins, options["count_per_bin"], Reporter(options))
    return scraper.run(options["max_pages"])


def _bins(min_rating: int | None, edges: Ratings | None) -> Bins:
    if edges is None:
        [least] = bins_from([defaults.MIN_RATING if min_rating is None else min_rating]).edges
        return Bins((least, least + WIDTH))
    given = bins_from(edges).edges
    if min_rating is None:
        return Bins(given)
    [least] = bins_from([min_rating]).edges
    return Bins((least, *(edge for edge in given if edge > least)))


@dataclass
class _Scraper:
    site: Site
    format: str
    folder: Path
    bins: Bins
    wanted: int
    reporter: Reporter
    fetched: int = 0
    pages: int = 0  # Of older replays than were known.
    refusals: int = 0  # In a row.
    digests: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._index_path = self.folder / ".index.json"
        try:
            self.index = _Index.model_validate_json(self._index_path.read_bytes())
        except (OSError, ValueError):
            self.index = _Index()
        self._is_of_sets = _SETS.search(self.format) is not None
        self.counts = dict.fromkeys(self.bins.labels, 0)
        self.held: set[str] = set()

    def run(self, most_pages: int) -> Scrape:
        for path in sorted(self.folder.glob("gen*.json")) + sorted(self.folder.glob("*-gen*.json")):
            self._hold(path.read_text(encoding="utf-8", errors="replace"), path.stem)
        known = [ReplayListing(name, self.format, *row) for name, row in self.index.rated.items()]
        self._fetch([each for each in known if ID.fullmatch(each.id)])
        pages = self._pages(most_pages)
        while not self._is_full() and self.pages < most_pages and (page := next(pages, None)):
            self._fetch(page)
        if self.index.newest is None and not self.held:
            raise self._unknown_format()
        return Scrape(self.folder, self.wanted, self.counts, self.fetched, [*self._notes()])

    def _pages(self, most: int) -> Iterator[list[ReplayListing]]:
        """Those newer than any read before, and then those older.

        If `most` pages do not reach the ones read before, it goes on as if those never were.
        """
        index, before, newest = self.index, None, None
        is_catching_up = index.newest is not None
        for number in itertools.count():
            is_catching_up &= number < most
            rows, has_more = self.site.search(self.format, before)
            self.pages += not is_catching_up
            if not rows:
                index.is_whole = True
                return
            newest, oldest = newest or rows[0].uploaded, min(row.uploaded for row in rows)
            rows = [
                replace(row, rating=row.rating or index.rated.get(row.id, (0, None))[1])
                for row in rows
            ]
            index.rated |= {
                row.id: (row.uploaded, row.rating) for row in rows if row.rating or self._is_of_sets
            }
            # One second more, since a page may end amid the uploads of one second.
            before = oldest + 1 if before is None or oldest + 1 < before else oldest
            if is_catching_up and oldest <= (index.newest or 0):
                is_catching_up, has_more = False, has_more and not index.is_whole
                before = min(before, index.oldest or before)
            if not is_catching_up or not has_more:
                index.newest, index.oldest, index.is_whole = newest, before, not has_more
            self._save_index()
            yield rows
            if not has_more:
                return

    def _fetch(self, listings: list[ReplayListing]) -> None:
        for row in sorted(listings, key=lambda each: -each.uploaded):
            if (
                not self._is_wanted(row.rating)
                or row.id in self.held
                or row.id in self.index.unusable
            ):
                continue
            if (sent := self._ask_for(row.id)) is None:
                continue
            rating = row.rating or _rating_of(sent)
            if rating != row.rating:
                self.index.rated[row.id] = row.uploaded, rating
                self._save_index()
                if not self._is_wanted(rating):
                    continue
            fields = sent | {"id": row.id, "rating": rating}
            text = json.dumps({key: fields[key] for key in _KEPT if key in fields})
            if rating and self._hold(text, row.id):
                write_atomically(self.folder / f"{row.id}.json", text)
                self.fetched += 1
            else:
                self.index.unusable.append(row.id)
                self._save_index()
        have = sum(min(count, self.wanted) for count in self.counts.values())
        self.reporter.report(have, self.wanted * len(self.counts))

    def _is_wanted(self, rating: int | None) -> bool:
        if rating is None:
            return self._is_of_sets and not self._is_full()
        return self.counts.get(self.bins.of(rating), self.wanted) < self.wanted

    def _ask_for(self, name: str) -> dict[str, Any] | None:
        self.reporter.check_cancelled()
        sent = self.site.replay(name)
        self.refusals = self.refusals + 1 if sent is None else 0
        if sent is None and name not in self.index.refused:
            self.index.refused.append(name)
            self._save_index()
        elif sent is None:  # That is no sign of new trouble with the site.
            self.refusals -= 1
        if self.refusals == _HOPELESS_AFTER:
            raise InputError(
                f"The site would not give {self.refusals} replays in a row. What was fetched is "
                "kept: run the same command later to go on."
            )
        return sent

    def _hold(self, text: str, name: str) -> bool:
        """Count a replay, unless it is broken, unfinished or a copy of one that is held."""
        try:
            replay = read_replay(text, name)
        except ReplayError:
            return False
        if replay.digest in self.digests or not any(
            event.kind == "move" for event in replay.events
        ):
            return False
        self.digests.add(replay.digest)
        self.held.add(replay.id)
        if (label := self.bins.of(replay.rating)) in self.counts:
            self.counts[label] += 1
        return True

    def _is_full(self) -> bool:
        return min(self.counts.values()) >= self.wanted

    def _save_index(self) -> None:
        write_atomically(self._index_path, self.index.model_dump_json())

    def _notes(self) -> Iterator[str]:
        why = (
            "The site has no more. Lower the ratings, or come back later."
            if self.index.is_whole
            else f"{self.pages:,} pages were searched. Run it again to search older ones."
        )
        for label, count in self.counts.items():
            if count < self.wanted:
                yield f"The bin {label} has {count:,} of {self.wanted:,} replays. {why}"

    def _unknown_format(self) -> UsageError:
        """Those that are being played now are tried first, since Showdown's list changes."""
        if not any(self.folder.iterdir()):
            self.folder.rmdir()
        recent = [row.format for row in self.site.search(None, None)[0]]
        listed = files("crucible.bench").joinpath("formats.txt").read_text(encoding="utf-8").split()
        known = [name for name in dict.fromkeys([*recent, *listed]) if name != self.format]
        near = [name for name in known if name.startswith(self.format)]
        near += difflib.get_close_matches(self.format, known, n=5)
        examples = ", ".join([*dict.fromkeys(near or known)][:5])
        return UsageError(f"The site has no replay of {self.format}. Try one such as {examples}.")


def _rating_of(sent: dict[str, Any]) -> int | None:
    try:
        return read_replay(json.dumps(sent), "").rating
    except ReplayError:
        return None
