"""Are the reasons in reviews and plans true? python -m scripts.validate.reasons DATA reviews|plans

It makes some, and checks them as `claims` does.

Each real replay in DATA is reviewed as `crucible review` would. The rest are short games between
test Teams, in which `rules` plays `net`, and they get a smaller budget. In a third of those each
side has three Pokémon, so that there are endgames too. Every second one is given a paste.

A plan is for a test Team, against a player of those replays.
"""

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mypy_extensions import u64

import crucible
from crucible import Team
from crucible.arena.bout import Bout
from crucible.pilots.registry import NET, RULES
from crucible.results.result import Result
from scripts.common import real_teams
from scripts.common.bouts import spectated
from scripts.common.logbook import Logbook
from scripts.validate.claims.checking import CHECKS, Tally

BATTLES = 500  # For a plan.
STEPS = 32
TURNS = (8, 18)  # After which a game is cut off.


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("kind", choices=["reviews", "plans"])
    parser.add_argument("--count", type=int, default=60, help="the most to make")
    parser.add_argument("--save", type=Path, help="a folder for them")
    given = parser.parse_args()
    book, tally = Logbook("each one's number"), Tally()
    replays = sorted((given.data / "replays" / "gen3ou").iterdir())
    made = (reviews if given.kind == "reviews" else plans)(replays, real_teams.experts(given))
    for number, result in enumerate(itertools.islice(made, given.count)):
        stored = result.to_dict()
        tally.add(stored, CHECKS[stored["kind"]], str(number))
        if given.save:
            result.save(given.save / f"{number}.json")
    book.table(f"In {tally.results} {given.kind}", "Result")
    tally.show(book)
    raise SystemExit(bool(tally.faults))


def reviews(replays: Sequence[Path], teams: Sequence[Team]) -> Iterator[Result[Any]]:
    yield from map(crucible.review, replays)
    for number in itertools.count():
        pair, log = simulated(teams, number)
        paste = pair[0] if number % 2 else None
        yield crucible.review(log, team=paste, side="p1" if paste else None, steps=STEPS)


def plans(replays: Sequence[Path], teams: Sequence[Team]) -> Iterator[Result[Any]]:
    logs = "".join(path.read_text(encoding="utf-8") for path in replays)
    for player in sorted({*re.findall(r"\|player\|p[12]\|([^|\n\\]+)", logs)}):
        scouting = crucible.scout(replays, player=player)
        ours = random.Random(player).choice(teams)
        yield crucible.prepare(ours, against=scouting, max_battles=BATTLES)


def simulated(teams: Sequence[Team], number: int) -> tuple[list[Team], str]:
    draws = random.Random(number)
    size = 6 if number % 3 else 3
    pair = [replace(team, members=team.members[:size]) for team in draws.sample(teams, 2)]
    turns = draws.randint(*TURNS)
    bout = Bout(pair[0], pair[1], turns + 1, RULES, NET)
    bout.keeps_log = True
    bout.begin(u64(number), u64(2 * number), u64(2 * number + 1), False)
    bout.finish()
    return pair, spectated(bout.log()).partition(f"|turn|{turns + 1}\n")[0]


if __name__ == "__main__":
    main()
