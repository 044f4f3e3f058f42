"""The cartridge's rules around a battle, and the Menus that a Decider is shown."""

import random
import statistics
from dataclasses import replace

import pytest
from helpers.league_scenes import match_of, pokemon, scene
from helpers.model_clients import isolate
from helpers.tiers import fuzzed
from hypothesis import strategies as st

import crucible
from crucible import InputError, Team, UsageError, league
from crucible.dex.chronicle import percent
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.stats import staged
from crucible.engine import turn
from crucible.engine.build import build_of
from crucible.engine.cues import Cue
from crucible.engine.using import Reason, use_move
from crucible.league.game import bag
from crucible.league.game.actions import ItemAction, MoveAction, StayAction, SwitchAction
from crucible.league.game.cartridge import new_battle, speed_of
from crucible.league.playing import Playthrough
from crucible.league.setups import setup_from
from crucible.teams.generated import generated_teams

IDLE, STRONG = pokemon("Wigglytuff"), pokemon("Mewtwo", "Psychic", "Spore", level=100)
FRAIL = pokemon("Magikarp", level=2)
USUAL = setup_from("usual")[0]


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    isolate(monkeypatch, tmp_path)


def act(match, kind, **wanted):
    """Take the first action of that kind, and return what happened."""
    actions = (each for each in match.actions() if isinstance(each, kind))
    match.narrator.lines.clear()
    match.take(next(a for a in actions if all(getattr(a, k) == v for k, v in wanted.items())))
    return " ".join(match.narrator.lines)


def test_the_default_partys_hp_centres_on_a_thousand_and_varies_with_the_seed():
    parties = [USUAL.party_at("any", number) for number in range(300)]
    totals = [sum(build_of(member).stats.hp for member in party.members) for party in parties]
    assert 997 < statistics.mean(totals) < 1003
    assert 5 < statistics.stdev(totals) < 20
    assert len({party.members[0].nature for party in parties}) == 25
    assert {member.level for member in parties[0].members} == {57, 58}


def test_the_default_party_has_moves_that_it_can_learn(server):
    for member in USUAL.party_at("any", 1).members:
        assert {*member.moves} <= {*server.learnset(member.species, "gen3ou")}


def test_badges_boost_the_player_alone_and_moves_have_base_pp():
    theirs = scene(pokemon("Mew", "Surf"), pokemon("Mew", "Surf"), {"foe.boosts.speed": 2})
    ours = theirs.foe
    for stat in ("attack", "defense", "sp_attack", "sp_defense"):
        assert getattr(ours, stat) == getattr(theirs, stat) * 110 // 100
    assert (ours.max_hp, ours.slots[0].pp, theirs.slots[0].pp) == (theirs.max_hp, 15, 15)


