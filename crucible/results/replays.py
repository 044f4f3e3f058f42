"""Saving a battle as a page to watch. `review` and `bench` can read it back."""

from pathlib import Path

from crucible.protocol.replay import showdown_page
from crucible.util.files import write_atomically


def save_replay(path: Path, log: str, names: tuple[str, str]) -> None:
    """`log` calls the players "p1" and "p2". The page calls them `names`."""
    from crucible.report import replay_page

    is_gen3_singles = {"|gen|3", "|gametype|singles"} <= {*log.split("\n")}
    write_atomically(path, (replay_page if is_gen3_singles else showdown_page)(log, names))
