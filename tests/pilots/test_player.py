"""Our Pilots as Players, used alone like any other poke-env Player."""

import asyncio

import numpy as np
import pytest
from gymnasium.spaces import Box
from helpers.bots import Attacker
from helpers.paths import EXAMPLES
from helpers.processes import DEADLINE
from helpers.tiny import CHAMP, KARP, MOLE, duel, member
from poke_env import AccountConfiguration, ServerConfiguration
from poke_env.environment import SingleAgentWrapper, SinglesEnv

import crucible


@pytest.fixture
def seat(server, monkeypatch):
    """Makes a Player on our server."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    players = []

    def seat(kind, paste, **options):
        player = kind(
            account_configuration=AccountConfiguration.generate(kind.__name__, rand=True),
            server_configuration=ServerConfiguration(server.address.websocket_url, ""),
            team=crucible.read_teams(paste)[0].packed,
            **options,
        )
        players.append(player)
        return player

    yield seat
    for player in players:
        asyncio.run(player.ps_client.stop_listening())


@pytest.fixture(params=["NetPlayer", "RulesPlayer", "SearchPlayer"])
def kind(request):
    return getattr(crucible, request.param)


def test_it_plays_several_battles_at_once_through_battle_against(seat, kind):
    team = member("Dugtrio", "Arena Trap", "Growl", "Earthquake") + CHAMP
    ours = seat(kind, team, max_concurrent_battles=3)
    other = seat(
        Attacker,
        team.replace(CHAMP, KARP),
        battle_format="gen3ou",
        max_concurrent_battles=3,
    )
    asyncio.run(asyncio.wait_for(ours.battle_against(other, n_battles=3), DEADLINE))
    assert (ours.n_finished_battles, ours.n_won_battles) == (3, 3)


class Blind(SinglesEnv):
    def __init__(self, **options):
        super().__init__(**options)
        self.observation_spaces = dict.fromkeys(self.possible_agents, Box(0, 1, (1,)))

    def embed_battle(self, battle):
        return np.zeros(1, np.float32)

    def calc_reward(self, battle):
        return float(bool(battle.won))


def test_it_is_an_opponent_in_poke_envs_environment(server, monkeypatch, kind):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    env = Blind(
        battle_format="gen3ou",
        team=crucible.read_teams(EXAMPLES / "offence.txt")[0].packed,
        server_configuration=ServerConfiguration(server.address.websocket_url, ""),
    )
    single = SingleAgentWrapper(env, kind(start_listening=False))
    try:
        (seen, _), has_ended = single.reset(), False
        while not has_ended:  # The agent always takes its first option, so it switches for ever.
            seen, _, *ends, _ = single.step(np.flatnonzero(seen["action_mask"])[0])
            has_ended = any(ends)
        assert env.battle2.won
    finally:
        single.close()
        for agent in (env.agent1, env.agent2):
            asyncio.run(agent.ps_client.stop_listening())


def test_it_knows_the_power_of_each_hidden_power_on_its_team(seat):
    weak = "IVs: 29 HP / 28 Atk / 28 Def / 29 SpA / 29 SpD / 29 Spe\nHardy"
    jolteon = member("Jolteon", "Volt Absorb", "Hidden Power Ice").replace("Hardy", weak)
    powers = set()

    class Watched(crucible.RulesPlayer):
        def choose_move(self, battle):
            order = super().choose_move(battle)
            powers.add(self._games[battle].builder.view.me.team[1].moves[0].power)
            return order

    ours, other = seat(Watched, MOLE + jolteon), seat(Attacker, CHAMP, battle_format="gen3ou")
    asyncio.run(asyncio.wait_for(ours.battle_against(other), DEADLINE))
    assert powers == {30}


@pytest.mark.parametrize("format", ["gen9ou", "gen3doublesou"])
def test_it_refuses_a_format_that_it_cannot_play(kind, format):
    with pytest.raises(crucible.UsageError, match="Gen 3 singles"):
        kind(battle_format=format, start_listening=False)


def test_a_subclass_is_a_foreign_pilot_that_still_gets_seeds_of_its_own(tmp_path):
    diary = tmp_path / "diary"

    class Mine(crucible.RulesPlayer):
        def _battle_finished_callback(self, battle):
            with diary.open("a") as file:
                print(self.seed, file=file)

    def seeds(teams):
        diary.write_text("")
        assert not duel(Mine, teams=teams, total=3).reproducible
        return set(diary.read_text().split())

    first = seeds(MOLE)
    assert len(first) == 3
    assert seeds([MOLE, KARP]) == first
