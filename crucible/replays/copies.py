"""Telling a copy of a game, whole or in part, from another game that went the same way."""

import bisect
from collections import defaultdict
from datetime import date
from typing import NamedTuple

from crucible.protocol.events import ENTRIES, HP_CHANGES
from crucible.protocol.replay import ID, Replay
from crucible.replays.game import Game, account
from crucible.replays.legible import hp_in


class Fingerprint(NamedTuple):
    """`play` is who played, and then what they did. A part's is the start of the whole game's."""

    name: str
    play: str
    started: int | None
    id: str | None
    day: date | None

    @classmethod
    def of(cls, name: str, replay: Replay, game: Game) -> "Fingerprint":
        steps = [account(names[0]) for names in game.names]
        for event in game.legible if game.is_finished else game.legible[:-1]:  # It may be cut.
            if event.kind in ("move", *ENTRIES):
                steps.append(f"{event.side}{event.part(1)}")
            elif event.kind in HP_CHANGES:
                steps.append(str(hp_in(event)))
        steps += [f"won by {game.winner}"] if game.is_finished else []
        site_id = replay.id if ID.fullmatch(replay.id) else None
        return cls(name, "".join(f"{step}|" for step in steps), replay.started, site_id, replay.day)

    def may_share_a_battle(self, other: "Fingerprint") -> bool:
        """By the surest fact that both have."""
        facts = (self.started, other.started), (self.id, other.id), (self.day, other.day)
        return next((ours == theirs for ours, theirs in facts if ours and theirs), True)


class Originals:
    """The games that have been kept."""

    def __init__(self) -> None:
        self._plays: list[str] = []  # Sorted, so that those with one start lie together.
        self._games = defaultdict[str, list[Fingerprint]](list)

    def add(self, game: Fingerprint) -> None:
        if game.play not in self._games:
            bisect.insort(self._plays, game.play)
        self._games[game.play].append(game)

    def holding(self, game: Fingerprint) -> Fingerprint | None:
        """The one of which it is a copy, or the start."""
        for place in range(bisect.bisect_left(self._plays, game.play), len(self._plays)):
            if not (play := self._plays[place]).startswith(game.play):
                break
            if original := next(filter(game.may_share_a_battle, self._games[play]), None):
                return original
        return None
