"""`review`: where was that game lost?"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Unpack

from crucible import defaults
from crucible.arena.battle import ATTEMPTS
from crucible.dex.team import Team
from crucible.errors import CrucibleError, InputError, UsageError, WhichPlayerError
from crucible.models.budget import Budget
from crucible.models.calls import Task, TaskQueue, run_batch
from crucible.pilots.registry import SEARCH
from crucible.protocol.replay import ReplayError
from crucible.remedies import Remedy
from crucible.replays.game import Game, account
from crucible.replays.inputs import CopyError, read_games
from crucible.replays.sources import Source
from crucible.results.records import SkippedRow, stamp
from crucible.reviewer import players
from crucible.reviewer.grading import JudgedTurn, TurnOrder
from crucible.reviewer.known_teams import KnownGame, with_teams
from crucible.reviewer.plays import plays_in
from crucible.reviewer.records import SIDES, GameRow, PerGameRow, ReviewRecord, RowT
from crucible.reviewer.results import Review
from crucible.reviewer.story import Story
from crucible.reviewer.timeline import Timeline
from crucible.run.checkpoint import Checkpoint, holding
from crucible.run.entries import legal_teams, replay_site
from crucible.run.keywords import takes_options
from crucible.run.options import ReviewOptions
from crucible.run.run import Run
from crucible.util import compiled
from crucible.util.files import code_digest, digest
from crucible.util.notes import note
from crucible.util.processes import Child, ChildDiedError, Pool, ask_a_worker
from crucible.util.text import listed

MOST_GAMES = 100  # They take half an hour, and their page is then about 20 MB.

_LISTED_TURNS = 6
_WORKERS = Pool(lambda: Child("crucible.reviewer.grading"))


@takes_options
def review(replay: Source, **options: Unpack[ReviewOptions]) -> Review:
    """Review finished Gen 3 OU games: the chance of winning, each choice, luck and the foe's Team.

    `replay` is a file, a folder, a link or the text of a log, or a list of those. `side` is p1, p2
    or a player's name, and without it both players are graded. `team` is that player's paste.
    `steps` is the judge's budget for each option. `progress` is called with the turns done.
    """
    run, side, team, steps = Run(options), options["side"], options["team"], options["steps"]
    if not isinstance(side, str | None):
        raise UsageError(f"The side must be p1, p2 or a player's name, not {side!r:.40}.")
    games, errors, notes = _games_in(replay, run)
    pastes = legal_teams(team) if team is not None and games else []
    if games and not compiled.is_compiled():
        note(compiled.SLOW)
    _WORKERS.warm_up(run.concurrency if games else 0)
    known: dict[str, KnownGame] = {}
    for name, game in games.items():
        run.check_cancelled()
        try:
            known[name] = with_teams(game, side, pastes)
        except ReplayError as error:
            errors.append(SkippedRow.of(name, error))
    if not known:
        names = Counter(name for game in games.values() for name in game.players)
        raise WhichPlayerError(_why_none(errors), [name for name, _ in names.most_common()])

    checkpoint = Checkpoint(resume=options["resume"])
    with holding(checkpoint):
        answers = _judge(known, steps, run, checkpoint)
    parts = defaultdict[str, list[Any]](list)
    for name, each in known.items():
        notes += (f"{name}: {remark}" for remark in _remarks(each, len(pastes)))
        if faults := [*_faults(each.game, answers[name])]:
            errors.append(SkippedRow.of(name, " ".join(faults)))
        if judged := [one for one in answers[name] if isinstance(one, JudgedTurn)]:
            for key, found in _parts(each.row(name), each, judged).items():
                parts[key] += found
    rows, is_one_player = parts["games"], _is_one_player(side, pastes)
    if not rows:
        raise InputError(_why_none(errors))
    record = ReviewRecord(
        **stamp(run.seed),
        kind="review",
        reproducible=True,
        notes=notes,
        format=defaults.FORMAT,
        judge=f"{SEARCH.name} v{SEARCH.version}",
        steps=steps,
        winner=rows[0].winner if len(rows) == 1 else None,
        win_rates=players.win_rates(rows, parts["luck"], is_one_player=is_one_player),
        habits=players.habits(rows, parts["decisions"], is_one_player=is_one_player),
        errors=errors,
        **dict[str, Any](parts),
    )
    return Review(record)


def _games_in(source: Source, run: Run) -> tuple[dict[str, Game], list[SkippedRow], list[str]]:
    """By name, with the files that were refused, and notes."""
    games, errors, notes = dict[str, Game](), list[SkippedRow](), list[str]()
    for name, game in read_games(source, replay_site(), lambda *_: run.check_cancelled()):
        if isinstance(game, CopyError):
            notes.append(f"{name} {game}")
        elif isinstance(game, ReplayError):
            errors.append(SkippedRow.of(name, game))
        else:
            games[name] = game
        if len(games) > MOST_GAMES:
            raise InputError(f"That is over {MOST_GAMES} games. Review fewer at a time.")
    return games, errors, notes


def _is_one_player(side: str | None, pastes: Sequence[Team]) -> bool:
    """A list of accounts is one person's, and so is a paste. Anybody may be p1."""
    if side is None:
        return bool(pastes)
    return {*map(account, side.split(","))}.isdisjoint(SIDES)


