"""Our own Pilots, as poke-env Players."""

import contextlib
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from poke_env.battle import AbstractBattle, Battle, Move, Pokemon
from poke_env.player import BattleOrder, Player, SingleBattleOrder

from crucible.dex.species import species_named
from crucible.dex.stats import Stats
from crucible.dex.view import Chooser, View
from crucible.errors import UsageError
from crucible.pilots.registry import NET, RULES, SEARCH, ViewPilot, pilot_named, search_with
from crucible.pilots.search.lookahead import DEFAULT_STEPS
from crucible.protocol.events import event_of
from crucible.protocol.view import ViewBuilder


class _Game:
    def __init__(self, builder: ViewBuilder, chooser: Chooser) -> None:
        self.builder, self.chooser = builder, chooser
        self.heard = 0


class _NumberedOrder(SingleBattleOrder):
    """It reads as poke-env's own order, which its environments look for among the valid ones.

    It is sent by number, since Showdown can take a nickname for a number or for another member.
    """

    def __init__(self, order: Move | Pokemon, choice: str) -> None:
        super().__init__(order)
        self._choice = choice

    @property
    def message(self) -> str:
        return f"/choose {self._choice}"

    def __str__(self) -> str:
        return super().message

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other)


class ViewPlayer(Player):
    _our_pilot: ViewPilot  # Private, since a subclass may well have a `pilot` of its own.

    def __init__(
        self, *args: Any, battle_format: str = "gen3ou", seed: int = 0, **options: Any
    ) -> None:
        if not battle_format.startswith("gen3") or "doubles" in battle_format:
            raise UsageError(
                f"{type(self).__name__} plays Gen 3 singles, such as gen3ou, not {battle_format}."
            )
        self.seed = seed
        self._games: WeakKeyDictionary[AbstractBattle, _Game] = WeakKeyDictionary()
        super().__init__(*args, battle_format=battle_format, **options)

    def choose_move(self, battle: AbstractBattle) -> BattleOrder:
        game = self._games.get(battle)
        if game is None:
            ours = battle.teampreview_team  # The Team that it was given, if that is a fixed one.
            ivs = {species_named(each.species): Stats(*each.ivs) for each in ours if each.ivs}
            builder = ViewBuilder.for_request(battle.last_request, self.seed % 2**64, ivs)
            game = self._games[battle] = _Game(builder, self._chooser(builder.view))
        for message in battle._replay_data[game.heard :]:
            if len(message) > 1 and not message[0]:
                game.builder.hear(event_of(message))
        game.heard = len(battle._replay_data)
        game.builder.be_asked(battle.last_request)
        return _order(battle, game.builder.choice(game.chooser.choose()))

    def _chooser(self, view: View) -> Chooser:
        return self._our_pilot.chooser(view)

    async def _create_battle(self, split_message: list[str]) -> AbstractBattle:
        # poke-env records a message before it interprets it, and raises on some of Gen 3's (moves
        # that call or copy moves). The View needs only the record, so that must not end a battle.
        battle = await super()._create_battle(split_message)
        for name in ("parse_message", "parse_request"):
            setattr(battle, name, _forgiving(getattr(battle, name)))
        return battle


class ArenaPlayer(ViewPlayer):
    """The Showdown arena's. `pilot` is the name of one of ours, or makes a Decider's chooser.

    Nobody reads poke-env's picture of the battle here, so none is kept.
    """

    def __init__(self, pilot: str | Callable[[View], Chooser], **options: Any) -> None:
        self._make = (pilot_named(pilot) or RULES).chooser if isinstance(pilot, str) else pilot
        super().__init__(**options)

    def _chooser(self, view: View) -> Chooser:
        return self._make(view)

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


class NetPlayer(ViewPlayer):
    """The Pilot `net`, for Gen 3 singles. It takes every option that a poke-env Player does.

    `seed` settles close calls: with equal seeds, equal battles get equal choices.
    """

    _our_pilot = NET


class RulesPlayer(ViewPlayer):
    """The Pilot `rules`, for Gen 3 singles. It takes every option that a poke-env Player does.

    `seed` settles close calls: with equal seeds, equal battles get equal choices.
    """

    _our_pilot = RULES


class SearchPlayer(ViewPlayer):
    """The Pilot `search`, for Gen 3 singles. It takes every option that a poke-env Player does.

    `steps` is its budget for a decision. With equal seeds, equal battles get equal choices.
    """

    _our_pilot = SEARCH

    def __init__(self, *args: Any, steps: int = DEFAULT_STEPS, **options: Any) -> None:
        self._our_pilot = search_with(steps)
        super().__init__(*args, **options)


def _order(battle: AbstractBattle, choice: str) -> BattleOrder:
    """Such as "move 2". It stays text only where poke-env has lost track of the battle."""
    assert isinstance(battle, Battle)
    kind, number = choice.split()
    request, found = battle.last_request, list[Move | Pokemon]()
    if kind == "switch":
        ident = request["side"]["pokemon"][int(number) - 1]["ident"]
        found += [each for name, each in battle.team.items() if name == ident]
    else:
        offers = request["active"][0]["moves"]
        usable = [slot for slot, offer in enumerate(offers, 1) if not offer.get("disabled")]
        moves = zip(usable, battle.available_moves, strict=False)
        found += [move for slot, move in moves if slot == int(number)]
    return _NumberedOrder(found[0], choice) if found else SingleBattleOrder(f"/choose {choice}")


def _forgiving(parse: Callable[..., None]) -> Callable[..., None]:
    def forgiving(*args: Any, **kwargs: Any) -> None:
        with contextlib.suppress(AssertionError, LookupError, ValueError):
            parse(*args, **kwargs)

    return forgiving
