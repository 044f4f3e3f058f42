"""A Pokémon's row of inputs: what it is, how it stands, and how it would fare."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.types import GROUND
from crucible.dex.view import SWITCH
from crucible.pilots.net import traits
from crucible.pilots.net.layout import Writer
from crucible.pilots.net.situation import Record, Situation, species_of
from crucible.pilots.recall import Deeds
from crucible.pilots.rules.board import Piece, traps
from crucible.pilots.rules.disruption import THUNDER_WAVE
from crucible.pilots.rules.fight import Fighter, fight
from crucible.pilots.rules.matchup import Matchup, ko_chance, locked_move, waking_chance
from crucible.pilots.rules.position import spikes_damage
from crucible.pilots.rules.purpose import Purpose, purpose_of

_AGAINST_ACTIVE: Final = 11  # Inputs.
_LOW_PP: Final = 8


def write_ours(situation: Situation, piece: Piece, out: Writer) -> None:
    view, board, matchup = situation.view, situation.board, situation.matchup
    deeds = situation.our_past.of(species_of(piece))
    _write_condition(situation, piece, deeds, True, out)
    out.flag(piece.is_active() or species_of(piece) in view.chronicle.appeared[view.side])
    _write_record(situation.our_records[piece.place], out)

    foe = board.foe()
    if foe.hp > 0.0:
        matchup.face(piece, foe)
        _write_matchup(matchup, True, out)
        aimed = situation.stay.attack if situation.both_stand() else None
        hit = 0.0 if aimed is None else matchup.hit_from(aimed)
        out.put(hit)
        out.put(ko_chance(hit, piece.hp - _entry_damage(piece)))
        out.put(_status_risk(piece, foe))
    else:
        out.skip(_AGAINST_ACTIVE + 3)

    answer = situation.answer
    if answer is not None:
        matchup.face(piece, answer)
        out.put(0.6 * fight(matchup.me_before, matchup.foe_before))
        out.flag(traps(piece.now, answer.now))
    else:
        out.skip(2)
    out.put(2.0 * float(board.unseen) * situation.unseen.chance_to_trap(piece.now))
    situation.write_score(SWITCH + piece.place, out)


def write_theirs(situation: Situation, piece: Piece, out: Writer) -> None:
    """Its last inputs, which mean other things in one of ours, come after room for those."""
    _write_condition(situation, piece, situation.their_past.of(species_of(piece)), False, out)
    out.flag(piece.seen.item is not Item.UNKNOWN)
    _write_record(situation.their_records[piece.place], out)

    mine = situation.board.active()
    if mine.hp > 0.0:
        situation.matchup.face(mine, piece)
        _write_matchup(situation.matchup, False, out)
        out.skip(2)
        out.put(_status_risk(piece, mine))
    else:
        out.skip(_AGAINST_ACTIVE + 3)
    out.skip(7)
    out.count(situation.entries(piece)[0], 3)
    out.flag(piece is situation.answer)


def pp_left(piece: Piece, slot: i64, deeds: Deeds) -> i64:
    """As a request gave it, or else by counting."""
    seen = piece.seen
    if slot < len(seen.pp):
        return seen.pp[slot]
    move = seen.moves[slot]
    return max(move.max_pp - deeds.spent.get(move.plain, 0), 0)


def _write_condition(
    situation: Situation, piece: Piece, deeds: Deeds, is_ours: bool, out: Writer
) -> None:
    now, seen, weather = piece.now, piece.seen, situation.view.weather
    out.flag(True)  # The network looks here for whether the row is filled.
    out.copy(traits.of_pokemon(piece.profile))
    out.flag(is_ours)
    out.flag(piece.is_active())
    out.put(piece.hp)
    out.put(max(1.0 - 3.0 * piece.hp, 0.0))
    out.flag(piece.hp <= _entry_damage(piece))
    out.put(4.0 * _entry_damage(piece))
    out.put(0.5 * (float(now.item is Item.LEFTOVERS) - float(now.is_hurt_by(weather))))

    status = now.status
    out.flag(status is Status.BURN)
    out.flag(status is Status.PARALYSIS)
    out.put(0.7 + 0.1 * float(seen.toxic_turns) if status in (Status.TOXIC, Status.POISON) else 0.0)
    out.flag(status is Status.FREEZE)
    out.flag(status is Status.SLEEP)
    out.flag(seen.resting)
    out.put(waking_chance(piece) if status is Status.SLEEP else 0.0)
    out.put(0.3 * float(seen.turns_asleep))

    # How near it is to running out of PP, for healing and for its attacks.
    healing = attacking = 0.0
    for slot in range(len(seen.moves)):
        purpose = purpose_of(seen.moves[slot])
        lack = max(1.0 - float(pp_left(piece, slot, deeds)) / float(_LOW_PP), 0.0)
        if purpose in (Purpose.RECOVER, Purpose.REST, Purpose.WISH):
            healing = max(healing, lack)
        elif purpose is Purpose.ATTACK:
            attacking = max(attacking, lack)
    out.put(healing)
    out.put(attacking)
    out.count(len(deeds.moves), 4)


def _write_record(record: Record, out: Writer) -> None:
    fights = max(record.fights, 1)
    out.count(record.wins, fights)
    out.count(record.losses, fights)
    out.flag(record.losses == 0)
    out.count(record.sole_wins, 2)
    out.count(record.outspeeds, fights)
    out.count(record.kos, fights)
    out.count(record.revenge_kos, fights)
    out.count(record.revenged, 2)
    out.put(record.edge / float(fights))
    out.put(0.6 * record.best_edge)
    out.put(0.6 * record.worst_edge)
    out.put(record.dealt / float(fights))
    out.put(record.taken / float(fights))
    out.put(record.most_taken)
    out.put(record.trapping_edge)
    out.put(record.trapped_edge)


def _write_matchup(matchup: Matchup, is_ours: bool, out: Writer) -> None:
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
    out.put(0.6 * fight(fighter, opponent))
    fighter.hp = max(hp - taken + fighter.drift, 0.0)
    out.put(0.6 * fight(fighter, opponent) if fighter.hp > 0.0 else -1.0)
    out.flag(traps(own.now, other.now))
    out.flag(traps(other.now, own.now))


def _ko_chance(matchup: Matchup, by_ours: bool, hp: float) -> float:
    """By any attack that it may have, other than Explosion."""
    user = matchup.mine if by_ours else matchup.theirs
    locked: Move | None = locked_move(user)
    survival = 1.0
    for attack in user.kit.attacks:
        move = attack.move
        if not move.explodes and (locked is None or move.plain is locked):
            dealt = matchup.hit_with(move) if by_ours else matchup.hit_from(move)
            survival *= 1.0 - min(attack.weight, attack.chance) * ko_chance(dealt, hp)
    return 1.0 - survival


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
