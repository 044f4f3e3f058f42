"""The Designer's search, on made-up scores whose best Team is known."""

import random

import pytest
from helpers import made_up
from helpers.paths import EXAMPLES

from crucible.designer.breeding import Breeder, Mutator
from crucible.designer.constraints import Constraints
from crucible.designer.evolution import Evolution
from crucible.designer.plan import opponents_of, plan_of
from crucible.designer.stages import Stages, counter_teams
from crucible.experiments.opponents import sparring_teams
from crucible.sets.dealer.pool import SetPool

CORE = {"Jolteon", "Flygon", "Milotic"}


def species_of(team):
    return {member.species for member in team.members}


def searched(chance, battles, pilot):
    met = opponents_of(EXAMPLES / "tss.txt", EXAMPLES / "offence.txt", battles)
    plan = plan_of(met, battles, 4, None, 40, 0, pilot == "net", False)
    experiment, draws = made_up.experiment(chance, battles, pilot=pilot), random.Random(0)
    dealt = [each.team for each in sparring_teams(met.gauntlet)]
    mutator = Mutator(draws, SetPool(draws, {}), Constraints(), [])
    stages = Stages(experiment, met.gauntlet, plan)
    breeder = Breeder(draws, mutator, Constraints(), dealt)
    search = Evolution(plan, stages.first(), breeder, Constraints())
    stages.run(search, search.founders(), lambda generation: [], None)
    assert experiment.budget.spent <= plan.search_battles
    return search


@pytest.mark.slow
def test_it_climbs_to_a_core_that_no_founder_has():
    search = searched(lambda team, _: 0.2 + len(CORE & species_of(team)) / 4, 8000, "rules")
    best = search.population[0]
    assert species_of(best.team) >= CORE
    assert not species_of(best.ancestry()[0].team) >= CORE


def test_of_teams_that_open_equally_well_the_playoff_picks_the_one_that_wins():
    rates = {}

    def chance(team, turns):
        return 0.5 if turns else rates.setdefault(team, 0.9 if len(rates) == 2 else 0.4)

    search = searched(chance, 1000, "net")
    assert rates[search.population[0].team] == 0.9


def test_a_counter_team_brings_what_beats_the_leader():
    experiment = made_up.experiment(
        lambda team, _: 0.2 + 0.7 * ("Claydol" in species_of(team)), 4000
    )
    met = opponents_of(EXAMPLES / "tss.txt", None, 1000)
    ordinary = [each.team for each in sparring_teams(met.gauntlet)]
    counters = counter_teams(experiment, ordinary[:1], ordinary, 4000)
    assert ["Claydol" in species_of(team) for team in counters] == [True, True]
    assert counter_teams(experiment, ordinary[:1], ordinary, 100) == []
