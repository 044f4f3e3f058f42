"""What the inputs are worked out from: the Board, the scores of `rules`, and the battle so far."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.view import SideView, View
from crucible.pilots.net import traits
from crucible.pilots.net.fights import Fights, add_fight, credit_sole_wins
from crucible.pilots.net.layout import Writer
from crucible.pilots.rules.board import Board, Piece
from crucible.pilots.rules.chooser import Rules
from crucible.pilots.rules.matchup import NO_ESCAPE, Matchup
from crucible.pilots.rules.weights import TUNED
from crucible.sets.belief.belief import Beliefs
from crucible.sets.belief.history import History, PokemonHistory, SideHistory

_LOW_PP: Final = 8


class BeliefBoard(Board):
    """The Board of `rules`, with each foe as the Belief has it."""

    def __init__(self, view: View, history: History) -> None:
        super().__init__(view, TUNED)
        self.beliefs: Final = Beliefs(view, history, looks_back=False)
        self._history: Final = history

    def update(self) -> None:
        self._history.follow(self.view.chronicle)
        self.beliefs.update()
        super().update()

    def study(self, foe: Piece) -> bool:
        belief = self.beliefs.of(foe.place)
        foe.attack, foe.sp_attack, foe.speed = belief.attack, belief.sp_attack, belief.speed
        foe.defense, foe.sp_defense = belief.defense, belief.sp_defense
        if belief.profile is foe.profile:
            return False
        foe.take_for(belief.profile)
        return True


class Member:
    """What the inputs say of one Pokémon: what it is, what it has done, and how it would fare.

    Most of the inputs' time goes in waiting for memory, so this keeps what they need at hand.
    """

    def __init__(self, piece: Piece, history: PokemonHistory) -> None:
        self.piece: Final = piece
        self.history: Final = history
        self.fights: Final = Fights()
        self.traits = traits.of_pokemon(piece.profile)
        self._profile = piece.profile
        self.moves_shown: i64 = 0
        self.lack_of_healing = 0.0  # How near it is to running out of PP for that,
        self.lack_of_attacks = 0.0  # and for an attack.
        self._counted_at: i64 = -1  # Its history's `changes`, when those were worked out.
        self.edge_on_answer = 0.0  # Of one of ours.

    def update(self) -> None:
        """Take in what has changed."""
        piece = self.piece
        if piece.profile is not self._profile:
            self._profile, self.traits = piece.profile, traits.of_pokemon(piece.profile)
            self._counted_at = -1
        if piece.is_active() or self._counted_at != self.history.changes:
            self._count_pp()
            self._counted_at = -1 if piece.is_active() else self.history.changes

    def pp_left(self, slot: i64) -> i64:
        """As a request gave it, or else by counting."""
        seen = self.piece.seen
        if slot < len(seen.pp):
            return seen.pp[slot]
        move = seen.moves[slot]
        return max(move.max_pp - self.history.spent.get(move.plain, 0), 0)

    def _count_pp(self) -> None:
        moves = self.piece.seen.moves
        self.moves_shown = len(self.history.moves)
        self.lack_of_healing = self.lack_of_attacks = 0.0
        for slot in range(len(moves)):
            lack = 1.0 - float(self.pp_left(slot)) / float(_LOW_PP)
            if lack > 0.0:
                purpose = purpose_of(moves[slot])
                if purpose in (Purpose.RECOVER, Purpose.REST, Purpose.WISH):
                    self.lack_of_healing = max(self.lack_of_healing, lack)
                elif purpose is Purpose.ATTACK:
                    self.lack_of_attacks = max(self.lack_of_attacks, lack)


class Party:
    """One side's Pokémon, and its past."""

    def __init__(self, view: SideView, pieces: list[Piece], past: SideHistory) -> None:
        self.view: Final = view
        self.members: Final[list[Member]] = []
        self.fights: Final[list[Fights]] = []  # Each member's.
        self.past = past
        self._pieces: Final = pieces

    def update(self, past: SideHistory) -> None:
        self.past = past  # A View has no side until it is first filled in.
        for place in range(len(self.members), len(self._pieces)):
            piece = self._pieces[place]
            self.members.append(Member(piece, past.of(piece.seen.species)))
            self.fights.append(self.members[place].fights)
        for member in self.members:
            member.fights.clear()
            if member.piece.hp > 0.0:
                member.update()

    def active(self) -> Member:
        return self.members[self.view.place]


class Situation:
    """One side's, in one battle. After `update` it depends on the View alone."""

    def __init__(self, view: View, history: History) -> None:
        self.view: Final = view
        self._history: Final = history
        self.board: Final = BeliefBoard(view, history)
        self.rules: Final = Rules(view, TUNED, self.board)
        self.stay: Final = Matchup(self.board)  # The two active Pokémon.
        self.matchup: Final = Matchup(self.board)  # Any two, for whoever needs them next.
        self.ours: Final = Party(view.me, self.board.mine, history.sides[0])
        self.theirs: Final = Party(view.foe, self.board.foes, history.sides[1])
        self.unseen = traits.of_unseen(self.board.beliefs.unseen)
        self.both_stand = False  # Neither active Pokémon has fainted.
        self.answer: Piece | None = None  # The foe that is likeliest to come in, if any does.
        self.answer_came_before = False
        self.best_score = 0.0
        self._scores: dict[int, float] = {}

    def update(self) -> None:
        view, board = self.view, self.board
        self._scores, self.best_score = self.rules.scores(), NO_ESCAPE
        for score in self._scores.values():
            self.best_score = max(self.best_score, score)
        self.ours.update(self._history.sides[view.side])
        self.theirs.update(self._history.sides[1 - view.side])
        self.unseen = traits.of_unseen(board.beliefs.unseen)
        self._fight_all()
        self.both_stand = board.active().hp > 0.0 and board.foe().hp > 0.0
        if self.both_stand:
            self.stay.face(board.active(), board.foe())
            self.stay.expect_attack()

    def forget(self, known: i64) -> None:
        """For a battle that is wound back to when only `known` foes had appeared."""
        if len(self.view.foe.team) > known:
            self.board.forget(known)
            del self.theirs.members[known:]
            del self.theirs.fights[known:]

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

    def _fight_all(self) -> None:
        active = self.ours.active()
        self.answer = None
        self._fight_each(active)
        self._choose_answer(active)
        for mine in self.ours.members:
            if mine is not active:
                self._fight_each(mine)
        credit_sole_wins(self.ours.fights, self.theirs.fights)

    def _fight_each(self, mine: Member) -> None:
        if mine.piece.hp > 0.0:
            for theirs in self.theirs.members:
                if theirs.piece.hp > 0.0:
                    self.matchup.face(mine.piece, theirs.piece)
                    edge = add_fight(self.matchup, mine.fights, theirs.fights)
                    if theirs.piece is self.answer:
                        mine.edge_on_answer = edge

    def _choose_answer(self, active: Member) -> None:
        """Whoever last came in on our active Pokémon, or else whoever best could."""
        latest: i64 = 0
        best: Member | None = None
        for foe in self.theirs.members:
            if foe.piece.hp > 0.0 and not foe.piece.is_active():
                turn = foe.history.last_entry(active.piece.seen.species)
                if turn > latest:
                    best, latest = foe, turn
                elif latest == 0 and foe.fights.count > 0:
                    edge = foe.fights.edge_on_active
                    best = foe if best is None or edge > best.fights.edge_on_active else best
        self.answer_came_before = latest > 0
        if best is not None:
            self.answer, active.edge_on_answer = best.piece, -best.fights.edge_on_active
