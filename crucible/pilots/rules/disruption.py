"""Considerations for moves that hinder the foe without damage: status, Spikes and phazing."""

from typing import Final

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.moves import Move, move_named
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.stats import Boosts
from crucible.dex.types import GHOST, GRASS
from crucible.pilots.rules.matchup import Matchup, suffer
from crucible.pilots.rules.position import (
    boosts_worth,
    can_take,
    spikes_damage,
    spikes_worth,
    status_worth,
)

GLARE: Final = move_named("Glare")
PERISH_SONG: Final = move_named("Perish Song")
THUNDER_WAVE: Final = move_named("Thunder Wave")

_FAILS: Final = -0.02


def inflict(matchup: Matchup, move: Move) -> float:
    """A status, for what it does to this fight and to the foe's later ones."""
    foe = matchup.theirs.now
    matchup.begin(0)
    by_type = move is THUNDER_WAVE or move is GLARE
    blocked = by_type and not (move.type.affects(foe.type1) and move.type.affects(foe.type2))
    if blocked or not can_take(matchup, move.status):
        return matchup.finish(_FAILS)
    gain = status_worth(matchup, move.status)
    if foe.ability is Ability.SYNCHRONIZE and matchup.mine.now.status is Status.NONE:
        gain *= 0.3
    if foe.item is not Item.LUM_BERRY:
        suffer(matchup.foe, matchup.theirs, move.status)
        matchup.foe.speed *= 0.25 if move.status is Status.PARALYSIS else 1.0
        matchup.me.poison = 0.0
    return matchup.finish(gain)


def yawn(matchup: Matchup) -> float:
    matchup.begin(0)
    works = can_take(matchup, Status.SLEEP) and not matchup.view.foe.drowsy
    return matchup.finish(0.6 * status_worth(matchup, Status.SLEEP) if works else _FAILS)


def confuse(matchup: Matchup) -> float:
    matchup.begin(0)
    confused = matchup.theirs.is_active() and matchup.view.foe.confused
    if confused or matchup.foe.substitute or matchup.theirs.now.ability is Ability.OWN_TEMPO:
        return matchup.finish(_FAILS)
    matchup.foe.steadiness *= 0.7
    return matchup.finish(matchup.weights.confusion)


def leech_seed(matchup: Matchup) -> float:
    matchup.begin(0)
    seeded = matchup.theirs.is_active() and matchup.view.foe.seeded
    if seeded or matchup.foe.substitute or matchup.theirs.now.has_type(GRASS):
        return matchup.finish(_FAILS)
    matchup.me.seeds = 0.0
    matchup.me.drift += 0.125
    matchup.foe.drift -= 0.125
    return matchup.finish(matchup.weights.leech_seed)


def lay_spikes(matchup: Matchup) -> float:
    """Worth more for each grounded foe, and less if a spinner will clear them."""
    board, layers = matchup.board, matchup.view.foe.spikes
    matchup.begin(0)
    if layers == 3 or board.foes_left == 1:
        return matchup.finish(_FAILS)
    gain = spikes_worth(board.foes, board.unseen, layers + 1, matchup.weights)
    gain -= spikes_worth(board.foes, board.unseen, layers, matchup.weights)
    blocker = any(piece.hp > 0.0 and piece.now.has_type(GHOST) for piece in board.mine)
    return matchup.finish(gain * (1.0 - (0.3 if blocker else 0.6) * matchup.theirs.kit.spin))


def phaze(matchup: Matchup, move: Move) -> float:
    """Roar erases boosts and a Substitute, and drags somebody onto the Spikes."""
    board, theirs = matchup.board, matchup.theirs
    rooted = theirs.now.ability is Ability.SUCTION_CUPS
    if board.foes_left == 1 or rooted or (move.sound and theirs.now.ability is Ability.SOUNDPROOF):
        return matchup.waste() + _FAILS
    grounded = 0.65 * float(board.unseen)
    for foe in board.foes:
        if foe is not theirs and foe.hp > 0.0 and foe.now.is_grounded():
            grounded += 1.0
    gain = spikes_damage(matchup.view.foe.spikes) * grounded / float(board.foes_left - 1)
    gain *= matchup.weights.shuffle
    matchup.begin(move.priority)
    gain += boosts_worth(theirs, theirs.now.boosts, matchup.weights) * (0.5 + theirs.hp)
    gain += matchup.weights.substitute if matchup.foe.substitute else 0.0
    if matchup.incoming < 0.25:
        gain += 0.5 * matchup.weights.offensive_boost * theirs.kit.set_up * matchup.foe_acts
    return matchup.finish_by_parting(gain + _FAILS + matchup.weights.phaze)


