"""A Kit: what a Pokémon's moves let it do, each with the chance that it has them."""

from typing import Final

from mypy_extensions import mypyc_attr

from crucible.dex.conditions import Status
from crucible.dex.moves import Move, move_named, variant
from crucible.dex.purpose import Purpose, purpose_of

COUNTER: Final = move_named("Counter")
DREAM_EATER: Final = move_named("Dream Eater")
FAKE_OUT: Final = move_named("Fake Out")
FOCUS_PUNCH: Final = move_named("Focus Punch")
PURSUIT: Final = move_named("Pursuit")
RAPID_SPIN: Final = move_named("Rapid Spin")
SNORE: Final = move_named("Snore")

# Moves whose power the dice decide, at their mean.
_MEAN_POWER: Final = {"Magnitude": 71, "Present": 40, "Psywave": 50, "Triple Kick": 17}


@mypyc_attr(acyclic=True)
class Attack:
    def __init__(self, move: Move, chance: float) -> None:
        self.move: Final = typical(move)
        self.chance = chance
        # A move that is merely likely counts for more than its chance, because a foe without it
        # usually has another that does the same job.
        self.weight = chance * (2.0 - chance) * _dependability(move)


@mypyc_attr(acyclic=True)
class Kit:
    def __init__(self) -> None:
        self.moves: Final[list[tuple[Move, float]]] = []
        self.attacks: Final[list[Attack]] = []
        self.recovery = 0.0
        self.rest = 0.0
        self.sleep_talk = 0.0
        self.cure = 0.0
        self.set_up = 0.0
        self.phaze = 0.0
        self.toxic = 0.0
        self.other_status = 0.0
        self.status_move: Move | None = None  # Its likeliest, and the chance that it has that.
        self.status_chance = 0.0
        self.counter = 0.0
        self.explosion = 0.0
        self.leech_seed = 0.0
        self.protect = 0.0
        self.spikes = 0.0
        self.spin = 0.0
        self.pursuit = 0.0
        self.baton_pass = 0.0

    def add(self, move: Move, chance: float) -> None:
        self.moves.append((move, chance))
        if purpose_of(move) is Purpose.STATUS and chance > self.status_chance:
            self.status_move, self.status_chance = move, chance
        match purpose_of(move):
            case Purpose.ATTACK:
                self.attacks.append(Attack(move, chance))
                self.spin += chance if move is RAPID_SPIN else 0.0
                self.pursuit += chance if move is PURSUIT else 0.0
                self.explosion += chance if move.explodes else 0.0
            case Purpose.COUNTER if move is COUNTER:
                self.counter = chance
            case Purpose.RECOVER | Purpose.WISH:
                self.recovery = min(self.recovery + chance, 1.0)
            case Purpose.REST:
                self.rest = chance
            case Purpose.SLEEP_TALK:
                self.sleep_talk = chance
            case Purpose.REFRESH | Purpose.CURE_TEAM:
                self.cure = min(self.cure + chance, 1.0)
            case Purpose.SET_UP if move.boosts.speed != 2:  # Agility wins no fight by itself.
                self.set_up = min(self.set_up + chance, 1.0)
            case Purpose.PHAZE | Purpose.HAZE:
                self.phaze = min(self.phaze + chance, 1.0)
            case Purpose.STATUS if move.status is Status.TOXIC:
                self.toxic = chance
            case Purpose.STATUS:
                self.other_status = min(self.other_status + chance, 1.0)
            case Purpose.LEECH_SEED:
                self.leech_seed = chance
            case Purpose.PROTECT:
                self.protect = chance
            case Purpose.SPIKES:
                self.spikes = chance
            case Purpose.BATON_PASS:
                self.baton_pass = chance


def typical(move: Move) -> Move:
    if move.power > 0 or move.name not in _MEAN_POWER:
        return move
    return variant(move, move.type, _MEAN_POWER[move.name])


def mean_hits(move: Move) -> float:
    return 3.0 if move.most_hits == 5 else float(move.most_hits)


def _dependability(move: Move) -> float:
    """The share of its damage that a move can be counted on for, turn after turn."""
    share = float(move.accuracy) / 100.0
    if move.explodes or move in (FAKE_OUT, DREAM_EATER, SNORE):
        return share * 0.15
    if move is FOCUS_PUNCH:
        return share * 0.35
    if move.charges or move.recharges:
        return share * 0.5
    return share * 0.8 if move.user_boosts.total() < 0 else share
