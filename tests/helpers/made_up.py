"""Made-up scores and evidence, to test advice without playing a battle."""

from collections import Counter

from crucible.arena.battle import BattleSettings, Ending, Outcome
from crucible.critic.team_stats import Losses, TeamStats
from crucible.evaluation import evidence
from crucible.evaluation.records import StrengthRow
from crucible.experiments.experiment import Experiment
from crucible.run.budget import BattleBudget
from crucible.run.entries import sole_pilot
from crucible.sets.edits import move_names

BATTLES = 100


def experiment(chance, battles, *, pilot="rules", seed="seed", log=None):
    """A Team wins with `chance(team, turns)`, where `turns` is None in a whole battle.

    Its luck comes from the battle's dice. `log` is a list, and is given each battle.
    """
    budget = BattleBudget(battles)

    def outcome(battle, settings):
        budget.spend(budget.cost_of(settings))
        if log is not None:
            log.append(battle)
        wins = battle.dice / 2**64 < chance(battle.teams[0], settings.judged_after)
        return Outcome(ending=Ending.PLAYED, score=float(wins))

    settings = BattleSettings(
        pilots=(sole_pilot(pilot),) * 2,
        arena="engine",
        format="gen3ou",
        move_timeout=1,
        forfeits=False,
        keep_logs=False,
    )
    return Experiment(
        lambda asked, settings, _: [outcome(each, settings) for each in asked],
        settings,
        budget,
        seed,
    )


def team_stats(team, unused=()):
    """Of a Team that wins half its battles, and uses each move once in each, but for `unused`."""
    uses = [
        (member.species, move, 0 if move in unused else BATTLES)
        for member in team.members
        for move in move_names(member)
    ]
    row = evidence.EvidenceRow(
        team=team.name,
        battles=BATTLES,
        spiked_turns=0,
        foe_spiked_turns=0,
        members=evidence.Members.of((each.species, BATTLES, 4 * BATTLES) for each in team.members),
        uses=evidence.Uses.of(uses),
        dealt=evidence.Dealt.of([]),
        taken=evidence.Taken.of([]),
        foes=evidence.Foes.of([]),
        leads=evidence.Leads.of([]),
        telling=[],
    )
    even = {"strength": 0.5, "ci_low": 0.4, "ci_high": 0.6, "battles": BATTLES}
    strength = StrengthRow(team=team.name, matchups=[], archetypes=[], **even)
    return TeamStats(team, (), strength, row, Losses(Counter(), Counter(), BATTLES, {}), {})
