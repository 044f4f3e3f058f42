"""Made-up scores and evidence, to test advice without playing a battle."""

from collections import Counter

from crucible.arena.battle import BattleSettings, Ending, Outcome
from crucible.critic.team_stats import Losses, TeamStats
from crucible.evaluation import evidence
from crucible.evaluation.records import MatchupRow, StrengthRow
from crucible.experiments.experiment import Experiment
from crucible.run.budget import BattleBudget
from crucible.run.entries import sole_pilot
from crucible.sets.edits import move_names
from crucible.teams import Opponent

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


def team_stats(team, unused=(), rates=None, taken=()):
    """Of a Team that wins half its battles, and uses each move once in each, but for `unused`.

    `rates` are its win rates, by opposing Team. `taken` are rows of its evidence.
    """
    rates = rates or {}
    met = Counter(member.species for each in rates for member in each.members)
    wide = {"archetype": "", "ci_low": 0, "ci_high": 1, "battles": BATTLES}
    matchups = [MatchupRow(opponent=each.name, win_rate=rates[each], **wide) for each in rates]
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
        taken=evidence.Taken.of(taken),
        foes=evidence.Foes.of((name, BATTLES, 0.5, 0) for name in met),
        leads=evidence.Leads.of([]),
        telling=[],
    )
    even = {"strength": 0.5, "ci_low": 0.4, "ci_high": 0.6, "battles": BATTLES}
    strength = StrengthRow(team=team.name, matchups=matchups, archetypes=[], **even)
    opponents = tuple(Opponent(each, "", 1 / len(rates)) for each in rates)
    return TeamStats(team, opponents, strength, row, Losses(Counter(), Counter(), BATTLES, {}), {})
