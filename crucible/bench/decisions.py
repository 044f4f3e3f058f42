"""Every decision in one replay: as a Scenario, or with the reason why it cannot be one."""

from collections.abc import Iterator
from dataclasses import dataclass

from crucible.bench.bins import Bins
from crucible.bench.choices import Command, TurnCommands, Unusable
from crucible.bench.hindsight import Hindsight
from crucible.bench.menus import slots_of
from crucible.bench.options import OptionLister
from crucible.bench.records import Phase, ScenarioRow, SlotRow, StateRow
from crucible.bench.tracker import SIDES, LostError, Tracker
from crucible.models.menu import AND, Menu
from crucible.protocol.events import Event
from crucible.protocol.replay import Replay

_OPENING_TURNS = {"singles": 5, "doubles": 2}
_FEW_LEFT = 2


def decisions_of(replay: Replay, bins: Bins) -> Iterator[ScenarioRow | Unusable]:
    opening, *turns = _by_turn(replay.events)
    reader, tracker = _ScenarioMaker(replay, bins, Hindsight(replay, turns)), Tracker(replay)
    for number, events in enumerate(turns):
        try:
            for event in [*(turns[number - 1][1:] if number else opening), events[0]]:
                tracker.hear(event)
        except LostError:
            yield from [Unusable.LOST] * (len(SIDES) * (len(turns) - number))
            return
        states = {side: tracker.state(side) for side in SIDES}
        standing = {side + str(each.position) for side in SIDES for each in states[side].own.active}
        turn = TurnCommands({at: who for at, who in tracker.active.items() if at in standing})
        for event in events:
            turn.hear(event)
        yield from (reader.decision(side, states[side], turn, number) for side in SIDES)
        yield from [Unusable.FORCED] * len(turn.forced)


@dataclass(frozen=True)
class _ScenarioMaker:
    replay: Replay
    bins: Bins
    hindsight: Hindsight

    def decision(
        self, side: str, state: StateRow, turn: TurnCommands, place: int
    ) -> ScenarioRow | Unusable:
        if self.hindsight.may_be_disguised(side):
            return Unusable.ILLUSION
        slots: list[SlotRow] = []
        teammates = self.hindsight.later_teammates(side, state.own)
        for pokemon in state.own.active:
            who = turn.active[side + str(pokemon.position)]
            act = None if "commander" in pokemon.effects else turn.act_of(who)
            if isinstance(act, Unusable):
                return act
            if isinstance(act, Command):
                offer = OptionLister(
                    state, pokemon, self.hindsight.later_moves(who, place), teammates
                )
                if isinstance(answer := offer.name_of(act, side), Unusable):
                    return answer
                options = offer.options()
                slots.append(SlotRow(pokemon=pokemon.species, options=options, answer=answer))
        return self._scenario(side, state, slots) if slots else Unusable.NO_CHOICE

    def _scenario(self, side: str, state: StateRow, slots: list[SlotRow]) -> ScenarioRow | Unusable:
        options = [option.name for option in Menu({}, slots_of(slots)).options]
        answer, replay = AND.join(slot.answer for slot in slots), self.replay
        if answer not in options:
            return Unusable.UNLISTED
        if len(options) == 1:
            return Unusable.NO_CHOICE
        return ScenarioRow(
            replay=replay.id,
            turn=state.turn,
            side=side,
            phase=_phase(state, "doubles" if replay.is_doubles else "singles"),
            format=replay.format,
            open_sheets=any(each.sheet for each in state.own.active),
            rating=replay.rating,
            bin=self.bins.of(replay.rating),
            answer=answer,
            state=state,
            slots=slots,
            options=options,
        )


def _by_turn(events: list[Event]) -> list[list[Event]]:
    """What comes before the first turn, and then each turn from its own line on."""
    turns: list[list[Event]] = [[]]
    for event in events:
        if event.kind == "turn" and event.part(0) == str(len(turns)):
            turns.append([])
        turns[-1].append(event)
    return turns


def _phase(state: StateRow, kind: str) -> Phase:
    """By the state alone: a share of the game's length would tell how long it has to run."""
    sides = state.own, state.foe
    fainted = [sum(each.hp == 0 for each in side.pokemon) for side in sides]
    if not any(fainted) and state.turn <= _OPENING_TURNS[kind]:
        return "opening"
    left = [side.size - lost for side, lost in zip(sides, fainted, strict=True)]
    return "endgame" if min(left) <= _FEW_LEFT else "midgame"
