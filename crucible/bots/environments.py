"""`parallel_env` and `gym_env`: battles to train in, with the APIs of PettingZoo and Gymnasium."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from crucible import defaults
from crucible.arena.battle import TURN_CAP
from crucible.bots.arguments import SIDES, teams_in
from crucible.bots.battle import MOST_TURNS, Battle, View
from crucible.bots.origins import FirstTurn
from crucible.bots.pilots import our_pilot
from crucible.dex import view as seen
from crucible.dex.team import TEAM_SIZE
from crucible.engine.sight import look_afresh, pilots_seed
from crucible.engine.state import Side
from crucible.errors import UsageError
from crucible.pilots.net.inputs import Inputs
from crucible.pilots.net.layout import WIDTH, Writer
from crucible.run import checks
from crucible.teams import TeamSource

Observation = dict[str, Any]
Info = dict[str, Any]

# poke-env numbers the six members first, and then the four moves. The engine has the moves first.
_ACTIONS = dict(enumerate([*range(seen.SWITCH, seen.SWITCH + TEAM_SIZE), *range(seen.SWITCH)]))
_WAIT = (_ACTIONS[0],)  # The only action of a side that is not asked, as in poke-env.
_REWARDS = {"p1": (1.0, -1.0), "p2": (-1.0, 1.0)}


@cache
def _mask_of(legal: tuple[int, ...]) -> np.ndarray:
    return np.array([action in legal for action in _ACTIONS.values()], np.int8)


class _Watcher:
    """One side's View, refilled in place. That is several times as quick as a new one."""

    def __init__(self, side: Side) -> None:
        self._side, self.view = side, seen.View(pilots_seed(side))
        self._inputs = Inputs(self.view)

    def look(self) -> None:
        look_afresh(self._side, self.view)

    def inputs(self) -> np.ndarray:
        out = Writer(WIDTH)
        if not self._side.battle.is_over() or self._side.battle.capped:
            self.look()
            self._inputs.write(out)
        return np.frombuffer(out.data, np.int8)


class _Games:
    """What both environments are: one Battle after another, with numbers for its options."""

    def __init__(
        self,
        teams: TeamSource,
        against: "TeamSource | None",
        observe: Callable[[View], Any] | None,
        space: spaces.Space[Any] | None,
        turn_cap: int,
    ) -> None:
        if (observe is None) != (space is None):
            raise UsageError("Give observe and observation_space together, or neither.")
        if observe is not None and not (callable(observe) and isinstance(space, spaces.Space)):
            raise UsageError("observe is a function of a View, and its space one of Gymnasium's.")
        own = teams_in(teams)
        self._teams = own, own if against is None else teams_in(against)
        self._observe, self._space = observe, space
        self._turn_cap = checks.count("turn_cap", turn_cap, MOST_TURNS)
        self._battle: Battle | None = None
        self._watchers: list[_Watcher] = []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_watchers": []}

    @property
    def battle(self) -> Battle:
        if self._battle is None:
            raise UsageError("There is no battle yet. Call reset first.")
        return self._battle

    def observation_space(self) -> spaces.Dict:
        own = spaces.Box(-127, 127, (WIDTH,), np.int8) if self._space is None else self._space
        mask = spaces.Box(0, 1, (len(_ACTIONS),), np.int8)
        return spaces.Dict({"observation": own, "action_mask": mask})

    def begin(self, draws: np.random.Generator) -> None:
        first, second = (teams[draws.integers(len(teams))] for teams in self._teams)
        origin = FirstTurn((first, second), int(draws.integers(2**63)), self._turn_cap)
        self._battle, self._watchers = Battle._from(origin, []), []

    def watcher(self, side: int) -> _Watcher:
        self._watchers = self._watchers or [*map(_Watcher, self.battle._state.sides)]
        return self._watchers[side]

    def mask(self, side: int) -> np.ndarray:
        return _mask_of(tuple(self.battle._options[side].values()) or _WAIT).copy()

    def observation(self, side: int) -> Observation:
        if self._observe is None:
            own = self.watcher(side).inputs()
        else:
            own = self._observe(self.battle.view(SIDES[side]))
        return {"observation": own, "action_mask": self.mask(side)}

    def action(self, side: int, number: Any, info: Info) -> int:
        """One that is masked gives way to the first option, and `info` then says so."""
        legal = self.battle._options[side].values()
        if not legal and self.battle.winner:
            raise UsageError("The battle is over. Call reset.")
        if not legal:
            return -1
        try:
            action: int = _ACTIONS[number.item() if isinstance(number, np.ndarray) else number]
        except (KeyError, TypeError, ValueError):
            raise UsageError(
                f"{SIDES[side]}'s action is a number from 0 to 9, not {number!r:.40}."
            ) from None
        if action in legal:
            return action
        info["illegal_action"] = True
        return next(iter(legal))

    def ending(self) -> tuple[tuple[float, float], bool, bool]:
        """Each side's reward, whether it is decided, and whether it was cut short."""
        winner, is_capped = self.battle.winner, self.battle._state.capped
        return _REWARDS.get(winner or "", (0.0, 0.0)), bool(winner) and not is_capped, is_capped


