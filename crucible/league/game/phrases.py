"""Words for the engine's cues, and for what changes in a battle.

The league's Menus use them, so a change here raises the league's version.
"""

from crucible.dex.conditions import Status, Weather
from crucible.engine.state import Battler, Side
from crucible.engine.volatiles import NOBODY

FORESEEN = "a foreseen attack"

STATUSES = {
    Status.BURN: "burned",
    Status.FREEZE: "frozen",
    Status.PARALYSIS: "paralysed",
    Status.POISON: "poisoned",
    Status.TOXIC: "badly poisoned",
    Status.SLEEP: "asleep",
}
WEATHERS = {Weather.HAIL: "hail", Weather.RAIN: "rain", Weather.SAND: "sand", Weather.SUN: "sun"}
STATS = {
    "attack": "Attack",
    "defense": "Defense",
    "sp_attack": "Sp. Atk",
    "sp_defense": "Sp. Def",
    "speed": "Speed",
    "accuracy": "accuracy",
    "evasion": "evasion",
}

PHRASES = {
    # By the name of a Cue.
    "used": "{who} used {move}",
    "critical": "A critical hit",
    "missed": "It missed",
    "out_of_reach": "Its target was out of reach",
    "protected": "Its target protected itself",
    "recharging": "{who} had to recharge",
    "asleep": "{who} slept on",
    "frozen": "{who} stayed frozen",
    "loafing": "{who} loafed around",
    "flinched": "{who} flinched",
    "forbidden": "{who} could no longer use {move}",
    "confused": "{who} hurt itself in confusion",
    "infatuated": "{who} was too infatuated to move",
    "paralysed": "{who} was fully paralysed",
    # By what a step changed.
    "no effect": "It had no effect",
    "weather": "The weather is now {weather}",
    "weather ended": "The weather cleared",
    "came in": "{who} came in{announced}",
    "sent out": "{trainer} sent out {who}{announced}",
    "item lost": "{who} no longer has its {item}",
    "hurt": "{who} lost {amount}{causes}",
    "healed": "{who} regained {amount}{causes}",
    "fainted": "{who} fainted",
    "status": "{who} is {status}",
    "cured": "{who} is no longer {status}",
    "stage": "{who}'s {stat} is now {stage:+}",
    "effect": "{who} is under {effect}",
    "effect ended": "{who} is no longer under {effect}",
}


def stages_of(pokemon: Battler) -> dict[str, int]:
    boosts = pokemon.boosts
    if boosts.is_clear():
        return {}
    return {name: stage for stat, name in STATS.items() if (stage := getattr(boosts, stat))}


def effects_on(side: Side) -> list[str]:
    """Those that the game announces, on the active Pokémon or on its side."""
    has = side.volatiles
    effects = (
        has.confusion and "confusion",
        has.attracted_to != NOBODY and "infatuation",
        has.seeded and "Leech Seed",
        has.cursed and "Curse",
        has.tormented and "Torment",
        has.encore and "Encore",
        has.disabled and "Disable",
        has.taunt_turns and "Taunt",
        has.yawn_turns and "Yawn",
        has.perish_turns and "Perish Song",
        has.substitute and "Substitute",
        has.focus_energy and "Focus Energy",
        has.imprisoning and "Imprison",
        has.grudge and "Grudge",
        has.charge and "Charge",
        has.lock_on_turns and "sure aim",
        has.rooted and "Ingrain",
        (has.held or has.bound_turns) and "a trap",
        side.reflect and "Reflect",
        side.light_screen and "Light Screen",
        side.safeguard and "Safeguard",
        side.mist and "Mist",
        side.spikes and "Spikes",
        side.doom_turns and FORESEEN,
    )
    return [effect for effect in effects if isinstance(effect, str)]
