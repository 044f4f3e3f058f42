"""How a Pokémon plays one on one, when it knows the foe's set and neither can switch.

No single way of playing suits every foe, so a set has a few Tactics, and `duels` tries them.
"""

from dataclasses import dataclass, replace
from typing import Final

from crucible.calculator.damage import RETALIATIONS, damage_of, delay_of
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import is_rolled, is_unaffected
from crucible.dex.items import Item
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.stats import MAX_STAGE
from crucible.dex.types import GHOST, GRASS
from crucible.engine.choices import is_trapped, usable_moves
from crucible.engine.state import Battler
from crucible.engine.turn import FOCUS_PUNCH, PASS

_WEATHER_FOR: Final = {Ability.SWIFT_SWIM: Weather.RAIN, Ability.CHLOROPHYLL: Weather.SUN}
_NEVER_IDLY: Final = (
    Purpose.PHAZE,
    Purpose.PERISH_SONG,
    Purpose.SUBSTITUTE,
    Purpose.REST,
    Purpose.NONE,
)
_NOT_AT_WILL: Final = [*RETALIATIONS, "Fake Out", "Spit Up"]
WEARING: Final = (Status.TOXIC, Status.POISON, Status.BURN)
_RECOIL_COST: Final = 0.5  # Of a point of recoil, in points of damage dealt.
_DRAIN_WORTH: Final = 2.0  # Of a point that is drained by one who is hurt, likewise.


@dataclass(frozen=True)
class Tactic:
    """What it does besides attack. Each number is a move's slot, as a bit, or 0 for none."""

    is_patient: bool = False  # It heals, cures itself, seeds, and uses Protect and Haze.
    status: int = 0
    set_up: int = 0
    set_ups: int = 0  # How many times, at most.
    substitute: int = 0
    taunt: int = 0
    imprison: int = 0
    counter: int = 0
    endure: int = 0
    phaze: int = 0  # Used on a foe that has boosted, as is the next.
    perish_song: int = 0
    explosion: int = 0


@dataclass
class Attack:
    worth: float  # Its mean damage a turn.
    low: int
    high: int
    slot: int
    move: Move