def _why_none(errors: Sequence[SkippedRow]) -> str:
    why = [f"{row.file}: {row.reason}" for row in errors[:10]]
    opening = [] if len(why) == 1 else ["No game could be reviewed."]
    return "\n".join(opening + (why or ["Give a replay, or a folder of them."]))


def _judge(
    games: dict[str, KnownGame], steps: int, run: Run, checkpoint: Checkpoint
) -> dict[str, list[JudgedTurn | str]]:
    """Each turn of each game, or why it could not be judged."""
    seed, orders = int(digest(run.seed)[:15], 16), list[TurnOrder]()
    for each in games.values():
        log, sides = each.game.log, (0, 1) if each.side is None else (each.side,)
        orders += (
            TurnOrder(log, each.teams, sides, t.number, seed, steps) for t in each.game.turns
        )
    store = checkpoint.store(digest([code_digest(), *(repr(o) for o in orders if o.turn == 1)]))
    done: dict[int, JudgedTurn | str] = {at: JudgedTurn.model_validate(kept) for at, kept in store}

    def judge(place: int) -> None:
        try:
            done[place] = answer = ask_a_worker(_WORKERS, orders[place], ATTEMPTS)
        except ChildDiedError:
            raise CrucibleError(f"The workers keep dying. {Remedy.SEE_THE_DOCTOR}") from None
        if isinstance(answer, JudgedTurn):
            store.add([place, answer.model_dump()])

    def report(finished: int, total: int) -> None:
        run.report(len(orders) - total + finished, len(orders))

    tasks = deque[Task](partial(judge, place) for place in range(len(orders)) if place not in done)
    report(0, len(tasks))
    run_batch([TaskQueue(tasks, run.concurrency)], Budget(None), report, run.check_cancelled)
    in_order = (done[place] for place in range(len(orders)))
    return {name: [next(in_order) for _ in each.game.turns] for name, each in games.items()}


def _parts(
    row: GameRow, known: KnownGame, judged: Sequence[JudgedTurn]
) -> dict[str, Sequence[PerGameRow]]:
    """One game's rows, by their key in the result."""

    def named(rows: Iterable[RowT]) -> list[RowT]:
        return [each.model_copy(update={"game": row.game}) for each in rows]

    turns = named(each.chance for each in judged)
    luck = named(roll for each in judged for roll in each.luck)
    decisions = named(decision for each in judged for decision in each.decisions)
    timeline, edges = Timeline(known.game), {each.chance.turn: each.edges for each in judged}
    story = Story(timeline, row.curve(turns), luck, decisions, edges)
    turning_points, swings = story.swings()
    plays = plays_in(timeline, known.teams)
    return {
        "games": [row.model_copy(update={"decided": story.decided})],
        "turns": turns,
        "turning_points": named(turning_points),
        "swings": named(swings),
        "plays": named(each for each in plays if story.is_open(each.turn)),
        "stretches": named(story.stretches()),
        "decisions": decisions,
        "luck": luck,
        "teams": named(known.seen),
    }


def _remarks(known: KnownGame, pastes: int) -> Iterator[str]:
    game = known.game
    if known.paste and pastes > 1:
        yield f"The first paste that fits it is {known.paste.name}, so that was used."
    if game.ending == "cut off" and not game.unread:
        yield f"The log is cut off in turn {len(game.turns)}, so the review stops there."


def _faults(game: Game, answers: Sequence[JudgedTurn | str]) -> Iterator[str]:
    if failed := {turn: why for turn, why in enumerate(answers, 1) if isinstance(why, str)}:
        yield (
            f"crucible could not judge {_in_words([*failed])} ({failed[min(failed)]}). Unless the "
            "log was edited, that is a bug in crucible: please report it, with the replay."
        )
    if game.unread:
        yield f"The review stops in turn {len(answers)}, at a line that cannot be followed:"
        yield game.unread[0].line


def _in_words(turns: Sequence[int]) -> str:
    if len(turns) > _LISTED_TURNS:
        return f"{len(turns)} turns from {turns[0]} to {turns[-1]}"
    return f"{'turns' if len(turns) > 1 else 'turn'} {listed([*map(str, turns)])}"
