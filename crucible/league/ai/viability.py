"""The third pass: whether this is the moment for a move. A move that is not here gets nothing."""

from collections.abc import Callable

from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import Move
from crucible.engine.state import Battler
from crucible.engine.volatiles import NOBODY
from crucible.league.ai.situation import AiContext, listed_power

_WORTH_AN_ENCORE = {
    *("Meditate", "Sharpen", "Howl", "Harden", "Withdraw", "Growth", "Swords Dance", "Amnesia"),
    *("Dragon Dance", "Belly Drum", "Psych Up", "Charge", "Haze", "Roar", "Whirlwind"),
    *("Conversion", "Conversion 2", "Camouflage", "Role Play", "Skill Swap", "Trick", "Recycle"),
    *("Toxic", "Poison Powder", "Poison Gas", "Thunder Wave", "Stun Spore", "Glare", "Will-O-Wisp"),
    *("Confuse Ray", "Supersonic", "Sweet Kiss", "Teeter Dance", "Swagger", "Attract"),
    *("Leech Seed", "Nightmare", "Perish Song", "Encore", "Torment", "Imprison", "Grudge"),
    *("Mean Look", "Block", "Spider Web", "Lock-On", "Mind Reader", "Foresight", "Odor Sleuth"),
    *("Rest", "Heal Bell", "Aromatherapy", "Refresh", "Ingrain", "Stockpile", "Spit Up", "Swallow"),
    *("Protect", "Detect", "Endure", "Light Screen", "Safeguard", "Mud Sport", "Water Sport"),
    *("Sandstorm", "Rain Dance", "Sunny Day", "Hail", "Splash", "Follow Me"),
    *("Dream Eater", "Super Fang", "Fake Out", "Knock Off", "Future Sight", "Doom Desire"),
}
# The moves of the cartridge's effects 0, 1 and 2: a plain hit, sleep, and a hit that may poison.
_FIRST_EFFECTS = (
    {
        *("Pound", "Mega Punch", "Scratch", "Vise Grip", "Cut", "Wing Attack", "Slam", "Vine Whip"),
        *("Mega Kick", "Horn Attack", "Tackle", "Water Gun", "Hydro Pump", "Surf", "Peck"),
        *("Drill Peck", "Strength", "Rock Throw", "Egg Bomb", "Megahorn", "Hyper Voice"),
        "Dragon Claw",
    },
    {"Sing", "Sleep Powder", "Hypnosis", "Lovely Kiss", "Spore", "Grass Whistle"},
    {"Poison Sting", "Smog", "Sludge", "Sludge Bomb"},
)
_WEATHERS = [Weather.SUN, Weather.RAIN, Weather.SAND, Weather.HAIL]  # By the cartridge's number.
_SOMETHING_ELSE = 99


def change(at: AiContext, move: Move) -> int:
    return int(_RULES[move.name](at, move)) if move.name in _RULES else 0


def _swords_dance(at: AiContext, move: Move) -> int:
    score = _first_boost(at, at.me.boosts.attack)
    return score - 2 * (at.hp < 40 or (at.hp <= 70 and at.p(216)))


def _amnesia(at: AiContext, move: Move) -> int:
    score, last = _first_boost(at, at.me.boosts.sp_defense), at.foe.volatiles.last_move
    if at.hp >= 70 and at.p(200):
        return score
    if at.hp < 40:
        return score - 2
    if last is None or not listed_power(last):
        return score - 2 * at.p(196)
    return score - 2 * (not last.listed_type.special or (at.p(196) and at.p(196)))


def _first_boost(at: AiContext, stage: int) -> int:
    return -at.p(156) if stage >= 3 else 2 * (at.hp == 100 and at.p(128))


def _dragon_dance(at: AiContext, move: Move) -> int:
    return at.p(128) if at.is_slower else -(at.hp <= 50 and at.p(186))


def _double_team(at: AiContext, move: Move) -> int:
    evasion, foe = at.me.boosts.evasion, at.foe
    score = 3 * (at.hp >= 90 and at.p(156)) - (evasion >= 3 and at.p(128))
    score += 3 * (foe.status is Status.TOXIC and (at.hp > 50 or at.p(176)) and at.p(206))
    score += 3 * (foe.volatiles.seeded and at.p(186)) + 3 * (foe.volatiles.cursed and at.p(186))
    score += 2 * (at.me.volatiles.rooted and at.p(128))
    return score - 2 * _is_too_late(at, evasion)


def _sand_attack(at: AiContext, move: Move) -> int:
    foe = at.foe
    score = -((at.hp < 70 or at.foe_hp <= 70) and at.p(156))
    score -= 2 * (at.me.boosts.accuracy <= -2 and at.p(176))  # It looks at the wrong side.
    wearing = (foe.status is Status.TOXIC, foe.volatiles.seeded, foe.volatiles.cursed)
    score += sum(2 * (is_worn and at.p(186)) for is_worn in wearing)
    score += at.me.volatiles.rooted and at.p(128)
    return score - 2 * _is_too_late(at, foe.boosts.accuracy)


def _is_too_late(at: AiContext, stage: int) -> bool:
    return at.hp <= 70 and stage != 0 and (min(at.hp, at.foe_hp) < 40 or at.p(186))


def _slow_down(at: AiContext, move: Move) -> int:
    return 2 * at.p(186) if at.is_slower else -3


def _sure_hit(at: AiContext, move: Move) -> int:
    gap = max(at.foe.boosts.evasion, -at.me.boosts.accuracy)
    return (gap >= 5) + (gap >= 3 and at.p(156))


def _slash(at: AiContext, move: Move) -> int:
    return not at.is_resisted(move) and at.p(128 if at.effectiveness(move) > 1 else 64)


