"""`scenarios`: from replays to decision points."""

import itertools
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from crucible.bench.bins import Bins, bins_from
from crucible.bench.choices import Command, LaterReveals, TurnCommands, Unusable
from crucible.bench.menus import slots_of
from crucible.bench.options import OptionLister
from crucible.bench.results import (
    PHASES,
    LeftOutRow,
    Phase,
    ScenarioRow,
    Scenarios,
    ScenariosRecord,
    SlotRow,
    StateRow,
)
from crucible.bench.tracker import SIDES, LostError, Tracker
from crucible.errors import InputError, UsageError
from crucible.models.menu import AND, Menu
from crucible.protocol.events import Event
from crucible.protocol.replay import Replay, ReplayError, known_rating, read_replay
from crucible.protocol.spectator import nameless_log
from crucible.replays import sources
from crucible.results.records import SkippedRow, stamp
from crucible.run.keywords import takes_options
from crucible.run.options import ScenariosOptions
from crucible.run.run import Reporter

MOST_SCENARIOS = 20_000  # A file of doubles is then about 400 MB.


_OPENING_TURNS = {"singles": 5, "doubles": 2}
_FEW_LEFT = 2


@takes_options
def scenarios(source: sources.Source, **options: Unpack[ScenariosOptions]) -> Scenarios:
    """Pick decision points from the replays in files and folders: JSON, logs or downloaded pages.

    Up to `per_replay` are drawn from each, evenly over its phases. `bins` are the ratings at which
    bins begin. A file that cannot be used is skipped, and comes back in `errors`. `progress` is
    called with the files read and the total.
    """
    most, min_rating = options["per_replay"], options["min_rating"]
    binning = bins_from(options["bins"])
    seed, files = str(options["seed"]), sources.files_in(source)
    if min_rating is not None and known_rating(min_rating) is None:
        raise UsageError(f"The least rating must be from 1000 to 4000, not {min_rating!r}.")
    reporter = Reporter(options)
    rows: list[ScenarioRow] = []
    logs: dict[str, str] = {}
    skipped: list[SkippedRow] = []
    unusable, counts, met = Counter[str](), Counter[str](), set[str]()
    for number, (path, name) in enumerate(files, 1):
        replay = _replay_at(path, name)
        if isinstance(replay, SkippedRow):
            skipped.append(replay)
        elif met & {replay.id, replay.digest}:
            counts["copies"] += 1
        elif min_rating is not None and (replay.rating or 0) < int(min_rating):
            counts["low"] += 1
        else:
            met |= {replay.id, replay.digest}
            found = [*decisions_of(replay, binning)]
            usable = [each for each in found if isinstance(each, ScenarioRow)]
            unusable.update(each.value for each in found if isinstance(each, Unusable))
            if Unusable.LOST in found:
                skipped.append(SkippedRow.of(name, "Its log cannot be followed to the end."))
            counts.update(replays=1, decisions=len(found))
            rows += _spread(usable, most, random.Random(f"{seed}/{replay.id}"))
            if usable and replay.generation == 3 and not replay.is_doubles:
                logs[replay.id] = nameless_log(replay.events)
            _require_room(len(rows))
        reporter.report(number, len(files))

    notes = _notes(counts, min_rating)
    if not rows:
        why = [*notes, *(f"{row.file}: {row.reason}" for row in skipped[:10])]
        why += [f"{reason}: {count:,}" for reason, count in unusable.most_common()]
        advice = "more, or games with open sheets" if counts["replays"] else "a folder of replays"
        opening = f"No Scenario was found. Give {advice}."
        raise InputError("\n".join([opening, *why]))
    record = ScenariosRecord(
        **stamp(seed),
        kind="scenarios",
        reproducible=True,
        notes=notes,
        errors=skipped,
        replays=counts["replays"],
        decisions=counts["decisions"],
        per_replay=most,
        left_out=[LeftOutRow(reason=why, decisions=n) for why, n in unusable.most_common()],
        scenarios=sorted(rows, key=lambda row: (row.replay, row.turn, row.side)),
        logs=dict(sorted(logs.items())),
    )
    return Scenarios(record)


def _replay_at(path: Path, name: str) -> Replay | SkippedRow:
    try:
        return read_replay(sources.text_at(path), path.stem)
    except ReplayError as error:
        return SkippedRow.of(name, error)


def _spread(usable: list[ScenarioRow], most: int, draws: random.Random) -> Iterable[ScenarioRow]:
    """One from each phase in turn."""
    draws.shuffle(usable)
    phases = [[row for row in usable if row.phase == phase] for phase in draws.sample(PHASES, 3)]
    in_turn = itertools.chain.from_iterable(itertools.zip_longest(*phases))
    return itertools.islice(filter(None, in_turn), most)


def _require_room(count: int) -> None:
    if count > MOST_SCENARIOS:
        raise UsageError(
            f"That is over {MOST_SCENARIOS:,} Scenarios. Take fewer from each replay, or give "
            "fewer replays."
        )


def _notes(counts: Counter[str], min_rating: int | None) -> list[str]:
    notes = {
        "Copies of a battle already read": counts["copies"],
        f"Replays unrated or under {min_rating}": counts["low"],
    }
    return [f"{what}, passed over: {count:,}." for what, count in notes.items() if count]


def decisions_of(replay: Replay, bins: Bins) -> Iterator[ScenarioRow | Unusable]:
    opening, *turns = _by_turn(replay.events)
    reader, tracker = _ScenarioMaker(replay, bins, LaterReveals(replay, turns)), Tracker(replay)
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
    later: LaterReveals

    def decision(
        self, side: str, state: StateRow, turn: TurnCommands, place: int
    ) -> ScenarioRow | Unusable:
        if self.later.may_be_disguised(side):
            return Unusable.ILLUSION
        slots: list[SlotRow] = []
        teammates = self.later.later_teammates(side, state.own)
        for pokemon in state.own.active:
            who = turn.active[side + str(pokemon.position)]
            act = None if "commander" in pokemon.effects else turn.act_of(who)
            if isinstance(act, Unusable):
                return act
            if isinstance(act, Command):
                offer = OptionLister(state, pokemon, self.later.later_moves(who, place), teammates)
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
