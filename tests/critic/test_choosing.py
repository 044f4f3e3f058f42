"""Which fixes the Critic proposes and which it chooses, with no battle played."""

from dataclasses import replace

import pytest
from helpers import made_up
from helpers.paths import EXAMPLES

import crucible
from crucible.critic.choosing import FEW_KEPT, play_off, screen
from crucible.critic.fixes import Fix
from crucible.critic.proposals import combinations, find_weaknesses, propose
from crucible.sets.edits import with_member
from crucible.teams import Gauntlet, Opponent

TEAM, FOE = crucible.read_teams([EXAMPLES / "tss.txt", EXAMPLES / "offence.txt"])
GAUNTLET = Gauntlet("", (Opponent(FOE, "", 1.0),))


def proposals_for(team, **evidence):
    stats = made_up.team_stats(team, **evidence)
    return stats, propose(stats, find_weaknesses(stats), lambda team: True)


def screened(team, chance, battles=20_000, **options):
    stats, proposals = proposals_for(team)
    experiment = made_up.experiment(chance, battles, **options)
    chosen, others, _ = screen(proposals, team, stats.roles, GAUNTLET, experiment)
    assert experiment.budget.left >= 0
    return chosen, others


def test_a_move_that_nobody_uses_is_a_plain_mistake_and_is_proposed_first():
    first = TEAM.members[0]
    team = with_member(TEAM, 0, replace(first, moves=(*first.moves[:3], "Leer")))
    _, (proposal, *_) = proposals_for(team, unused={"Leer"})
    assert (proposal.weakness.part, proposal.weakness.plain) == ("Leer", True)
    assert "Leer" not in proposal.fix.team.paste


@pytest.mark.parametrize("place", [0, 10, -1])
def test_the_one_fix_that_gains_wins_wherever_it_starts(place):
    _, proposals = proposals_for(TEAM)
    good = proposals[place].fix.team
    chosen, others = screened(TEAM, lambda team, _: 0.58 if team == good else 0.5)
    assert [each.fix.team for each in chosen] == [good]
    assert len(others) == len(proposals) - 1


def test_of_equal_gains_the_smaller_changes_are_chosen():
    chosen, _ = screened(TEAM, lambda team, _: 0.5 if team == TEAM else 0.6)
    species = {member.species for member in TEAM.members}
    assert len(chosen) == FEW_KEPT
    assert all({member.species for member in each.fix.team.members} == species for each in chosen)


def test_no_two_finalists_have_the_same_new_moves():
    stats, (first, second, *_) = proposals_for(TEAM)
    member = replace(TEAM.members[0], moves=(*TEAM.members[0].moves[:3], "Rest"))
    twin = replace(member, moves=member.moves[::-1], nature="Sassy")
    twins = [
        replace(each, fix=Fix(with_member(TEAM, 0, new)))
        for each, new in ((first, member), (second, twin))
    ]
    experiment = made_up.experiment(lambda team, _: 0.5 if team == TEAM else 0.7, 2000)
    assert len(screen(twins, TEAM, stats.roles, GAUNTLET, experiment).chosen) == 1


def test_a_fix_that_only_reorders_moves_is_not_proposed():
    stats, (first, *_) = proposals_for(TEAM)
    members = (replace(each, moves=each.moves[::-1]) for each in first.fix.team.members)
    fixes = [first.fix, Fix(replace(first.fix.team, members=tuple(members)))]
    assert len(propose(stats, [replace(first.weakness, fixes=fixes)], lambda team: True)) == 1


def test_a_plain_mistake_keeps_its_fix_though_the_pilot_sees_no_gain():
    team = with_member(TEAM, 0, replace(TEAM.members[0], item=""))
    chosen, _ = screened(team, lambda each, _: 0.4 if each.members[0].item else 0.5)
    assert chosen[0].weakness.part == "no item"


def careless():
    """Five members have no item."""
    bare = (replace(member, item="") for member in TEAM.members[:5])
    return replace(TEAM, members=(*bare, TEAM.members[5]))


def test_many_plain_mistakes_do_not_crowd_out_the_fix_that_gains():
    team = careless()
    good = next(each.fix.team for each in proposals_for(team)[1] if each.weakness.kind == "member")
    chosen, _ = screened(team, lambda each, _: 0.6 if each == good else 0.5)
    assert [each.weakness.plain for each in chosen] == [True, True, True, True, False]
    assert chosen[-1].fix.team == good


def test_a_combination_changes_different_members_and_mends_plain_mistakes_too(server):
    bare = with_member(TEAM, 0, replace(TEAM.members[0], item=""))
    team = server.validate([bare], "gen3ou")[0].team
    stats, proposals = proposals_for(team)

    def to(place):
        name = team.members[place].species
        own = (each for each in proposals if each.weakness.pokemon == name)
        return [each for each in own if each.weakness.kind == "set"]

    plain, (best, rival, *_), (next_best, *_) = proposals[0], to(1), to(3)
    one, two = combinations(stats, [best, rival, plain, next_best], lambda team: True)
    mended = [plain.fix.team.members[0], best.fix.team.members[1], *plain.fix.team.members[2:]]
    assert ([*one.fix.team.members], one.further_fixes) == (mended, 0)
    mended[3] = next_best.fix.team.members[3]
    assert ([*two.fix.team.members], two.further_fixes) == (mended, 1)
    assert combinations(stats, [best, rival], lambda team: True) == []


@pytest.mark.parametrize(("gain", "winner"), [(0.005, 0), (0.03, 1)])
def test_a_further_fix_must_gain_a_point_to_be_recommended(gain, winner):
    _, (alone, other, *_) = proposals_for(TEAM)
    finalists = [alone, replace(other, further_fixes=1)]
    experiment = made_up.experiment(lambda team, _: 0.5 + gain * (team == other.fix.team), 8000)
    assert play_off(finalists, GAUNTLET, experiment) is finalists[winner]


def test_with_few_battles_only_the_first_proposals_play():
    _, proposals = proposals_for(TEAM)
    chosen, others = screened(TEAM, lambda *_: 0.5, battles=30)
    played = {each.fix.team for each in (*chosen, *others)}
    assert played == {each.fix.team for each in proposals[:9]}


def test_under_net_the_longer_battles_have_the_last_word():
    _, (early, late, *_) = proposals_for(TEAM)
    chances = {(early.fix.team, 10): 0.7, (late.fix.team, 10): 0.6, (late.fix.team, 24): 0.6}
    chosen, _ = screened(TEAM, lambda *key: chances.get(key, 0.5), battles=3000, pilot="net")
    assert [each.fix.team for each in chosen] == [late.fix.team]


def test_the_playoff_picks_the_best_on_dice_of_its_own():
    stats, proposals = proposals_for(TEAM)
    fixes, log = proposals[:3], []
    experiment = made_up.experiment(
        lambda team, _: 0.5 + (team == fixes[1].fix.team) / 10, 1200, log=log
    )
    with experiment.budget.limited_to(600):
        screen(proposals, TEAM, stats.roles, GAUNTLET, experiment)
    screening = [battle.dice for battle in log]
    assert play_off(fixes, GAUNTLET, experiment) == fixes[1]
    assert {*screening}.isdisjoint(battle.dice for battle in log[len(screening) :])
