"""Can a review be believed? python -m scripts.validate.review DATA [--games 70] [--blunders 50]

`net` plays games between test Teams, and each is reviewed from a spectator's log, with no paste.
In each of `--games`, one choice is made by a large-budget `search`, and graded. The state is
checked on every turn, the chance of winning on every fourth, and luck on every sixteenth.

Each of `--blunders` more games may get a blunder. On all that its player knew, that wins at least
15 points less often than another option, when both are played out to the end.
"""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from multiprocessing import get_context
from statistics import fmean
from typing import Any

from mypy_extensions import u64

from crucible import Team, defaults
from crucible.arena.bout import Bout, PilotSeat
from crucible.dex.view import Ask, View
from crucible.engine.sight import look
from crucible.engine.state import TIE, Battle
from crucible.evaluation.lockstep import view_of
from crucible.pilots.registry import NET
from crucible.pilots.search.analysis import analyse
from crucible.pilots.search.lookahead import Search
from crucible.pilots.search.rollouts import Rollouts
from crucible.protocol.replay import read_replay
from crucible.replays.game import Game, game_of
from crucible.reviewer.grading import chance_of_winning, grade
from crucible.reviewer.known_teams import with_teams
from crucible.reviewer.luck import luck_of
from crucible.reviewer.positions import Positions
from crucible.reviewer.records import LUCK_KINDS, DecisionRow
from crucible.run.checks import usable_cores
from scripts.common import real_teams
from scripts.common.bouts import spectated
from scripts.common.logbook import Logbook, share_of

SEARCH_STEPS = 3000
BLUNDER = 0.15
BATCHES, BATCH = 5, 32  # Of playouts, for each of the two options.
LONGEST_PLAYOUT = 60  # Steps. The network judges one that is still going.
TURN_CAP = 300
PUBLIC = ("hp", "status", "type1", "type2", "boosts", "turns_asleep", "toxic_turns", "resting")

Planter = Callable[[View, random.Random], int | None]


@dataclass
class Findings:
    turns: int = 0
    unlike: list[str] = field(default_factory=list)
    chances: list[tuple[float, float]] = field(default_factory=list)  # With player 1's score.
    luck: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    guesses: Counter[tuple[str, bool]] = field(default_factory=Counter)
    planted: DecisionRow | None = None


@dataclass
class Played:
    game: Game
    states: dict[int, object]
    planted: tuple[int, int] | None  # The turn, and the side.
    score: float


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--games", type=int, default=70)
    parser.add_argument("--blunders", type=int, default=50)
    arguments = parser.parse_args()
    book, teams = Logbook("each game's number"), real_teams.experts(arguments)
    pairs = [random.Random(n).sample(teams, 2) for n in range(arguments.games + arguments.blunders)]
    book.table("Question", "Result")
    with ProcessPoolExecutor(usable_cores(), get_context("spawn")) as pool:
        games = [*pool.map(check_game, pairs, range(arguments.games))]
        if games:
            report(book, games)
            report_grades(
                book,
                f"Choices of `search:{SEARCH_STEPS}`",
                [each.planted for each in games if each.planted],
            )
        blunders = pool.map(check_blunder, pairs[arguments.games :], range(10**6, 10**7))
        if arguments.blunders:
            report_grades(book, "Planted blunders", [*filter(None, blunders)])


def check_game(teams: list[Team], number: int) -> Findings:
    first = random.Random(number).randint(1, 30)
    played = play(teams, number, lambda view, _: search(view) if view.turn >= first else None)
    prepared = with_teams(played.game, None, [])
    positions, found = Positions(played.game.events, prepared.teams, number), Findings()
    for turn in played.game.turns:
        lines, found.turns = positions.hindsight(turn.at), found.turns + 1
        if public(lines.next_foe().battle) != played.states[turn.number]:
            found.unlike.append(f"game {number}, turn {turn.number}")
        if (turn.number + number) % 4 == 0:
            found.chances.append((chance_of_winning(lines)[0], played.score))
        if (turn.number + number) % 16 == 0:
            rows = [*luck_of(lines, turn)]
            for kind in LUCK_KINDS:
                found.luck[kind].append(sum(row.gain for row in rows if row.kind == kind))
    for team, seen in zip(teams, prepared.seen, strict=True):
        sets = {each.species: (each.item, *each.moves) for each in team.members}
        for row in seen.pokemon:
            for guess in filter(None, map(re.compile(r"(.*) \((.*)\)").fullmatch, row.inferred)):
                found.guesses[guess[2], guess[1] in sets[row.species]] += 1
    found.planted = graded(played, positions)
    return found


def check_blunder(teams: list[Team], number: int) -> DecisionRow | None:
    played = play(teams, number, blunder)
    return graded(played, Positions(played.game.events, with_teams(played.game, None, []).teams, 0))


