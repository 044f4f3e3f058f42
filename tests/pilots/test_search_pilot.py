"""How `search` plays, what it infers, and how it is asked for."""

import statistics
from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest
from helpers.bouts import (
    BLISSEY,
    SKARMORY,
    SNORLAX,
    SWAMPERT,
    TYRANITAR,
    ZAPDOS,
    Position,
    begun,
    pokemon,
)
from helpers.paths import EXAMPLES
from helpers.tiny import JYNX, MOLE

import crucible
from crucible.arena.bout import Bout
from crucible.dex import types
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, move_named
from crucible.dex.stats import Stats
from crucible.dex.view import Ask
from crucible.engine.dice import Dice
from crucible.engine.sight import look
from crucible.pilots.registry import NET
from crucible.pilots.search.analysis import analyse
from crucible.pilots.search.lookahead import PayoffTable
from crucible.pilots.search.rollouts import Rollouts
from crucible.pilots.search.world import World
from crucible.sets.belief.history import History
from crucible.stats.rates import wilson

SIX = [BLISSEY, SKARMORY, SNORLAX, SWAMPERT, TYRANITAR, ZAPDOS]
REAL = crucible.read_teams([EXAMPLES / "tss.txt", EXAMPLES / "offence.txt"])
SWIFT, MIGHTY = Stats(0, 0, 0, 252, 4, 252), Stats(4, 252, 0, 0, 0, 252)


@pytest.fixture(params=range(2))
def position(request):
    return lambda ours, theirs: Position(ours, theirs, request.param, "search")


def view_of(now):
    look(now.us, now.bout.p1.view)
    return now.bout.p1.view


def imagined(now, count=100):
    """The foe's Team in each of many worlds. Read each before taking the next."""
    world, dice = World(view_of(now), History()), Dice(1)
    world.update()
    for number in range(count):
        world.imagine(number / count, dice)
        yield world.battle.p2.team


def share(now, holds):
    return sum(bool(holds(team[0])) for team in imagined(now)) / 100


def test_it_secures_a_ko_with_the_move_that_cannot_miss(position):
    now = position([pokemon("Starmie", "Hydro Pump", "Surf", "Recover")], [TYRANITAR])
    now.them.active.hp //= 4
    now.us.active.hp //= 4
    assert now.choice() == "Surf"


def test_it_pivots_from_a_bad_matchup(position):
    now = position([pokemon("Gyarados", "Earthquake", "Dragon Dance"), BLISSEY], [ZAPDOS, SNORLAX])
    assert now.choice() == "Blissey"


def test_it_explodes_on_the_last_foe_to_win(position):
    bomb = pokemon("Electrode", "Thunderbolt", "Explosion")
    now = position([bomb, pokemon("Magikarp", "Splash")], [pokemon("Dugtrio", "Earthquake")])
    assert now.choice() == "Explosion"


def test_every_world_agrees_with_what_was_seen(position):
    now = position([BLISSEY], [pokemon("Tyranitar", "Toxic", "Splash"), ZAPDOS, SNORLAX])
    now.play("Seismic Toss", "Toxic")
    now.play("Splash", "Toxic")
    toxic, benches = move_named("Toxic"), set()
    for foe, *bench in imagined(now):
        assert foe.species.name == "Tyranitar"
        assert foe.hp / foe.max_hp == pytest.approx(
            now.them.active.hp / now.them.active.max_hp, abs=0.011
        )
        assert foe.slot_of(toxic).pp == toxic.max_pp - 2
        assert len({each.species for each in (foe, *bench)}) == 3
        benches.add(tuple(each.species.name for each in bench))
    assert len(benches) > 20


def test_damage_tells_it_of_a_choice_band(position):
    def banded(item):
        foe = replace(pokemon("Metagross", "Earthquake", item=item), evs=MIGHTY, nature="Adamant")
        now = position([SWAMPERT], [foe])
        now.play("Splash", "Earthquake")
        return share(now, lambda foe: foe.item is Item.CHOICE_BAND)

    assert banded("Choice Band") > 0.9
    assert banded("Lum Berry") < 0.1


