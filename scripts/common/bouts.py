"""Playing many battles in this process, for scripts that try other weights or look inside."""

import itertools
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from mypy_extensions import u64

from crucible import Team
from crucible.arena.battle import TURN_CAP
from crucible.arena.bout import Bout, choose_together
from crucible.arena.engine_worker import AT_ONCE
from crucible.dex.chronicle import percent
from crucible.engine.state import TIE
from crucible.pilots.registry import NET, ViewPilot

Row = tuple[float, ...]

_SAMPLED = 0.1  # Of the decisions. Those of one battle say much the same.


def spectated(log: str) -> str:
    """With HP in hundredths."""
    return re.sub(r"\|(\d+)/(\d+)", lambda hp: f"|{percent(int(hp[1]), int(hp[2]))}/100", log)


def begun(teams: Sequence[Team], pilots: Sequence[ViewPilot], draws: random.Random) -> Bout:
    bout = Bout(teams[0], teams[1], TURN_CAP, pilots[0], pilots[1])
    bout.is_chronicled = True
    dice, first, second = (u64(draws.getrandbits(62)) for _ in range(3))
    bout.begin(dice, first, second, False)
    return bout


def played(bouts: Iterable[Bout], watch: Callable[[Bout], None] | None = None) -> Iterator[Bout]:
    """Each, as it ends. `watch` is shown each point of choice."""
    waiting, playing = iter(bouts), list[Bout]()
    while playing := [*playing, *itertools.islice(waiting, AT_ONCE - len(playing))]:
        choose_together(playing)
        for bout in playing:
            if watch:
                watch(bout)
            bout.advance()
        yield from (bout for bout in playing if bout.battle.is_over())
        playing = [bout for bout in playing if not bout.battle.is_over()]


def sampled(
    teams: Sequence[Team], battles: int, seed: str, measure: Callable[[Bout], Iterable[Row]]
) -> list[Row]:
    """`net` plays itself, and some of player 1's decisions are measured. Each row that gives has
    its battle's number and player 1's score put before it."""
    draws, found = random.Random(seed), defaultdict[Bout, list[Row]](list)

    def watch(bout: Bout) -> None:
        if bout.battle.p1.ask is not None and draws.random() < _SAMPLED:
            found[bout] += measure(bout)

    ended = played((begun(draws.sample(teams, 2), [NET] * 2, draws) for _ in range(battles)), watch)
    return [(at, score(bout), *row) for at, bout in enumerate(ended) for row in found.pop(bout, [])]


def score(bout: Bout, side: int = 0) -> float:
    return 0.5 if bout.battle.winner == TIE else float(bout.battle.winner == side)


def win_rate(pilot: ViewPilot, opponent: ViewPilot, teams: Sequence[Team], battles: int) -> float:
    """Each pair of Teams is played twice by each Pilot."""
    draws = random.Random("trial")
    pairings = [draws.sample(teams, 2) for _ in range(battles // 4)]
    seats = [(pilot, opponent), (opponent, pilot)] * 2
    bouts = played(begun(pairing, each, draws) for pairing in pairings for each in seats)
    return sum(score(bout, bout.pilots.index(pilot)) for bout in bouts) / (4 * len(pairings))