class BattleParallelEnv(ParallelEnv[str, Observation, int]):  # type: ignore[misc]
    """PettingZoo's parallel API. Make one with `parallel_env`."""

    metadata = {"name": "crucible_gen3ou_v0", "render_modes": []}  # noqa: RUF012
    render_mode = None

    def __init__(self, games: _Games) -> None:
        self._games, self._draws = games, np.random.default_rng()
        self.possible_agents: list[str] = [*SIDES]
        self.agents: list[str] = []
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            side: games.observation_space() for side in SIDES
        }
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            side: spaces.Discrete(len(_ACTIONS)) for side in SIDES
        }

    @property
    def battle(self) -> Battle:
        """The one under way, to read or copy."""
        return self._games.battle

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        if seed is not None:
            self._draws = np.random.default_rng(seed)
        self._games.begin(self._draws)
        self.agents = [*SIDES]
        return self._observations(), {"p1": {}, "p2": {}}

    def step(
        self, actions: Mapping[str, int]
    ) -> tuple[
        dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
    ]:
        if not isinstance(actions, Mapping):
            raise UsageError('The actions are a dict, such as {"p1": 6, "p2": 7}.')
        games, infos = self._games, dict[str, Info](p1={}, p2={})
        first = games.action(0, actions.get("p1"), infos["p1"])
        games.battle._play((first, games.action(1, actions.get("p2"), infos["p2"])))
        rewards, is_decided, is_cut_short = games.ending()
        if is_decided or is_cut_short:
            self.agents = []
        return (
            self._observations(),
            {"p1": rewards[0], "p2": rewards[1]},
            {"p1": is_decided, "p2": is_decided},
            {"p1": is_cut_short, "p2": is_cut_short},
            infos,
        )

    def _observations(self) -> dict[str, Observation]:
        return {"p1": self._games.observation(0), "p2": self._games.observation(1)}


class BattleEnv(gymnasium.Env[Observation, int]):
    """Gymnasium's API, as p1 against one of our Pilots. Make one with `gym_env`."""

    def __init__(self, games: _Games, pilot: str) -> None:
        self._games, self._pilot = games, our_pilot(pilot).name
        self._chooser: seen.Chooser | None = None
        self.observation_space = games.observation_space()
        self.action_space = spaces.Discrete(len(_ACTIONS))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_chooser": None}

    @property
    def battle(self) -> Battle:
        """The one under way, to read or copy."""
        return self._games.battle

    def action_masks(self) -> np.ndarray:
        """The mask alone, as Stable-Baselines' MaskablePPO asks for it."""
        return self._games.mask(0).astype(bool)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._games.begin(self.np_random)
        self._chooser = None
        return self._games.observation(0), {}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, Info]:
        """It plays on until you have a choice again."""
        games, battle, info = self._games, self.battle, Info()
        battle._play((games.action(0, action, info), self._reply()))
        while not (battle.winner or battle._options[0]):
            battle._play((-1, self._reply()))
        rewards, is_decided, is_cut_short = games.ending()
        return games.observation(0), rewards[0], is_decided, is_cut_short, info

    def _reply(self) -> int:
        legal, watcher = self.battle._options[1].values(), self._games.watcher(1)
        if len(legal) < 2:
            return next(iter(legal), -1)
        self._chooser = self._chooser or our_pilot(self._pilot).chooser(watcher.view)
        watcher.look()
        return self._chooser.choose()


def parallel_env(
    teams: TeamSource = defaults.ADVICE_GAUNTLET,
    *,
    against: "TeamSource | None" = None,
    observe: Callable[[View], Any] | None = None,
    observation_space: spaces.Space[Any] | None = None,
    turn_cap: int = TURN_CAP,
) -> BattleParallelEnv:
    """A PettingZoo environment for the agents "p1" and "p2".

    Each `reset` draws p1's Team from `teams`, and p2's from `against` or else `teams`. An
    observation holds `net`'s inputs, or what `observe` makes of a View, and an `action_mask`.
    """
    return BattleParallelEnv(_Games(teams, against, observe, observation_space, turn_cap))


def gym_env(
    teams: TeamSource = defaults.ADVICE_GAUNTLET,
    *,
    against: "TeamSource | None" = None,
    pilot: str = defaults.PILOT,
    observe: Callable[[View], Any] | None = None,
    observation_space: spaces.Space[Any] | None = None,
    turn_cap: int = TURN_CAP,
) -> BattleEnv:
    """A Gymnasium environment: `parallel_env`, with you as p1 and `pilot` as p2."""
    return BattleEnv(_Games(teams, against, observe, observation_space, turn_cap), pilot)
