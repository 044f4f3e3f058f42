"""From what the user named to Games: files, folders, links and logs."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from crucible.errors import InputError, UsageError
from crucible.protocol.replay import ReplayError, read_replay
from crucible.replays import site, sources
from crucible.results.records import SkippedRow
from crucible.reviewer.game import Game, game_of
from crucible.util.text import printable

MOST_GAMES = 100  # They take half an hour, and their page is then about 20 MB.

GameSource = sources.Source

_OUR_RESULT = re.compile(r'"crucible_version": |<b>crucible</b> review')


def read_games(source: GameSource) -> tuple[dict[str, Game], list[SkippedRow], list[str]]:
    """By name, with the files that were refused, and notes."""
    games, errors, notes, met = dict[str, Game](), list[SkippedRow](), list[str](), set[str]()
    for name, read in _texts(source):
        text = ""
        try:
            replay = read_replay(text := read(), Path(name).stem, may_be_cut_off=True)
            game = game_of(replay)
        except ReplayError as error:
            if not _OUR_RESULT.search(text):  # An earlier review may lie among the games.
                errors.append(SkippedRow.of(name, error))
            continue
        name = printable(name, 200)
        if replay.digest in met:
            notes.append(f"{name} is a copy of another of the games, and was passed over.")
            continue
        met.add(replay.digest)
        games[f"{name} ({len(games) + 1})" if name in games else name] = game
        if len(games) > MOST_GAMES:
            raise InputError(f"That is over {MOST_GAMES} games. Review fewer at a time.")
    return games, errors, notes


def _texts(source: GameSource) -> Iterator[tuple[str, Callable[[], str]]]:
    client = site.Site(site.URL, site.DELAY)
    for each in (
        source if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    ):
        if not isinstance(each, str | os.PathLike) or not each:
            raise UsageError("A replay is a file, a folder, a link or a log, or a list of them.")
        if isinstance(each, str) and _is_a_log(each):
            yield "log", partial(str, each)
        elif isinstance(each, str) and sources.is_link(link := each.strip()):
            yield sources.name_in(link), partial(sources.text_from, client, link)
        else:
            yield from ((name, partial(sources.text_at, at)) for at, name in sources.files_in(each))


def _is_a_log(text: str) -> bool:
    """Rather than a path or a link."""
    return not sources.is_link(text.strip()) and ("\n" in text or text.startswith(("{", "]{")))
