"""Whatever is offered must take effect. These look at the battle, and trust no code that acted."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.engine.cues import Cue
from crucible.engine.state import Battler
from crucible.errors import HarnessError
from crucible.league.game.actions import ItemAction, MoveAction, SwitchAction
from crucible.league.game.bag import has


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


def chart_of(use: ItemAction, bag: Mapping[str, int]) -> PatientState:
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
