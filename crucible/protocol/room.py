"""A battle on the engine, spoken to as a room of a Showdown server is."""

import json

from mypy_extensions import u64

from crucible.dex.facts import to_id
from crucible.dex.moves import HIDDEN_POWER
from crucible.dex.team import Team
from crucible.dex.view import SWITCH, Ask
from crucible.engine import turn
from crucible.engine.build import builds_of
from crucible.engine.choices import legal_actions, usable_moves
from crucible.engine.health import end_battle
from crucible.engine.log import Log
from crucible.engine.requests import Request, request_of
from crucible.engine.state import Battle, Battler, Side
from crucible.engine.telling import name_of

_NOT_CHOSEN = -1


class _RefusedError(Exception):
    """`is_news` if the last request could not have told the player so."""

    def __init__(self, reason: str, *, is_news: bool = False) -> None:
        super().__init__(f"[{'Unavailable' if is_news else 'Invalid'} choice] {reason}")
        self.is_news = is_news


class Room:
    """A side is 0 for player 1. After each `hear`, either side may have `news`."""

    def __init__(
        self, teams: tuple[Team, Team], players: tuple[str, str], dice: int, turn_cap: int
    ) -> None:
        self.battle = Battle(builds_of(teams[0]), builds_of(teams[1]), turn_cap)
        self.battle.log = self.log = Log(*players)
        self.was_forfeited = False
        opening = ["|init|battle", f"|title|{players[0]} vs. {players[1]}"]
        self._news = [[*opening], [*opening]]
        self._requests: list[Request] = []
        self._actions = [_NOT_CHOSEN, _NOT_CHOSEN]
        self._told = 0
        turn.start(self.battle, u64(dice))
        self._tell()

    def news(self, side: int) -> list[str]:
        """The lines that it has not yet been given."""
        lines, self._news[side] = self._news[side], []
        return lines

    def hear(self, side: int, message: str) -> None:
        """Such as "/choose move surf". Chat, and commands that a battle does not need, are lost."""
        command, _, rest = message.strip().partition(" ")
        if self.battle.is_over():
            return
        if command == "/forfeit":
            self.forfeit(side)
        elif command in ("/choose", "/move", "/switch"):
            choice = rest if command == "/choose" else f"{command[1:]} {rest}"
            self._choose(side, choice.partition("|")[0])

    def forfeit(self, side: int) -> None:
        self.was_forfeited = True
        self.log.lines.append(f"|-message|{self.log.players[side]} forfeited.")
        end_battle(self.battle, 1 - side)
        self._tell()

    def _choose(self, side: int, choice: str) -> None:
        try:
            self._actions[side] = _action(self.battle.sides[side], self._requests[side], choice)
        except _RefusedError as refusal:
            self._news[side].append(f"|error|{refusal}")
            if refusal.is_news:
                self._requests[side]["update"] = True
                self._ask(side)
            return
        asked = (each.index for each in self.battle.sides if each.ask is not None)
        if all(self._actions[index] != _NOT_CHOSEN for index in asked):
            turn.step(self.battle, *self._actions)
            self._actions = [_NOT_CHOSEN, _NOT_CHOSEN]
            self._tell()

    def _tell(self) -> None:
        for side, news in enumerate(self._news):
            news += self.log.read(side, self._told)
        self._told = len(self.log.lines)
        if not self.battle.is_over():
            self._requests = [*map(request_of, self.battle.sides, self.log.players)]
            self._ask(0)
            self._ask(1)

    def _ask(self, side: int) -> None:
        self._news[side].append(f"|request|{_as_json(self._requests[side])}")


_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def _action(side: Side, request: Request, choice: str) -> int:
    """A refusal that is news adds what it shows to the `request`."""
    kind, _, what = choice.strip().partition(" ")
    if side.ask is None:
        raise _RefusedError("There's nothing to choose")
    if kind == "default":
        legal = legal_actions(side)
        in_order = [*range(SWITCH), *(SWITCH + each.place for each in side.in_menu_order())]
        return next(action for action in in_order if legal >> action & 1)
    if kind == "switch":
        return _switch(side, request, what)
    if kind != "move":
        raise _RefusedError("Unrecognized choice")
    if side.ask is not Ask.TURN:
        raise _RefusedError("Can't move: You need a switch response")
    return _move(side.active, request["active"][0], what)


def _move(pokemon: Battler, offer: Request, what: str) -> int:
    wanted = HIDDEN_POWER.id if to_id(what).startswith(HIDDEN_POWER.id) else to_id(what)
    slots = (at for at, move in enumerate(offer["moves"]) if wanted in (move["id"], str(at + 1)))
    if (slot := next(slots, None)) is None:
        raise _RefusedError(f"Can't move: Your {name_of(pokemon)} doesn't have that move")
    usable = usable_moves(pokemon, True)
    if not usable:
        return 0
    if usable >> slot & 1:
        return slot
    move = offer["moves"][slot]
    is_news, move["disabled"] = not move["disabled"], True
    if is_news:
        offer.pop("maybeLocked", None)
    reason = f"Can't move: {name_of(pokemon)}'s {pokemon.slots[slot].move.name} is disabled"
    raise _RefusedError(reason, is_news=is_news)


def _switch(side: Side, request: Request, what: str) -> int:
    for member in side.in_menu_order():
        names = (str(member.position + 1), name_of(member), member.build.forme)
        if to_id(what) in map(to_id, names):
            break
    else:
        raise _RefusedError("Can't switch: You do not have that Pokémon to switch to")
    if member is side.active or member.fainted:
        what = "an active" if member is side.active else "a fainted"
        raise _RefusedError(f"Can't switch: You can't switch to {what} Pokémon")
    if not legal_actions(side) >> SWITCH + member.place & 1:
        offer = request["active"][0]
        is_news, offer["trapped"] = "trapped" not in offer, True
        offer.pop("maybeTrapped", None)
        raise _RefusedError("Can't switch: The active Pokémon is trapped", is_news=is_news)
    return SWITCH + int(member.place)
