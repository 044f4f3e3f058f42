"""`review`: where was that game lost?"""

import hashlib
import itertools
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar, Unpack

from crucible import defaults, teams
from crucible.arena import showdown_pool
from crucible.arena.battle import ATTEMPTS
from crucible.dex.team import Team
from crucible.errors import CrucibleError, InputError, UsageError
from crucible.models.batch import Task, TaskQueue, run_batch
from crucible.models.budget import Budget
from crucible.pilots.registry import MOST_STEPS, SEARCH
from crucible.protocol.replay import NotAReplayError
from crucible.replays.completion import completions
from crucible.replays.shown import shown_team
from crucible.results.records import SkippedRow, stamp
from crucible.reviewer import story
from crucible.reviewer.game import Game, side_named
from crucible.reviewer.inputs import GameSource, read_games
from crucible.reviewer.results import SIDES, GameRow, OfAGame, Review, ReviewRecord, SeenTeamRow
from crucible.reviewer.teams import Brought, described, given, guessed, match
from crucible.reviewer.worker import JudgedTurn, Order
from crucible.run import checks
from crucible.run.checkpoint import Checkpoint, holding
from crucible.run.options import ResumeOptions, takes_options
from crucible.run.run import Run
from crucible.teams import TeamSource
from crucible.util import compiled
from crucible.util.files import code_digest, digest
from crucible.util.notes import note
from crucible.util.processes import Child, ChildDiedError, Pool, ask_a_worker
from crucible.util.text import listed, printable

FEWEST_STEPS = 20

RowT = TypeVar("RowT", bound=OfAGame)

_WORKERS = Pool(lambda: Child("crucible.reviewer.worker"))


@dataclass(frozen=True)
class Prepared:
    """A Game, with whose it is and what each side brought."""

    game: Game
    side: int | None
    teams: tuple[Brought, Brought]
    seen: list[SeenTeamRow]

    def orders(self, seed: int, steps: int) -> list[Order]:
        log, sides = self.game.log, (0, 1) if self.side is None else (self.side,)
        return [Order(log, self.teams, sides, turn.number, seed, steps) for turn in self.game.turns]


@takes_options()
def review(
    replay: GameSource,
    *,
    side: str | None = None,
    team: "TeamSource | None" = None,
    steps: int = defaults.REVIEW_STEPS,
    **options: Unpack[ResumeOptions],
) -> Review:
    """Review finished Gen 3 OU games: the chance of winning, each choice, luck and the foe's Team.

    `replay` is a file, a folder, a link or the text of a log, or a list of those. `side` is p1, p2
    or a player's name, and without it both players are graded. `team` is that player's paste.
    `steps` is the judge's budget for each option. `progress` is called with the turns done.
    """
    run, steps = Run(options), checks.count("steps", steps, MOST_STEPS, least=FEWEST_STEPS)
    if not isinstance(side, str | None):
        raise UsageError(f"The side must be p1, p2 or a player's name, not {side!r:.40}.")
    games, errors, notes = read_games(replay)
    pastes = _legal(team) if team is not None and games else []
    if games and not compiled.is_compiled():
        note(compiled.SLOW)
    _WORKERS.warm_up(run.concurrency if games else 0)
    prepared: dict[str, Prepared] = {}
    for name, game in games.items():
        run.check_cancelled()
        try:
            prepared[name] = prepare(game, side, pastes)
        except NotAReplayError as error:
            errors.append(SkippedRow.of(name, error))
    _require_some(prepared, errors)

    seed = int(hashlib.sha256(run.seed.encode()).hexdigest()[:15], 16)
    orders = {name: each.orders(seed, steps) for name, each in prepared.items()}
    checkpoint = Checkpoint(resume=options["resume"])
    with holding(checkpoint):
        judged = _judge(orders, run, checkpoint)
    for name, each in prepared.items():
        notes += (f"{name}: {remark}" for remark in _remarks(each.game))
        if fault := _fault(each.game, len(judged[name])):
            errors.append(SkippedRow.of(name, fault))
    judged = {name: turns for name, turns in judged.items() if turns}
    _require_some(judged, errors)

    rows = [_game_row(name, prepared[name]) for name in judged]
    decisions = [
        row for name in judged for each in judged[name] for row in _named(name, each.decisions)
    ]
    record = ReviewRecord(
        **stamp(run.seed),
        kind="review",
        reproducible=True,
        notes=notes,
        format=defaults.FORMAT,
        judge=f"{SEARCH.name} v{SEARCH.version}",
        steps=steps,
        winner=rows[0].winner if len(rows) == 1 else None,
        turning_points=[
            point
            for row in rows
            for point in _named(row.game, story.turning_points(games[row.game], judged[row.game]))
        ],
        habits=story.habits(rows, decisions),
        errors=errors,
        turns=[row for name in judged for row in _named(name, [t.chance for t in judged[name]])],
        decisions=decisions,
        luck=[row for name in judged for each in judged[name] for row in _named(name, each.luck)],
        teams=[row for name in judged for row in _named(name, prepared[name].seen)],
        games=rows,
    )
    return Review(record)


