"""A Pokémon's row of inputs: what it is, how it stands, and how it would fare."""

from typing import Final

from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.species import Species
from crucible.dex.types import GROUND
from crucible.dex.view import SWITCH
from crucible.pilots.net.layout import Writer
from crucible.pilots.net.situation import Member, Situation
from crucible.pilots.rules.board import Piece, traps
from crucible.pilots.rules.disruption import THUNDER_WAVE
from crucible.pilots.rules.fight import Fighter, fight
from crucible.pilots.rules.matchup import Matchup, ko_chance, locked_move, waking_chance
from crucible.pilots.rules.position import spikes_damage
from crucible.sets.belief.belief import Belief

_AGAINST_ACTIVE: Final = 11  # Inputs.
_NEAR: Final = 1.001  # Less than a point of Speed.


def write_ours(situation: Situation, member: Member, out: Writer) -> None:
    view, board, matchup, piece = situation.view, situation.board, situation.matchup, member.piece
    _write_condition(situation, member, True, out)
    out.flag(piece.is_active() or _has_appeared(piece, view.chronicle.appeared[view.side]))
    member.fights.write(out)

    foe, order = board.foe(), 0.0
    if foe.hp > 0.0:
        matchup.face(piece, foe)
        order = _sure_order(matchup, board.beliefs.of(foe.place))
        _write_matchup(matchup, member, True, out)
        aimed = situation.stay.attack if situation.both_stand else None
        hit = 0.0 if aimed is None else matchup.hit_from(aimed)
        out.put(hit)
        out.put(ko_chance(hit, piece.hp - _entry_damage(piece)))
        out.put(_status_risk(piece, foe))
    else:
        out.skip(_AGAINST_ACTIVE + 3)

    answer = situation.answer
    if answer is not None:
        out.put(0.6 * member.edge_on_answer)
        out.flag(traps(piece.now, answer.now))
    else:
        out.skip(2)
    out.put(2.0 * float(board.unseen) * situation.unseen.chance_to_trap(piece.now))
    situation.write_score(SWITCH + piece.place, out)
    out.skip(2)
    out.put(order)


def write_theirs(situation: Situation, member: Member, out: Writer) -> None:
    """Its last inputs, which mean other things in one of ours, come after room for those."""
    piece = member.piece
    _write_condition(situation, member, False, out)
    out.flag(piece.seen.item is not Item.UNKNOWN)
    member.fights.write(out)

    mine, belief, order = situation.board.active(), situation.board.beliefs.of(piece.place), 0.0
    if mine.hp > 0.0:
        situation.matchup.face(mine, piece)
        order = -_sure_order(situation.matchup, belief)
        _write_matchup(situation.matchup, member, False, out)
        out.skip(2)
        out.put(_status_risk(piece, mine))
    else:
        out.skip(_AGAINST_ACTIVE + 3)
    out.skip(7)
    out.count(member.history.count_entries(mine.seen.species), 3)
    out.flag(piece is situation.answer)
    out.put(order)
    out.put(3.0 * (piece.attack - 1.0))
    out.put(3.0 * (piece.sp_attack - 1.0))
    out.put(3.0 * (piece.defense - 1.0))
    out.put(3.0 * (piece.sp_defense - 1.0))
    out.put(3.0 * (piece.speed - 1.0))
    out.put(belief.chance_of(Item.CHOICE_BAND))


def _sure_order(matchup: Matchup, belief: Belief) -> float:
    """1 if ours cannot be the slower, -1 if it cannot be the faster, and otherwise 0."""
    stat = float(matchup.theirs.now.speed) * belief.speed
    to_tie = stat * matchup.me_before.speed / max(matchup.foe_before.speed, 1.0)
    return float(belief.fastest <= to_tie * _NEAR) - float(belief.slowest * _NEAR >= to_tie)


def _has_appeared(piece: Piece, appeared: list[Species]) -> bool:
    """`in` would compare them by a slower way."""
    return any(species is piece.seen.species for species in appeared)


