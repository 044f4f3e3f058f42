"""How two Pokémon would fare if both stayed in. HP and damage are shares of full HP.

A Prospect is such a fight with both at their best: at full health, with no boosts.
"""

import math
from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import damage, is_rolled
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.pokemon import Pokemon, weather_between
from crucible.dex.types import GRASS
from crucible.pilots.rules.weights import V1, Weights
from crucible.sets.memo import remember
from crucible.sets.profile import Kit, Profile, mean_hits

_HORIZON: Final = 6.0  # Turns. Nobody stays in for longer than this to lose.
_NEVER: Final = 99.0
_ORDINARY_SPEED: Final = 240.0
_TIME_TO_SET_UP: Final = 0.3  # A Pokémon that loses less than this a turn has time to boost.

# The highest roll of each attack of a Kit, in two bytes. Floats would be scattered through memory,
# and waiting for them would take longer than all the rest.
Damages = bytes
Shares = list[float]

MEAN_ROLL: Final = 0.925
_MOST_REMEMBERED: Final = 60_000


@mypyc_attr(acyclic=True)
class Fighter:
    """One Pokémon, reduced to what decides a fight with one opponent."""

    def __init__(self) -> None:
        self.hp = 1.0
        self.worth = 1.0
        self.alive = 0.0  # The part of that which it keeps at 1 HP.
        self.curve = 0.0  # How much less it minds its first wounds than its last.
        self.speed = 0.0
        self.physical = 0.0  # What its best attack of each kind takes from the opponent.
        self.special = 0.0
        self.fixed = 0.0
        self.poison = 0.0  # What it could take each turn with Toxic, and with Leech Seed.
        self.seeds = 0.0
        self.growth = 0.0  # How far it can count on boosting.
        self.drift = 0.0  # What it gains each turn from Leftovers, less sand and status.
        self.healing = 0.0  # What it can regain by spending a turn.
        self.steadiness = 1.0  # Its chance to act, under paralysis or confusion.
        self.idle = 0.0  # Turns before it can act at all.
        self.substitute = False

    def copy_from(self, other: "Fighter") -> None:
        self.hp = other.hp
        self.worth = other.worth
        self.alive = other.alive
        self.curve = other.curve
        self.speed = other.speed
        self.physical = other.physical
        self.special = other.special
        self.fixed = other.fixed
        self.poison = other.poison
        self.seeds = other.seeds
        self.growth = other.growth
        self.drift = other.drift
        self.healing = other.healing
        self.steadiness = other.steadiness
        self.idle = other.idle
        self.substitute = other.substitute

    def weigh(self, weights: Weights) -> None:
        """Set how its worth falls with its HP."""
        quickness = (min(self.speed, 2.0 * _ORDINARY_SPEED) - _ORDINARY_SPEED) / 100.0
        self.alive = weights.alive + weights.alive_if_fast * quickness
        self.curve = weights.healer_curve * 2.0 * self.healing

    def hit(self) -> float:
        return max(max(self.physical, self.special), self.fixed)

    def heal(self, amount: float) -> None:
        self.hp = min(self.hp + amount, 1.0)

    def value_at(self, hp: float) -> float:
        """What this Pokémon is worth to its side with `hp` left."""
        if hp <= 0.0:
            return 0.0
        hp = min(hp, 1.0)
        health = hp + self.curve * hp * (1.0 - hp)
        return self.worth * (self.alive + (1.0 - self.alive) * health)

    def value(self) -> float:
        return self.value_at(self.hp)


