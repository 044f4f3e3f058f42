"""A battle on the engine in which a Decider plays. A Bout's loop is compiled, and cannot ask."""

from crucible.arena.bout import Bout, Seat
from crucible.arena.relay import Relay
from crucible.engine import turn
from crucible.engine.choices import legal_actions
from crucible.engine.sight import look


def play_out(bout: Bout, pilots: tuple[str | int, str | int]) -> list[tuple[int, int]]:
    """Finish a Bout that has begun, with a Chronicle. Returns the actions, as `advance` does."""
    first, second = (
        _RelaySeat(seat, pilot) if isinstance(pilot, int) else seat
        for seat, pilot in zip((bout.p1, bout.p2), pilots, strict=True)
    )
    steps = []
    while not bout.battle.is_over():
        steps.append((_choice(first), _choice(second)))
        turn.step(bout.battle, *steps[-1])
    return steps


class _RelaySeat:
    def __init__(self, seat: Seat, place: int) -> None:
        self.side, self._view, self._relay = seat.side, seat.view, Relay(seat.view, place)

    def choose(self) -> int:
        look(self.side, self._view)
        action = self._relay.choose()
        if legal_actions(self.side) >> action & 1 or self.side.knows_imprisoned:
            return action
        self.side.knows_imprisoned = True  # Only Imprison refuses what a View offers.
        return self.choose()


def _choice(seat: Seat | _RelaySeat) -> int:
    return -1 if seat.side.ask is None else seat.choose()
