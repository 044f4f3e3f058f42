"""Our own Pilots, and Deciders, on the Showdown arena."""

from typing import Any

from poke_env.battle import AbstractBattle
from poke_env.player import Player

from crucible.arena.relay import Relay
from crucible.dex.view import View
from crucible.pilots.player import ViewPlayer
from crucible.pilots.registry import policy_named


class _BarePlayer(ViewPlayer):
    """Nobody reads poke-env's picture of the battle here, so none is kept."""

    async def _create_battle(self, split_message: list[str]) -> AbstractBattle:
        battle = await Player._create_battle(self, split_message)

        def take_request(request: dict[str, Any], _strict: bool) -> None:
            battle._last_request, battle._wait = request, request.get("wait", False)

        def take_message(message: list[str]) -> None:
            battle._replay_data.append(message)
            if message[1] == "turn":
                battle.end_turn(int(message[2]))

        vars(battle).update(parse_message=take_message, parse_request=take_request)
        return battle


class PolicyPlayer(_BarePlayer):
    def __init__(self, name: str, **options: Any) -> None:
        policy = policy_named(name)
        assert policy is not None
        self._policy = policy
        super().__init__(**options)


class RelayPlayer(_BarePlayer):
    def __init__(self, seat: int, **options: Any) -> None:
        self._seat = seat
        super().__init__(**options)

    def _chooser(self, view: View) -> Relay:
        return Relay(view, self._seat)
