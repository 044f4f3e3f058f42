"""The process that does the app's runs, so that they do not hold up its pages.

It reads a line for each run's folder, or "cancel". It writes lines of JSON: `progress`, `note`
and `strength` as it goes, and then `answer`, `error` or `cancelled`.
"""

import json
import os
import queue
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import crucible
from crucible import defaults
from crucible.critic.fix_outline import in_brief
from crucible.critic.records import CritiqueRecord
from crucible.designer.records import DesignRecord
from crucible.errors import WhichPlayerError
from crucible.evaluation.records import EvaluationRecord, StrengthRow
from crucible.experiments.outline import gain_text
from crucible.remedies import plainly
from crucible.results.records import Record
from crucible.results.result import Result
from crucible.reviewer.records import ReviewRecord
from crucible.run.checkpoint import holding
from crucible.run.handle import Pace
from crucible.scouting.results import ScoutingRecord
from crucible.teams import read
from crucible.teams.sources import Pasted
from crucible.util.garbage import collect_sparingly
from crucible.util.processes import take_pipes
from crucible.util.user_code import describe
from crucible.webapp.drawing import draw_into
from crucible.webapp.runs import JOB, PAGE, REPLAYS, RESULT, Answer, Job, Offer, ReviewedGame
from crucible.webapp.strengths import MOST_BATTLES, YARDSTICK, Strength, key_of

MOST_COST = 1.0  # Dollars, in one run that asks a model.

# Quick is the same Pilot with these. An evaluation has none, since its figure shows at once.
_QUICK_BATTLES = {"critique": 4_000, "compare": 4_000, "design": 4_000, "prepare": 1_500}
_COMPARE_BATTLES = 16_000  # The usual cap is for a difference of a point, and can take 20 minutes.
_UNITS = {"review": "turns", "scout": "games"}
_SECONDS_BETWEEN_REPORTS = 0.25

_Orders = queue.SimpleQueue[tuple[Path, crucible.RunHandle]]
_Say = Callable[..., None]


def main() -> None:
    collect_sparingly()
    lines, replies = take_pipes()
    orders, say = _Orders(), partial(_write, replies)
    threading.Thread(target=_listen, args=(lines, orders, say), daemon=True).start()
    while True:
        folder, handle = orders.get()
        try:
            say(answer=_do(folder, handle, say).model_dump())
        except crucible.CancelledError:
            say(cancelled=True)
        except WhichPlayerError as error:
            say(error=plainly(str(error)), players=error.players)
        except crucible.CrucibleError as error:
            say(error=plainly(str(error)))
        except Exception as error:
            say(error=f"That is a bug in crucible. Please report it: {describe(error)}")


def _listen(lines: BinaryIO, orders: _Orders, say: _Say) -> None:
    handle = crucible.RunHandle()
    for order in map(json.loads, lines):
        if order == "cancel":
            handle.cancel()
        else:
            handle = crucible.RunHandle(on_note=lambda text: say(note=plainly(text)))
            orders.put((Path(order), handle))
    os._exit(0)  # The app has gone. What was finished is kept, and its own workers end with it.


def _write(replies: BinaryIO, **message: object) -> None:
    replies.write(f"{json.dumps(message)}\n".encode())
    replies.flush()


def _do(folder: Path, handle: crucible.RunHandle, say: _Say) -> Answer:
    job, last = Job.model_validate_json((folder / JOB).read_bytes()), float("-inf")
    unit = _UNITS.get(job.command, "battles")
    pace = Pace(unit, at_most=job.command == "compare", ends_on_showdown=job.command == "design")

    def report(finished: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            say(progress=[finished / max(total, 1), pace.describe(finished, total)])

    with holding():
        result = _call(job, folder, {"handle": handle, "progress": report})
        result.save(folder / RESULT)
    result.report(folder / PAGE)
    heading, record = draw_into(folder, result), result._record
    if row := _strength_in(record):
        [team] = read(Pasted(next(iter(job.pastes.values())))).teams
        found = Strength(rate=row.strength, low=row.ci_low, high=row.ci_high, battles=row.battles)
        say(strength=[key_of(team), found.model_dump()])
    offers, games = [*_offers(record)], [*_games(record)]
    return Answer(heading=heading, offers=offers, games=games, yardstick=YARDSTICK)


def _call(job: Job, folder: Path, options: dict[str, Any]) -> Result[Any]:
    teams = {name: Pasted(paste) for name, paste in job.pastes.items()}
    replays = folder / REPLAYS
    if job.command == "scout":
        return crucible.scout(replays if replays.exists() else None, player=job.player, **options)
    if job.command == "review":
        steps = defaults.QUICK_REVIEW_STEPS if job.is_quick else defaults.REVIEW_STEPS
        side = job.player or None
        return crucible.review(replays, side=side, team=teams or None, steps=steps, **options)

    options |= {"arena": "engine", "pilot": defaults.PILOT}
    if job.is_quick and job.command in _QUICK_BATTLES:
        options["max_battles"] = _QUICK_BATTLES[job.command] * (len(teams) if job.scouting else 1)
    if job.max_battles:
        options["max_battles"] = job.max_battles
    advice: dict[str, Any] = {"keep": job.keep, "llm": job.asks_a_model, "max_cost": MOST_COST}
    match job.command:
        case "evaluate":
            return crucible.evaluate(teams, gauntlet=defaults.ADVICE_GAUNTLET, **options)
        case "compare":
            options.setdefault("max_battles", _COMPARE_BATTLES)
            return crucible.compare(teams, **options)
        case "critique":
            return crucible.critique(teams, **advice, **options)
        case "design":
            return crucible.design(teams, **advice, **options)
        case "prepare":
            scouting = folder.parent / job.scouting / RESULT
            return crucible.prepare(teams, against=scouting, new_team=job.new_team, **options)


def _strength_in(record: Record) -> StrengthRow | None:
    """A lone Team's, if all its battles were played. A critique begins with the same ones."""
    rows = record.strength if isinstance(record, EvaluationRecord) else []
    if isinstance(record, CritiqueRecord):
        rows = [record.evaluated.strength]
    return rows[0] if len(rows) == 1 and rows[0].battles == MOST_BATTLES else None


def _offers(record: Record) -> Iterator[Offer]:
    if isinstance(record, CritiqueRecord):
        for fix in record.gains():
            yield Offer(label=in_brief(fix), note=gain_text(fix), paste=fix.paste)
    elif isinstance(record, DesignRecord):
        for row in record.teams:
            wins = "" if row.strength is None else f", and won {row.strength:.0%} in its last test"
            yield Offer(label=row.team, note=f"{row.archetype}{wins}", paste=row.paste)
    elif isinstance(record, ScoutingRecord):
        for team in record.teams:
            label = f"{record.players[0]}'s {team.team}"
            yield Offer(label=label, note=", ".join(team.species), paste=team.paste)


def _games(record: Record) -> Iterator[ReviewedGame]:
    for game in record.games if isinstance(record, ReviewRecord) else ():
        yield ReviewedGame(players=game.players, side=game.side or "p1", turns=game.turns)
