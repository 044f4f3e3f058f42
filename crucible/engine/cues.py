"""What became of a Pokémon's attempt to move, which the state afterwards does not show."""

from enum import Enum, auto


class Cue(Enum):
    USED = auto()
    LANDED = auto()  # On the foe.
    CRITICAL = auto()
    MISSED = auto()
    OUT_OF_REACH = auto()
    PROTECTED = auto()

    # It did not get to use the move.
    RECHARGING = auto()
    ASLEEP = auto()
    FROZEN = auto()
    LOAFING = auto()
    FLINCHED = auto()
    FORBIDDEN = auto()  # Since it was chosen: by Disable, Imprison, Taunt or the loss of its PP.
    CONFUSED = auto()
    INFATUATED = auto()
    PARALYSED = auto()