def fight(ours: Fighter, theirs: Fighter) -> float:
    """What they would lose, less what we would, trading best attacks until one faints."""
    we_lead = ours.speed > theirs.speed
    our_hit, their_hit = ours.hit(), theirs.hit()
    we_lose = _loss_a_turn(ours, theirs, their_hit)
    they_lose = _loss_a_turn(theirs, ours, our_hit)

    we_have_time = we_lose < _TIME_TO_SET_UP * ours.hp + 0.5 * ours.healing
    if they_lose < _TIME_TO_SET_UP * theirs.hp + 0.5 * theirs.healing:
        we_lose += theirs.growth * max(theirs.physical, theirs.special)
    if we_have_time:
        they_lose += ours.growth * max(ours.physical, ours.special)

    # One that can outheal its losses does, and attacks only on the turns left over.
    we_hold = _can_hold(ours, we_lose, their_hit, we_lead)
    they_hold = _can_hold(theirs, they_lose, our_hit, not we_lead)
    if we_hold:
        they_lose -= our_hit * max(we_lose, 0.0) / ours.healing
    if they_hold:
        we_lose -= their_hit * max(they_lose, 0.0) / theirs.healing
    we_lose = 0.0 if we_hold else max(we_lose, 0.0)
    they_lose = 0.0 if they_hold else max(they_lose, 0.0)

    our_wait = ours.idle + (_turns_to_break(our_hit) if theirs.substitute else 0.0)
    their_wait = theirs.idle + (_turns_to_break(their_hit) if ours.substitute else 0.0)
    we_need = our_wait + _turns_to_ko(theirs.hp, our_hit, they_lose)
    they_need = their_wait + _turns_to_ko(ours.hp, their_hit, we_lose)

    if we_need <= _HORIZON and (we_need < they_need or (we_need == they_need and we_lead)):
        hits = max(we_need - their_wait - (1.0 if we_lead else 0.0), 0.0)
        return theirs.value() - _cost(ours, hits * we_lose)
    if they_need <= _HORIZON:
        hits = max(they_need - our_wait - (0.0 if we_lead else 1.0), 0.0)
        return _cost(theirs, hits * they_lose) - ours.value()
    dealt = _cost(theirs, max(_HORIZON - our_wait, 0.0) * they_lose)
    return dealt - _cost(ours, max(_HORIZON - their_wait, 0.0) * we_lose)


def _loss_a_turn(fighter: Fighter, opponent: Fighter, hit: float) -> float:
    wear = opponent.poison + opponent.seeds
    return hit * opponent.steadiness + wear - fighter.drift - fighter.seeds


def _can_hold(fighter: Fighter, loss: float, hit: float, leads: bool) -> bool:
    in_time = fighter.hp > hit * (fighter.idle + (0.0 if leads else 1.0))
    return fighter.healing > 0.1 and loss < 0.85 * fighter.healing * fighter.steadiness and in_time


def _turns_to_ko(hp: float, hit: float, loss: float) -> float:
    if loss < 0.01:
        return _NEVER
    if hp <= hit:
        return 1.0
    return 1.0 + float(math.ceil((hp - hit) / loss))


def _turns_to_break(hit: float) -> float:
    return 1.0 if hit >= 0.25 else 2.0 if hit >= 0.125 else 3.0


def _cost(fighter: Fighter, loss: float) -> float:
    """The value of HP lost by a Pokémon that survives."""
    return fighter.value() - fighter.value_at(max(fighter.hp - loss, 0.01))


@mypyc_attr(acyclic=True)
class Prospect:
    """One of ours against one foe. Battles share it, so copy a Fighter before changing it."""

    def __init__(self, mine: Profile, foe: Profile, weather: Weather) -> None:
        self.foe: Final = foe
        self.weather: Final = weather_between(mine.pokemon, foe.pokemon, weather)
        self.dealt: Final = _damage(mine, foe, weather)
        self.taken: Final = _damage(foe, mine, weather)
        dealt, taken = _shares(mine, foe, self.dealt), _shares(foe, mine, self.taken)
        self.hardest_dealt: Final = _hardest(mine.kit, dealt)
        self.hardest_taken: Final = _hardest(foe.kit, taken)
        self.ours: Final = _fighter(mine, foe, dealt, self.weather)
        self.theirs: Final = _fighter(foe, mine, taken, self.weather)
        self.edge: Final = fight(self.ours, self.theirs)


class Prospects:
    """One of ours in one weather, against each foe that it has met in any battle."""

    def __init__(self, mine: Profile, weather: Weather) -> None:
        self._mine: Final = mine
        self._weather: Final = weather
        self._by_foe: Final[dict[Profile, Prospect]] = {}

    def against(self, foe: Profile) -> Prospect:
        prospect = self._by_foe.get(foe)
        if prospect is None:
            if len(_MADE) >= _MOST_REMEMBERED:
                _MADE.clear()
                _PROSPECTS.clear()
            prospect = self._by_foe[foe] = Prospect(self._mine, foe, self._weather)
            _MADE.append(prospect)
        return prospect


