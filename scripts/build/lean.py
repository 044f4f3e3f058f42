"""Whether a Pilot favours a style: python -m scripts.build.lean DATA

The bulkiest third of all the expert Teams, and the most offensive third, each play opponents drawn
from all of them. Players hold that the styles are about equally good, so a gap is put down to the
Pilot. It writes the figures that the Critic's caveat reads.
"""

import json
import random
from collections.abc import Sequence

import numpy as np

from crucible import Team
from crucible.pilots.registry import NET, RULES, SEARCH
from crucible.results.battles import pilot_name
from crucible.results.words import points, with_interval
from crucible.run.schedule import lone_battle
from crucible.sets.roles import bulk
from crucible.stats.sequential import Scores
from scripts import ROOT
from scripts.common import measuring, real_teams
from scripts.common.logbook import Logbook, resampled

OUT = ROOT / "crucible" / "critic" / "lean.json"
SEED = "lean"
FEWER_UNDER_SEARCH = 8  # Times.


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("--battles", type=int, default=160, help="for each Team")
    given = parser.parse_args()
    book, real = Logbook(SEED), real_teams.RealTeams.from_folder(given.data)
    teams = [*real.modern, *real.backup, *real.test.teams]
    teams.sort(key=lambda team: sum(map(bulk, team.members)))
    third, leans = len(teams) // 3, {}
    book.table(f"Among {len(teams)} expert Teams", "The bulkiest third, less the most offensive")
    for pilot in (NET, RULES, SEARCH):
        each = given.battles // (FEWER_UNDER_SEARCH if pilot.is_slow else 1)
        thirds = teams[-third:], teams[:third]
        lean = resampled(
            lambda bulky, offensive: np.mean(bulky) - np.mean(offensive),
            *(_strengths(own, teams, pilot.name, each) for own in thirds),
            paired=False,
        )
        book.row(f"Lean of `{pilot.name}`", with_interval(lean, points, "points"))
        figures = zip(("value", "ci_low", "ci_high"), lean, strict=True)
        leans[pilot_name(pilot.name, pilot.version)] = {k: round(100 * v, 1) for k, v in figures}
    OUT.write_text(json.dumps({"teams": len(teams), "leans": leans}, indent=2) + "\n", "utf-8")


def _strengths(teams: Sequence[Team], field: Sequence[Team], pilot: str, each: int) -> Scores:
    draws = random.Random(SEED)
    battles = [
        lone_battle(team, opponent, SEED, index)
        for team in teams
        for index, opponent in enumerate(draws.choices(field, k=each))
    ]
    with measuring.experiment(SEED, pilot) as experiment:
        return np.asarray(experiment.scores(battles).reshape(len(teams), each).mean(1))


if __name__ == "__main__":
    main()
