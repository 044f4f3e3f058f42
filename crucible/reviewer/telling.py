"""One game of a review, in the words that its outline and its viewer share."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from crucible.engine.options import SWITCH_TO
from crucible.results.words import counted, points
from crucible.reviewer.causes import stroke
from crucible.reviewer.records import (
    BIG,
    SIDES,
    WORTH_TELLING,
    DecisionRow,
    GameRow,
    Grade,
    LuckKind,
    LuckRow,
    ReviewRecord,
    RowT,
    Side,
    StretchRow,
    TurningPointRow,
)
from crucible.stats.sequential import PLAIN_Z

_A_GRADE = {"inaccuracy": "an inaccuracy", "mistake": "a mistake", "blunder": "a blunder"}
_NO_CAUSE = "No roll or move explains this, so the judge may have misread one of the two positions."
_GIVEN_UP = {"forfeited": "by forfeit", "lost due to inactivity": "on time"}
_SOME_LOSS = 0.06
_SOME_LUCK = 0.1
_MUCH_LUCK = 0.35
_GREAT_LUCK = 0.15  # Of one roll.


def margin(error: float) -> str:
    """The 95% margin of a standard error, in points."""
    return f"±{100 * PLAIN_Z * error:.1f}"


@dataclass(frozen=True)
class GameReview:
    """One game's rows, as they are told: from the side of `player`."""

    record: ReviewRecord
    game: GameRow

    def rows(self, rows: list[RowT]) -> list[RowT]:
        return [row for row in rows if row.game == self.game.game]

    @property
    def side(self) -> Side:
        return self.game.side or "p1"

    @property
    def player(self) -> str:
        return self.name(self.side)

    def name(self, side: Side) -> str:
        return self.game.players[SIDES.index(side)]

    def own(self, chance: float) -> float:
        """From player 1's."""
        return chance if self.side == "p1" else 1 - chance

    @property
    def outcome(self) -> str:
        game, turns = self.game, counted(self.game.turns, "turn")
        if game.winner is None:
            how = "was cut off after" if game.ending == "cut off" else "was a tie, in"
            return f"{' against '.join(game.players)} {how} {turns}"
        loser = self.name(SIDES[game.winner == "p1"])
        how = {
            "played": f"in {turns}",
            "forfeit": f"{self._how_it_was_given_up}, after {turns}",
            "cut off": f"(reviewed up to turn {game.turns})",
        }[game.ending]
        if game.side not in (None, game.winner):
            return f"{loser} lost to {self.name(game.winner)} {how}"
        return f"{self.name(game.winner)} beat {loser} {how}"

    @property
    def _how_it_was_given_up(self) -> str:
        said = re.search(
            r"^\|-message\|.* (forfeited|lost due to inactivity)\.$", self.game.log, re.M
        )
        return _GIVEN_UP[said[1]] if said else "by forfeit or timer"

    @cached_property
    def chances(self) -> dict[int, float]:
        return {row.turn: self.own(row.win_chance) for row in self.rows(self.record.turns)}

    @cached_property
    def curve(self) -> dict[int, float]:
        """Those, and the result if it was played out."""
        return {turn: self.own(each) for turn, each in self.game.curve(self.record.turns).items()}

    @cached_property
    def decisions(self) -> list[DecisionRow]:
        return self.rows(self.record.decisions)

    @property
    def mistakes(self) -> list[DecisionRow]:
        return [row for row in self.decisions if row.grade in ("mistake", "blunder")]

    @property
    def grades(self) -> dict[Side, Counter[Grade]]:
        counts = {
            side: Counter(row.grade for row in self.decisions if row.side == side) for side in SIDES
        }
        return {side: count for side, count in counts.items() if count}

    def describe(self, row: DecisionRow) -> str:
        player = self.name(row.side)
        if row.asked != "turn":
            facing = f"against {row.facing}" if row.facing else "not knowing what it would face"
            return f"{player} sent in {row.chosen.removeprefix(SWITCH_TO)}, {facing}."
        if row.chosen.startswith(SWITCH_TO):
            entering = row.chosen.removeprefix(SWITCH_TO)
            return f"{player} switched {row.pokemon} to {entering}, against {row.facing}."
        left = f", which switched to {row.met}" if row.met else ""
        return f"{player}'s {row.pokemon} used {row.chosen}, against {row.facing}{left}."

    @cached_property
    def swings(self) -> dict[int, TurningPointRow]:
        """The turning points and the other big swings, by turn."""
        rows = self.rows([*self.record.turning_points, *self.record.swings])
        return {row.turn: row for row in rows}

    def why(self, point: TurningPointRow) -> str:
        """The causes of a swing, and any choice that is to blame for it."""
        said = [claim.text for claim in point.causes]
        if not said and abs(point.luck) >= WORTH_TELLING:  # The first release kept no causes.
            said.append(f"The dice favoured {self.name(SIDES[point.luck < 0])}.")
        loser = SIDES[point.after > point.before]
        for row in (row for row in self.decisions if (row.turn, row.side) == (point.turn, loser)):
            is_free = row.asked != "turn"
            chosen = row.chosen.replace(SWITCH_TO, "choice of " if is_free else "switch to ")
            chosen = f"{self.name(loser)}'s {chosen}"
            best = row.best.replace(SWITCH_TO, "" if is_free else "switch to ")
            if row.grade in _A_GRADE:
                said.append(f"{chosen} was {_A_GRADE[row.grade]} (better: {best}).")
            elif row.claims:
                said.append(f"{chosen} cost a little (better: {best}).")
        is_big = abs(point.after - point.before) >= BIG
        is_unexplained = is_big and not said and "causes" in point.model_fields_set
        return _NO_CAUSE if is_unexplained else " ".join(said)

    def bleeding(self, stretch: StretchRow) -> str:
        """What a side's choices had to do with a stretch, and the costliest of them."""
        player = self.name(stretch.side)
        span = range(stretch.turn, stretch.last_turn + 1)
        choices = [row for row in self.decisions if row.side == stretch.side and row.turn in span]
        worst = max(choices, key=lambda row: (bool(row.claims), row.loss), default=None)
        if not worst:
            return ""
        if stretch.loss < _SOME_LOSS:
            return f"The judge finds little better for {player} on these turns."
        text = (
            f"None of {player}'s {len(choices)} choices was a mistake, but together they cost "
            f"{100 * stretch.loss:.0f} points."
        )
        if worst.claims:
            text += f" On turn {worst.turn}, {self.describe(worst)} Better: {worst.best}. "
        return text + " ".join(claim.text for claim in worst.claims)

    def luck(self, side: Side, kind: LuckKind | None = None) -> float:
        rows = self.rows(self.record.luck)
        return sum(row.gain for row in rows if row.side == side and kind in (None, row.kind))

    @cached_property
    def strokes_of_luck(self) -> list[LuckRow]:
        return [row for row in self.rows(self.record.luck) if row.is_worth_telling]

    @property
    def great_strokes(self) -> list[LuckRow]:
        """Those that belong in the story, and that no turning point tells of. The rest of a turn
        may have kept one off the graph."""
        told = {row.turn: self.why(row) for row in self.rows(self.record.turning_points)}
        great = (row for row in self.strokes_of_luck if abs(row.gain) >= _GREAT_LUCK)
        decided = self.game.decided or math.inf
        untold = (row for row in great if f"{row.text}." not in told.get(row.turn, ""))
        return [row for row in untold if row.turn < decided]

    def tell(self, row: LuckRow) -> str:
        if row.fact and row.after is not None:
            return stroke(row, self.game.players).text
        return f"{row.text}: {points(row.gain)} points for {self.name(row.side)}."

    @property
    def fortune(self) -> str:
        """Whom the dice favoured. Their points are not totalled: play can give back what they gave,
        and they can give it again, so a total may be more than a side had room to gain."""
        strokes = self.strokes_of_luck
        net = self.luck("p1") - self.luck("p2")
        error = math.hypot(*(row.error for row in self.rows(self.record.luck)))
        if not strokes:
            return f"No roll of the dice was worth {100 * WORTH_TELLING:.0f} points to either side."
        lucky = SIDES[net < 0]
        won = sum((row.side == lucky) == (row.gain > 0) for row in strokes)
        ours, others = won or "none", len(strokes) - won or "none"
        count = (
            f"Of the rolls worth {100 * WORTH_TELLING:.0f} points or more, {ours} went "
            f"{self.name(lucky)}'s way, and {others} {self.name(SIDES[net >= 0])}'s."
        )
        if abs(net) < max(_SOME_LUCK, PLAIN_Z * error):
            return f"The dice were about even. {count}"
        degree = "heavily " if abs(net) >= _MUCH_LUCK else ""
        outcome = {lucky: ", who won", None: ""}.get(self.game.winner, ", who lost all the same")
        return f"The dice {degree}favoured {self.name(lucky)}{outcome}. {count}"


def reviews_of(record: ReviewRecord) -> list[GameReview]:
    return [GameReview(record, game) for game in record.games]
