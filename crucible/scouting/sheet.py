"""What the rules of the game say of one Team against their Pokémon. It plays no whole battle.

Battles cannot say who switches in. A Pilot that meets a forced switch has aimed its move at the
Pokémon that left, or has fled from it, so the one that comes in is seldom hit by what it fears.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import Literal, NamedTuple

from crucible.calculator.damage import RETALIATIONS, name_of
from crucible.calculator.encounter import Encounter
from crucible.calculator.fresh import built
from crucible.claims import facts
from crucible.claims.facts import Hit, Inflicts
from crucible.counters import Matchup, Outcome, boosts_of, matchup, weather_of
from crucible.counters.matchups import SHRUGGED_OFF, TOO_HARD, WORN_DOWN
from crucible.counters.tactics import is_repeatable
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import Move
from crucible.dex.team import PokemonSet, Team
from crucible.scouting.foes import Foe, foes_of
from crucible.scouting.rivals import Rival
from crucible.teamwork.roles import is_steady

SWITCHES = ("switch in", "risky switch")

_MOST_SWITCH_INS = 2  # For one foe.
_MORE_DICE = ("second", "third")


class Entry(NamedTuple):
    """A member to bring in on a foe.

    A "switch in" takes the foe's hit, and then stops it. A "risky switch" does too, unless the foe
    boosts, explodes or has a rarer move. A "check" must come in for free. A "pivot" takes the hit,
    and is not then sure to stop the foe.
    """

    kind: Literal["switch in", "risky switch", "check", "pivot"]
    member: PokemonSet


class Attack(NamedTuple):
    encounter: Encounter
    move: Move
    hit: Hit

    @classmethod
    def of(cls, encounter: Encounter, move: Move) -> "Attack":
        return cls(encounter, move, facts.hit(encounter, move))

    @property
    def mean(self) -> float:
        """As a share of the target's HP, as is `most`."""
        return (self.hit.low + self.hit.high) / 2 / self.hit.max_hp

    @property
    def most(self) -> float:
        return self.hit.high / self.hit.max_hp

    @property
    def is_a_ko(self) -> bool:
        """On every roll, from full health."""
        return self.hit.low >= self.hit.max_hp

    @property
    def before_intimidate(self) -> Hit | None:
        """None if no Intimidate lessens it, as none does a special attack or Metagross's."""
        if not self.encounter.attacker.is_intimidated:
            return None
        calm = replace(self.encounter.attacker, is_intimidated=False)
        hit = facts.hit(replace(self.encounter, attacker=calm), self.move)
        return hit if hit.high > self.hit.high else None

    @property
    def span(self) -> str:
        """Such as "31-37%", or "21-25% after Intimidate"."""
        return f"{self.hit.span} after Intimidate" if self.before_intimidate else self.hit.span