def play(teams: list[Team], number: int, planter: Planter) -> Played:
    """`planter` is offered one side's choices, until it makes one."""
    bout, draws = Bout(teams[0], teams[1], TURN_CAP, NET, NET), random.Random(number)
    bout.keeps_log = True
    bout.begin(u64(number), u64(2 * number), u64(2 * number + 1), False)
    battle, seat, states, planted = bout.battle, draws.choice([bout.p1, bout.p2]), {}, None
    assert isinstance(seat, PilotSeat)
    while not battle.is_over():
        if seat.side.ask is Ask.TURN:
            states[battle.turn] = public(battle)
            look(seat.side, seat.view)
            if planted is None and (action := planter(seat.view, draws)) is not None:
                seat.chosen, planted = action, (battle.turn, int(seat.side.index))
        bout.advance()
    log = spectated(bout.log())
    score = 0.5 if battle.winner == TIE else float(1 - battle.winner)
    return Played(game_of(read_replay(log, "")), states, planted, score)


def public(battle: Battle) -> object:
    """Each side as the other sees it, but for what it has shown of its sets."""
    state: dict[object, object] = {"weather": battle.weather}
    for side in battle.sides:
        view = View(u64(0))
        look(side, view)
        fields: dict[str, Any] = view_of(view)
        state[side.index] = fields["foe"] | {"place": view.foe.active.species}
        for place, seen in enumerate(view.foe.team, 1):
            state[side.index, seen.species] = [fields[f"foe Pokémon {place}"][k] for k in PUBLIC]
    return state


def search(view: View) -> int:
    return int(Search(view, SEARCH_STEPS).choose())


def blunder(view: View, draws: random.Random) -> int | None:
    """A quick look finds a suspect, and playouts on other dice decide."""
    if draws.random() > 0.2:
        return None
    seed, view.seed = view.seed, u64(draws.getrandbits(60))
    best, *others = analyse(view, 32).options
    view.seed = seed
    if not (suspects := [each.action for each in others if each.loss_to(best)[0] > 0.8 * BLUNDER]):
        return None
    suspect, losses = draws.choice(suspects), []
    for better, worse in zip(playouts(view, best.action), playouts(view, suspect), strict=True):
        losses.append(better - worse)
        if fmean(losses) < BLUNDER * len(losses) / BATCHES:  # It is seldom made up.
            return None
    return suspect


def playouts(view: View, action: int) -> Iterator[float]:
    """The share won of each batch."""
    rollouts = Rollouts(view)
    rollouts.begin()
    for _ in range(BATCHES):
        [batch] = rollouts.play([action], BATCH, LONGEST_PLAYOUT, keep=True)
        yield fmean(
            each.end().winner == view.side if each.end().winner in (0, 1) else each.chance
            for each in batch
        )


def graded(played: Played, positions: Positions) -> DecisionRow | None:
    """None if the planted choice was never carried out."""
    for turn in played.game.turns:
        for choice in turn.choices:
            if (turn.number, choice.side) == played.planted and choice.ask is Ask.TURN:
                return grade(positions, turn.number, choice, defaults.REVIEW_STEPS)
    return None


def report(book: Logbook, games: list[Findings]) -> None:
    unlike = [where for each in games for where in each.unlike]
    turns = sum(each.turns for each in games)
    book.row(
        "Turns whose public state was rebuilt truly",
        f"{turns - len(unlike):,} of {turns:,}",
        unlike=unlike,
    )
    book.add("Chance of winning: turns, mean, and how far the share won is from that")
    for tenth in range(10):
        groups = [
            [pair for pair in each.chances if min(int(10 * pair[0]), 9) == tenth] for each in games
        ]
        said = [chance for group in groups for chance, _ in group]
        gap = clustered([[score - chance for chance, score in group] for group in groups])
        book.add(f"  {len(said):5,} {fmean(said):6.1%}  {gap}")
    book.add("Luck, in points over 50 turns, to the side whose dice they were")
    for kind in LUCK_KINDS:
        book.add(
            f"  {kind}: {clustered([[25 * one for one in each.luck[kind]] for each in games])}"
        )
    totals = [
        [25.0 * sum(turn) for turn in zip(*each.luck.values(), strict=True)] for each in games
    ]
    book.row("Luck in 50 turns, which should average 0", f"{clustered(totals)} points")
    guesses = sum((each.guesses for each in games), Counter[tuple[str, bool]]())
    for word in sorted({word for word, _ in guesses}):
        count = guesses[word, True] + guesses[word, False]
        book.row(
            f'Moves and items marked "{word}" that are right', share_of(guesses[word, True], count)
        )


def clustered(games: list[list[float]]) -> str:
    """A mean in points, with a 95% margin that allows for one game's figures being alike."""
    count = sum(map(len, games))
    mean = sum(map(sum, games)) / count
    error = math.hypot(*(sum(each) - mean * len(each) for each in games)) / count
    return f"{100 * mean:+.1f} ±{196 * error:.1f}"


def report_grades(book: Logbook, title: str, rows: list[DecisionRow]) -> None:
    grades = Counter(row.grade for row in rows)
    called = share_of(grades["mistake"] + grades["blunder"], len(rows))
    book.row(f"{title} that a review calls mistakes or blunders", called, grades=grades)


if __name__ == "__main__":
    main()
