"""`rules` as a poke-env Player."""

import contextlib
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from poke_env.battle import AbstractBattle
from poke_env.player import BattleOrder, Player, SingleBattleOrder

from crucible.errors import UsageError
from crucible.pilot.protocol import Witness
from crucible.pilot.rules import Rules


class _Game:
    def __init__(self, battle: AbstractBattle, seed: int) -> None:
        self.witness = Witness(battle.last_request, seed)
        self.policy = Rules(self.witness.view)
        self.heard = 0


class RulesPlayer(Player):
    """The Pilot `rules`, for Gen 3 singles. It takes every option that a poke-env Player does.

    `seed` settles close calls: with equal seeds, equal battles get equal choices.
    """

    def __init__(
        self, *args: Any, battle_format: str = "gen3ou", seed: int = 0, **options: Any
    ) -> None:
        if not battle_format.startswith("gen3") or "doubles" in battle_format:
            raise UsageError(
                f"RulesPlayer plays Gen 3 singles, such as gen3ou, not {battle_format}."
            )
        self.seed = seed
        self._games: WeakKeyDictionary[AbstractBattle, _Game] = WeakKeyDictionary()
        super().__init__(*args, battle_format=battle_format, **options)

    def choose_move(self, battle: AbstractBattle) -> BattleOrder:
        game = self._games.get(battle)
        if game is None:
            game = self._games[battle] = _Game(battle, self.seed % 2**64)
        for message in battle._replay_data[game.heard :]:
            game.witness.hear(message)
        game.heard = len(battle._replay_data)
        game.witness.be_asked(battle.last_request)
        return SingleBattleOrder(f"/choose {game.witness.choice(game.policy.choose())}")

    async def _create_battle(self, split_message: list[str]) -> AbstractBattle:
        # poke-env records a message before it interprets it, and raises on some of Gen 3's (moves
        # that call or copy moves). The View needs only the record, so that must not end a battle.
        battle = await super()._create_battle(split_message)
        for name in ("parse_message", "parse_request"):
            setattr(battle, name, _forgiving(getattr(battle, name)))
        return battle


def _forgiving(parse: Callable[..., None]) -> Callable[..., None]:
    def forgiving(*args: Any, **kwargs: Any) -> None:
        with contextlib.suppress(AssertionError, LookupError, ValueError):
            parse(*args, **kwargs)

    return forgiving


class BareRulesPlayer(RulesPlayer):
    """For the arena, where nobody reads poke-env's picture of the battle, so none is kept."""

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