def _write_condition(situation: Situation, member: Member, is_ours: bool, out: Writer) -> None:
    piece = member.piece
    now, seen, weather = piece.now, piece.seen, situation.board.weather_on(piece)
    out.flag(True)  # The network looks here for whether the row is filled.
    out.copy(member.traits)
    out.flag(is_ours)
    out.flag(piece.is_active())
    out.put(piece.hp)
    out.put(max(1.0 - 3.0 * piece.hp, 0.0))
    on_entry = _entry_damage(piece)
    out.flag(piece.hp <= on_entry)
    out.put(4.0 * on_entry)
    out.put(0.5 * (float(now.item is Item.LEFTOVERS) - float(now.is_hurt_by(weather))))

    status = now.status
    is_poisoned = status is Status.TOXIC or status is Status.POISON
    out.flag(status is Status.BURN)
    out.flag(status is Status.PARALYSIS)
    out.put(0.7 + 0.1 * float(seen.toxic_turns) if is_poisoned else 0.0)
    out.flag(status is Status.FREEZE)
    out.flag(status is Status.SLEEP)
    out.flag(seen.resting)
    out.put(waking_chance(piece) if status is Status.SLEEP else 0.0)
    out.put(0.3 * float(seen.turns_asleep))

    out.put(member.lack_of_healing)
    out.put(member.lack_of_attacks)
    out.count(member.moves_shown, 4)


def _write_matchup(matchup: Matchup, member: Member, is_ours: bool, out: Writer) -> None:
    """Against the other side's active Pokémon: `_AGAINST_ACTIVE` inputs."""
    own, other = (matchup.mine, matchup.theirs) if is_ours else (matchup.theirs, matchup.mine)
    fighter: Fighter = matchup.me_before if is_ours else matchup.foe_before
    opponent: Fighter = matchup.foe_before if is_ours else matchup.me_before
    hp = own.hp - _entry_damage(own)
    dealt, taken = fighter.hit(), opponent.hit()
    out.put(dealt)
    out.put(taken)
    out.put(_ko_chance(matchup, is_ours, other.hp))
    out.put(_ko_chance(matchup, not is_ours, hp))
    out.put(ko_chance(2.0 * dealt, other.hp - opponent.drift))
    out.put(ko_chance(2.0 * taken, hp + fighter.drift))
    # A foe's Speed is a guess, so a near thing is left in doubt.
    out.put(min(max(8.0 * (fighter.speed / max(opponent.speed, 1.0) - 1.0), -1.0), 1.0))
    out.put(0.6 * member.fights.edge_on_active)
    fighter.hp = max(hp - taken + fighter.drift, 0.0)
    out.put(0.6 * fight(fighter, opponent) if fighter.hp > 0.0 else -1.0)
    out.flag(traps(own.now, other.now))
    out.flag(traps(other.now, own.now))


def _ko_chance(matchup: Matchup, by_ours: bool, hp: float) -> float:
    """By any attack that it may have, other than Explosion."""
    user, target = (matchup.mine, matchup.theirs) if by_ours else (matchup.theirs, matchup.mine)
    prospect = matchup.mine.prospect(matchup.theirs)
    hardest = prospect.hardest_dealt if by_ours else prospect.hardest_taken
    hardest *= max(max(user.attack / target.defense, user.sp_attack / target.sp_defense), 1.0)
    if ko_chance(hardest, hp) == 0.0 and not _may_hit_harder(user, target):
        return 0.0
    locked: Move | None = locked_move(user)
    survival = 1.0
    for attack in user.kit.attacks:
        move = attack.move
        if not move.explodes and (locked is None or move.plain is locked):
            dealt = matchup.hit_with(move) if by_ours else matchup.hit_from(move)
            survival *= 1.0 - min(attack.weight, attack.chance) * ko_chance(dealt, hp)
    return 1.0 - survival


def _may_hit_harder(user: Piece, target: Piece) -> bool:
    """Than it would with both at their best."""
    now, boosts, defences = user.now, user.now.boosts, target.now.boosts
    if user.hp < 0.35 or now.flash_fire or now.status is not Status.NONE:
        return True
    is_raised = max(boosts.attack, boosts.sp_attack) > 0
    return is_raised or min(defences.defense, defences.sp_defense) < 0


def _status_risk(piece: Piece, foe: Piece) -> float:
    move = foe.kit.status_move
    if move is None or piece.now.status is not Status.NONE or is_proof_against(piece, move):
        return 0.0
    return foe.kit.status_chance


def is_proof_against(piece: Piece, status_move: Move) -> bool:
    now = piece.now
    if status_move is THUNDER_WAVE and now.has_type(GROUND):
        return True
    return now.is_immune_to(status_move.status)


def _entry_damage(piece: Piece) -> float:
    is_spared = piece.is_active() or not piece.now.is_grounded()
    return 0.0 if is_spared else spikes_damage(piece.side.spikes)
