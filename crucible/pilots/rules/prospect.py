"""How two Pokémon would fare against each other at their best: at full health, with no boosts."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import damage, is_rolled
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.pokemon import Pokemon, weather_between
from crucible.dex.types import GRASS
from crucible.pilots.rules.fight import Fighter, fight
from crucible.pilots.rules.weights import JUDGED
from crucible.sets.kit import Kit, mean_hits
from crucible.sets.memo import remember
from crucible.sets.profile import Profile

# The highest roll of each attack of a Kit, in two bytes. Floats would be scattered through memory,
# and waiting for them would take longer than all the rest.
Damages = bytes
Shares = list[float]

MEAN_ROLL: Final = 0.925
_MOST_REMEMBERED: Final = 60_000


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
    fighter.weigh(JUDGED)  # Pilots of any weights share it.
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
