"""What lasting things are worth: boosts, Spikes, and status yet to be given."""

from mypy_extensions import i64

from crucible.dex.conditions import Status
from crucible.dex.items import Item
from crucible.dex.stats import Boosts
from crucible.pilots.rules.board import Board, Piece
from crucible.pilots.rules.matchup import Matchup, handicap
from crucible.pilots.rules.weights import Weights


def boosts_worth(piece: Piece, boosts: Boosts, weights: Weights) -> float:
    """What stat stages are worth to a healthy Pokémon against foes still to come."""
    if boosts.is_clear():
        return 0.0
    physical = special = piece.kit.baton_pass
    for attack in piece.kit.attacks:
        if attack.move.power >= 50 or attack.move.power_varies:
            special += attack.chance if attack.move.special else 0.0
            physical += 0.0 if attack.move.special else attack.chance
    offence = _stages(boosts.attack) * min(0.6 * physical, 1.0)
    offence += _stages(boosts.sp_attack) * min(0.6 * special, 1.0)
    defence = _stages(boosts.defense) + _stages(boosts.sp_defense) + _stages(boosts.evasion)
    # Speed matters until it outruns everything, and not to a Pokémon that outruns nothing.
    speed = float(piece.profile.pokemon.speed)
    pace = 0.0 if speed < 150.0 else min(float(boosts.speed), max(420.0 / speed - 1.0, 0.3) * 2.0)
    return (
        weights.offensive_boost * offence
        + weights.defensive_boost * defence
        + weights.speed_boost * max(pace, -1.0)
    )


def _stages(stage: i64) -> float:
    """Each stage counts for less than the one before."""
    count = float(abs(stage))
    return float(stage) * 4.0 / (3.0 + count)


def spikes_damage(layers: i64) -> float:
    return 0.0 if layers == 0 else 1.0 / float(10 - 2 * layers)


def spikes_worth(pieces: list[Piece], unseen: i64, layers: i64, weights: Weights) -> float:
    """What `layers` of Spikes will cost a side, over the rest of the battle."""
    grounded = 0.65 * float(unseen)
    for piece in pieces:
        if piece.hp > 0.0 and piece.now.is_grounded():
            grounded += 0.5 if piece.is_active() else 1.0
    later = weights.more_spikes * weights.spikes * grounded * float(max(layers - 1, 0))
    return weights.spikes * grounded * spikes_damage(layers) * 8.0 + later


def can_take(matchup: Matchup, status: Status) -> bool:
    """Whether the foe can be given a status, under the Sleep and Freeze clauses too."""
    foe = matchup.theirs.now
    if foe.status is not Status.NONE or foe.is_immune_to(status):
        return False
    if matchup.foe_before.substitute or matchup.view.foe.safeguard:
        return False
    if status is Status.SLEEP or status is Status.FREEZE:
        for seen in matchup.view.foe.team:
            if seen.hp > 0 and seen.status is status and not seen.resting:
                return False
    return True


def status_worth(matchup: Matchup, status: Status) -> float:
    """What giving the foe a status earns for the rest of the battle."""
    theirs = matchup.theirs
    worth = handicap(theirs, status, matchup.weights) * theirs.worth * (0.2 + 0.8 * matchup.foe.hp)
    return 0.4 * worth if theirs.now.item is Item.LUM_BERRY else worth


def remaining(board: Board) -> float:
    """How much of the battle is still to come after this foe, from 0 to 1."""
    return min(float(board.foes_left - 1) / 3.0, 1.0)
