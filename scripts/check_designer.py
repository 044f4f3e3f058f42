"""Do designed Teams hold up on opponents that they never met?

    python scripts/check_designer.py G2_FOLDER [--seeds 1 2 3]

Every design has the default options, no model, and g1 to search against. Its first Team is then
judged against the Teams in the folder, on fresh dice, beside a yardstick.
"""

import argparse
import contextlib
import math
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import crucible
from crucible import Team, defaults, teams
from crucible.arena.showdown_pool import referee
from crucible.designer.constraints import Constraints
from crucible.designer.mutations import Mutator
from crucible.designer.set_pool import SetPool
from crucible.evaluation.trials import Trials
from crucible.results.battles import points
from crucible.run import checks, entries
from crucible.run.entries import gauntlet_settings
from crucible.run.options import GauntletOptions, usual_options
from crucible.run.run import BattleRun
from crucible.run.runner import Runner
from crucible.stats.sequential import PLAIN_Z, difference
from crucible.teams import Opponent

WEAK = Path(__file__).parents[1] / "tests" / "teams" / "junk.txt"
JUDGED = 200  # Battles against each judge.
RANDOM_ROUNDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--seeds", nargs="+", default=["1", "2", "3"])
    arguments = parser.parse_args()
    g1, judges = (entries.gauntlet_named(each).opponents for each in ("g1", arguments.folder))
    best_of_g1 = _ranked([each.team for each in g1], judges, 60)[0]
    median = _ranked([each.team for each in judges], judges, 60)[len(judges) // 2]
    others = [each for each in judges if each.team is not median]
    weak = crucible.read_teams(WEAK)[0]

    for seed in arguments.seeds:
        print(f"Seed {seed}", flush=True)
        designed, battles = _design("From nothing", seed)
        _judge(designed, best_of_g1, judges, seed)
        _judge(designed, _random_search(g1, battles, seed), judges, seed)
        _judge(_design("From a weak Team", seed, weak)[0], weak, judges, seed)
        _judge(_design("With 3 changes", seed, median, max_changes=3)[0], median, others, seed)


def _design(title: str, seed: str, start: Team | None = None, **more: Any) -> tuple[Team, int]:
    started = time.perf_counter()
    result = crucible.design(start, pilot="rules", llm=False, seed=seed, **more)
    took = f"{result.battles_run:,} battles, {time.perf_counter() - started:.0f} s with the finish"
    best = crucible.read_teams(result.teams["paste"][0])[0]
    print(f"  {title} ({took}): {', '.join(member.species for member in best.members)}")
    return best, result.battles_run


def _judge(team: Team, yardstick: Team, judges: Sequence[Opponent], seed: str) -> None:
    with _trials(judges, f"judged {seed}") as trials:
        before, after = trials.scores([yardstick, team], JUDGED)
    gain = difference(before, after, trials.weights, PLAIN_Z)
    interval = f"{points(gain.mean)} ({points(gain.low)} to {points(gain.high)})"
    print(f"    {after.mean():.1%}; {yardstick.name} {before.mean():.1%}; {interval}", flush=True)


def _random_search(opponents: Sequence[Opponent], battles: int, seed: str) -> Team:
    """The best of Teams drawn as the Designer draws its founders, by successive halving."""
    draws = random.Random(seed)
    mutator = Mutator(draws, SetPool(draws, {}), Constraints(), [])
    a_round = battles // RANDOM_ROUNDS // len(opponents)
    drawn = [mutator.completed(None) for _ in range(a_round // 8)]
    with referee() as server:
        running = list(teams.check(teams.read(drawn), server, defaults.FORMAT).teams)
    each = 0
    with _trials(opponents, f"random {seed}") as trials:
        for _ in range(RANDOM_ROUNDS):
            each += a_round // len(running)
            running = _by_strength(running, trials, each)[: math.ceil(len(running) / 3)]
    return replace(running[0], name="random search")


def _ranked(contenders: Sequence[Team], opponents: Sequence[Opponent], each: int) -> list[Team]:
    with _trials(opponents, "ranking") as trials:
        return _by_strength(contenders, trials, each)


def _by_strength(contenders: Sequence[Team], trials: Trials, each: int) -> list[Team]:
    means = [scores.mean() for scores in trials.scores(contenders, each)]
    return [contenders[place] for place in sorted(range(len(means)), key=lambda at: -means[at])]


@contextlib.contextmanager
def _trials(opponents: Sequence[Opponent], seed: str) -> Iterator[Trials]:
    options = usual_options(GauntletOptions.__annotations__, pilot="rules")
    with BattleRun(options) as run:
        yield Trials(Runner(gauntlet_settings(options), run, checks.MAX_BATTLES), opponents, seed)


if __name__ == "__main__":
    main()