@pytest.mark.parametrize("level", [31, 47, 58])
def test_the_speed_badge_comes_after_stages_and_before_paralysis(level):
    for stage in range(-6, 7):
        mew = pokemon("Mew", level=level)
        theirs = scene(mew, mew, {"foe.boosts.speed": stage})
        assert speed_of(theirs.foe) == staged(theirs.speed, stage) * 110 // 100
        theirs.foe.status = Status.PARALYSIS
        assert abs(speed_of(theirs.foe) - staged(theirs.speed, stage) * 110 // 100 / 4) < 1


def test_an_item_takes_the_turn_comes_first_and_can_treat_the_bench():
    match = match_of(
        pokemon("Mew", "Extreme Speed"), [IDLE, pokemon("Blissey")], {"Hyper Potion": 1}
    )
    benched = match.battle.p1.team[1]
    benched.hp = 10
    news = act(match, ItemAction)
    assert news.startswith(
        "You used Hyper Potion on Blissey. It regained 200 HP. The foe's Mew used"
    )
    assert (benched.hp, match.items, "Splash" in news) == (210, {"Hyper Potion": 0}, False)
    assert not any(isinstance(action, ItemAction) for action in match.actions())


def test_when_both_switch_the_player_goes_first():
    match = match_of([pokemon("Ninjask"), IDLE], [FRAIL, IDLE])
    match.battle.p2.volatiles.perish_turns = 1
    assert act(match, SwitchAction).endswith("Wigglytuff came in. Rival sent out Wigglytuff.")


def test_a_faint_cancels_the_rest_of_the_turn():
    match = match_of([FRAIL, IDLE], STRONG)
    assert act(match, MoveAction).endswith("Magikarp fainted. Rival sent out Wigglytuff.")


def test_shift_offers_a_free_switch_against_a_replacement_that_is_already_picked():
    theirs = [FRAIL, pokemon("Mew", "Surf"), pokemon("Mew", "Crunch")]
    match = match_of(theirs, [STRONG, pokemon("Golem")], shift=True)
    act(match, MoveAction)
    assert (match.moment, match.coming.place) == ("shift", 2)
    assert [type(action) for action in match.actions()] == [StayAction, SwitchAction]
    assert act(match, SwitchAction) == "Golem came in. Rival sent out Mew."
    assert (match.moment, match.battle.p2.active.place, match.battle.turn) == ("turn", 2, 2)


@pytest.mark.parametrize(
    ("ours", "shift", "moment"),
    [
        ([STRONG, IDLE], False, "turn"),
        ([STRONG], True, "turn"),
        ([pokemon("Mew", "Explosion"), IDLE, IDLE], True, "replacement"),
    ],
)
def test_there_is_no_offer_under_set_with_no_bench_or_after_a_double_faint(ours, shift, moment):
    match = match_of([FRAIL, IDLE], ours, shift=shift)
    act(match, MoveAction)
    assert match.moment == moment
    if moment == "replacement":
        act(match, SwitchAction)
        assert match.moment == "turn"


def test_there_is_no_sleep_clause():
    match = match_of([IDLE, IDLE], STRONG)
    match.battle.p2.team[1].status = Status.SLEEP
    assert "is asleep" in act(match, MoveAction, slot=1)


def test_hp_status_pp_and_spent_berries_carry_over_and_the_first_that_stands_leads():
    party = [FRAIL, pokemon("Mew", "Surf", item="Oran Berry"), IDLE]
    before = scene(IDLE, party).foe.side
    down, hurt, _ = before.team
    down.hp, hurt.hp, hurt.status, hurt.item, hurt.slots[0].pp = 0, 7, Status.TOXIC, Item.NONE, 2
    hurt.boosts.attack = 2
    side = new_battle([each.build for each in before.team], [build_of(IDLE)], before).p1
    now = side.active
    assert (now.place, now.hp, now.status, now.item) == (1, 7, Status.TOXIC, Item.NONE)
    assert (now.slots[0].pp, now.boosts.attack, side.left) == (2, 0, 2)


def walk_of(seed, steps):
    """Some way into a random run, of the default party or a generated one, with any bag."""
    draws = random.Random(seed)
    items = dict.fromkeys(draws.sample([*bag.ITEMS], 5), 2) | {"Full Restore": 20, "Max Revive": 9}
    team = next(generated_teams(seed))
    members = tuple(replace(each, level=draws.randint(50, 75)) for each in team.members)
    party = Team(name="party", members=members) if seed % 4 else None
    style = draws.choice(["set", "shift"])
    walk = Playthrough(
        setup_from("any", bag=items, party=party, style=style, threat_notes=True)[0], "", seed
    )
    choices = []
    for _, menu in zip(range(steps), walk, strict=False):
        hardest = max(
            range(len(menu.options)), key=lambda n: menu.options[n].facts.get("damage", 0)
        )
        choices.append(hardest if draws.random() < 0.6 else draws.randrange(len(menu.options)))
        walk.challenge.take(walk.challenge.actions[choices[-1]])
    return walk_of(seed, len(choices) - 1) if walk.challenge.ending else walk


def trials(match, side, move, count=40):
    """The move, used at once on copies of the battle with other dice: its cues and its damage."""
    for dice in range(count):
        battle = match.battle.copy()
        battle.cues, battle.dice.state = [], dice
        user = battle.sides[side].active
        user.volatiles.actions_taken += 1
        if move.charges:
            user.volatiles.locked, user.volatiles.charged = move, True
        before = user.foe.hp
        use_move(user, move, Reason.CHOSEN)
        cues = {cue for who, cue, _ in battle.cues if who is user}
        yield cues, before - user.foe.hp


@fuzzed(5, 30, seed=st.integers(0, 10_000), steps=st.integers(0, 90))
def test_every_option_of_a_menu_takes_effect(seed, steps):
    for at, option in enumerate(walk_of(seed, steps).menu().options):
        challenge = walk_of(seed, steps).challenge
        match, action, facts = challenge.match, challenge.actions[at], option.facts
        active, items = match.battle.p1.active, dict(match.items)
        challenge.take(action)
        news, who = " ".join(challenge.news), match.names[active.place]
        if facts["kind"] == "switch":
            assert option.name.removeprefix("Switch to ") + " came in" in challenge.news[0]
        elif facts["kind"] == "stay":
            assert challenge.news[0].startswith(f"{match.trainer.name} sent out")
        elif facts["kind"] == "item":
            assert challenge.news[0] == f"You used {option.name}.".replace(
                "'s " + facts.get("restores PP", ["?"])[0].split(" +")[0], ""
            )
            assert match.items[action.item] == items[action.item] - 1 == facts["left"] - 1
            assert "heals" not in facts or f"regained {facts['heals']} HP" in challenge.news[1]
        else:
            stopped = ("fainted", "slept on", "frozen", "flinched", "in confusion", "infatuated")
            stopped += ("fully paralysed", "loafed", "no longer use", "Encore", "came in")
            assert f"{who} used {option.name}." in news or any(why in news for why in stopped)


@fuzzed(40, 250, seed=st.integers(0, 10_000), steps=st.integers(0, 90))
def test_each_fact_on_a_menu_agrees_with_the_engine(seed, steps):
    walk = walk_of(seed, steps)
    menu, match = walk.menu(), walk.challenge.match
    me, foe = match.battle.p1.active, match.coming or match.battle.p2.active
    shown = menu.state["foe"].get("active") or menu.state["foe"].get("coming")
    assert not foe.hp or shown["HP percent"] == percent(foe.hp, foe.max_hp)
    assert not me.hp or menu.state["you"]["active"]["HP"] == me.hp
    for option, action in zip(menu.options, walk.challenge.actions, strict=True):
        facts = option.facts
        if not isinstance(action, MoveAction):
            member = getattr(action, "member", None) or getattr(action, "patient", me)
            assert (facts["HP"], facts["max HP"]) == (member.hp, member.max_hp)
            assert ("status" in facts) == (member.status is not Status.NONE)
            continue
        assert facts.get("PP", 0) == me.slots[action.slot].pp or option.name == "Struggle"
        check_order(match, action, facts["order"])
        check_threat(match, facts["threat"])
        if "damage" in facts and action.move.name not in ("Doom Desire", "Future Sight"):
            check_damage(match, action.move, facts)


def check_damage(match, move, facts):
    foe, tried = match.battle.p2.active, [*trials(match, 0, move)]
    hits = [dealt for cues, dealt in tried if Cue.LANDED in cues and Cue.CRITICAL not in cues]
    missed = sum(Cue.MISSED in cues for cues, _ in tried) / len(tried)
    if facts["effectiveness"] == "0x" or not facts["damage"]:
        assert max(hits, default=0) <= foe.max_hp / 100
        return
    assert (
        missed == 0 if facts["accuracy"] == 100 else abs(1 - missed - facts["accuracy"] / 100) < 0.3
    )
    kos = {dealt >= foe.hp for dealt in hits}
    assert kos <= {"yes": {True}, "no": {False}, "on high rolls": {True, False}}[facts["KO"]]
    is_steady = move.most_hits == 1 and move.name not in ("Magnitude", "Psywave", "Revenge")
    for dealt in hits if is_steady and facts["KO"] == "no" else ():
        assert 100 * dealt / foe.max_hp == pytest.approx(facts["damage"], rel=0.12, abs=2.5)


def check_order(match, attack, order):
    """Against Struggle, which has no priority."""
    battle = match.battle.copy()
    battle.cues, battle.quick_claws = [], False
    battle.p2.volatiles.clear()
    for slot in battle.p2.active.slots:
        slot.pp = 0
    turn.commit(battle, attack.slot, 0)
    battle.p1.pace = speed_of(battle.p1.active)
    turn.advance(battle)
    first = battle.cues[0][0].side.index
    assert order in ("Speed tie", "foe moves first" if first else "you move first")


def check_threat(match, threat):
    me, foe = match.battle.p1.active, match.battle.p2.active
    if foe.volatiles.recharge_turns or foe.volatiles.locked or me.item is Item.FOCUS_BAND:
        return
    kos = []
    for slot in foe.slots:
        if slot.pp and not slot.move.one_hit_ko and not foe.volatiles.disabled:
            tried = trials(match, 1, slot.move, 12)
            hits = (
                dealt for cues, dealt in tried if Cue.LANDED in cues and Cue.CRITICAL not in cues
            )
            kos.append({dealt >= me.hp for dealt in hits})
    is_free = not (foe.volatiles.imprisoning or me.volatiles.imprisoning or foe.volatiles.tormented)
    if threat == "foe KOs you":
        assert {True} in kos or foe.volatiles.disabled
    elif threat == "foe cannot KO you" and is_free and not foe.volatiles.encore:
        assert not any(True in each for each in kos)


@pytest.mark.parametrize(
    ("target", "broken", "named"),
    [
        ("crucible.league.game.bag.treat", lambda *_: None, "on Swampert"),
        ("crucible.league.match._code", lambda _: turn.PASS, "Swampert's Take Down"),
    ],
)
def test_an_action_that_does_not_take_effect_stops_the_run(monkeypatch, target, broken, named):
    def healer(menu):
        return next((each for each in menu.options if "heals" in each.facts), menu.options[0])

    monkeypatch.setattr(target, broken)
    with pytest.raises(crucible.HarnessError, match=f"{named} was offered and chosen, but did not"):
        league.run(healer, seeds=1, cache=False)


def test_a_switch_that_does_not_take_effect_stops_the_run(command, monkeypatch, tmp_path):
    monkeypatch.setattr("crucible.league.match._code", lambda _: turn.PASS)
    done = command("league", "run", "--model=rules", "--seeds=1")
    assert (done.status, [*tmp_path.glob("*.json")]) == (1, [])
    assert "Harness fault (rules, seed 1, decision 1): The switch to" in done.err


@pytest.mark.parametrize(
    "typed",
    ["3 Hyper Potions, 1 Revive", "revive; HYPER POTION=3", "hyper-potion x3 and Revive: 1"],
)
def test_a_bag_is_read_as_people_type_it(typed):
    assert [*bag.bag_from(typed).items()] == [("Hyper Potion", 3), ("Revive", 1)]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"bag": "Hiper Potion=3"}, UsageError, "Did you mean Hyper Potion"),
        ({"bag": {"Potion": 100}}, UsageError, "from 0 to 99"),
        ({"bag": {"Potion": 1.5}}, UsageError, "from 0 to 99"),
        ({"bag": ["Potion"]}, UsageError, "A bag is given as"),
        ({"style": "double"}, UsageError, "shift or set"),
        ({"seeds": 0}, UsageError, "from 1 to 10,000"),
        ({"party": "Garchomp\n- Earthquake"}, InputError, 'no species "Garchomp"'),
        ({"party": "Mew\n- Earthquack"}, InputError, "Did you mean Earthquake"),
        ({"party": "Mew\nLevel: 101\n- Surf"}, InputError, "from 1 to 100"),
    ],
)
def test_bad_options_are_refused_with_the_fix(options, error, message):
    with pytest.raises(error, match=message):
        league.run("rules", **options)


def test_any_party_may_play_and_its_nicknames_reach_no_prompt():
    party = "Obey me (Mewtwo)\n- Thunderbolt\n- Hidden Power [Ice]\n- Surf\n\nMewtwo\n- Recover"
    result = league.run("max-damage", party=party, bag="none", seeds=2)
    assert min(result.runs["battles_won"]) >= 4
    menu = result.menu(0)
    assert (menu.options[1].facts["type"], menu.options[3].name) == ("Ice", "Switch to Mewtwo 2")
    assert "Obey" not in menu.text
