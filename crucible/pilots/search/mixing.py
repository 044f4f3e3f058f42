"""A turn as the simultaneous game that it is: how to choose so that being read costs little.

Most of the time the foe is taken to reply as it usually would. The rest of the time it has read us,
and leans to what does best against our choices. We mix where that makes a fixed choice pay less.

The foe reads only what it could: moves and Pokémon that it has seen, with the sets that it takes
them to have, judged from its own View.
"""

from typing import Final

from mypy_extensions import i64

from crucible.pilots.search.lines import Line, Lines, stakes
from crucible.sets.odds import softmax, total

REPLIES: Final = 3  # The foe's likeliest, which are all that it turns to.

_READ: Final = 0.35  # The share of the time that the foe has read us.
_INERTIA: Final = 0.008  # The chance of winning that it would give for a point of its own score.
_SHARPNESS: Final = 0.012  # A reply that is better by this much is e times as likely.
_ROUNDS: Final = 24


class PayoffTable:
    """Each finalist against each of the foe's likeliest replies, for one step in one world."""

    def __init__(self, lines: Lines, actions: list[int]) -> None:
        foe, seed = lines.next_foe(), lines.new_seed()
        likeliest = sorted(range(len(foe.replies)), key=foe.chances.__getitem__, reverse=True)
        replies = [foe.replies[at] for at in likeliest[:REPLIES]]
        self._scores: Final = [foe.scores[at] for at in likeliest[:REPLIES]]
        chances = [foe.chances[at] for at in likeliest[:REPLIES]]
        self._usual: Final = [chance / total(chances) for chance in chances]
        self._stakes: Final = stakes(foe.chance)
        self._rows: Final[list[list[Line]]] = []
        self._foes_rows: Final[list[list[Line]]] = []  # Empty for an option that it has not seen.
        for action in actions:
            self._rows.append([lines.start(foe, action, reply, seed, 1) for reply in replies])
            known = replies if lines.world.foe_knows_of(action) else []
            self._foes_rows.append(
                [lines.start(foe, action, reply, seed, 1, True) for reply in known]
            )

    def replies_to(self, mix: list[float]) -> list[float]:
        """How likely each reply is, from a foe who has read us."""
        gains = [0.0] * len(self._scores)
        known = 0.0
        for index, row in enumerate(self._foes_rows):
            if row:
                known += mix[index]
                for at, line in enumerate(row):
                    gains[at] += mix[index] * line.foes_chance / self._stakes
        if known == 0.0:
            return self._usual
        read = softmax(
            [
                (gain / known + _INERTIA * self._scores[at]) / _SHARPNESS
                for at, gain in enumerate(gains)
            ]
        )
        return [usual + known * (read[at] - usual) for at, usual in enumerate(self._usual)]

    def change(self, option: i64, replies: list[float]) -> float:
        """What those replies do to one option's chance, in place of the usual ones."""
        change = 0.0
        for at, line in enumerate(self._rows[option]):
            change += (replies[at] - self._usual[at]) * line.chance
        return change


def best_mix(worths: list[float], tables: list[PayoffTable]) -> list[float]:
    """How often to take each option, given its worth against the usual replies.

    It is found by fictitious play: each round takes the option that is best against a foe who has
    read the rounds so far.
    """
    counts = [0.0] * len(worths)
    mix = [float(worth == max(worths)) for worth in worths]
    for played in range(1, _ROUNDS + 1):
        now = worths.copy()
        for table in tables:
            replies = table.replies_to(mix)
            for option in range(len(now)):
                now[option] += _READ * table.change(option, replies) / float(len(tables))
        counts[now.index(max(now))] += 1.0
        mix = [count / float(played) for count in counts]
    return mix