class Duellist:
    """One side of a duel, whose battle is played again and again."""

    def __init__(self, pokemon: Battler) -> None:
        self.pokemon, self.foe = pokemon, pokemon.foe
        self.moves = pokemon.build.moves
        self.tactic = Tactic()
        self.set_ups = 0  # So far in this duel.
        self.attacks: list[Attack] = []  # Those that it can use now, the best first.
        self.threat = 0  # The most that it is likely to do this turn.
        self._usable = 0
        self._known: dict[tuple[object, ...], list[Attack]] = {}

        purposes = [purpose_of(move) for move in self.moves]
        self._bits = dict.fromkeys(purposes, 0)
        for slot, purpose in enumerate(purposes):
            self._bits[purpose] |= 1 << slot
        bits = self.bits
        self._recover, self._rest = bits(Purpose.RECOVER), bits(Purpose.REST)
        self._wish, self._protect = bits(Purpose.WISH), bits(Purpose.PROTECT)
        self._cure = bits(Purpose.REFRESH) | bits(Purpose.CURE_TEAM)
        self._sleep_talk, self._haze = bits(Purpose.SLEEP_TALK), bits(Purpose.HAZE)
        self._leech_seed = 0 if self.foe.has_type(GRASS) else bits(Purpose.LEECH_SEED)
        self._trap = bits(Purpose.TRAP)
        self._idle = sum(
            1 << slot
            for slot, move in enumerate(self.moves)
            if purposes[slot] not in _NEVER_IDLY and not move.explodes and move.name != "Belly Drum"
            if purposes[slot] not in (Purpose.STATUS, Purpose.YAWN) or self._can_inflict(move)
        )
        self._minds_hp = any(_depends_on_hp(move) for move in self.moves)

    def bits(self, purpose: Purpose) -> int:
        return self._bits.get(purpose, 0)

    def tactics(self, rival: "Duellist") -> list[Tactic]:
        """Those that could matter against this rival, the plainest first. None explodes."""
        slots = [(1 << slot, move) for slot, move in enumerate(self.moves)]
        statuses = [bit for bit, move in slots if self._can_inflict(move)]
        has_patience = self._recover | self._rest | self._wish | self._protect | self._cure
        is_patient = bool(has_patience | self._leech_seed | self._haze)
        patient = Tactic(is_patient, status=statuses[0] if statuses else 0)

        found = [Tactic(), patient, *(replace(patient, status=bit) for bit in statuses[1:])]
        substitute = self.bits(Purpose.SUBSTITUTE)
        for bit in (bit for bit, move in slots if self._sets_up(move)):
            found.append(Tactic(set_up=bit, set_ups=1))
            boosting = replace(patient, set_up=bit, set_ups=MAX_STAGE)
            found += [replace(boosting, substitute=substitute), boosting]
        if substitute:
            found.append(replace(patient, substitute=substitute))
        if (taunt := self.bits(Purpose.TAUNT)) and not all(move.is_attack for move in rival.moves):
            boosting_ones = [each for each in found if each.set_ups > 1 and not each.substitute]
            found += [replace(each, taunt=taunt) for each in [patient, *boosting_ones]]
        if not {*self.moves}.isdisjoint(rival.moves):
            found += [
                replace(patient, imprison=bit) for bit, move in slots if move.name == "Imprison"
            ]
        if counter := self.bits(Purpose.COUNTER):
            found.append(replace(patient, counter=counter))
        if endure := self.bits(Purpose.ENDURE):
            found.append(Tactic(endure=endure))
        can_boost = is_boosted(self.foe) or rival.bits(Purpose.SET_UP)
        if (phaze := self.bits(Purpose.PHAZE)) and can_boost:
            found.append(replace(patient, phaze=phaze))
        if (song := self.bits(Purpose.PERISH_SONG)) and (can_boost or self._trap):
            found.append(replace(patient, perish_song=song))
        return [*dict.fromkeys(found)]

    def explosions(self) -> list[Tactic]:
        return [Tactic(explosion=1 << at) for at, move in enumerate(self.moves) if move.explodes]

    def look(self) -> None:
        """Both sides look before either chooses."""
        me, foe = self.pokemon, self.foe
        ours, theirs = me.boosts, foe.boosts
        self._usable = usable = usable_moves(me, True)
        state = (
            usable,
            ours.attack,
            ours.sp_attack,
            theirs.defense,
            theirs.sp_defense,
            me.status is Status.BURN,
            me.battle.weather_turns > 0,
            (me.hp, foe.hp) if self._minds_hp else 3 * me.hp <= me.max_hp,  # As for Torrent.
            _is_hurt(me),
        )
        attacks = self._known.get(state)
        if attacks is None:
            attacks = self._known[state] = self._rank_attacks()
        self.attacks, self.threat = attacks, 0
        for attack in attacks:
            if attack.move is not FOCUS_PUNCH or me.volatiles.substitute:
                self.threat = attack.high
                break

    def choose(self, rival: "Duellist", is_free: bool = False) -> int:
        """An action. With `is_free` the rival is switching in, and does nothing this turn."""
        me, foe, tactic, usable = self.pokemon, self.foe, self.tactic, self._usable
        if not usable:
            return 0
        if me.sleep_turns > 1 and usable & self._sleep_talk:
            return _slot(self._sleep_talk)
        is_safe = is_free or foe.sleep_turns > 1 or not rival.threat
        attack = self._best_attack(is_safe)
        if me.sleep_turns <= 1:
            threat = 0 if is_safe else rival.threat
            weather = me.battle.weather
            is_first = me.effective_speed(weather) > foe.effective_speed(weather)
            can_finish = attack and attack.low >= foe.hp and not foe.volatiles.substitute
            if not (can_finish and (is_first or threat < me.hp)):
                other = self._other_move(rival, threat, is_first)
                if other:
                    self.set_ups += other == tactic.set_up
                    return _slot(other)
        if attack:
            return attack.slot
        return _slot(usable & self._idle) if usable & self._idle else PASS

    def _best_attack(self, is_safe: bool) -> Attack | None:
        """The most damage, unless another KOs as soon and more surely."""
        best, hp = None, self.foe.hp
        for attack in self.attacks:
            if attack.move is FOCUS_PUNCH and not (is_safe or self.pokemon.volatiles.substitute):
                continue
            if best is None or _is_surer(attack, best, hp):
                best = attack
        return best

    def _other_move(self, rival: "Duellist", threat: int, is_first: bool) -> int:
        """The bit of the move that its Tactic calls for, or 0 if it should attack."""
        me, foe, tactic, usable = self.pokemon, self.foe, self.tactic, self._usable
        ours, theirs = me.volatiles, foe.volatiles
        if usable & tactic.explosion:
            return tactic.explosion
        if usable & tactic.phaze and is_boosted(foe):
            return tactic.phaze
        if tactic.is_patient and (care := usable & self._care(threat, is_first)):
            return care
        if tactic.perish_song and not theirs.perish_turns:
            if usable & self._trap and not theirs.held:
                return self._trap
            if usable & tactic.perish_song and (theirs.held or is_boosted(foe)):
                return tactic.perish_song
        if usable & tactic.taunt and not theirs.taunt_turns:
            return tactic.taunt
        if usable & tactic.imprison and not ours.imprisoning:
            return tactic.imprison
        if not theirs.substitute:
            if usable & tactic.status and foe.status is Status.NONE and not theirs.yawn_turns:
                return tactic.status
            if tactic.is_patient and usable & self._leech_seed and not theirs.seeded:
                return self._leech_seed
        if usable & tactic.counter and self._can_return(rival, threat):
            return tactic.counter
        if usable & tactic.endure and 1 < me.hp <= threat:
            return tactic.endure
        if usable & tactic.substitute and not ours.substitute and 4 * me.hp > me.max_hp:
            return tactic.substitute
        if usable & tactic.set_up and self.set_ups < tactic.set_ups:
            # After the first, it must be left with the time to use them.
            hits = 1 if is_first or self._recover or self._rest else 2
            if not self.set_ups or ours.substitute or me.hp > hits * threat:
                return tactic.set_up
        return 0

    def _care(self, threat: int, is_first: bool) -> int:
        """The bit of a move that keeps it healthy, if one is due."""
        me, foe, usable = self.pokemon, self.foe, self._usable
        hp, full = me.hp, me.max_hp
        if usable & self._haze and is_boosted(foe):
            return self._haze
        is_worn = me.status in WEARING
        if usable & self._protect and me.volatiles.protect_odds == 1:
            gains = me.item is Item.LEFTOVERS and hp < full and not me.is_hurt_by(me.battle.weather)
            foe_wanes = foe.status in WEARING or foe.volatiles.seeded or foe.volatiles.perish_turns
            if me.side.wish or (threat and not is_worn and (gains or foe_wanes)):
                return self._protect
        # Next turn may be too late, if it would fall before it could move then.
        toll = full * (me.toxic_stage + 2) // 16 if is_worn else full // 16
        is_urgent = hp <= (threat if is_first else 2 * threat) + toll
        if usable & self._recover and (2 * hp <= full or (is_urgent and 4 * hp <= 3 * full)):
            return self._recover
        if usable & self._wish and not me.side.wish and 4 * hp <= 3 * full:
            return self._wish
        if usable & self._rest and hp < full and (is_urgent or 5 * hp <= 2 * full):
            return self._rest
        if usable & self._cure and (is_worn or me.status is Status.PARALYSIS):
            return self._cure if me.status is not Status.TOXIC or me.toxic_stage > 1 else 0
        return 0

    def _can_return(self, rival: "Duellist", threat: int) -> bool:
        """With Counter or Mirror Coat, and for more than its own attack would do."""
        if not 0 < threat < self.pokemon.hp or 2 * threat <= self.threat:
            return False
        move = self.moves[_slot(self.tactic.counter)]
        is_its_kind = rival.attacks[0].move.special == (move.name == "Mirror Coat")
        return is_its_kind and not is_unaffected(self.foe, move)

    def _rank_attacks(self) -> list[Attack]:
        me, found = self.pokemon, []
        for slot, move in enumerate(self.moves):
            if self._usable >> slot & 1 and is_repeatable(move):
                damage = damage_of(me, self.foe, move)
                turns = 1 + delay_of(me, move) + move.recharges
                worth = (damage.low + damage.high) * int(move.accuracy) / 200 / turns
                if move.recoil_divisor and me.ability is not Ability.ROCK_HEAD:
                    worth *= 1 - _RECOIL_COST / int(move.recoil_divisor)
                if move.drains and _is_hurt(me):
                    worth *= _DRAIN_WORTH
                if worth:
                    found.append(Attack(worth, damage.low, damage.high, slot, move))
        return sorted(found, key=lambda attack: -attack.worth)

    def _can_inflict(self, move: Move) -> bool:
        """For good: a foe with Natural Cure would switch out, and come back without it."""
        if self.foe.ability is Ability.NATURAL_CURE and not is_trapped(self.foe):
            return False
        if purpose_of(move) is Purpose.YAWN:
            return not self.foe.is_immune_to(Status.SLEEP)
        if purpose_of(move) is not Purpose.STATUS or self.foe.is_immune_to(move.status):
            return False
        return move.name != "Thunder Wave" or not is_unaffected(self.foe, move)

    def _sets_up(self, move: Move) -> bool:
        if purpose_of(move) is Purpose.WEATHER:
            return move.weather is _WEATHER_FOR.get(self.pokemon.ability)
        is_a_curse = move.name == "Curse" and self.pokemon.has_type(GHOST)
        return purpose_of(move) is Purpose.SET_UP and not is_a_curse


