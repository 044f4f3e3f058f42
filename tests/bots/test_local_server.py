"""poke-env's own Players and environments, pointed at `local_server`."""

import asyncio
import json

import gymnasium
import numpy as np
import pytest
from helpers.paths import EXAMPLES
from helpers.tiny import KARP, MOLE, member
from poke_env import RandomPlayer, SimpleHeuristicsPlayer
from poke_env.environment import SinglesEnv
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import crucible

TSS = (EXAMPLES / "tss.txt").read_text("utf-8")


class Env(SinglesEnv):
    def __init__(self, **options):
        super().__init__(**options)
        self.observation_spaces = dict.fromkeys(
            self.possible_agents, gymnasium.spaces.Discrete(1001)
        )

    def calc_reward(self, battle):
        return float(battle.won or 0)

    def embed_battle(self, battle):
        return battle.turn


@pytest.fixture
def server():
    with crucible.local_server() as configuration:
        yield configuration


@pytest.fixture
def join(server):
    """Makes a user who speaks the protocol by hand."""
    sockets = []

    def join(name, paste):
        sockets.append(socket := connect(server.websocket_url, proxy=None))
        socket.send(f"|/trn {name},0,")
        socket.send(f"|/utm {crucible.read_teams(paste)[0].packed}")
        assert "|challstr|" in socket.recv(5)
        assert f"|updateuser| {name}|" in socket.recv(5)
        return socket

    yield join
    for socket in sockets:
        socket.close()


def seated(join, ours, theirs):
    first, second = join("Ann", ours), join("Bo", theirs)
    first.send("|/challenge bo, gen3ou")
    assert "/challenge" in second.recv(5)
    second.send("|/accept ann")
    second.recv(5)
    return first, second, first.recv(5).partition("\n")[0][1:]


def offer_in(message):
    return json.loads(message.partition("|request|")[2])["active"][0]


def test_players_battle_each_other_and_ladder(server):
    options = {"battle_format": "gen3ou", "team": TSS, "server_configuration": server}
    sharp, dull = (kind(**options) for kind in (SimpleHeuristicsPlayer, RandomPlayer))

    async def play():
        await sharp.battle_against(dull, n_battles=4)
        await asyncio.gather(sharp.ladder(1), dull.ladder(1))

    asyncio.run(asyncio.wait_for(play(), 60))
    assert (sharp.n_finished_battles, dull.n_finished_battles) == (5, 5)
    assert sharp.n_won_battles == dull.n_lost_battles > 0


def test_a_singles_env_plays_to_its_end(server):
    env = Env(battle_format="gen3ou", team=TSS, server_configuration=server)
    seen, _ = env.reset()
    while env.agents:
        actions = {name: np.flatnonzero(each["action_mask"])[-1] for name, each in seen.items()}
        seen, rewards, *_ = env.step(actions)
    env.close()
    assert sorted(rewards.values()) == [0, 1]


def test_a_hidden_trap_is_learnt_by_trying_to_leave(join):
    first, _, tag = seated(join, KARP + member("Pichu", "Static", "Growl"), MOLE)
    first.send(f"{tag}|/choose switch Pichu")
    answer = first.recv(5)
    assert "|error|[Unavailable choice] Can't switch" in answer
    assert offer_in(answer)["trapped"]
    for choice in ("switch 2", "switch 1", "switch 7", "move 2", "move surf", "dance"):
        first.send(f"{tag}|/choose {choice}")
        assert "|error|[Invalid choice]" in first.recv(5)


def test_a_sealed_move_is_learnt_by_trying_it(join):
    sealer = member("Dusclops", "Pressure", "Imprison", "Rest")
    first, second, tag = seated(join, member("Snorlax", "Immunity", "Curse", "Rest"), sealer)
    for socket in (first, second):
        socket.send(f"{tag}|/choose default")
    assert not offer_in(first.recv(5))["moves"][1]["disabled"]
    first.send(f"{tag}|/choose move rest")
    assert offer_in(first.recv(5))["moves"][1]["disabled"]


def test_one_who_leaves_forfeits(join):
    first, second, _ = seated(join, MOLE, KARP)
    first.close()
    assert second.recv(5).endswith("|win|Bo")


def test_a_battle_that_outlasts_the_server_is_ended():
    options = {"battle_format": "gen3ou", "team": TSS}
    with crucible.local_server() as server:
        env = Env(**options, server_configuration=server)
        env.reset()
    battle = env.battle1
    env.close()
    assert battle.finished


@pytest.mark.parametrize(
    ("commands", "saying"),
    [
        (["/challenge bo, gen9ou"], "only gen3ou"),
        (["/challenge cy, gen3ou"], "Nobody"),
        (["/accept bo"], "Nobody"),
        (["/utm null", "/search gen3ou"], "no Team"),
        (["/utm Garchomp|||sandveil|dig|||||||", "/search gen3ou"], "Garchomp"),
        (["/trn Bo,0,"], "nametaken"),
    ],
)
def test_what_cannot_be_played_is_refused(join, commands, saying):
    first, _ = join("Ann", MOLE), join("Bo", KARP)
    for command in commands:
        first.send(f"|{command}")
    assert saying in first.recv(5)


def test_only_those_who_have_the_configuration_get_in(server):
    with pytest.raises(InvalidStatus, match="403"):
        connect(server.websocket_url[:-1], proxy=None)