def _giga_drain(at: AiContext, move: Move) -> int:
    return -3 * (at.is_resisted(move) and at.p(206))


def _hyper_beam(at: AiContext, move: Move) -> int:
    return -(at.is_resisted(move) or (at.hp >= 60 if at.is_slower else at.hp > 40))


def _water_spout(at: AiContext, move: Move) -> int:
    """It looks at the wrong side's HP, as the next does at the wrong side's status."""
    return -(at.is_resisted(move) or at.foe_hp <= (70 if at.is_slower else 50))


def _facade(at: AiContext, move: Move) -> int:
    return at.foe.status in (Status.POISON, Status.TOXIC, Status.BURN, Status.PARALYSIS)


def _explosion(at: AiContext, move: Move) -> int:
    evasion = at.foe.boosts.evasion
    score = -(evasion >= 1) - (evasion >= 4 and at.p(128))
    if at.hp >= 80 and not at.is_slower:
        return score - 3 * at.p(206)
    if at.hp > 50:
        return score - at.p(206)
    return score + at.p(128) + (at.hp <= 30 and at.p(206))


def _roar(at: AiContext, move: Move) -> int:
    has = at.foe.boosts
    highest = max(has.attack, has.defense, has.sp_attack, has.sp_defense, has.evasion)
    return 2 * at.p(128) if highest >= 3 else -3


def _recover(at: AiContext, move: Move) -> int:
    if at.me.hp == at.me.max_hp:
        return -3
    if not at.is_slower:
        return -8
    if at.hp >= 70 and at.p(226):
        return -3
    return 0 if _has_shown(at.foe, "Snatch") and at.p(100) else 2 * at.p(236)


def _toxic(at: AiContext, move: Move) -> int:
    return -3 * (at.hp <= 50 and at.p(206)) - 3 * (at.foe_hp <= 50 and at.p(206))


def _confuse_ray(at: AiContext, move: Move) -> int:
    return -(at.foe_hp <= 70 and at.p(128)) - (at.foe_hp <= 50) - (at.foe_hp <= 30)


def _swagger(at: AiContext, move: Move) -> int:
    return at.p(128) + _confuse_ray(at, move)


def _curse(at: AiContext, move: Move) -> int:
    return -(at.hp <= 80)


def _light_screen(at: AiContext, move: Move) -> int:
    is_special = at.foe.type1.special or at.foe.type2.special
    return -2 * (at.hp < 50 or (not is_special and at.p(206)))


def _encore(at: AiContext, move: Move) -> int:
    if at.foe.volatiles.disabled is None:
        if at.is_slower:
            return -2
        last = at.foe.volatiles.last_move
        effects = (n for n, moves in enumerate(_FIRST_EFFECTS) if not last or last.name in moves)
        at.leftover = next(effects, _SOMETHING_ELSE)
        if last is None or last.name not in _WORTH_AN_ENCORE:
            return -2
    return 3 * at.p(226)


def _protect(at: AiContext, move: Move) -> int:
    last = at.foe.volatiles.last_move
    is_aimed_at = last is not None and last.name in ("Lock-On", "Mind Reader")
    if at.protects >= 2:
        return -2
    if _is_wasting(at.me) or _has_shown(at.foe, "Recover", "Slack Off", "Defense Curl"):
        return -2 * is_aimed_at
    score = 2 * (not is_aimed_at or _is_wasting(at.foe)) - at.p(128)
    return score - 1 - at.p(128) if at.protects else score


def _is_wasting(pokemon: Battler) -> bool:
    has = pokemon.volatiles
    is_doomed = has.cursed or has.seeded or has.perish_turns > 0 or has.yawn_turns > 0
    return is_doomed or has.attracted_to != NOBODY or pokemon.status is Status.TOXIC


def _has_shown(pokemon: Battler, *names: str) -> bool:
    return any(move.name in names for move in pokemon.shown.moves)


def _change_weather(at: AiContext, move: Move) -> int:
    """Under a clear sky the test for weather sets nothing, so it reads what the last test left."""
    if move.weather is Weather.RAIN and not at.is_faster:
        at.leftover = _SOMETHING_ELSE  # It has just looked for Swift Swim.
    weather = at.me.battle.weather
    if weather is Weather.NONE and at.leftover < len(_WEATHERS):
        weather = _WEATHERS[at.leftover]
    return -1 if at.hp < 40 else weather not in (Weather.NONE, move.weather)


_RULES: dict[str, Callable[[AiContext, Move], int]] = {
    "Swords Dance": _swords_dance,
    "Amnesia": _amnesia,
    "Dragon Dance": _dragon_dance,
    "Double Team": _double_team,
    **dict.fromkeys(("Sand Attack", "Smokescreen"), _sand_attack),
    **dict.fromkeys(("Cotton Spore", "Icy Wind", "Rock Tomb"), _slow_down),
    **dict.fromkeys(("Aerial Ace", "Feint Attack", "Shadow Punch"), _sure_hit),
    "Slash": _slash,
    "Giga Drain": _giga_drain,
    "Hyper Beam": _hyper_beam,
    "Water Spout": _water_spout,
    "Facade": _facade,
    "Explosion": _explosion,
    "Roar": _roar,
    "Recover": _recover,
    **dict.fromkeys(("Toxic", "Leech Seed"), _toxic),
    "Confuse Ray": _confuse_ray,
    "Swagger": _swagger,
    "Curse": _curse,
    "Light Screen": _light_screen,
    "Encore": _encore,
    "Protect": _protect,
    **dict.fromkeys(("Hail", "Rain Dance"), _change_weather),
}