_PROSPECTS: Final[dict[object, Prospects]] = {}
_MADE: Final[list[Prospect]] = []  # Since the memo last started again.


def prospects_of(mine: Profile, weather: Weather) -> Prospects:
    key: object = (mine, id(weather))  # Enums hash slowly.
    return _PROSPECTS.get(key) or remember(
        _PROSPECTS, key, Prospects(mine, weather), _MOST_REMEMBERED
    )


def share(
    attacker: Pokemon, defender: Pokemon, move: Move, weather: Weather, screened: bool
) -> float:
    """The share of the defender's full HP that a move takes on average, if it hits."""
    return _as_share(damage(attacker, defender, move, weather, screened), defender, move)


def share_in(damages: Damages, index: i64, defender: Pokemon, move: Move) -> float:
    """The same, of the attack at that `index` of a Kit."""
    return _as_share(i64(damages[2 * index]) << 8 | i64(damages[2 * index + 1]), defender, move)


def _as_share(highest: i64, defender: Pokemon, move: Move) -> float:
    dealt = float(highest) / float(defender.max_hp)
    return dealt * MEAN_ROLL * mean_hits(move) if is_rolled(move) else dealt


def _damage(user: Profile, target: Profile, weather: Weather) -> Damages:
    damages = bytearray(2 * len(user.kit.attacks))
    for index, attack in enumerate(user.kit.attacks):
        highest = min(damage(user.pokemon, target.pokemon, attack.move, weather), 0xFFFF)
        damages[2 * index], damages[2 * index + 1] = highest >> 8, highest & 0xFF
    return bytes(damages)


def _shares(user: Profile, target: Profile, damages: Damages) -> Shares:
    attacks = user.kit.attacks
    return [share_in(damages, at, target.pokemon, attacks[at].move) for at in range(len(attacks))]


def _hardest(kit: Kit, shares: Shares) -> float:
    """Other than Explosion."""
    hardest = 0.0
    for index, attack in enumerate(kit.attacks):
        hardest = hardest if attack.move.explodes else max(hardest, shares[index])
    return hardest


def _fighter(profile: Profile, opponent: Profile, shares: Shares, weather: Weather) -> Fighter:
    pokemon, kit = profile.pokemon, profile.kit
    fighter = Fighter()
    _arm(fighter, kit, shares)
    fighter.speed = float(pokemon.effective_speed(weather))
    fighter.drift = 0.0625 if pokemon.item is Item.LEFTOVERS else 0.0
    fighter.drift -= 0.0625 if pokemon.is_hurt_by(weather) else 0.0
    fighter.healing = max(0.5 * kit.recovery, 0.3 * kit.rest)
    fighter.growth = kit.set_up * (1.0 - opponent.kit.phaze)
    if not opponent.pokemon.is_immune_to(Status.TOXIC):
        fighter.poison = 0.14 * kit.toxic * (1.0 - max(opponent.kit.rest, opponent.kit.cure))
    if not opponent.pokemon.has_type(GRASS):
        fighter.seeds = 0.09 * kit.leech_seed
    fighter.weigh(V1)  # Pilots of any weights share a Prospect, so it takes fixed ones.
    return fighter


def _arm(fighter: Fighter, kit: Kit, shares: Shares) -> None:
    """Give `fighter` its best attack of each kind."""
    for index, attack in enumerate(kit.attacks):
        move, dealt = attack.move, min(shares[index], 1.6)
        # Only a move that can be repeated KOs in a fight, however hard it hits.
        dealt = (min(dealt, 1.0) if attack.weight < 0.4 else dealt) * attack.weight
        if not is_rolled(move):
            fighter.fixed = max(fighter.fixed, dealt)
        elif move.special:
            fighter.special = max(fighter.special, dealt)
        else:
            fighter.physical = max(fighter.physical, dealt)
