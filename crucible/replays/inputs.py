"""From what the user named to Games: files, folders, links, logs, and texts that hold links."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from crucible import defaults
from crucible.errors import UsageError
from crucible.protocol.replay import ID, ReplayError, read_replay
from crucible.replays import sources
from crucible.replays.game import Game, OtherFormatError, game_of
from crucible.replays.site import Site
from crucible.util.text import printable

_OUR_RESULT = re.compile(r'"crucible_version": |<b>crucible</b> (?:review|scouting|preparation)')
_PLAY = re.compile(r"\|(?:player|switch)\|p[12]")

_Text = tuple[str, Callable[[], str]]  # Its name, and how to get it.


class CopyError(ReplayError):
    pass


def read_games(
    source: sources.Source, site: Site, report: Callable[[int, int], object]
) -> Iterator[tuple[str, Game | ReplayError]]:
    """Each under a name of its own, or why it cannot be used. `report` is told the progress."""
    waiting, done = deque(_texts(source, site)), 0
    digests, names, followed = set[str](), set[str](), set[str]()
    while waiting:
        report(done, done + len(waiting))
        (name, read), text, done = waiting.popleft(), "", done + 1
        try:
            text = read()
            if not _PLAY.search(text) and (links := sources.links_in(text)):
                if not _OUR_RESULT.search(text):
                    waiting += (_linked(link, site) for link in links if link not in followed)
                    followed.update(links)
                continue
            replay = read_replay(text, Path(name).stem, may_be_cut_off=True)
            game = game_of(replay)
            if replay.digest in digests:
                raise CopyError("is a copy of another of the games, and was passed over.")
        except ReplayError as error:
            if not _OUR_RESULT.search(text):  # An earlier result may lie among the games.
                yield printable(name, 200), error
            continue
        digests.add(replay.digest)
        name = printable(name, 200)
        yield f"{name} ({len(digests)})" if name in names else name, game
        names.add(name)
    report(done, done)


def _texts(source: sources.Source, site: Site) -> Iterator[_Text]:
    for each in (
        source if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    ):
        if not isinstance(each, str | os.PathLike) or not each:
            raise UsageError("A replay is a file, a folder, a link or a log, or a list of them.")
        if isinstance(each, str) and _is_one_link(each.strip()):
            yield _linked(each.strip(), site)
        elif isinstance(each, str) and _is_no_path(each):
            yield "log", partial(str, each)
        else:
            yield from ((name, partial(sources.text_at, at)) for at, name in sources.files_in(each))


def _linked(link: str, site: Site) -> _Text:
    def fetch() -> str:
        """A link names its format, so one of another need not be asked for."""
        if (named := ID.search(link.lower())) and named[2] != defaults.FORMAT:
            raise OtherFormatError(named[2])
        return sources.text_from(site, link)

    return sources.name_in(link), fetch


def _is_one_link(text: str) -> bool:
    return sources.is_link(text) and len(text.split()) == 1 and len(sources.links_in(text)) <= 1


def _is_no_path(text: str) -> bool:
    if "\n" in text or text.startswith(("{", "]{")):
        return True
    return bool(sources.links_in(text)) and not os.path.exists(text)  # noqa: PTH110