@pytest.mark.parametrize(("kind", "is_grass"), [("Grass", True), ("Ice", False)])
def test_damage_tells_it_the_type_of_a_hidden_power(position, kind, is_grass):
    ivs = {"Grass": Stats(31, 30, 31, 30, 31, 31), "Ice": Stats(31, 30, 30, 31, 31, 31)}[kind]
    now = position([SWAMPERT], [replace(pokemon("Zapdos", "Hidden Power"), ivs=ivs)])
    now.play("Splash", "Hidden Power")
    grass = share(now, lambda foe: foe.slot_of(HIDDEN_POWER).move.type is types.GRASS)
    assert grass > 0.9 if is_grass else grass < 0.1


@pytest.mark.parametrize("is_swift", [True, False])
def test_move_order_tells_it_who_is_faster(position, is_swift):
    foe = pokemon("Celebi", "Splash")
    foe = (
        replace(foe, evs=SWIFT, nature="Timid")
        if is_swift
        else replace(foe, evs=Stats(252, 0, 252, 0, 4, 0))
    )
    now = position([pokemon("Starmie", "Splash")], [foe])
    now.play("Splash", "Splash")
    faster = share(now, lambda foe: foe.speed > now.us.active.speed)
    assert faster > 0.9 if is_swift else faster < 0.1


def test_the_unseen_are_drawn_by_their_partners():
    def share_with_blissey(lead):
        now = Position(SIX, [lead, *SIX[1:]], pilot="search")
        return sum(any(each.species.name == "Blissey" for each in team) for team in imagined(now))

    assert share_with_blissey(SKARMORY) > 1.5 * share_with_blissey(pokemon("Heracross", "Megahorn"))


@pytest.mark.parametrize("side", [0, 1])
def test_an_imagined_line_leaves_no_trace_in_the_next(side):
    bout = Bout(*REAL, 100, NET, NET)
    bout.begin(1, 2, 3, False)
    seat = (bout.p1, bout.p2)[side]
    for _ in range(12):
        bout.advance()
    look(seat.side, seat.view)
    rollouts = Rollouts(seat.view)
    rollouts.begin()
    foe, actions = rollouts.next_foe(), [*rollouts.priors]

    def chances(seeds):
        played = {
            seed: rollouts.start(foe, actions[seed % len(actions)], foe.replies[-1], seed, 5)
            for seed in seeds
        }
        rollouts.finish()
        return [played[seed].chance for seed in sorted(played)]

    first = chances(range(20))
    assert len(set(first)) > 10
    assert chances(reversed(range(20))) == pytest.approx(first, abs=0.001)


def test_kept_rollouts_have_battles_of_their_own_and_go_as_any_others(position):
    now = position([pokemon("Zapdos", "Thunderbolt", "Splash")], [SKARMORY, BLISSEY])
    now.them.active.hp = 1

    def played(**options):
        rollouts = Rollouts(view_of(now))
        rollouts.begin()
        return rollouts.play([0, 1], 20, 1, **options)  # More than are played at once.

    bolts, splashes = kept = played(keep=True)
    chances = [[[each.chance for each in own] for own in both] for both in (kept, played())]
    assert chances[0] == chances[1]
    assert len({id(each.end()) for each in (*bolts, *splashes)}) == 40
    assert [each.reply for each in bolts] == [each.reply for each in splashes]
    assert all(each.kos_at_once == (each.end().p2.team[0].hp == 0) for each in bolts)
    assert any(each.kos_at_once for each in bolts)


def test_the_foe_does_not_act_on_a_move_that_it_has_not_seen():
    def replies(move, has_shown):
        now = Position(
            [pokemon("Zapdos", "Splash", move), *SIX[:2]], [SWAMPERT, *SIX[:3]], 0, "search"
        )
        if has_shown:
            now.play(move, "Splash")
            now.them.active.hp = now.them.active.max_hp
        return analyse(view_of(now), 20).replies

    assert replies("Giga Drain", False) == replies("Thunderbolt", False)
    assert replies("Giga Drain", True) != replies("Thunderbolt", True)


def test_even_a_foe_who_has_read_us_answers_only_what_it_has_seen():
    def answers(has_shown):
        now = Position(
            [pokemon("Zapdos", "Giga Drain", "Thunderbolt")], [SWAMPERT, *SIX[:3]], 0, "search"
        )
        if has_shown:
            now.play("Giga Drain", "Splash")
            now.play("Thunderbolt", "Splash")
        rollouts = Rollouts(view_of(now))
        rollouts.begin()
        table = PayoffTable(rollouts, [0, 1])
        rollouts.finish()
        return table.replies_to([1.0, 0.0]), table.replies_to([0.0, 1.0])

    hidden, shown = answers(False), answers(True)
    assert hidden[0] == hidden[1]
    assert shown[0] != pytest.approx(shown[1], abs=0.05)


