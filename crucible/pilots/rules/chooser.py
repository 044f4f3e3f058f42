"""The Pilot `rules`: score every option by its consideration, and take the best.

A move is scored twice, as if the foe stays and attacks and as if it switches to its best answer,
and the two are weighed by how likely it is to leave. So a move that is good either way wins.
"""

from typing import Final

from mypy_extensions import i64, u64

from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.scramble import GOLDEN, MASK, scrambled
from crucible.dex.stats import Boosts
from crucible.dex.view import SWITCH, Ask, Chooser, View
from crucible.pilots.rules import attacks, disruption, support, switching
from crucible.pilots.rules.board import Board, Piece
from crucible.pilots.rules.fight import fight
from crucible.pilots.rules.matchup import NO_ESCAPE, Matchup, waking_chance
from crucible.pilots.rules.weights import TUNED, Weights
from crucible.sets.profile import PURSUIT, SNORE

VERSION: Final = 3  # Raise it with any change in how this Pilot plays.


class Rules(Chooser):
    """The Pilot for one side of one battle. Its choice depends on the View alone."""

    def __init__(self, view: View, weights: Weights = TUNED, board: Board | None = None) -> None:
        self._view: Final = view
        self._weights: Final = weights
        self.board: Final = board or Board(view, weights)
        self._stay: Final = Matchup(self.board)  # Our active Pokémon against the foe's.
        self._leave: Final = Matchup(self.board)  # Ours against the foe's likeliest switch-in.
        self._entry: Final = Matchup(self.board)  # One from our bench against the foe's.
        self._scratch: Final = Boosts()
        self.leaving = 0.0  # The chance that the foe switches.
        self._best: i64 = 0
        self._best_score = NO_ESCAPE
        self._scores: dict[int, float] | None = None

    def choose(self) -> i64:
        view = self._view
        self.board.update()
        self._best, self._best_score = -1, NO_ESCAPE
        if view.ask is Ask.TURN:
            self._consider_turn()
        else:
            self._consider_replacements()
        return max(self._best, 0)

    def scores(self) -> dict[int, float]:
        """Of each action that it would consider. `choose` takes the highest."""
        scores: dict[int, float] = {}
        self._scores = scores
        self.choose()
        self._scores = None
        return scores

    def _consider_replacements(self) -> None:
        board, view, entry = self.board, self._view, self._entry
        foe = board.foe() if board.foe().hp > 0.0 else self._likely_replacement()
        passed = view.ask is Ask.RECIPIENT
        aimed: Move | None = None
        foe_acts = 0.0
        if passed and foe.is_active():
            self._stay.face(board.active(), foe)
            if self._stay.me_before.speed > self._stay.foe_before.speed:
                self._stay.expect_attack()
                aimed, foe_acts = self._stay.attack, self._stay.foe_acts
        for piece in board.mine:
            if switching.is_benched(piece):
                entry.face(piece, foe)
                self._offer(SWITCH + piece.place, switching.arrive(entry, aimed, foe_acts, passed))

    def _consider_turn(self) -> None:
        board, view, stay = self.board, self._view, self._stay
        stay.face(board.active(), board.foe())
        stay.expect_attack()
        self._expect_switch()
        self._consider_switches()

        moves = board.active().seen.moves
        if view.usable == 0:
            self._offer(0, stay.waste())
        guard: i64 = -1
        for slot, move in enumerate(moves):
            if view.is_usable(slot):
                if purpose_of(move) is Purpose.PROTECT:
                    guard = slot
                else:
                    self._offer(slot, self._score_if_awake(move))
        if guard >= 0:
            otherwise = self._best_score if self._best >= 0 else stay.waste()
            awake = board.active().now.status not in (Status.SLEEP, Status.FREEZE)
            self._offer(guard, support.protect(stay, otherwise) if awake else stay.waste() - 0.05)

    def _consider_switches(self) -> None:
        """Offer each switch, and note the best way out and the best revenge for the moves' sake."""
        stay, entry = self._stay, self._entry
        departure = switching.depart(stay, False)
        stay.revenge = NO_ESCAPE if self.board.mine_left > 1 else 0.0
        for piece in self.board.mine:
            if not switching.is_benched(piece):
                continue
            entry.face(piece, stay.theirs)
            stay.revenge = max(stay.revenge, fight(entry.me_before, entry.foe_before))
            if self._view.can_switch:
                score = departure + switching.arrive(entry, stay.attack, stay.foe_acts, False)
                stay.escape = max(stay.escape, score)
                if self.leaving > 0.0:
                    entry.face(piece, self._leave.theirs)
                    double = departure + switching.arrive(entry, None, 0.0, False)
                    self._leave.escape = max(
                        self._leave.escape, double - self._weights.double_switch
                    )
                    score += self.leaving * (double - score)
                self._offer(SWITCH + piece.place, score)

    def _expect_switch(self) -> None:
        """A foe that is losing tends to leave, the more so if it has often switched."""
        board, view, stay, weights = self.board, self._view, self._stay, self._weights
        self.leaving = 0.0
        advantage = fight(stay.me_before, stay.foe_before)
        if advantage < weights.at_ease or stay.foe_is_stuck() or view.foe.recharging:
            return
        answer, answer_edge = board.stranger, weights.stranger_edge if board.unseen > 0 else 9.0
        for foe in board.foes:
            if switching.is_benched(foe):
                edge = stay.mine.prospect(foe).edge + 0.5 * (1.0 - foe.hp)
                if edge < answer_edge:
                    answer, answer_edge = foe, edge
        if answer_edge < advantage:
            habit = min((float(view.foe.switches) + 1.0) / (0.2 * float(view.turn) + 1.5), 1.2)
            need = min(advantage / weights.plainly_losing, 1.0)
            health = stay.theirs.hp + weights.hurt_foe_leaves * (1.0 - stay.theirs.hp)
            wish = weights.foe_switches * habit * need * health * self._freedom()
            self.leaving = min(max(wish, 0.0), 0.95)
            self._leave.face(stay.mine, answer)

    def _freedom(self) -> float:
        """A foe that has just come in, or has boosted, meant to be here."""
        foe, weights = self._view.foe, self._weights
        freedom = 1.0 - weights.new_foe_stays if foe.switch_streak > 0 else 1.0
        return freedom * (1.0 - weights.boosted_foe_stays if foe.active.boosts.total() > 0 else 1.0)

    def _likely_replacement(self) -> Piece:
        board = self.board
        if board.unseen == 0:
            for foe in board.foes:
                if foe.hp > 0.0:
                    return foe
        return board.stranger

    def _score_if_awake(self, move: Move) -> float:
        """A move's score, allowing for sleep and ice."""
        mine, stay = self._stay.mine, self._stay
        talks = purpose_of(move) is Purpose.SLEEP_TALK
        if mine.now.status is Status.SLEEP:
            acts = 1.0 - waking_chance(mine) if talks or move is SNORE else waking_chance(mine)
        elif mine.now.status is Status.FREEZE:
            acts = 0.2
        else:
            return stay.waste() - 0.05 if talks else self._score(move)
        waste = stay.waste()
        score = self._score_sleep_talk(move, waste) if talks else self._score(move)
        return waste + max(acts, 0.01) * (score - waste)

    def _score_sleep_talk(self, sleep_talk: Move, waste: float) -> float:
        moves = self._stay.mine.seen.moves
        total = 0.0
        for move in moves:
            if move is not sleep_talk:
                idle = purpose_of(move) in (Purpose.REST, Purpose.PROTECT)
                total += waste if idle else self._score(move)
        return max(total / max(float(len(moves) - 1), 1.0), waste) + 0.03

    def _score(self, move: Move) -> float:
        score = self._score_in(self._stay, move)
        if self.leaving == 0.0:
            return score
        if move is PURSUIT:
            if_leaves = attacks.pursue(self._stay, move) + self._leave.waste()
        else:
            if_leaves = self._score_in(self._leave, move)
        return score + self.leaving * (if_leaves - score)

    def _score_in(self, matchup: Matchup, move: Move) -> float:
        chance = attacks.connects(matchup, move)
        score = self._consideration(matchup, move)
        return score if chance >= 1.0 else chance * score + (1.0 - chance) * matchup.waste()

    def _consideration(self, matchup: Matchup, move: Move) -> float:
        match purpose_of(move):
            case Purpose.ATTACK:
                return attacks.attack(matchup, move)
            case Purpose.COUNTER:
                return attacks.counter(matchup, move)
            case Purpose.STATUS:
                return disruption.inflict(matchup, move)
            case Purpose.SPIKES:
                return disruption.lay_spikes(matchup)
            case Purpose.PHAZE:
                return disruption.phaze(matchup, move)
            case Purpose.LEECH_SEED:
                return disruption.leech_seed(matchup)
            case Purpose.SET_UP:
                return support.set_up(matchup, move, self._scratch)
            case Purpose.RECOVER:
                return support.recover(matchup, move)
            case Purpose.REST:
                return support.rest(matchup)
            case Purpose.WISH:
                return support.wish(matchup)
            case Purpose.SUBSTITUTE:
                return support.substitute(matchup)
            case Purpose.BATON_PASS:
                return self._baton_pass(matchup)
            case Purpose.CURE_TEAM:
                return support.cure_team(matchup)
            case Purpose.REFRESH:
                return support.refresh(matchup)
            case Purpose.SCREEN:
                return support.screen(matchup, move)
            case Purpose.WEATHER:
                return support.change_weather(matchup, move)
            case Purpose.ENDURE:
                return support.endure(matchup)
            case Purpose.HAZE:
                return disruption.haze(matchup, self._scratch)
            case Purpose.TAUNT:
                return disruption.taunt(matchup)
            case Purpose.ENCORE:
                return disruption.encore(matchup)
            case Purpose.WEAKEN:
                return disruption.weaken(matchup, move)
            case Purpose.CONFUSE:
                return disruption.confuse(matchup)
            case Purpose.YAWN:
                return disruption.yawn(matchup)
            case Purpose.PAIN_SPLIT:
                return disruption.pain_split(matchup)
            case Purpose.DESTINY_BOND:
                return disruption.destiny_bond(matchup)
            case Purpose.TRAP:
                return disruption.trap(matchup)
            case Purpose.PERISH_SONG:
                return disruption.perish_song(matchup)
            case Purpose.TRICK:
                return disruption.trick(matchup)
        return matchup.waste() - 0.03

    def _baton_pass(self, matchup: Matchup) -> float:
        """The best recipient's arrival: into the foe's attack if we are faster, else after it."""
        if self.board.mine_left == 1:
            return matchup.waste() - 0.03
        matchup.begin(0)
        foe_acts = matchup.foe_acts if matchup.we_lead else 0.0
        best = NO_ESCAPE
        for piece in self.board.mine:
            if switching.is_benched(piece):
                self._entry.face(piece, matchup.theirs)
                best = max(best, switching.arrive(self._entry, matchup.attack, foe_acts, True))
        return matchup.finish_by_parting(
            best + switching.depart(matchup, True) + self._weights.baton_pass
        )

    def _offer(self, action: i64, score: float) -> None:
        score += self._weights.noise * self._noise(action)
        if self._scores is not None:
            self._scores[action] = score
        if self._best < 0 or score > self._best_score:
            self._best, self._best_score = action, score

    def _noise(self, action: i64) -> float:
        """From 0 to 1, so that close calls go different ways and no loop lasts for ever."""
        step = u64(self._view.turn * 16 + action + 1)
        return float(i64(scrambled((self._view.seed + step * GOLDEN) & MASK) >> 44)) / 1048576.0
