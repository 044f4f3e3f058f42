"""One Pokémon in a Survey: how it stands, and the sums of its fights with each foe."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import is_rolled
from crucible.dex.moves import Move
from crucible.engine.sight import spent_moves
from crucible.engine.state import Battler
from crucible.pilots.rules.fight import Fighter
from crucible.pilots.rules.matchup import stage_ratio
from crucible.pilots.rules.profile import STRANGER, Profile, own_profile
from crucible.pilots.rules.prospect import Prospect, Shares, prospects_of
from crucible.pilots.rules.purpose import Purpose, purpose_of


class Figure:
    def __init__(self, pokemon: Battler) -> None:
        self.pokemon: Final = pokemon
        self.profile: Profile = STRANGER
        self._prospects = prospects_of(STRANGER, Weather.NONE)
        self._build = pokemon.build  # These five are what the Profile was made from.
        self._moves: tuple[Move, ...] = ()
        self._item = pokemon.item
        self._spent: i64 = -1
        self._weather = Weather.NONE

        self.hp = 1.0
        self.is_active = False
        self.is_grounded = False
        self.recovery_pp: i64 = 0
        self.attack_pp: i64 = 0
        self._speed = 0.0

        # Over the foes that are standing.
        self.edges = 0.0
        self.worst_edge = 0.0
        self.beats: i64 = 0  # A bit for each one's place.
        self.checks: i64 = 0  # How many beat it.
        self.outspeeds = 0.0
        self.deals = 0.0
        self.takes = 0.0
        self.walls = 0.0
        self.revenges = 0.0
        self.trapping_edge = 0.0

        # Against the active one.
        self.edge_now = 0.0
        self.deals_now = 0.0
        self.takes_now = 0.0
        self.outspeeds_now = False

    def follow(self) -> None:
        """Take in the Pokémon as it now is, and clear the sums."""
        pokemon, weather = self.pokemon, self.pokemon.battle.weather
        self._study(weather)
        self.hp = float(pokemon.hp) / float(pokemon.max_hp)
        self.is_active, self.is_grounded = pokemon.is_active(), pokemon.is_grounded()
        self._speed = float(pokemon.effective_speed(weather))
        self.recovery_pp = self.attack_pp = 0
        for index in range(pokemon.move_count):
            slot = pokemon.slots[index]
            if slot.move.is_attack:
                self.attack_pp += slot.pp
            elif purpose_of(slot.move) in (Purpose.RECOVER, Purpose.WISH, Purpose.REST):
                self.recovery_pp += slot.pp
        self.edges = self.outspeeds = self.deals = self.takes = self.walls = 0.0
        self.revenges = self.trapping_edge = 0.0
        self.worst_edge = 1.0
        self.beats = self.checks = 0

    def prospect(self, foe: "Figure") -> Prospect:
        return self._prospects.against(foe.profile)

    def enter(self, fighter: Fighter, foe: "Figure", shares: Shares) -> None:
        """Bring `fighter` from its best to how it stands. `shares` are what its attacks take."""
        pokemon, other = self.pokemon, foe.pokemon
        fighter.hp, fighter.speed = self.hp, self._speed
        if self.is_active:
            self._enter_active(fighter, shares)
        if self.is_active or foe.is_active:
            fighter.physical *= stage_ratio(pokemon.boosts.attack, other.boosts.defense)
            fighter.special *= stage_ratio(pokemon.boosts.sp_attack, other.boosts.sp_defense)
        if foe.is_active:
            fighter.physical *= 0.5 if other.side.reflect > 1 else 1.0
            fighter.special *= 0.5 if other.side.light_screen > 1 else 1.0
        if other.status is not Status.NONE:
            fighter.poison = 0.0
        if pokemon.status is not Status.NONE:
            self._suffer(fighter)

    def _enter_active(self, fighter: Fighter, shares: Shares) -> None:
        volatiles = self.pokemon.volatiles
        fighter.substitute = volatiles.substitute > 0
        fighter.drift -= (0.125 if volatiles.seeded else 0.0) + (0.25 if volatiles.cursed else 0.0)
        fighter.idle = float(volatiles.recharge_turns)
        locked = volatiles.choice_lock or volatiles.encore
        if locked is not None:
            fighter.physical = fighter.special = fighter.fixed = fighter.growth = 0.0
            for index, attack in enumerate(self.profile.kit.attacks):
                if attack.move.plain is locked:
                    dealt = shares[index] * attack.weight
                    if not is_rolled(attack.move):
                        fighter.fixed = dealt
                    elif attack.move.special:
                        fighter.special = dealt
                    else:
                        fighter.physical = dealt

    def _suffer(self, fighter: Fighter) -> None:
        pokemon, status = self.pokemon, self.pokemon.status
        if pokemon.ability is Ability.GUTS:
            fighter.physical *= 1.5
        elif status is Status.BURN:
            fighter.physical *= 0.5
        if status is Status.BURN or status is Status.POISON:
            fighter.drift -= 0.125
        elif status is Status.TOXIC:
            fighter.drift -= (float(pokemon.toxic_stage if self.is_active else 0) + 2.0) / 16.0
        elif status is Status.PARALYSIS:
            fighter.steadiness = 0.75
        elif status is Status.FREEZE:
            fighter.idle = 4.0
        elif self.profile.kit.sleep_talk > 0.0:
            fighter.steadiness = 0.6
        else:
            fighter.idle = float(max(pokemon.sleep_turns - 1, 0))

    def _study(self, weather: Weather) -> None:
        pokemon = self.pokemon
        spent = spent_moves(pokemon)
        is_same = pokemon.build is self._build and pokemon.listed is self._moves
        if (
            is_same
            and pokemon.item is self._item
            and spent == self._spent
            and weather is self._weather
        ):
            return
        self._build, self._moves, self._item = pokemon.build, pokemon.listed, pokemon.item
        self._spent, self._weather = spent, weather
        self.profile = own_profile(pokemon, pokemon.build.stats, pokemon.listed, spent)
        self._prospects = prospects_of(self.profile, weather)
