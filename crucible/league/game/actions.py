"""All that the player may do."""

from collections.abc import Mapping
from dataclasses import dataclass

from crucible.dex.moves import Move
from crucible.dex.view import SWITCH, Ask
from crucible.engine.choices import chosen_move, is_committed, legal_actions
from crucible.engine.state import Battler, Side
from crucible.league.game.bag import Treatment, treatments


@dataclass(frozen=True)
class MoveAction:
    """Any move, whether or not it does damage."""

    slot: int
    move: Move


@dataclass(frozen=True)
class SwitchAction:
    member: Battler


@dataclass(frozen=True)
class ItemAction:
    item: str
    patient: Battler
    treatment: Treatment


@dataclass(frozen=True)
class StayAction:
    """Declining the free switch that Shift style offers."""


Action = MoveAction | SwitchAction | ItemAction | StayAction


def actions_of(side: Side, bag: Mapping[str, int]) -> list[Action]:
    legal, active = legal_actions(side), side.active
    actions: list[Action] = [
        MoveAction(slot, chosen_move(active, slot)) for slot in range(SWITCH) if legal >> slot & 1
    ]
    actions += [SwitchAction(member) for member in side.team if legal >> SWITCH + member.place & 1]
    if side.ask is Ask.TURN and not is_committed(active):
        patients = [active, *(member for member in side.team if member is not active)]
        actions += [
            ItemAction(item, patient, treatment)
            for item, count in bag.items()
            if count
            for patient in patients
            for treatment in treatments(item, patient)
        ]
    return actions


def free_switches(side: Side) -> list[Action]:
    bench = (member for member in side.team if member.hp and member is not side.active)
    return [StayAction(), *map(SwitchAction, bench)]