@pytest.mark.usefixtures("compiled")
def test_it_mixes_on_some_turns_and_never_when_it_chooses_alone():
    bout, mixed = begun(REAL, 0, pilot="search:80"), Counter()
    for seed in range(4):
        bout.begin(seed, seed, seed, False)
        while not bout.battle.is_over() and bout.battle.turn < 25:
            ask = bout.battle.p1.ask
            bout.advance()
            mixed[ask] += max(bout.p1.chooser.mix.values()) < 1
    assert mixed[Ask.TURN] > 0
    assert mixed[Ask.REPLACEMENT] == 0


def test_an_analysis_gives_every_option_its_chance(position):
    now = position([pokemon("Starmie", "Hydro Pump", "Surf", "Splash")], [TYRANITAR])
    now.them.active.hp //= 8
    now.us.active.hp //= 10
    analysis = analyse(view_of(now), 400)
    surf, pump, splash = analysis.options
    assert (surf.action, pump.action, splash.action) == (1, 0, 2)
    assert surf.chance > 0.95
    assert 0.01 < pump.error < 0.06
    loss, error = pump.loss_to(surf)
    assert loss == pytest.approx(0.2, abs=3 * error)  # It misses one time in five.
    assert splash.chance < 0.5
    assert sum(reply.chance for reply in analysis.replies) == pytest.approx(1)
    assert analysis.replies[0].choice.is_attack
    assert analyse(view_of(now), 400) == analysis


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_the_errors_of_an_analysis_match_its_scatter():
    view = view_of(Position(SIX, SIX[::-1], pilot="search"))
    options = []
    for view.seed in range(30):
        options += [each for each in analyse(view, 40).options if each.action == 0]
    scatter = statistics.stdev(each.chance for each in options)
    assert 0.5 < scatter / statistics.mean(each.error for each in options) < 1.4


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_it_beats_net():
    """With these two Teams it wins about 64%. An equal would pass one time in forty at most, since
    the three looks share that risk."""
    scores = []
    for seed in "abc":
        duel = crucible.duel("search", "net", REAL, total=120, seed=seed, arena="engine")
        scores += duel.battles["score"].tolist()
        if wilson(fmean(scores), len(scores), level=1 - 0.05 / 3).low > 0.5:
            return
    pytest.fail(f"It won only {fmean(scores):.1%} of {len(scores)} battles.")


@pytest.mark.parametrize(
    ("pilot", "arguments", "name"),
    [
        ("search:5,000", None, "search:5000"),
        ("search:70", None, "search"),
        ("search", {"steps": 20}, "search:20"),
        (crucible.SearchPlayer, {"steps": 20}, "search:20"),
    ],
)
def test_a_budget_is_part_of_its_name(pilot, arguments, name):
    result = crucible.duel(pilot, "rules", MOLE, total=1, pilot_args=arguments, arena="engine")
    assert result.pilots["pilot"][0] == name


@pytest.mark.parametrize(
    "pilot", ["search:0", "search:-5", "search:9999999", "search:", "search:2.5", "search:lots"]
)
def test_a_budget_that_is_no_count_of_steps_is_refused(pilot):
    with pytest.raises(crucible.UsageError, match="steps"):
        crucible.evaluate(JYNX, pilot=pilot)


def test_a_foe_who_has_read_us_does_not_know_the_type_of_a_hidden_power():
    def answer(ivs):
        zapdos = replace(pokemon("Zapdos", "Hidden Power", "Thunderbolt"), ivs=ivs)
        guard = pokemon("Swampert", "Protect", "Surf")
        now = Position([zapdos], [guard, *SIX[:3]], 0, "search")
        now.play("Hidden Power", "Protect")
        rollouts = Rollouts(view_of(now))
        rollouts.begin()
        tables = [PayoffTable(rollouts, [0, 1]) for _ in range(4)]
        rollouts.finish()
        return [table.replies_to([1.0, 0.0]) for table in tables]

    assert answer(Stats(31, 30, 31, 30, 31, 31)) == answer(Stats(31, 30, 30, 31, 31, 31))
