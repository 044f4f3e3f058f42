"""Save reviews for `claims` to check: python -m scripts.validate.review_samples DATA FOLDER

Each real replay in DATA is reviewed as `crucible review` would. The rest are short games between
test Teams, in which `rules` plays `net`, and they get a smaller budget. In a third of those each
side has three Pokémon, so that there are endgames too. Every second one is given a paste.
`--first N` makes only simulated games, from number N on, for a check on games that are new.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mypy_extensions import u64

import crucible
from crucible import Team
from crucible.arena.bout import Bout
from crucible.pilots.registry import NET, RULES
from scripts.common import real_teams
from scripts.common.bouts import spectated

STEPS = 32
TURNS = (8, 18)  # After which a game is cut off.


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--reviews", type=int, default=100)
    parser.add_argument("--first", type=int, default=0)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    real = [] if arguments.first else sorted((arguments.data / "replays" / "gen3ou").iterdir())
    replays = real[: arguments.reviews]
    for path in replays:
        crucible.review(path).save(arguments.folder / f"{path.stem}.json")
    teams = real_teams.experts(arguments)
    for number in range(arguments.first, arguments.first + arguments.reviews - len(replays)):
        pair, log = simulated(teams, number)
        paste = pair[0] if number % 2 else None
        result = crucible.review(log, team=paste, side="p1" if paste else None, steps=STEPS)
        result.save(arguments.folder / f"simulated-{number}.json")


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
