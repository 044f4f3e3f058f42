"""From what the user named to Games: files, folders, links, logs, and texts that hold links.

A copy of a game, whole or in part, is told from another game that went the same way.
"""

import bisect
import os
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from crucible.errors import UsageError
from crucible.protocol.events import ENTRIES, HP_CHANGES
from crucible.protocol.replay import ID, Replay, ReplayError, read_replay
from crucible.replays import sources
from crucible.replays.game import Game, OtherFormatError, account, game_of, is_our_format
from crucible.replays.legible import hp_in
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
    """Each under a name of its own, or why it cannot be used. `report` is told the progress.

    Unfinished games come last, since each may be the start of any other.
    """
    originals, uses = _Originals(), Counter[str]()
    unfinished: list[tuple[Game, _Fingerprint]] = []

    def unless_a_copy(game: Game, mark: _Fingerprint) -> tuple[str, Game | ReplayError]:
        if original := originals.holding(mark):
            what = "a copy" if original.play == mark.play else "the start"
            return mark.name, CopyError(f"is {what} of {original.name}, and was passed over.")
        originals.add(mark)
        return mark.name, game

    for given, replay in _replays(source, site, report):
        name = given
        while uses[name]:
            uses[given] += 1
            name = f"{given} ({uses[given]})"
        uses[name] += 1
        try:
            if isinstance(replay, ReplayError):
                raise replay
            game = game_of(replay)
        except ReplayError as error:
            yield name, error
            continue
        if game.is_finished:
            yield unless_a_copy(game, _Fingerprint.of(name, replay, game))
        else:
            unfinished.append((game, _Fingerprint.of(name, replay, game)))
    for each in sorted(unfinished, key=lambda each: -len(each[1].play)):
        yield unless_a_copy(*each)


def _replays(
    source: sources.Source, site: Site, report: Callable[[int, int], object]
) -> Iterator[tuple[str, Replay | ReplayError]]:
    waiting, done, followed = deque(_texts(source, site)), 0, set[str]()
    while waiting:
        report(done, done + len(waiting))
        (name, read), done = waiting.popleft(), done + 1
        replay, links = _contents(name, read)
        waiting += (_linked(link, site) for link in links if link not in followed)
        followed.update(links)
        if replay:
            yield printable(name, 200), replay
    report(done, done)


def _contents(name: str, read: Callable[[], str]) -> tuple[Replay | ReplayError | None, list[str]]:
    """A text may hold a game, links to games, or both."""
    try:
        text = read()
    except ReplayError as error:
        return error, []
    is_ours = _OUR_RESULT.search(text)  # An earlier result may lie among the games.
    has_log = _PLAY.search(text)
    links = [] if is_ours else (sources.links_beside_log if has_log else sources.links_in)(text)
    if links and not has_log:
        return None, links
    try:
        replay = read_replay(text, Path(name).stem, may_be_cut_off=True)
    except ReplayError as error:
        return None if is_ours else error, links
    return replay, [link for link in links if sources.name_in(link) != replay.id]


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
        if (format := sources.format_in(link)) and not is_our_format(format):
            raise OtherFormatError(format)
        return sources.text_from(site, link)

    return sources.name_in(link), fetch


def _is_one_link(text: str) -> bool:
    return sources.is_link(text) and len(text.split()) == 1 and len(sources.links_in(text)) <= 1


def _is_no_path(text: str) -> bool:
    if "\n" in text or text.startswith(("{", "]{")):
        return True
    return bool(sources.links_in(text)) and not os.path.exists(text)  # noqa: PTH110


class _Fingerprint(NamedTuple):
    """`play` is who played, and then what they did. A part's is the start of the whole game's."""

    name: str
    play: str
    started: int | None
    id: str | None
    day: date | None

    @classmethod
    def of(cls, name: str, replay: Replay, game: Game) -> "_Fingerprint":
        steps = [account(names[0]) for names in game.names]
        for event in game.legible if game.is_finished else game.legible[:-1]:  # It may be cut.
            if event.kind in ("move", *ENTRIES):
                steps.append(f"{event.side}{event.part(1)}")
            elif event.kind in HP_CHANGES:
                steps.append(str(hp_in(event)))
        steps += [f"won by {game.winner}"] if game.is_finished else []
        site_id = replay.id if ID.fullmatch(replay.id) else None
        return cls(name, "".join(f"{step}|" for step in steps), replay.started, site_id, replay.day)

    def may_share_a_battle(self, other: "_Fingerprint") -> bool:
        """By the surest fact that both have."""
        facts = (self.started, other.started), (self.id, other.id), (self.day, other.day)
        return next((ours == theirs for ours, theirs in facts if ours and theirs), True)


class _Originals:
    """The games that have been kept."""

    def __init__(self) -> None:
        self._plays: list[str] = []  # Sorted, so that those with one start lie together.
        self._games = defaultdict[str, list[_Fingerprint]](list)

    def add(self, game: _Fingerprint) -> None:
        if game.play not in self._games:
            bisect.insort(self._plays, game.play)
        self._games[game.play].append(game)

    def holding(self, game: _Fingerprint) -> _Fingerprint | None:
        """The one of which it is a copy, or the start."""
        for place in range(bisect.bisect_left(self._plays, game.play), len(self._plays)):
            if not (play := self._plays[place]).startswith(game.play):
                break
            if original := next(filter(game.may_share_a_battle, self._games[play]), None):
                return original
        return None
