"""Do designed Teams hold up on opponents that they never met?

    python -m scripts.validate.designer DATA

Each seed designs from nothing, with no model. Its first Team then plays the test Teams, and so does
the winner of a random search that had as many battles.
"""

import math
import random
import time
from collections.abc import Sequence
from functools import partial

import crucible
from crucible import Team, defaults
from crucible.designer.breeding import Mutator
from crucible.designer.constraints import Constraints
from crucible.experiments.experiment import MIDGAMES, OPENINGS, Trials
from crucible.experiments.opponents import sparring_partners, sparring_teams
from crucible.experiments.race import Round, race
from crucible.results.words import points, with_interval
from crucible.run import entries
from crucible.sets.dealer.pool import SetPool
from crucible.teams import Opponent
from crucible.teams.gauntlet import FEWEST_DRAWN
from scripts.common import measuring, real_teams
from scripts.common.logbook import Logbook, share

JUDGED = 80  # Battles against each test Team.
RANDOM_ROUNDS = (OPENINGS, OPENINGS, MIDGAMES, MIDGAMES, None)


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--seeds", nargs="+", default=["1", "2", "3", "4", "5"])
    parser.add_argument("--max-battles", type=int)
    arguments = parser.parse_args()
    book, test = Logbook(arguments.seeds), real_teams.split(arguments).test.teams
    experts = [Opponent(team, "", 1.0) for team in test]
    book.table("Seed", "Time", "Its design", "Wins against the test Teams", "Over random search")
    for seed in arguments.seeds:
        started = time.perf_counter()
        result = crucible.design(llm=False, seed=seed, max_battles=arguments.max_battles)
        seconds = time.perf_counter() - started
        [best] = crucible.read_teams(result.teams["paste"][0])
        rival = _random_search(result.battles_run, seed)
        with measuring.trials(experts, f"judged {seed}") as trials:
            trials.scores([best, rival], JUDGED)
        gain = trials.gain(rival, best)
        book.row(
            seed,
            f"{seconds:.0f} s",
            ", ".join(member.species for member in best.members),
            share(trials.strength(best)[0]),
            with_interval((gain.mean, gain.low, gain.high), points, "points"),
            paste=best.paste,
        )


def _random_search(battles: int, seed: str) -> Team:
    """Successive halving among Teams drawn as the Designer's founders are, with its battles."""
    draws = random.Random(seed)
    mutator = Mutator(draws, SetPool(draws, {}), Constraints(), [])
    g4 = entries.gauntlet_named(None)
    opponents = sparring_partners(g4, FEWEST_DRAWN + defaults.SPARRING, seed)
    dealt = [each.team for each in sparring_teams(g4)]

    def score(trials: Trials, teams: Sequence[Team], battles: int) -> dict[Team, float]:
        scores = trials.scores(teams, max(trials.affordable(battles) // len(teams), 1))
        return {team: own.mean() for team, own in zip(teams, scores, strict=True)}

    with measuring.experiment(f"random {seed}", battles=battles) as experiment:
        rounds = [
            Trials(experiment.with_dice(str(number)), opponents, short)
            for number, short in enumerate(RANDOM_ROUNDS)
        ]
        count = rounds[0].affordable(battles // len(rounds))
        founders = [
            draws.choice([mutator.completed(None), draws.choice(dealt)]) for _ in range(count)
        ]
        quartering = [
            Round(partial(score, trials), math.ceil(count / 4**number))
            for number, trials in enumerate(rounds, 1)
        ]
        return race(real_teams.legal(founders), quartering, experiment.budget)[0]


if __name__ == "__main__":
    main()
