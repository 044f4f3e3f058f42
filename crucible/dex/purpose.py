"""What each move is for, which decides the consideration that scores it."""

from enum import Enum, auto
from typing import Final

from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import ALL_MOVES, Aim, Move


class Purpose(Enum):
    ATTACK = auto()
    STATUS = auto()
    SET_UP = auto()
    RECOVER = auto()
    REST = auto()
    WISH = auto()
    PROTECT = auto()
    SUBSTITUTE = auto()
    SPIKES = auto()
    PHAZE = auto()
    HAZE = auto()
    BATON_PASS = auto()
    LEECH_SEED = auto()
    CURE_TEAM = auto()
    REFRESH = auto()
    SLEEP_TALK = auto()
    TAUNT = auto()
    ENCORE = auto()
    SCREEN = auto()
    WEATHER = auto()
    WEAKEN = auto()
    CONFUSE = auto()
    YAWN = auto()
    COUNTER = auto()
    PAIN_SPLIT = auto()
    DESTINY_BOND = auto()
    ENDURE = auto()
    TRAP = auto()
    PERISH_SONG = auto()
    TRICK = auto()
    NONE = auto()


_BY_NAME: Final = {
    Purpose.SET_UP: ["Curse", "Belly Drum"],
    Purpose.RECOVER: [
        *("Recover", "Soft-Boiled", "Milk Drink", "Slack Off"),
        *("Moonlight", "Morning Sun", "Synthesis"),
    ],
    Purpose.REST: ["Rest"],
    Purpose.WISH: ["Wish"],
    Purpose.PROTECT: ["Protect", "Detect"],
    Purpose.SUBSTITUTE: ["Substitute"],
    Purpose.SPIKES: ["Spikes"],
    Purpose.PHAZE: ["Roar", "Whirlwind"],
    Purpose.HAZE: ["Haze"],
    Purpose.BATON_PASS: ["Baton Pass"],
    Purpose.LEECH_SEED: ["Leech Seed"],
    Purpose.CURE_TEAM: ["Heal Bell", "Aromatherapy"],
    Purpose.REFRESH: ["Refresh"],
    Purpose.SLEEP_TALK: ["Sleep Talk"],
    Purpose.TAUNT: ["Taunt"],
    Purpose.ENCORE: ["Encore"],
    Purpose.SCREEN: ["Reflect", "Light Screen"],
    Purpose.YAWN: ["Yawn"],
    Purpose.COUNTER: ["Counter", "Mirror Coat"],
    Purpose.PAIN_SPLIT: ["Pain Split"],
    Purpose.DESTINY_BOND: ["Destiny Bond"],
    Purpose.ENDURE: ["Endure"],
    Purpose.TRAP: ["Mean Look", "Spider Web", "Block"],
    Purpose.PERISH_SONG: ["Perish Song"],
    Purpose.TRICK: ["Trick"],
    Purpose.NONE: ["Memento", "Bide", "Spit Up"],
}


def _classify(move: Move) -> Purpose:
    for purpose, names in _BY_NAME.items():
        if move.name in names:
            return purpose
    if move.is_attack:
        return Purpose.ATTACK
    if move.status is not Status.NONE:
        return Purpose.STATUS
    if move.weather is not Weather.NONE:
        return Purpose.WEATHER
    if move.confuses:
        return Purpose.CONFUSE
    if move.boosts.total() != 0:
        return Purpose.SET_UP if move.aim is Aim.SELF else Purpose.WEAKEN
    return Purpose.NONE


_PURPOSES: Final = [_classify(move) for move in ALL_MOVES]


def purpose_of(move: Move) -> Purpose:
    return _PURPOSES[move.index]
