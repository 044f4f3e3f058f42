"""Do designed Teams hold up on opponents that they never met?

    python -m scripts.validate.designer DATA

Each seed designs from nothing, with no model. Its first Team then plays the test Teams. With
`--more`, the first seed's is also held against the winner of a random search that had as many
battles, and plays the test Teams under `search`, and again under `net` for its worst matchup.
"""

import math
import random
import statistics
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import crucible
from crucible import Team, defaults
from crucible.designer.breeding import Mutator
from crucible.designer.constraints import Constraints
from crucible.experiments.experiment import MIDGAMES, OPENINGS, Trials
from crucible.experiments.opponents import sparring_partners, sparring_teams
from crucible.experiments.race import Round, race
from crucible.results.words import points
from crucible.run import entries
from crucible.sets.dealer.pool import SetPool
from crucible.teams import Opponent
from crucible.teams.gauntlet import FEWEST_DRAWN
from scripts.common import measuring, real_teams
from scripts.common.logbook import Logbook

JUDGED = 40  # Battles against each test Team.
UNDER_SEARCH = 10
RANDOM_ROUNDS = (OPENINGS, OPENINGS, MIDGAMES, MIDGAMES, None)


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--seeds", nargs="+", default=["1", "2", "3", "4", "5"])
    parser.add_argument("--max-battles", type=int)
    parser.add_argument("--more", action="store_true")
    arguments = parser.parse_args()
    book, test = Logbook(arguments.seeds), real_teams.split(arguments).test.teams
    experts = [Opponent(team, "", 1.0) for team in test]
    strengths = []
    for seed in arguments.seeds:
        started = time.perf_counter()
        result = crucible.design(llm=False, seed=seed, max_battles=arguments.max_battles)
        [best] = crucible.read_teams(result.teams["paste"][0])
        species = ", ".join(member.species for member in best.members)
        seconds = time.perf_counter() - started
        book.add(f"Seed {seed}, {seconds:.0f} s: {species}", seconds=seconds, paste=best.paste)
        with measuring.trials(experts, f"judged {seed}") as trials:
            strengths.append(float(trials.scores([best], JUDGED)[0].mean()))
            book.add(f"  {strengths[-1]:.1%} of wins", strength=strengths[-1])
            if arguments.more and seed == arguments.seeds[0]:
                rival = _random_search(result.battles_run, seed)
                trials.scores([rival], JUDGED)
                gain = trials.gain(rival, best)
                interval = f"{points(gain.mean)} ({points(gain.low)} to {points(gain.high)})"
                book.add(f"  Over random search: {interval}", gain=gain.mean)
                _look_closer(book, best, test)
    battles = len(strengths) * len(test) * JUDGED
    book.add(f"In the mean, {statistics.mean(strengths):.1%} of {battles:,} battles.")


def _look_closer(book: Logbook, best: Team, test: list[Team]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        gauntlet = Path(folder, "experts.txt")
        pastes = (f"=== [gen3ou] {team.name} ===\n\n{team.paste}\n" for team in test)
        gauntlet.write_text("".join(pastes), encoding="utf-8")
        evaluate = partial(crucible.evaluate, best, gauntlet=gauntlet, arena="engine")
        searched = evaluate(pilot="search", battles=UNDER_SEARCH).strength
        worst = evaluate().matchups.nsmallest(1, "win_rate")
    for table in (searched, worst):
        book.add(table.to_string(index=False), rows=table.to_dict("records"))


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
