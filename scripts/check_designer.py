"""Do designed Teams hold up on opponents that they never met? python scripts/check_designer.py DATA

Each seed designs from nothing, with no model. Its first Team then plays g2 beside the winner of a
random search that had as many battles. The first seed's also plays g2 under `search`, and every
test Team for its worst matchup.
"""

import contextlib
import math
import random
import time
from collections.abc import Iterator, Sequence

import real_teams

import crucible
from crucible import Team, defaults
from crucible.critic.opponents import sparring_partners
from crucible.designer.constraints import Constraints
from crucible.designer.mutations import Mutator
from crucible.designer.set_pool import SetPool
from crucible.evaluation.trials import MIDGAMES, OPENINGS, Trials
from crucible.results.battles import points
from crucible.run import checks, entries
from crucible.run.entries import gauntlet_settings
from crucible.run.options import GauntletOptions, usual_options
from crucible.run.run import BattleRun
from crucible.run.runner import Runner
from crucible.stats.sequential import PLAIN_Z, difference
from crucible.teams import Opponent

JUDGED = 60  # Battles against each Team of g2.
UNDER_SEARCH = 10
RANDOM_ROUNDS = (OPENINGS, OPENINGS, MIDGAMES, MIDGAMES, None)


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("--seeds", nargs="+", default=["1", "2", "3", "4", "5"])
    parser.add_argument("--max-battles", type=int)
    arguments = parser.parse_args()
    g2 = arguments.data / "teams" / "g2"
    for seed in arguments.seeds:
        started = time.perf_counter()
        result = crucible.design(llm=False, seed=seed, max_battles=arguments.max_battles)
        [best] = crucible.read_teams(result.teams["paste"][0])
        species = ", ".join(member.species for member in best.members)
        print(f"Seed {seed}, {time.perf_counter() - started:.0f} s: {species}", flush=True)
        rival = _random_search(result.battles_run, seed)
        with _runner() as runner:
            trials = Trials(runner, entries.gauntlet_named(g2).opponents, f"judged {seed}")
            before, after = trials.scores([rival, best], JUDGED)
        gain = difference(before, after, trials.weights, PLAIN_Z)
        interval = f"{points(gain.mean)} ({points(gain.low)} to {points(gain.high)})"
        print(f"  {after.mean():.1%} against g2; over random search, {interval}", flush=True)
        if seed == arguments.seeds[0]:
            print(
                crucible.evaluate(
                    best, gauntlet=g2, pilot="search", arena="engine", battles=UNDER_SEARCH
                )
            )
            for name in real_teams.TEST:
                played = crucible.evaluate(best, gauntlet=arguments.data / name, arena="engine")
                print(played.matchups.nsmallest(1, "win_rate").to_string(index=False), flush=True)


def _random_search(battles: int, seed: str) -> Team:
    """Successive halving among Teams drawn as the Designer's founders are, with its battles."""
    draws = random.Random(seed)
    mutator = Mutator(draws, SetPool(draws, {}), Constraints(), [])
    sparring = (Opponent(team, "", 1.0) for team in sparring_partners(defaults.SPARRING, seed))
    opponents = [*entries.gauntlet_named("g1").opponents, *sparring]
    running: Sequence[Team] = []
    with _runner() as runner:
        for number, short in enumerate(RANDOM_ROUNDS):
            trials = Trials(runner, opponents, f"random {seed} {number}", short)
            affordable = battles // len(RANDOM_ROUNDS) // trials.cost
            running = running or real_teams.legal(
                [mutator.completed(None) for _ in range(affordable)]
            )
            means = [
                each.mean() for each in trials.scores(running, max(affordable // len(running), 1))
            ]
            order = sorted(range(len(running)), key=lambda at: -means[at])
            running = [running[at] for at in order[: math.ceil(len(order) / 4)]]
    return running[0]


@contextlib.contextmanager
def _runner() -> Iterator[Runner]:
    options = usual_options(GauntletOptions.__annotations__)
    with BattleRun(options) as run:
        yield Runner(gauntlet_settings(options), run, checks.MAX_BATTLES)


if __name__ == "__main__":
    main()