@dataclass(frozen=True)
class Sheet:
    team: Team
    foes: Sequence[Foe]
    weather: Weather

    def pair(self, member: PokemonSet, foe: Foe) -> Matchup:
        """Against its likeliest set."""
        return matchup(member, foe.member, weather=self.weather)

    def pairs(self, member: PokemonSet, foe: Foe) -> list[Matchup]:
        """Against every move that it is expected to have."""
        return [matchup(member, each, weather=self.weather) for each in foe.expected]

    def reversed(self, member: PokemonSet, foe: Foe) -> Matchup:
        """The member is out, and the foe comes in."""
        return matchup(foe.member, member, weather=self.weather)

    def boosted(self, member: PokemonSet, foe: Foe) -> Matchup | None:
        """The foe has spent the turn of the switch setting up. None if it is not expected to."""
        for each in foe.expected:
            if boosts := boosts_of(each):
                return matchup(member, each, boosts=boosts, weather=self.weather)
        return None

    def answers(self, member: PokemonSet, foe: Foe) -> bool:
        return all(map(holds_out, self.pairs(member, foe)))

    def upset(self, member: PokemonSet, foe: Foe) -> Matchup | None:
        """Duels in which it does not nearly always stop the foe. None if it always does."""
        played = (each for pair in self.pairs(member, foe) for each in _on_all_dice(pair))
        return next((each for each in played if not (each.duel.holds and is_steady(each))), None)

    def attacks(self, member: PokemonSet, foe: Foe) -> list[Attack]:
        """Each that the foe may have."""
        return self._attacks[member.species, foe.species]

    def worst(self, member: PokemonSet, foe: Foe) -> Attack | None:
        """Of the attacks that the foe is expected to have, other than Explosion."""
        expected = (each for each in self.attacks(member, foe) if foe.expects(each.hit.move))
        harmful = (each for each in expected if each.most and not each.move.explodes)
        return worst_of(harmful)

    def worst_reply(self, member: PokemonSet, foe: Foe) -> Attack | None:
        """As `worst`, once the foe has been hit, which stops a Focus Punch."""
        pairs = self.pairs(member, foe)
        return worst_of(hardest_attack(each.encounter, foe.expects) for each in pairs)

    def may_be_crushed(self, member: PokemonSet, foe: Foe) -> bool:
        """By any attack that the foe may have, expected or not, other than Explosion."""
        attacks = self.attacks(member, foe)
        return any(each.mean >= WORN_DOWN and not each.move.explodes for each in attacks)

    def blast(self, member: PokemonSet, foe: Foe) -> Attack | None:
        """Its Explosion or Self-Destruct, if it is expected to have one."""
        blasts = (each for each in self.attacks(member, foe) if each.move.explodes)
        return next((each for each in blasts if foe.expects(each.hit.move)), None)

    def may_be_blown_up(self, member: PokemonSet, foe: Foe) -> bool:
        """From full health."""
        blast = self.blast(member, foe)
        return blast is not None and blast.most >= 1

    def spoiling_blast(self, member: PokemonSet, foe: Foe) -> Attack | None:
        """One that would turn its win into a trade, at once or after one other hit."""
        blast, worst = self.blast(member, foe), self.worst(member, foe)
        if not blast or not blast.most or self.kos_first(member, foe):
            return None
        return blast if blast.most + (worst.most if worst else 0) >= 1 else None

    def first_strike(self, member: PokemonSet, foe: Foe) -> Attack | None:
        """The foe's hardest expected attack with priority."""
        return worst_of(first_strike(each, foe) for each in self.pairs(member, foe))

    def kos_first(self, member: PokemonSet, foe: Foe) -> bool:
        """From full health, before any set that the foe may have can move."""
        dealt, is_faster = self.dealt(member, foe), built(member).stats.speed > foe.speeds[1]
        return bool(dealt and dealt.is_a_ko) and is_faster and not self.first_strike(member, foe)

    def crushing_reply(self, member: PokemonSet, foe: Foe) -> Attack | None:
        """One that takes two thirds of its HP, though it came in for free."""
        reply = self.worst_reply(member, foe)
        is_crushing = reply and reply.mean >= WORN_DOWN and not self.kos_first(member, foe)
        return reply if is_crushing else None

    def may_be_crippled(self, member: PokemonSet, foe: Foe) -> bool:
        """By sleep, or by a burn that halves its damage."""
        statuses, dealt = self._lasting(member, foe), self.dealt(member, foe)
        minds_a_burn = bool(dealt and not dealt.move.special and member.ability != "Guts")
        return Status.SLEEP in statuses or (minds_a_burn and Status.BURN in statuses)

    def dealt(self, member: PokemonSet, foe: Foe) -> Attack | None:
        return hardest_attack(self.pair(member, foe).encounter.reversed())

    def trapping_hit(self, member: PokemonSet, foe: Foe) -> Attack | None:
        """Its hardest, if it traps the foe and finishes it, and is not trapped itself."""
        pair = self.pair(member, foe)
        is_caught = pair.traps and pair.revenges and not pair.is_trapped
        return self.dealt(member, foe) if is_caught else None

    def free_of(self, foe: Foe) -> list[PokemonSet]:
        """The members that it does not trap and KO."""
        return [each for each in self.team.members if not self.pair(each, foe).is_picked_off]

    def statuses(self, member: PokemonSet, foe: Foe) -> list[Inflicts]:
        """What the status moves that the foe is expected to have would do to it."""
        found = (facts.inflicts(*each) for each in self._uses(member, foe))
        return [each for each in found if each and foe.expects(each.move)]

    @cached_property
    def entries(self) -> dict[str, list[Entry]]:
        """By the foe's species, the best first."""
        return {foe.species: [*self._entries(foe)] for foe in self.foes}

    def least_hurt(self, foe: Foe) -> list[Entry]:
        """The best switch-in and any pivot, in order of what they take on the way in."""
        entries = self.entries[foe.species]
        best = [each for each in entries if each.kind in SWITCHES][:1]
        pivots = [each for each in entries if each.kind == "pivot"]
        return sorted([*best, *pivots], key=lambda each: self.taken(each.member, foe))

    def _entries(self, foe: Foe) -> Iterator[Entry]:
        members = sorted(self.team.members, key=partial(self._drawbacks, foe=foe))
        answers = [member for member in members if self.answers(member, foe)]
        able = [m for m in answers if self._can_come_in(m, foe)]
        if counters := [m for m in able if self._is_safe(m, foe) and not self._is_risky(m, foe)]:
            yield from (Entry("switch in", member) for member in counters[:_MOST_SWITCH_INS])
            yield from (Entry("pivot", m) for m in islice(self._spares(counters, foe), 1))
        elif able:
            yield from (Entry("risky switch", member) for member in able[:_MOST_SWITCH_INS])
        else:
            safe = [m for m in members if self._is_safe(m, foe)]
            checks = (m for m in answers if not (self.crushing_reply(m, foe) or self.upset(m, foe)))
            yield from (Entry("pivot", member) for member in safe[:1])
            yield from (Entry("check", member) for member in islice(checks, 1))

    def _spares(self, counters: Sequence[PokemonSet], foe: Foe) -> Iterator[PokemonSet]:
        """If the best of those is hit hard or may lose: others that take less, and beat the foe
        from full health. Snorlax meets Zapdos, so that Tyranitar need not."""
        taken = self.taken(counters[0], foe)
        if taken > SHRUGGED_OFF or self.upset(counters[0], foe):
            for each in sorted(self.team.members, key=partial(self.taken, foe=foe)):
                is_better = each not in counters and self.taken(each, foe) < taken
                if is_better and self._is_safe(each, foe) and self.pair(each, foe).wins:
                    yield each

    def _can_come_in(self, member: PokemonSet, foe: Foe) -> bool:
        """No move that was seen KOs it, and only a boost on the free turn can turn the duel."""
        blast = self.blast(member, foe)
        if blast and blast.most >= 1 and blast.hit.move in foe.seen:
            return False
        if self.taken(member, foe) >= TOO_HARD:
            return False
        if all(each.answers_after_a_hit for each in self.pairs(member, foe)):
            return True
        is_shrugged_off = self.taken(member, foe) <= SHRUGGED_OFF
        return (
            is_shrugged_off and self.loses_to_a_boost(member, foe) and not self.upset(member, foe)
        )

    def loses_to_a_boost(self, member: PokemonSet, foe: Foe) -> bool:
        pair = self.boosted(member, foe)
        return pair is not None and pair.duel.outcome is Outcome.LOSES

    def _is_risky(self, member: PokemonSet, foe: Foe) -> bool:
        worst = self.worst(member, foe)
        is_hit_hard = bool(worst and worst.most >= TOO_HARD) or self.may_be_crushed(member, foe)
        return is_hit_hard or self.loses_to_a_boost(member, foe)

    def _is_safe(self, member: PokemonSet, foe: Foe) -> bool:
        takes_a_hit = all(each.switches_in for each in self.pairs(member, foe))
        return takes_a_hit and not self.may_be_blown_up(member, foe)

    def taken(self, member: PokemonSet, foe: Foe) -> float:
        """The share of its HP that the `worst` attack usually takes."""
        worst = self.worst(member, foe)
        return worst.mean if worst else 0

    def _lasting(self, member: PokemonSet, foe: Foe) -> set[Status]:
        statuses = [] if member.ability == "Natural Cure" else self.statuses(member, foe)
        return {Status(each.status) for each in statuses}

    def _drawbacks(self, member: PokemonSet, foe: Foe) -> tuple[float, ...]:
        """The gravest first. The last is the HP that coming in and fighting cost it."""
        taken, dealt = self.taken(member, foe), self.dealt(member, foe)
        pair = self.pair(member, foe)
        return (
            self.loses_to_a_boost(member, foe),
            _free_layers(dealt) if foe.expects("Spikes") else 0,
            member.species == foe.species and not pair.wins,  # A stalemate gains nothing.
            self.may_be_crippled(member, foe),
            self.may_be_crushed(member, foe),
            taken > SHRUGGED_OFF,
            any(a.most > TOO_HARD and not a.move.explodes for a in self.attacks(member, foe)),
            self.may_be_blown_up(member, foe),
            bool(self._lasting(member, foe)),
            taken + 1 - pair.duel.hp_left,
        )

    @cached_property
    def _attacks(self) -> dict[tuple[str, str], list[Attack]]:
        return {
            (member.species, foe.species): [
                Attack.of(encounter, move)
                for encounter, move in self._uses(member, foe)
                if move.is_attack and move.name not in RETALIATIONS
            ]
            for member in self.team.members
            for foe in self.foes
        }

    def _uses(self, member: PokemonSet, foe: Foe) -> Iterator[tuple[Encounter, Move]]:
        """Of each move that the foe may have."""
        for name in foe.moves:
            user = foe.using(name)
            move = next(each for each in built(user).moves if name_of(each) == name)
            yield matchup(member, user, weather=self.weather).encounter, move