def prepare(game: Game, player: str | None, pastes: Sequence[Team]) -> Prepared:
    """Raises NotAReplayError."""
    side = None if player is None else side_named(game, player)
    if player is not None and side is None:
        raise NotAReplayError(
            f"{printable(player)} did not play in it. Give p1, p2, {' or '.join(game.players)}."
        )
    shown, paste = [shown_team(game.events, each) for each in (0, 1)], None
    if pastes:
        paste, side = match(pastes, shown, side)
    whole = completions(shown, side or 0, paste.members if paste else None)
    first, second = (
        given(paste, shown[each]) if paste and each == side else guessed(whole[each], shown[each])
        for each in (0, 1)
    )
    seen = [
        SeenTeamRow(
            side=SIDES[each],
            pokemon=[*map(described, shown[each].members, whole[each].inferred)],
            unseen=[member.species for member in whole[each].unseen],
            paste=Team(name="", members=tuple(one.member for one in whole[each].inferred)).paste,
        )
        for each, brought in enumerate((first, second))
        if not brought.is_given
    ]
    return Prepared(game, side, (first, second), seen)


def _legal(source: TeamSource) -> Sequence[Team]:
    reading = teams.read(source)
    with showdown_pool.referee() as server:
        reading = teams.check(reading, server, defaults.FORMAT, keep=True)
    if not reading.teams:
        raise InputError("\n".join([*map(str, reading.refusals), "Mend the paste, or give none."]))
    note(*reading.notes, *(f"Left out {refusal}" for refusal in reading.refusals))
    return reading.teams


def _require_some(games: object, errors: Sequence[SkippedRow]) -> None:
    if not games:
        why = [f"{row.file}: {row.reason}" for row in errors[:10]]
        opening = ["No game could be reviewed."] * (len(why) != 1)
        raise InputError("\n".join(opening + (why or ["Give a replay, or a folder of them."])))


def _judge(
    orders: dict[str, list[Order]], run: Run, checkpoint: Checkpoint
) -> dict[str, list[JudgedTurn]]:
    """Each game's turns, up to the first that could not be judged."""
    every = [order for own in orders.values() for order in own]
    store = checkpoint.store(digest([code_digest(), *(repr(own[0]) for own in orders.values())]))
    done = {place: kept and JudgedTurn.model_validate(kept) for place, kept in store}

    def judge(place: int) -> None:
        try:
            done[place] = judged = ask_a_worker(_WORKERS, every[place], ATTEMPTS)
        except ChildDiedError:
            raise CrucibleError("The workers keep dying. Run `crucible doctor`.") from None
        store.add([place, judged and judged.model_dump()])

    def report(finished: int, total: int) -> None:
        run.report(len(every) - total + finished, len(every))

    tasks = deque[Task](partial(judge, place) for place in range(len(every)) if place not in done)
    report(0, len(tasks))
    run_batch([TaskQueue(tasks, run.concurrency)], Budget(None), report, run.check_cancelled)
    in_order = iter(done[place] for place in range(len(every)))
    by_game = {name: [next(in_order) for _ in own] for name, own in orders.items()}
    return {name: [*itertools.takewhile(bool, turns)] for name, turns in by_game.items()}


def _remarks(game: Game) -> Iterator[str]:
    if game.ending == "cut off" and not game.unfollowed:
        yield f"The log is cut off in turn {len(game.turns)}, so the review stops there."
    for effect in dict.fromkeys(turn.unsupported for turn in game.turns if turn.unsupported):
        turns = [str(turn.number) for turn in game.turns if turn.unsupported == effect]
        which = f"turns {turns[0]} to {turns[-1]}" if len(turns) > 4 else f"turn {listed(turns)}"
        yield (
            f"{effect} cannot be rebuilt. While it was in force, on {which}, no choice or luck is "
            "judged, and the chance of winning ignores it."
        )


def _fault(game: Game, judged: int) -> str:
    if judged < len(game.turns):
        return f"The battle cannot be rebuilt from turn {judged + 1} on. Download the replay again."
    if game.unfollowed:
        return f"The review stops in turn {judged}, as this cannot be followed: {game.unfollowed}"
    return ""


def _game_row(name: str, prepared: Prepared) -> GameRow:
    game = prepared.game
    return GameRow(
        game=name,
        players=game.players,
        side=None if prepared.side is None else SIDES[prepared.side],
        winner=None if game.winner is None else SIDES[game.winner],
        ending=game.ending,
        turns=len(game.turns),
        log=game.log,
    )


def _named(name: str, rows: Sequence[RowT]) -> list[RowT]:
    return [row.model_copy(update={"game": name}) for row in rows]