def is_boosted(pokemon: Battler) -> bool:
    has = pokemon.boosts
    return bool(max(has.attack, has.defense, has.sp_attack, has.sp_defense, has.speed) > 0)


def is_repeatable(move: Move) -> bool:
    """An attack that it can choose turn after turn, whatever the foe does."""
    is_special_case = move.explodes or move.name in _NOT_AT_WILL
    return move.is_attack and not is_special_case


def _is_hurt(pokemon: Battler) -> bool:
    return bool(4 * pokemon.hp <= 3 * pokemon.max_hp)


def _depends_on_hp(move: Move) -> bool:
    return move.name in ("Endeavor", "Super Fang") or (move.power_varies and is_rolled(move))


def _is_surer(attack: Attack, best: Attack, hp: int) -> bool:
    """Whether it KOs from `hp` more surely, in one hit, or in two if the best needs two."""
    if attack.move.charges or attack.move.priority < best.move.priority:
        return False
    if attack.low < hp:
        return attack.move.accuracy > best.move.accuracy and best.high < hp <= 2 * attack.low
    return best.low < hp or _sureness(attack.move) > _sureness(best.move)


def _sureness(move: Move) -> tuple[int, int, bool]:
    return move.priority, move.accuracy, not move.recoil_divisor


def _slot(bits: int) -> int:
    return bits.bit_length() - 1
