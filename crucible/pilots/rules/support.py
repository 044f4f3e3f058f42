"""Considerations for moves that help our own side: healing, boosts and shelter."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import ENDEAVOR, FLAIL, REVERSAL
from crucible.dex.items import Item
from crucible.dex.moves import CURSE, Move, move_named
from crucible.dex.pokemon import weather_between
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.stats import Boosts, boosts_from
from crucible.dex.types import FIRE, GHOST, WATER
from crucible.pilots.rules.board import Piece
from crucible.pilots.rules.matchup import Matchup, handicap, stage_ratio
from crucible.pilots.rules.position import boosts_worth, remaining

BELLY_DRUM: Final = move_named("Belly Drum")
LIGHT_SCREEN: Final = move_named("Light Screen")
MOONLIGHT: Final = move_named("Moonlight")
MORNING_SUN: Final = move_named("Morning Sun")
REFLECT: Final = move_named("Reflect")
SYNTHESIS: Final = move_named("Synthesis")

_CURSE_BOOSTS: Final = boosts_from({"atk": 1, "def": 1, "spe": -1})
_DRUM_BOOSTS: Final = boosts_from({"atk": 12})
_FAILS: Final = -0.02


def recover(matchup: Matchup, move: Move) -> float:
    weather, amount = matchup.weather(), 0.5
    if move in (MOONLIGHT, MORNING_SUN, SYNTHESIS) and weather is not Weather.NONE:
        amount = 2.0 / 3.0 if weather is Weather.SUN else 0.25
    matchup.begin(0)
    restored = min(amount, 1.0 - matchup.me.hp)
    matchup.me.heal(amount)
    is_vain = matchup.incoming * matchup.foe_acts - matchup.me.drift > 0.7 * amount
    cost = matchup.weights.recover_in_vain if is_vain else 0.0
    return matchup.finish(_FAILS + matchup.weights.recover * 2.0 * restored - cost)


def rest(matchup: Matchup) -> float:
    """Full health and a cure, for two turns asleep."""
    mine = matchup.mine
    if mine.now.is_immune_to(Status.SLEEP) or mine.hp > 0.9:
        return matchup.waste() + _FAILS
    matchup.begin(0)
    me = matchup.me
    me.hp, me.worth, me.drift = 1.0, mine.worth, max(me.drift, 0.0)
    if mine.now.item in (Item.CHESTO_BERRY, Item.LUM_BERRY):
        return matchup.finish(-matchup.weights.take_item)
    if mine.kit.sleep_talk > 0.0:
        me.steadiness = 0.6
    else:
        me.idle = 2.0 if mine.now.ability is Ability.EARLY_BIRD else 3.0
    shrugs_it_off = mine.kit.sleep_talk > 0.0 or mine.now.ability is Ability.NATURAL_CURE
    me.worth *= 1.0 - matchup.weights.own_rest * (0.3 if shrugs_it_off else 1.0)
    return matchup.finish(matchup.weights.rest)


def wish(matchup: Matchup) -> float:
    """Half of somebody's HP next turn: ours, or a teammate's that needs it more."""
    if matchup.view.me.wish:
        return matchup.waste() + _FAILS
    matchup.begin(0)
    left = matchup.survival()
    lasts = matchup.mine.kit.protect > 0.0 or left > matchup.incoming
    own = (
        matchup.me.value_at(left + 0.5) - matchup.me.value_at(left) if lasts and left > 0.0 else 0.0
    )
    passed = 0.0
    for piece in matchup.board.mine:
        if piece.hp > 0.25 and not piece.is_active():
            passed = max(
                passed, matchup.weights.wish_passed * piece.worth * min(1.0 - piece.hp, 0.5)
            )
    return matchup.finish(matchup.weights.wish * max(own, passed) + _FAILS)


def protect(matchup: Matchup, best_otherwise: float) -> float:
    """Protect only puts the turn off, so it is worth the best other option plus a turn's drift."""
    me, foe, side = matchup.me_before, matchup.foe_before, matchup.view.me
    if just_protected(matchup) or side.perish_count == 1:
        return matchup.waste() + _FAILS
    healed = me.hp + me.drift + (0.5 if side.wish else 0.0)
    gain = me.value_at(healed) - me.value() + foe.value() - foe.value_at(foe.hp + foe.drift)
    if matchup.view.foe.perish_count > 0 and matchup.foe_is_stuck():
        gain += matchup.weights.trap
    # A foe with no attack worth making spends the turn on something that Protect does not stop.
    kit = matchup.theirs.kit
    free_turn = 0.1 * max(kit.set_up, kit.spikes) if matchup.incoming < 0.35 else 0.0
    if foe.hp < 0.6:
        free_turn += 0.1 * kit.recovery
    return best_otherwise + gain - free_turn - matchup.weights.protect_cost


def just_protected(matchup: Matchup) -> bool:
    last = matchup.view.me.last_move
    return last is not None and purpose_of(last) in (Purpose.PROTECT, Purpose.ENDURE)


def substitute(matchup: Matchup) -> float:
    """Worth a quarter of our HP if it outlasts the turn, or brings a pinch plan nearer."""
    if matchup.me_before.substitute or matchup.me_before.hp <= 0.25:
        return matchup.waste() + _FAILS
    matchup.begin(0)
    me, kit = matchup.me, matchup.theirs.kit
    if me.hp <= 0.25:
        return matchup.finish(_FAILS)
    me.hp -= 0.25
    me.substitute = True
    matchup.foe.poison = matchup.foe.seeds = 0.0
    broken = matchup.foe_acts if matchup.we_lead and matchup.incoming > 0.24 else 0.0
    gain = (1.0 - broken) * (1.0 - kit.phaze) * matchup.weights.substitute * min(me.hp + 0.4, 1.0)
    if matchup.we_lead and matchup.incoming < 0.3 and matchup.mine.now.status is Status.NONE:
        gain += 0.1 * max(kit.toxic, kit.other_status)
    if matchup.we_lead and _thrives_in_a_pinch(matchup.mine) and me.drift >= 0.0:
        gain += matchup.weights.pinch * (1.0 if me.hp <= 0.25 else 0.5)
    return matchup.finish(gain)


