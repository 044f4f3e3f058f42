"""What the inputs are worked out from: the Board, the scores of `rules`, and the battle so far."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.species import Species
from crucible.dex.view import View
from crucible.pilots.library import FITTED
from crucible.pilots.net.layout import TEAM, Writer
from crucible.pilots.net.unseen import unseen_beside
from crucible.pilots.recall import Recall
from crucible.pilots.rules.board import Piece, traps
from crucible.pilots.rules.chooser import Rules
from crucible.pilots.rules.fight import Fighter, fight
from crucible.pilots.rules.matchup import NO_ESCAPE, Matchup
from crucible.pilots.rules.weights import TUNED

WINS: Final = 0.05  # The least edge in a fight that counts as winning it.


class Record:
    """How one Pokémon would fare against each of the other side's, as they all stand."""

    def __init__(self) -> None:
        self.fights: i64 = 0
        self.wins: i64 = 0
        self.losses: i64 = 0
        self.outspeeds: i64 = 0
        self.kos: i64 = 0
        self.revenge_kos: i64 = 0  # It is faster, and one hit is enough.
        self.revenged: i64 = 0
        self.sole_wins: i64 = 0  # Against a foe that no teammate beats.
        self.edge = 0.0  # Summed, as are the next two.
        self.dealt = 0.0
        self.taken = 0.0
        self.best_edge = 0.0
        self.worst_edge = 0.0
        self.most_taken = 0.0
        self.trapping_edge = 0.0  # The best against a foe that it traps,
        self.trapped_edge = 0.0  # and the worst against one that traps it.
        self.beaten_by: Record | None = None

    def clear(self) -> None:
        self.fights = self.wins = self.losses = self.outspeeds = self.kos = 0
        self.revenge_kos = self.revenged = self.sole_wins = 0
        self.edge = self.dealt = self.taken = self.most_taken = 0.0
        self.best_edge = self.worst_edge = self.trapping_edge = self.trapped_edge = 0.0
        self.beaten_by = None

    def add(self, own: Fighter, other: Fighter, edge: float, others: "Record") -> None:
        dealt, taken = own.hit(), other.hit()
        self.best_edge = max(self.best_edge, edge) if self.fights > 0 else edge
        self.worst_edge = min(self.worst_edge, edge) if self.fights > 0 else edge
        self.fights += 1
        self.edge += edge
        self.dealt += min(dealt, 1.0)
        self.taken += min(taken, 1.0)
        self.most_taken = max(self.most_taken, taken)
        self.outspeeds += i64(own.speed > other.speed)
        self.kos += i64(dealt >= other.hp)
        self.revenge_kos += i64(dealt >= other.hp and own.speed > other.speed)
        self.revenged += i64(taken >= own.hp and other.speed > own.speed)
        self.wins += i64(edge > WINS)
        if edge < -WINS:
            self.losses += 1
            self.beaten_by = others


class Situation:
    """One side's, in one battle. After `update` it depends on the View alone."""

    def __init__(self, view: View) -> None:
        self.view: Final = view
        self.rules: Final = Rules(view, TUNED, FITTED)
        self.board: Final = self.rules.board
        self.stay: Final = Matchup(self.board)  # The two active Pokémon.
        self.matchup: Final = Matchup(self.board)  # Any two, for whoever needs them next.
        self.our_past = Recall(0)
        self.their_past = Recall(1)
        self.our_records: Final = [Record() for _ in range(TEAM)]
        self.their_records: Final = [Record() for _ in range(TEAM)]
        self.unseen = unseen_beside([])
        self.answer: Piece | None = None  # The foe that is likeliest to come in, if any does.
        self.answer_came_before = False
        self.best_score = 0.0
        self._scores: dict[int, float] = {}
        self._foes_seen: i64 = 0

    def update(self) -> None:
        view, board = self.view, self.board
        self._scores, self.best_score = self.rules.scores(), NO_ESCAPE
        for score in self._scores.values():
            self.best_score = max(self.best_score, score)
        if self.our_past.side != view.side:
            self.our_past, self.their_past = self.their_past, self.our_past
        self.our_past.catch_up(view.chronicle)
        self.their_past.catch_up(view.chronicle)
        if self._foes_seen != len(view.foe.team) and board.unseen > 0:
            self._foes_seen = len(view.foe.team)
            self.unseen = unseen_beside([species_of(foe) for foe in board.foes])
        self._fight_all()
        self._recall_answer()
        if self.both_stand():
            self.stay.face(board.active(), board.foe())
            self.stay.expect_attack()

    def both_stand(self) -> bool:
        return self.board.active().hp > 0.0 and self.board.foe().hp > 0.0

    def write_score(self, action: i64, out: Writer) -> None:
        """What `rules` makes of an action, beside its favourite: four inputs."""
        score = self._scores.get(action)
        if score is None:
            out.skip(4)
            return
        shortfall = self.best_score - score
        out.flag(True)
        out.flag(shortfall == 0.0)
        out.put(-shortfall)
        out.put(0.08 / (0.08 + shortfall))

    def entries(self, foe: Piece) -> tuple[i64, i64]:
        """How often a foe has come in on our active Pokémon, and on which turn it last did."""
        count: i64 = 0
        last: i64 = 0
        ours = species_of(self.board.active())
        for entry in self.their_past.of(species_of(foe)).entries:
            if entry.facing is ours:
                count, last = count + 1, entry.turn
        return count, last

    def _fight_all(self) -> None:
        board, matchup = self.board, self.matchup
        for place in range(TEAM):
            self.our_records[place].clear()
            self.their_records[place].clear()
        self.answer, least_edge = None, 0.0
        for mine in board.mine:
            for theirs in board.foes:
                if mine.hp > 0.0 and theirs.hp > 0.0:
                    matchup.face(mine, theirs)
                    edge = self._note(mine, theirs, matchup.me_before, matchup.foe_before)
                    is_entrant = mine.is_active() and not theirs.is_active()
                    if is_entrant and (self.answer is None or edge < least_edge):
                        self.answer, least_edge = theirs, edge
        _credit_sole_wins(self.our_records)
        _credit_sole_wins(self.their_records)

    def _note(self, mine: Piece, theirs: Piece, me: Fighter, foe: Fighter) -> float:
        ours, its = self.our_records[mine.place], self.their_records[theirs.place]
        edge = fight(me, foe)
        ours.add(me, foe, edge, its)
        its.add(foe, me, -edge, ours)
        if traps(mine.now, theirs.now):
            ours.trapping_edge = max(ours.trapping_edge, edge)
            its.trapped_edge = min(its.trapped_edge, -edge)
        if traps(theirs.now, mine.now):
            its.trapping_edge = max(its.trapping_edge, -edge)
            ours.trapped_edge = min(ours.trapped_edge, edge)
        return edge

    def _recall_answer(self) -> None:
        """Whoever last came in on our active Pokémon is likelier than whoever best could."""
        latest: i64 = 0
        for foe in self.board.foes:
            if foe.hp > 0.0 and not foe.is_active():
                _, turn = self.entries(foe)
                if turn > latest:
                    self.answer, latest = foe, turn
        self.answer_came_before = latest > 0


def species_of(piece: Piece) -> Species:
    return piece.seen.species


def _credit_sole_wins(records: list[Record]) -> None:
    for record in records:
        check = record.beaten_by
        if check is not None and record.losses == 1:
            check.sole_wins += 1
