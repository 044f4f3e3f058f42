"""The engine arena: our own Pilots and Deciders, on our own Gen 3 rules."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import replace

from crucible.arena.battle import (
    ATTEMPTS,
    Batch,
    BattleSettings,
    Consult,
    Ending,
    Outcome,
    ScheduledBattle,
    failure,
)
from crucible.arena.engine_worker import Played, Series, SeriesResult
from crucible.engine.state import TIE
from crucible.util import compiled
from crucible.util.notes import note
from crucible.util.processes import Child, ChildDiedError, Pool

# The battles in one order: enough that sending and keeping it cost little, and that a Pilot which
# thinks in batches has full ones.
_BATCH_SECONDS = 2.0  # Of thinking,
_LARGEST_BATCH = 400  # and battles.
_WAKE_SECONDS = 0.25  # On Windows, Ctrl-C does not end a wait.

WORKERS = Pool(lambda: Child("crucible.arena.engine_worker"))


def prepare(settings: BattleSettings, concurrency: int) -> None:
    """Start its workers."""
    if concurrency and not compiled.is_compiled():
        note(compiled.SLOW)
    WORKERS.warm_up(concurrency)


def play(
    battles: Sequence[ScheduledBattle],
    settings: BattleSettings,
    concurrency: int,
    consult: Consult | None = None,
) -> Generator[Batch, None, None]:
    """As they finish."""
    # A Decider may stop the run at any turn, and the rest of a batch would be lost with it.
    most = (
        1 if settings.is_relayed else min(round(_BATCH_SECONDS / settings.thinking), _LARGEST_BATCH)
    )
    waiting, running = batches(len(battles), most, concurrency), set[Future[Batch]]()
    busy: set[Child] = set()
    threads = ThreadPoolExecutor(concurrency)
    try:
        while running := running | {
            threads.submit(
                copy_context().run, _play_batch, battles, places, settings, consult, busy
            )
            for places in itertools.islice(waiting, 4 * concurrency - len(running))
        }:
            done, running = wait(running, _WAKE_SECONDS, FIRST_COMPLETED)
            yield []
            # What was finished comes before whatever was raised.
            yield from map(Future.result, sorted(done, key=lambda each: bool(each.exception())))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        with contextlib.suppress(KeyError):  # A thread may take the last one out first.
            while busy:
                busy.pop().kill()


def replayed(battle: ScheduledBattle, settings: BattleSettings) -> Outcome:
    """One battle again, with its log."""
    settings = replace(settings, keep_logs=True, evidence=False)
    [[(_, outcome)]] = filter(None, play([battle], settings, 1))
    return outcome


def batches(count: int, most: int, workers: int) -> Iterator[range]:
    """Of up to `most` battles, and enough that no worker waits long for the last."""
    size = max(min(most, count // (4 * workers)), 1)
    return (range(at, min(at + size, count)) for at in range(0, count, size))


def _play_batch(
    battles: Sequence[ScheduledBattle],
    places: range,
    settings: BattleSettings,
    consult: Consult | None,
    busy: set[Child],
) -> Batch:
    groups: dict[object, list[int]] = defaultdict(list)
    for place in places:
        battle = battles[place]
        key = place if battle.interventions else (*map(id, battle.teams), battle.swapped)
        groups[key].append(place)
    batch = [_series([battles[place] for place in group], settings) for group in groups.values()]

    for _ in range(ATTEMPTS):
        worker = WORKERS.borrow()
        busy.add(worker)
        try:
            answers: list[SeriesResult] = worker.ask(batch, consult)
        except ChildDiedError:
            worker.close()
            if worker not in busy:  # The run was stopped.
                break
            busy.discard(worker)
            continue
        except Exception:
            busy.discard(worker)
            worker.close()
            raise
        busy.discard(worker)
        WORKERS.give_back(worker)
        return [
            finished
            for group, answer in zip(groups.values(), answers, strict=True)
            for finished in _outcomes(battles, group, answer)
        ]
    return [(place, failure("A worker died.")) for place in places]


def _series(battles: Sequence[ScheduledBattle], settings: BattleSettings) -> Series:
    seeds = [(battle.dice, *battle.by_side(battle.pilot_seeds)) for battle in battles]
    teams = battles[0].by_side(battles[0].teams)
    first, second = (pilot.relay or pilot.name for pilot in settings.pilots)
    pilots = battles[0].by_side((first, second))
    return Series(
        teams,
        pilots,
        seeds,
        settings.turn_cap,
        settings.keep_logs,
        settings.evidence,
        settings.judged_after,
        battles[0].by_side(battles[0].interventions) if battles[0].interventions else (),
    )


def _outcomes(
    battles: Sequence[ScheduledBattle],
    places: Sequence[int],
    answer: SeriesResult,
) -> Iterator[tuple[int, Outcome]]:
    tallies = answer.tallies
    for place, played in zip(places, answer.played, strict=True):
        battle = battles[place]
        if isinstance(played, str):
            yield place, failure(played)
            continue
        outcome = Outcome(
            ending=Ending.TURN_CAP if played.capped else Ending.PLAYED,
            score=_score(played, battle.swapped),
            turns=played.turns,
            log=played.log,
            most_kos=battle.by_side(played.most_kos),
            tallies=tallies and battle.by_side(tallies),
        )
        yield place, outcome
        tallies = None


def _score(played: Played, swapped: bool) -> float:
    if played.chance is not None:
        return round(1 - played.chance if swapped else played.chance, 3)
    return 0.5 if played.winner == TIE else float(played.winner == swapped)