def haze(matchup: Matchup, scratch: Boosts) -> float:
    mine, theirs = matchup.mine, matchup.theirs
    matchup.begin(0)
    had = theirs.now.boosts
    scratch.clear()
    scratch.attack, scratch.sp_attack, scratch.speed = -had.attack, -had.sp_attack, -had.speed
    scratch.defense, scratch.sp_defense = -had.defense, -had.sp_defense
    matchup.boost_foe(scratch)
    return matchup.finish(
        boosts_worth(theirs, had, matchup.weights)
        - boosts_worth(mine, mine.now.boosts, matchup.weights)
        + _FAILS
    )


def weaken(matchup: Matchup, move: Move) -> float:
    """Lowering a stat matters only for as long as the foe stays in."""
    matchup.begin(0)
    unshakeable = matchup.theirs.now.ability in (Ability.CLEAR_BODY, Ability.WHITE_SMOKE)
    if not unshakeable and not matchup.foe.substitute:
        matchup.boost_foe(move.boosts)
    return matchup.finish(_FAILS)


def taunt(matchup: Matchup) -> float:
    """Shuts down a foe that has nothing to hurt us with."""
    kit, foe = matchup.theirs.kit, matchup.foe
    matchup.begin(0)
    if matchup.view.foe.taunted or matchup.incoming > 0.3 or not matchup.we_lead:
        return matchup.finish(_FAILS)
    mending = max(kit.recovery, kit.rest) * (1.0 - foe.hp) * 2.0
    plans = max(kit.spikes, kit.set_up) + 0.5 * max(kit.toxic, kit.other_status) + mending
    foe.poison = foe.seeds = foe.growth = 0.0
    return matchup.finish(matchup.weights.taunt * min(plans, 1.5) + _FAILS)


def encore(matchup: Matchup) -> float:
    side = matchup.view.foe
    last = side.last_move
    matchup.begin(0)
    if last is None or side.encored or not matchup.theirs.is_active() or not matchup.we_lead:
        return matchup.finish(_FAILS)
    if purpose_of(last) is Purpose.ATTACK:
        return matchup.finish(_FAILS)
    matchup.foe.idle += 3.0
    return matchup.finish(matchup.weights.encore)


def pain_split(matchup: Matchup) -> float:
    ours, theirs = float(matchup.mine.now.max_hp), float(matchup.theirs.now.max_hp)
    matchup.begin(0)
    me, foe = matchup.me, matchup.foe
    if not foe.substitute:
        each = (me.hp * ours + foe.hp * theirs) / 2.0
        me.hp, foe.hp = min(each / ours, 1.0), min(each / theirs, 1.0)
    return matchup.finish(_FAILS)


def destiny_bond(matchup: Matchup) -> float:
    waste = matchup.waste()
    risk = matchup.ko_risk(matchup.me_before.hp) if matchup.we_lead else 0.0
    return waste + 0.7 * risk * matchup.foe_before.value() + _FAILS


def trap(matchup: Matchup) -> float:
    """Mean Look, to hold a foe for Perish Song."""
    matchup.begin(0)
    works = PERISH_SONG in matchup.mine.seen.moves and not matchup.foe_is_stuck()
    safe = matchup.incoming < 0.4 * matchup.me.hp and matchup.theirs.kit.phaze < 0.5
    return matchup.finish(matchup.weights.trap if works and safe else _FAILS)


def perish_song(matchup: Matchup) -> float:
    """KOs a foe that cannot leave, and drives out one that has boosted."""
    theirs = matchup.theirs
    matchup.begin(0)
    if matchup.view.foe.perish_count > 0 or matchup.board.mine_left == 1:
        return matchup.finish(_FAILS)
    if matchup.foe_is_stuck():
        return matchup.finish(0.8 * matchup.foe.value())
    return matchup.finish(boosts_worth(theirs, theirs.now.boosts, matchup.weights) + _FAILS)


def trick(matchup: Matchup) -> float:
    """Hands a Choice Band to a foe that needs to change moves."""
    theirs = matchup.theirs
    matchup.begin(0)
    banded = matchup.mine.now.item is Item.CHOICE_BAND and theirs.now.item is not Item.CHOICE_BAND
    if not banded or matchup.foe.substitute or theirs.now.ability is Ability.STICKY_HOLD:
        return matchup.finish(_FAILS)
    return matchup.finish(
        matchup.weights.take_item * (1.0 + 3.0 * max(theirs.kit.recovery, theirs.kit.spikes))
    )
