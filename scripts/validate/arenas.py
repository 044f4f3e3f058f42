"""Is the engine Showdown's equal? python -m scripts.validate.arenas DATA

First `crucible verify` holds them together, with shared dice. Then the test Teams play a round
robin on each, with its own dice, and a chi-square tests their differences together.
"""

from collections.abc import Sequence

from scipy.stats import chi2

import crucible
from crucible import Team, defaults
from scripts.common import real_teams
from scripts.common.logbook import Logbook


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("--total", type=int, default=2000, help="battles to verify, of each kind")
    parser.add_argument("--battles", type=int, default=8, help="of each matchup")
    given = parser.parse_args()
    book, real = Logbook(defaults.SEED), real_teams.RealTeams.from_folder(given.data)
    checks = {
        "real": crucible.verify([*real.backup, *real.test.teams], total=given.total),
        "generated": crucible.verify(generated=True, total=given.total),
    }
    book.table("Check", "Result")
    for kind, found in checks.items():
        agreed = f"{given.total - found.mismatches:,} of {given.total:,}"
        book.row(f"Battles of {kind} Teams in which the engine matches Showdown", agreed)
    teams = real.test.teams
    statistic = chi_square(teams, given.battles)
    book.row(
        f"Strengths on the two, each with its own dice, from {given.battles} battles a matchup",
        f"Chi-square {statistic:.1f} on {len(teams)} degrees of freedom, "
        f"p = {chi2.sf(statistic, len(teams)):.2f}",
    )
    raise SystemExit(any(found.mismatches for found in checks.values()))


def chi_square(teams: Sequence[Team], each: int) -> float:
    showdown, engine = (
        crucible.evaluate(teams, mode="round-robin", battles=each, pilot="rules", arena=arena)
        for arena in ("showdown", "engine")
    )
    pairs = showdown.matchups.merge(engine.matchups, on=["team", "opponent"])
    pooled = (pairs["win_rate_x"] + pairs["win_rate_y"]) / 2
    pairs["difference"] = pairs["win_rate_x"] - pairs["win_rate_y"]
    pairs["variance"] = pooled * (1 - pooled) * (2 * each / (2 * each - 1)) * (2 / each)
    by_team = pairs.groupby("team")[["difference", "variance"]].sum()
    return float((by_team["difference"] ** 2 / by_team["variance"]).sum())


if __name__ == "__main__":
    main()
