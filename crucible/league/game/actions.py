"""All that the player may do, and checks that it took effect, which trust no code that acted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.view import SWITCH, Ask
from crucible.engine.choices import chosen_move, is_committed, legal_actions
from crucible.engine.cues import Cue
from crucible.engine.state import Battler, Side
from crucible.errors import HarnessError
from crucible.league.game.bag import Treatment, has, treatments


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


class PatientState(NamedTuple):
    """What an item can change."""

    in_the_bag: int
    hp: int
    is_standing: bool
    status: Status
    is_confused: bool
    pp: list[int]
    stage: int
    is_granted: bool


def patient_state(use: ItemAction, bag: Mapping[str, int]) -> PatientState:
    patient, treatment = use.patient, use.treatment
    return PatientState(
        bag[use.item],
        patient.hp,
        not patient.fainted,
        patient.status,
        patient.is_active() and patient.volatiles.confusion > 0,
        [slot.pp for slot in patient.slots],
        getattr(patient.boosts, treatment.raises, 0),
        bool(treatment.grants) and has(patient, treatment.grants),
    )


def require_treated(use: ItemAction, before: PatientState, after: PatientState) -> None:
    promise = use.treatment
    promised = PatientState(
        before.in_the_bag - 1,
        before.hp + promise.hp,
        before.hp + promise.hp > 0,
        Status.NONE if promise.cures else before.status,
        before.is_confused and not promise.clears_confusion,
        [pp + promise.pp.get(at, 0) for at, pp in enumerate(before.pp)],
        before.stage + bool(promise.raises),
        bool(promise.grants),
    )
    if after != promised or after._replace(in_the_bag=before.in_the_bag) == before:
        raise _fault(f"{use.item} on {use.patient.species.name}")


def require_switched(switch: SwitchAction, fielded: Sequence[Battler]) -> None:
    if switch.member not in fielded:
        raise _fault(f"The switch to {switch.member.species.name}")


def require_attempted(
    attack: MoveAction,
    user: Battler,
    cues: Sequence[tuple[Battler, Cue, Move]],
    was_cut_short: bool,
) -> None:
    """A faint or Roar ends a turn before the slower move, and Encore can put another in for it."""
    tried = [move.plain for who, _, move in cues if who is user]
    was_encored = any(cue is Cue.LANDED and move.name == "Encore" for _, cue, move in cues)
    if not (tried[0] is attack.move.plain or was_encored if tried else was_cut_short):
        raise _fault(f"{user.species.name}'s {attack.move.name}")


def _fault(what: str) -> HarnessError:
    return HarnessError(f"{what} was offered and chosen, but did not take effect.")