def sheet_of(team: Team, rival: Rival) -> Sheet:
    """In the weather that either side is known to bring."""
    foes, weather = foes_of(rival), weather_of(team)
    if weather is Weather.NONE and not rival.is_new:
        weather = weather_of(Team(name="", members=tuple(foe.member for foe in foes)))
    return Sheet(team, foes, weather)


def holds_out(pair: Matchup) -> bool:
    """It is an answer, even once a trapper has waited for it to be worn down."""
    return pair.answers and not pair.is_picked_off


def is_lopsided(pair: Matchup) -> bool:
    """It nearly always ends one way. A few duels can all go so by luck, so more are played."""
    outcome = pair.duel.outcome
    return all(each.duel.outcome is outcome and is_steady(each) for each in _on_all_dice(pair))


def worst_of(attacks: Iterable[Attack | None]) -> Attack | None:
    return max(filter(None, attacks), key=lambda each: each.most, default=None)


def first_strike(pair: Matchup, foe: Foe) -> Attack | None:
    quick = [name_of(move) for move in pair.encounter.attacks if move.priority > 0]
    return hardest_attack(pair.encounter, lambda name: name in quick and foe.expects(name))


def hardest_attack(encounter: Encounter, counts: Callable[[str], bool] = bool) -> Attack | None:
    """Of the attacks that it can use turn after turn, which Focus Punch is not, and whose name
    `counts`. None if none of them does anything."""
    moves = [each for each in encounter.attacks if is_repeatable(each) and counts(name_of(each))]
    usual = {name_of(each): each for each in moves if each.name != "Focus Punch"}
    hit = facts.hardest_hit(encounter, among=[*usual.values()])
    return Attack(encounter, usual[hit.move], hit) if hit and hit.high else None


def _on_all_dice(pair: Matchup) -> Iterator[Matchup]:
    yield pair
    for seed in _MORE_DICE:
        boosts = dict(pair.boosts)
        yield matchup(pair.member, pair.foe, boosts=boosts, weather=pair.weather, seed=seed)


def _free_layers(dealt: Attack | None) -> int:
    """Those that a Spiker can lay after its first, while that attack wears it down."""
    share = dealt.mean if dealt else 0
    return (share <= TOO_HARD) + (share <= SHRUGGED_OFF)