def endure(matchup: Matchup) -> float:
    """Live through a KO at 1 HP, for a berry or Reversal, where sand will not finish the job."""
    me = matchup.me_before
    waste = matchup.waste()
    if just_protected(matchup) or me.drift < 0.0 or not _thrives_in_a_pinch(matchup.mine):
        return waste + _FAILS
    gain = me.value_at(0.01) + matchup.weights.pinch if me.hp > 0.1 else 0.0
    return waste + matchup.ko_risk(me.hp) * gain + _FAILS


def boosts_of(move: Move) -> Boosts:
    return _CURSE_BOOSTS if move is CURSE else _DRUM_BOOSTS if move is BELLY_DRUM else move.boosts


def set_up(matchup: Matchup, move: Move, scratch: Boosts) -> float:
    """Boosts win this fight sooner, and are worth more for each later foe that we live to see."""
    mine = matchup.mine
    if move is CURSE and mine.now.has_type(GHOST):
        return matchup.waste() + _FAILS
    change = boosts_of(move)
    matchup.begin(0)
    if move is BELLY_DRUM:
        if matchup.me.hp <= 0.5:
            return matchup.finish(_FAILS)
        matchup.me.hp -= 0.5
    scratch.copy_from(mine.now.boosts)
    scratch.add(change)
    board, weights = matchup.board, matchup.weights
    gain = boosts_worth(mine, scratch, weights) - boosts_worth(mine, mine.now.boosts, weights)
    if change.speed > 0:
        gain += weights.outspeed * _overtaken(matchup, scratch.speed)
    phazed = matchup.theirs.kit.phaze if matchup.board.mine_left > 1 else 0.0
    if phazed < 0.7:
        matchup.boost_me(change)
    matchup.me.growth *= 0.7
    staying_power = matchup.survival() + (0.3 if matchup.me.substitute else 0.0)
    staying_power += min(matchup.me.drift, 0.0) * 2.0
    gain *= max(staying_power, 0.0) * (1.0 - phazed) * (0.3 + 0.7 * remaining(matchup.board))
    gamble = weights.set_up + weights.set_up_when_behind * float(board.foes_left - board.mine_left)
    return matchup.finish(gain + _FAILS + (gamble if gain > 0.0 else 0.0))


def _overtaken(matchup: Matchup, stage: i64) -> float:
    """The foes that we would outspeed at that stage of Speed, and do not now."""
    before = matchup.me_before.speed
    after = before * stage_ratio(stage, matchup.mine.now.boosts.speed)
    count = 0.0
    for foe in matchup.board.foes:
        weather = weather_between(matchup.mine.now, foe.now, matchup.view.weather)
        if foe.hp > 0.0 and before <= float(foe.now.effective_speed(weather)) < after:
            count += 1.0
    return count


def cure_team(matchup: Matchup) -> float:
    gain = 0.0
    for piece in matchup.board.mine:
        if piece.hp > 0.0:
            gain += (
                handicap(piece, piece.now.status, matchup.weights)
                * piece.worth
                * (0.2 + 0.8 * piece.hp)
            )
    matchup.begin(0)
    return matchup.finish(gain + _FAILS)


def refresh(matchup: Matchup) -> float:
    matchup.begin(0)
    if matchup.mine.now.status is Status.NONE:
        return matchup.finish(_FAILS)
    matchup.me.worth, matchup.me.drift = matchup.mine.worth, max(matchup.me.drift, 0.0)
    return matchup.finish(0.05)


def screen(matchup: Matchup, move: Move) -> float:
    side = matchup.view.me
    matchup.begin(0)
    if side.reflect if move is REFLECT else side.light_screen:
        return matchup.finish(_FAILS)
    if move is REFLECT:
        matchup.foe.physical *= 0.5
    else:
        matchup.foe.special *= 0.5
    blunts_this_foe = matchup.foe.hit() < matchup.foe_before.hit()
    return matchup.finish(matchup.weights.screen * (1.0 if blunts_this_foe else 0.5))


def change_weather(matchup: Matchup, move: Move) -> float:
    """For the Speed and power that it gives us, and the sand that it clears."""
    view, pokemon = matchup.view, matchup.mine.now
    matchup.begin(0)
    if view.weather is move.weather:
        return matchup.finish(_FAILS)
    weather = weather_between(pokemon, matchup.theirs.now, move.weather)
    speed = float(pokemon.effective_speed(weather))
    gain = matchup.weights.weather * matchup.survival() if speed > matchup.me.speed else 0.0
    matchup.me.speed = speed
    rain, sun = weather is Weather.RAIN, weather is Weather.SUN
    if (rain and pokemon.has_type(WATER)) or (sun and pokemon.has_type(FIRE)):
        matchup.me.special *= 1.4
        gain += 0.5 * matchup.weights.weather * matchup.survival()
    for piece in matchup.board.mine:
        if piece.hp > 0.0 and piece.now.is_hurt_by(view.weather):
            gain += 0.2 * matchup.weights.weather
    return matchup.finish(gain + _FAILS)


def _thrives_in_a_pinch(piece: Piece) -> bool:
    if piece.now.item in (Item.SALAC_BERRY, Item.LIECHI_BERRY, Item.PETAYA_BERRY):
        return True
    return any(attack.move in (REVERSAL, FLAIL, ENDEAVOR) for attack in piece.kit.attacks)
