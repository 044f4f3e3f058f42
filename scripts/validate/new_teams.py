"""How often a player's next Team is new: python -m scripts.validate.new_teams DATA

It fits the two constants of `scouting/habits.py` on half of the players, and scores them on the
rest. The replays are of VGC, since the data has too few Gen 3 players with several games. Its team
preview shows all six, and the same six are one Team. A best-of-three counts once.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from crucible.scouting.habits import chance_of_new_team
from scripts.common import real_teams
from scripts.common.logbook import Logbook

ONE_SITTING = 2 * 3600  # Seconds.


class Brought(NamedTuple):
    time: int
    opponent: str
    species: frozenset[str]


class Case(NamedTuple):
    uses: list[int]  # Of each Team, before this match.
    is_new: bool


def main() -> None:
    folder = real_teams.parser(__doc__).parse_args().data / "replays" / "vgc"
    players = {name: [*cases(games)] for name, games in games_by_player(folder).items()}
    fitted, held_out = (
        [own for name, own in players.items() if own and int(name.split()[-1]) % 2 == half]
        for half in (0, 1)
    )
    book, together = Logbook("even and odd players"), [case for own in fitted for case in own]
    best = minimize(lambda logs: fmean(losses(together, *np.exp(logs))), [0, 0])
    new, old = np.exp(best.x)
    book.add(
        f"On {len(together)} matches of {len(fitted)} players: {new:.1f} new, {old:.1f} not.",
        new=new,
        old=old,
    )
    report(book, held_out)


def report(book: Logbook, players: Sequence[list[Case]]) -> None:
    together = [case for own in players for case in own]
    book.table(
        f"In {len(together)} matches of {len(players)} players", "Chance of a new Team", "Log-loss"
    )
    book.row("What happened", f"{fmean(case.is_new for case in together):.0%}", "")
    for name, prior in {"`scout`": (), "Adding one game of each kind": (1, 1)}.items():
        said = fmean(chance_of_new_team(case.uses, *prior) for case in together)
        loss = fmean(losses(together, *prior))
        book.row(name, f"{said:.0%}", f"{loss:.2f}")
    gains = [fmean(losses(own, 1, 1)) - fmean(losses(own)) for own in players]
    margin = 1.96 * stdev(gains) / len(gains) ** 0.5
    book.add(f"  The gain, by player: {fmean(gains):.3f} ±{margin:.3f}", gains=gains)


def games_by_player(folder: Path) -> dict[str, list[Brought]]:
    found = defaultdict[str, list[Brought]](list)
    for path in sorted(folder.glob("*.log")):
        log = path.read_text("utf-8")
        names = dict(re.findall(r"^\|player\|(p\d)\|([^|\n]+)", log, re.MULTILINE))
        time = int(re.findall(r"^\|t:\|(\d+)", log, re.MULTILINE)[0])
        for side, other in (("p1", "p2"), ("p2", "p1")):
            species = frozenset(re.findall(rf"^\|poke\|{side}\|([^,|]+)", log, re.MULTILINE))
            found[names[side]].append(Brought(time, names[other], species))
    return found


def cases(games: Sequence[Brought]) -> Iterator[Case]:
    """One for each match after their first."""
    uses, last = Counter[frozenset[str]](), None
    for game in sorted(games, key=lambda each: each.time):
        if last and game.opponent == last.opponent and game.time - last.time < ONE_SITTING:
            continue
        if uses:
            yield Case([*uses.values()], game.species not in uses)
        uses[game.species] += 1
        last = game


def losses(cases: Sequence[Case], *prior: float) -> list[float]:
    chances = ((chance_of_new_team(case.uses, *prior), case.is_new) for case in cases)
    return [-np.log(chance if is_new else 1 - chance) for chance, is_new in chances]


if __name__ == "__main__":
    main()
