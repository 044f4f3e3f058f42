"""A row of inputs for each of our active Pokémon's moves: what it is, and what it would do."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.stats import Boosts
from crucible.dex.types import GRASS
from crucible.pilots.net import traits
from crucible.pilots.net.layout import MOVE_WIDTH, MOVES, Writer
from crucible.pilots.net.pokemon import is_proof_against
from crucible.pilots.net.situation import Member, Situation
from crucible.pilots.rules.attacks import DOOM_DESIRE, FUTURE_SIGHT
from crucible.pilots.rules.board import Piece
from crucible.pilots.rules.fight import fight
from crucible.pilots.rules.matchup import Matchup, ko_chance
from crucible.pilots.rules.support import BELLY_DRUM, REFLECT, boosts_of
from crucible.sets.profile import FAKE_OUT, FOCUS_PUNCH, RAPID_SPIN, typical

_RECENT: Final = 4  # Of a Pokémon's own moves.


class _Reach:
    """What one move would do to each foe that has been seen."""

    def __init__(self) -> None:
        self.on_active = 0.0  # Damage, or 1 for another move that would land.
        self.on_answer = 0.0
        self.on_bench = 0.0  # Summed.
        self.least = 0.0
        self.ko = 0.0  # The best chance, on the bench.
        self.gain = 0.0  # What its boosts add to the edge in each fight, summed.
        self.overtaken: i64 = 0

    def clear(self) -> None:
        self.on_active = self.on_answer = self.on_bench = self.ko = self.gain = 0.0
        self.least, self.overtaken = 1.0, 0


class MoveRows:
    def __init__(self, situation: Situation) -> None:
        self._situation: Final = situation
        self._reaches: Final = [_Reach() for _ in range(MOVES)]

    def write(self, out: Writer) -> None:
        situation, start = self._situation, out.at
        mine = situation.board.active()
        if mine.hp > 0.0:
            benched = self._try_on_each_foe(mine)
            for slot in range(len(mine.seen.moves)):
                out.move_to(start + slot * MOVE_WIDTH)
                self._write_use(situation.ours.active(), slot, out)
                self._write_effect(mine.seen.moves[slot], self._reaches[slot], benched, out)

    def _try_on_each_foe(self, mine: Piece) -> i64:
        """Returns how many of them are on the bench."""
        situation, matchup, moves = self._situation, self._situation.matchup, mine.seen.moves
        benched: i64 = 0
        for reach in self._reaches:
            reach.clear()
        for foe in situation.board.foes:
            if foe.hp > 0.0:
                benched += i64(not foe.is_active())
                matchup.face(mine, foe)
                for slot in range(len(moves)):
                    _try(matchup, moves[slot], self._reaches[slot], foe is situation.answer)
        return benched

    def _write_use(self, mine: Member, slot: i64, out: Writer) -> None:
        view, history, move = self._situation.view, mine.history, mine.piece.seen.moves[slot]
        out.copy(traits.of_move(move))
        out.flag(view.is_usable(slot))
        self._situation.write_score(slot, out)
        pp = mine.pp_left(slot)
        out.count(pp, 32)
        out.count(max(6 - pp, 0), 5)
        out.flag(any(each is move.plain for each in history.moves))
        out.flag(move.plain is view.me.last_move)
        repeats: i64 = 0
        for index in range(max(history.uses - _RECENT, 0), history.uses):
            repeats += i64(history.chosen[index] is move.plain)
        out.count(repeats, _RECENT)

    def _write_effect(self, move: Move, reach: _Reach, benched: i64, out: Writer) -> None:
        situation, board, stay = self._situation, self._situation.board, self._situation.stay
        attacks, answer = purpose_of(move) is Purpose.ATTACK, situation.answer
        if situation.both_stand:
            leads = move.priority > 0 or (
                move.priority == 0 and stay.me_before.speed > stay.foe_before.speed
            )
            dealt = reach.on_active if attacks else 0.0
            ko = 0.0 if situation.view.foe.substitute else ko_chance(dealt, stay.theirs.hp)
            out.put(dealt)
            out.put(ko)
            out.put(ko if leads else 0.0)
            out.put(ko_chance(2.0 * dealt, stay.theirs.hp + stay.foe_before.drift))
            out.flag(dealt >= 0.25)  # It breaks a Substitute.
            out.flag(leads)
            out.put(0.0 if leads else stay.ko_risk(stay.mine.hp))
            out.flag(reach.on_active == 0.0 or _is_pointless(stay, move))
            out.put(_payoff(stay, move))
            out.put(_undone(stay, move))
        else:
            out.skip(10)

        out.put(reach.on_answer if attacks else 0.0)
        out.put(ko_chance(reach.on_answer, answer.hp) if attacks and answer is not None else 0.0)
        out.flag(answer is not None and reach.on_answer == 0.0)
        out.put(reach.on_bench / float(max(benched, 1)))
        out.put(reach.least if benched > 0 else 0.0)
        out.put(reach.ko)
        out.put(reach.gain / float(benched + 1))
        out.count(reach.overtaken, 3)
        if board.unseen > 0:
            out.put(situation.unseen.damage_from(board.active().now, typical(move)))
            is_spin = move is RAPID_SPIN or move.explodes
            out.put(2.0 * float(board.unseen) * situation.unseen.chance_of_ghost() * float(is_spin))


def _try(matchup: Matchup, move: Move, reach: _Reach, is_answer: bool) -> None:
    foe, purpose = matchup.theirs, purpose_of(move)
    attacks = purpose is Purpose.ATTACK
    effect = matchup.hit_with(typical(move)) if attacks else float(_lands(matchup, move))
    if foe.is_active():
        reach.on_active = effect
    else:
        reach.on_bench += min(effect, 1.0)
        reach.least = min(reach.least, effect)
        reach.ko = max(reach.ko, ko_chance(effect, foe.hp) if attacks else 0.0)
        reach.on_answer = effect if is_answer else reach.on_answer
    if purpose is Purpose.SET_UP:
        matchup.reset()
        matchup.boost_me(boosts_of(move))
        reach.gain += fight(matchup.me, matchup.foe) - fight(matchup.me_before, matchup.foe_before)
        was_slower = matchup.me_before.speed <= matchup.foe.speed
        reach.overtaken += i64(was_slower and matchup.me.speed > matchup.foe.speed)


def _lands(matchup: Matchup, move: Move) -> bool:
    """Whether a move that is no attack would have its effect on this foe."""
    foe, side, purpose = matchup.theirs, matchup.view.foe, purpose_of(move)
    is_shielded = foe.is_active() and side.substitute and not move.passes_substitute
    if move.sound and foe.now.ability is Ability.SOUNDPROOF:
        return False
    if purpose is Purpose.STATUS or purpose is Purpose.YAWN:
        sleeps = purpose is Purpose.YAWN or move.status is Status.SLEEP
        if is_shielded or side.safeguard or (sleeps and has_sleeper(matchup.board.foes)):
            return False
        return foe.now.status is Status.NONE and not is_proof_against(foe, move)
    if purpose is Purpose.LEECH_SEED:
        return not (is_shielded or foe.now.has_type(GRASS) or (foe.is_active() and side.seeded))
    if purpose in (Purpose.WEAKEN, Purpose.CONFUSE, Purpose.TRAP, Purpose.PAIN_SPLIT):
        return not is_shielded
    return True


def has_sleeper(pieces: list[Piece]) -> bool:
    """One that counts for the Sleep Clause."""
    return any(each.now.status is Status.SLEEP and not each.seen.resting for each in pieces)


def _is_pointless(stay: Matchup, move: Move) -> bool:
    """Whether it would fail as things stand, whoever the foe is."""
    view, board, mine = stay.view, stay.board, stay.mine
    match purpose_of(move):
        case Purpose.ATTACK:
            if move is FUTURE_SIGHT or move is DOOM_DESIRE:
                return view.foe.doom is not None
            return move is FAKE_OUT and view.me.last_move is not None
        case Purpose.SPIKES:
            return view.foe.spikes == 3 or board.foes_left == 1
        case Purpose.RECOVER | Purpose.REST:
            return mine.hp == 1.0
        case Purpose.WISH:
            return view.me.wish
        case Purpose.SUBSTITUTE:
            return view.me.substitute or mine.hp <= 0.25
        case Purpose.SET_UP:
            is_too_hurt = move is BELLY_DRUM and mine.hp <= 0.5
            return is_too_hurt or not _has_room(mine.now.boosts, boosts_of(move))
        case Purpose.PHAZE:
            return board.foes_left == 1 or view.foe.rooted
        case Purpose.BATON_PASS:
            return board.mine_left == 1
        case Purpose.SLEEP_TALK:
            return mine.now.status is not Status.SLEEP
        case Purpose.SCREEN:
            return view.me.reflect if move is REFLECT else view.me.light_screen
        case Purpose.WEATHER:
            return view.weather is move.weather
        case Purpose.TRAP:
            return view.foe.held
        case Purpose.PERISH_SONG:
            return view.foe.perish_count > 0
        case Purpose.YAWN:
            return view.foe.drowsy
        case Purpose.CONFUSE:
            return view.foe.confused
        case Purpose.ENCORE:
            return view.foe.encored or view.foe.last_move is None
        case Purpose.REFRESH | Purpose.CURE_TEAM:
            return _payoff(stay, move) == 0.0
    return False


def _has_room(had: Boosts, change: Boosts) -> bool:
    """Whether any stat that it raises is below the top."""
    return (
        (change.attack > 0 and had.attack < 6)
        or (change.defense > 0 and had.defense < 6)
        or (change.sp_attack > 0 and had.sp_attack < 6)
        or (change.sp_defense > 0 and had.sp_defense < 6)
        or (change.speed > 0 and had.speed < 6)
        or (change.evasion > 0 and had.evasion < 6)
    )


def _payoff(stay: Matchup, move: Move) -> float:
    """How much there is for it to do: HP to restore, Spikes to clear, boosts to erase."""
    view, board, mine = stay.view, stay.board, stay.mine
    match purpose_of(move):
        case Purpose.ATTACK:
            clears = move is RAPID_SPIN and stay.hit_with(move) > 0.0
            return float(view.me.spikes * (board.mine_left - 1)) / 8.0 if clears else 0.0
        case Purpose.SPIKES:
            grounded = 0.7 * float(board.unseen)
            for foe in board.foes:
                grounded += float(foe.hp > 0.0 and foe.now.is_grounded())
            return grounded / 4.0 if view.foe.spikes < 3 else 0.0
        case Purpose.RECOVER | Purpose.WISH:
            return min(1.0 - mine.hp, 0.5) * 2.0
        case Purpose.REST:
            return 1.0 - mine.hp + 0.3 * float(mine.now.status is not Status.NONE)
        case Purpose.PHAZE | Purpose.HAZE:
            return float(stay.theirs.now.boosts.total()) / 3.0 + 0.4 * float(view.foe.substitute)
        case Purpose.BATON_PASS:
            return float(mine.now.boosts.total()) / 3.0 + 0.4 * float(view.me.substitute)
        case Purpose.REFRESH:
            return float(mine.now.status is not Status.NONE)
        case Purpose.CURE_TEAM:
            ailing = 0.0
            for piece in board.mine:
                ailing += float(piece.hp > 0.0 and piece.now.status is not Status.NONE)
            return ailing / 2.0
        case Purpose.PAIN_SPLIT:
            return float(stay.theirs.now.hp - mine.now.hp) / float(mine.now.max_hp)
    return 0.0


def _undone(stay: Matchup, move: Move) -> float:
    """The chance that the active foe has the move or ability that answers it."""
    foe, kit = stay.theirs, stay.theirs.kit
    match purpose_of(move):
        case Purpose.SPIKES:
            return kit.spin
        case Purpose.SET_UP | Purpose.SUBSTITUTE | Purpose.TRAP | Purpose.PERISH_SONG:
            return kit.phaze
        case Purpose.STATUS:
            return 1.0 if foe.now.ability is Ability.NATURAL_CURE else max(kit.cure, kit.rest)
        case Purpose.ATTACK:
            if move is RAPID_SPIN:
                return kit.spikes
            if move.explodes or move is FOCUS_PUNCH:
                return kit.protect
            return 0.0 if move.special else kit.counter
    return 0.0
