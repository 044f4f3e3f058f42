"""`parallel_env` and `gym_env`."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from helpers.tiny import KARP, MOLE, member
from pettingzoo.test import parallel_api_test, parallel_seed_test

import crucible

WAIT, MOVE = 0, 6


def health(view):
    return np.float32([view.me.active.hp / view.me.active.max_hp, view.foe.active.hp / 100])


OWN = {"observe": health, "observation_space": gymnasium.spaces.Box(0, 1, (2,))}


def last_legal(observations):
    return {side: np.flatnonzero(each["action_mask"])[-1] for side, each in observations.items()}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, OWN])
def test_it_passes_pettingzoos_own_tests(options):
    parallel_api_test(crucible.parallel_env(**options), num_cycles=1000)
    parallel_seed_test(lambda: crucible.parallel_env("g1", **options))


@pytest.mark.parametrize("options", [{}, OWN])
def test_it_passes_gymnasiums_own_check(options):
    check_env(crucible.gym_env("g1", **options), skip_render_check=True)


def test_actions_are_numbered_as_in_poke_env_and_the_winner_gets_one():
    env = crucible.parallel_env(MOLE, against=member("Pichu", "Static", "Growl", "Charm") + KARP)
    seen, _ = env.reset(seed=0)
    assert [[*np.flatnonzero(each["action_mask"])] for each in seen.values()] == [[6], [6, 7]]
    seen, rewards, *_ = env.step({"p1": MOVE, "p2": MOVE + 1})
    assert last_legal(seen) == {"p1": WAIT, "p2": 1}
    assert rewards == {"p1": 0, "p2": 0}
    while env.agents:
        seen, rewards, decided, cut_short, infos = env.step(last_legal(seen))
    assert (rewards, infos) == ({"p1": 1, "p2": -1}, {"p1": {}, "p2": {}})
    assert (decided["p1"], cut_short["p1"], env.battle.winner) == (True, False, "p1")
    with pytest.raises(crucible.UsageError, match="Call reset"):
        env.step(last_legal(seen))


def test_the_turn_cap_truncates():
    env = crucible.gym_env(KARP, pilot="rules", turn_cap=1)
    env.reset()
    seen, *ending = env.step(MOVE)
    assert ending == [0, False, True, {}]
    assert seen["observation"].any()


def test_a_masked_action_is_replaced_and_reported_and_nonsense_is_refused():
    env = crucible.gym_env(MOLE, against=KARP)
    with pytest.raises(crucible.UsageError, match="reset first"):
        env.step(MOVE)
    env.reset()
    assert [*np.flatnonzero(env.action_masks())] == [MOVE]
    for nonsense in (10, -1, "Earthquake", None):
        with pytest.raises(crucible.UsageError, match="from 0 to 9"):
            env.step(nonsense)
    assert env.step(3)[-1] == {"illegal_action": True}
    assert "|Earthquake|" in env.battle.log()


def test_a_seed_settles_every_later_battle_and_another_seed_gives_others():
    def logs(seed):
        env = crucible.parallel_env()
        env.reset(seed=seed)
        return [env.battle.log(), env.reset() and env.battle.log()]

    assert logs(1) == logs(1)
    assert len({*logs(1), *logs(2)}) == 4


@pytest.mark.parametrize("make", [crucible.parallel_env, crucible.gym_env])
def test_one_that_is_pickled_midway_goes_on_alike(make):
    def steps(env, count):
        is_parallel = make is crucible.parallel_env
        moves = (MOVE + at % 4 for at in range(count))
        ends = [env.step({"p1": n, "p2": n} if is_parallel else n)[0] for n in moves]
        return [(each["p1"] if is_parallel else each)["observation"].tobytes() for each in ends]

    env = pickle.loads(pickle.dumps(make("g1")))
    env.reset(seed=3)
    steps(env, 6)
    other = pickle.loads(pickle.dumps(env))
    assert steps(other, 6) == steps(env, 6)


def test_a_function_of_a_view_needs_its_space():
    with pytest.raises(crucible.UsageError, match="together"):
        crucible.parallel_env(observe=health)
