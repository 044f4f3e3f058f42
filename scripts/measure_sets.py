"""What each set of the library adds to a Team: python scripts/measure_sets.py

Each takes a random place on g1 Teams that lack its species, against random g1 opponents. The Critic
tries the sets with the best figures first, and reports only what it then measures itself.
"""

import itertools
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from crucible import Team
from crucible.arena.battle import ScheduledBattle
from crucible.dex.team import PokemonSet
from crucible.pilots.library import WRITTEN
from crucible.run import entries
from crucible.run.entries import gauntlet_settings
from crucible.run.options import GauntletOptions, usual_options
from crucible.run.run import BattleRun
from crucible.run.runner import Runner
from crucible.run.schedule import lone_battle
from crucible.teams.edits import with_member

OUT = Path(__file__).parents[1] / "crucible" / "critic" / "worth.json"
BATTLES = 1500  # A set.
IN_A_ROW = 6


def main() -> None:
    teams = [opponent.team for opponent in entries.gauntlet_named("g1").opponents]
    options = usual_options(GauntletOptions.__annotations__, pilot="rules")
    worth: dict[str, dict[str, float]] = {}
    for species, sets in WRITTEN.sets.items():
        for each in sets:
            with BattleRun(options) as run:
                battles = [*itertools.islice(_battles(each.member, teams), BATTLES)]
                outcomes = Runner(gauntlet_settings(options), run, BATTLES).play(battles)
            rate = fmean(outcome.score for outcome in outcomes if outcome.score is not None)
            worth.setdefault(species, {})[each.name] = round(100 * rate - 50, 1)
    rows = (f"{json.dumps(species)}: {json.dumps(sets)}" for species, sets in worth.items())
    OUT.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


def _battles(member: PokemonSet, teams: Sequence[Team]) -> Iterator[ScheduledBattle]:
    draws = random.Random(0)
    for turn in itertools.count():
        host, opponent, place = draws.choice(teams), draws.choice(teams), draws.randrange(6)
        if all(each.species != member.species for each in host.members):
            team = with_member(host, place, member)
            for index in range(IN_A_ROW):
                yield lone_battle(team, opponent, "sets", turn * IN_A_ROW + index)


if __name__ == "__main__":
    main()
