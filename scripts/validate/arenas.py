"""Do the arenas give the same Strengths, each with its own dice?

    python -m scripts.validate.arenas RESULT.json

It takes a round robin that was played on Showdown, plays it again on the engine, and tests the
Teams' differences together with a chi-square.
"""

import argparse

from scipy.stats import chi2

import crucible
from crucible import defaults
from scripts.common.logbook import Logbook


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("result")
    showdown = crucible.load(parser.parse_args().result)
    stored = showdown.to_dict()
    if not isinstance(showdown, crucible.Evaluation) or stored["mode"] != "round-robin":
        parser.error("that is not a round robin")
    teams = {row["team"]: row["paste"] for row in stored["teams"]}
    each = stored["battles_per_pairing"]
    engine = crucible.evaluate(
        teams, mode="round-robin", battles=each, pilot=stored["pilot"], arena="engine"
    )

    pairs = showdown.matchups.merge(engine.matchups, on=["team", "opponent"])
    pooled = (pairs["win_rate_x"] + pairs["win_rate_y"]) / 2
    pairs["difference"] = pairs["win_rate_x"] - pairs["win_rate_y"]
    pairs["variance"] = pooled * (1 - pooled) * (2 * each / (2 * each - 1)) * (2 / each)
    by_team = pairs.groupby("team")[["difference", "variance"]].sum()
    statistic = (by_team["difference"] ** 2 / by_team["variance"]).sum()

    both = showdown.strength.merge(engine.strength, on="team", suffixes=(" showdown", " engine"))
    columns = ["team", "strength showdown", "strength engine", "battles showdown"]
    book = Logbook(defaults.SEED)
    book.add(both[columns].to_string(index=False, float_format="{:.1%}".format))
    p = chi2.sf(statistic, len(by_team))
    book.add(f"chi-square {statistic:.1f} on {len(by_team)} degrees of freedom, p = {p:.2f}", p=p)


if __name__ == "__main__":
    main()
