"""The Teams that the Pilots are fitted on. g2 is their test, and is never among them.

designed.txt has the winners of three short runs of `crucible design --no-llm`.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

from crucible import Team, defaults, teams
from crucible.arena.showdown_pool import referee
from crucible.designer.constraints import Constraints
from crucible.designer.mutations import Mutator
from crucible.experiments.opponents import sparring_teams
from crucible.run import entries
from crucible.sets.pool import SetPool

DESIGNED = Path(__file__).with_name("designed.txt")
GENERATED, MUTANTS = 60, 120

Pool = list[tuple[float, list[Team]]]
"""Each kind of Team, with its share of the battles."""


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("backup", help="a teambuilder backup of real Teams")
    return made


def pool(backup: str) -> Pool:
    g1 = [opponent.team for opponent in entries.gauntlet_named("g1").opponents]
    return [
        (0.2, g1),
        (0.25, _legal(teams.read(Path(backup)).teams)),
        (0.1, _legal(teams.read(DESIGNED).teams)),
        (0.15, [each.team for each in sparring_teams(entries.gauntlet_named(None))]),
        (0.3, _legal(_mutants(g1))),
    ]


def pairing(kinds: Pool, draws: random.Random) -> tuple[Team, Team, int]:
    """With a seed for its battles."""
    return draw(kinds, draws), draw(kinds, draws), draws.getrandbits(60)


def draw(kinds: Pool, draws: random.Random) -> Team:
    [(_, kind)] = draws.choices(kinds, [share for share, _ in kinds])
    return draws.choice(kind)


def _mutants(parents: Sequence[Team]) -> list[Team]:
    """Sound Teams that stray from the set library, as real ones do."""
    draws = random.Random("pool")
    foes = [member for team in parents for member in team.members]
    mutator = Mutator(draws, SetPool(draws, {}), Constraints(), foes)
    changes = [mutator.member, mutator.whole_set, mutator.move, mutator.speed_tier, mutator.lead]
    mutants = []
    for team in draws.choices(parents, k=MUTANTS):
        for change in draws.choices(changes, [2, 2, 3, 2, 1], k=5):
            team = change(team)
        mutants.append(team)
    return mutants


def _legal(given: Sequence[Team]) -> list[Team]:
    with referee() as server:
        ruled = teams.check(teams.Reading(tuple(given), (), ()), server, defaults.FORMAT)
    return [team for team in ruled.teams if len(team.members) == 6]
