"""The calculator's goals with their words, and how a user's wishes become them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from crucible.calculator.damage import RETALIATIONS, name_of
from crucible.calculator.encounter import Encounter, Fighter, weather_from
from crucible.calculator.fresh import built, hits
from crucible.calculator.goals import (
    HP,
    SPEED,
    AttackGoal,
    Goal,
    KnockOut,
    Outspeed,
    Reach,
    Survive,
)
from crucible.calculator.lines import chance_text, evs_text, line
from crucible.calculator.spreads import FULL_EVS
from crucible.dex.conditions import Weather
from crucible.dex.moves import Move
from crucible.dex.stats import NO_EVS, STAT_IDS
from crucible.dex.team import MOVE_SLOTS, PokemonSet
from crucible.errors import InputError
from crucible.questions.naming import NamedSet, SetSource, fighter_of, named_set
from crucible.questions.wishes import Wish
from crucible.results.words import counted
from crucible.sets.alternatives import item_adds_damage
from crucible.sets.edits import move_names, with_fitting_ivs
from crucible.sets.library import FITTED, learnset
from crucible.teams.playable import move_spelt

_HP_FOR_SUBSTITUTE = 404  # A quarter of it is one more than Seismic Toss does.
_HIDDEN_POWER = "Hidden Power"
_HITS = ("", "two hits of ", "three hits of ", "four hits of ")


@dataclass(frozen=True)
class Aim:
    goal: Goal
    text: str  # What follows "it can", as in "outspeed 252+ Spe Tyranitar (243)".
    foe: NamedSet | None = None

    @property
    def kind(self) -> str:
        kinds = {Survive: "survive", KnockOut: "ko", Outspeed: "outspeed", Reach: "substitute"}
        return kinds[type(self.goal)]

    def figure(self, measure: float) -> str:
        """A measure of its goal, in words."""
        if isinstance(self.goal, AttackGoal):
            return f"a {chance_text(measure)} chance" if measure else "no chance"
        return f"{measure:.0f} {'Speed' if self.goal.stat == SPEED else 'HP'}"

    def proof(self, member: PokemonSet) -> str:
        """The line that shows how a set fares."""
        goal = self.goal
        if isinstance(goal, AttackGoal):
            encounter = goal.encounter_of(member)
            return line(encounter, goal.move, encounter.ko_chances(goal.move))
        reached = goal.measure(member)
        if isinstance(goal, Outspeed):
            ours = _label(member, goal.stage, SPEED)
            theirs = f"{self.foe.member.species}'s " if self.foe else ""
            return f"{ours}: {reached} Speed, against {theirs}{goal.wanted - 1}"
        return f"{_label(member, 0, HP)}: {reached} HP, for a Substitute of {reached // 4}"


def aim_of(wish: Wish, ours: NamedSet, usual: Mapping[str, Any]) -> Aim:
    """`usual` has the conditions that hold where the wish gives none."""
    conditions = {**usual, **wish.conditions}
    if isinstance(wish.foe, int):
        return to_outspeed(ours, wish.foe, conditions)
    if wish.kind == "outspeed":
        return to_outspeed(ours, _racer(wish.foe), conditions)
    foe = named_set(wish.foe, is_attacker=wish.kind == "survive")
    if wish.kind == "ko":
        return to_ko(ours, foe, _attack(ours.member, foe.member, wish.move), conditions)
    if wish.move and not _move_of(foe.member, move_spelt(wish.move)):
        foe = named_set(wish.foe, is_attacker=True, moves=[wish.move])
    return to_survive(ours, foe, _attack(foe.member, ours.member, wish.move), conditions)


def to_survive(ours: NamedSet, foe: NamedSet, move: Move, conditions: Mapping[str, Any]) -> Aim:
    defender = _boosted(fighter_of(ours), ("def", "spd"), conditions)
    goal = Survive(_encounter(fighter_of(foe), defender, conditions), move, **_terms(conditions))
    stat = goal.stat - 1  # Each attack comes just before its defence.
    item = foe.member.item if item_adds_damage(foe.member) else ""
    attacker = _label(foe.member, foe.boosts.get(STAT_IDS[stat], 0), stat, item=item)
    text = f"survive {_HITS[goal.hits - 1]}{attacker}'s {name_of(move)}"
    return Aim(goal, " ".join([text, *_words(goal, defender, conditions)]), foe)


def to_ko(ours: NamedSet, foe: NamedSet, move: Move, conditions: Mapping[str, Any]) -> Aim:
    attacker = _boosted(fighter_of(ours), ("atk", "spa"), conditions)
    goal = KnockOut(_encounter(attacker, fighter_of(foe), conditions), move, **_terms(conditions))
    stat = goal.stat + 1
    defender = _label(foe.member, foe.boosts.get(STAT_IDS[stat], 0), HP, stat)
    text = f"{'O' if goal.hits == 1 else goal.hits}HKO {defender} with {name_of(move)}"
    return Aim(goal, " ".join([text, *_words(goal, attacker, conditions)]), foe)


def to_outspeed(ours: NamedSet, foe: NamedSet | int, conditions: Mapping[str, Any]) -> Aim:
    stage = conditions.get("boost", ours.boosts.get("spe", 0))
    weather = Weather[(conditions.get("weather") or "none").upper()]
    if isinstance(foe, int):
        speed, text, named = foe, f"outspeed {foe}", None
    else:
        encounter = Encounter(Fighter(ours.member), fighter_of(foe), weather)
        speed, named, weather = encounter.speeds()[1], foe, encounter.felt_weather
        text = f"outspeed {_label(foe.member, foe.boosts.get('spe', 0), SPEED)} ({speed})"
    if stage:
        text += f" at {stage:+}"
    if weather in (Weather.RAIN, Weather.SUN):
        text += f" in {weather.name.lower()}"
    return Aim(Outspeed(wanted=speed + 1, stage=stage, weather=weather), text, named)


def to_substitute(member: PokemonSet) -> Aim | None:
    """If it has Substitute, and it takes EVs to make one that Seismic Toss does not break."""
    goal = Reach(HP, wanted=_HP_FOR_SUBSTITUTE)
    without, most = (goal.is_met(replace(member, evs=evs)) for evs in (NO_EVS, FULL_EVS))
    if "Substitute" not in member.moves or without or not most:
        return None
    return Aim(goal, "make a Substitute of 101 HP")


def with_moves(member: PokemonSet, wishes: Sequence[Wish]) -> PokemonSet:
    """With each move that it is to KO with."""
    wanted = [move_spelt(wish.move) for wish in wishes if wish.kind == "ko" and wish.move]
    for name in wanted:
        if not _move_of(member, name):
            member = _with_move(member, name, wanted)
    return member


def _with_move(member: PokemonSet, name: str, wanted: Sequence[str]) -> PokemonSet:
    """In place of another Hidden Power, or if it has four moves, of the attack played least."""
    if _plain(name) not in learnset(member.species):
        raise InputError(f"{member.species} does not learn {name}. KO with another move.")
    moves = dict(zip(move_names(member), built(member).moves, strict=True))
    leaving = [each for each in moves if _plain(each) == _plain(name)]
    if leaving or len(moves) == MOVE_SLOTS:
        spare = [each for each in leaving or moves if not {each, _plain(each)} & {*wanted}]
        if not spare:
            raise InputError(f"Give {member.species} at most four moves, and one Hidden Power.")
        played = FITTED.habits(member.species).moves
        leaving = [min(spare, key=lambda each: (not moves[each].is_attack, played.get(each, 0)))]
    names = [name if each in leaving else each for each in moves] if leaving else [*moves, name]
    return with_fitting_ivs(replace(member, moves=tuple(names)))


def _racer(source: SetSource) -> NamedSet:
    """In a race, a boost that is typed is of Speed, as "+2 Metagross" is after Agility."""
    foe = named_set(source, is_attacker=True, by_speed=True)
    stage = foe.boosts.get("spe") or next(iter(foe.boosts.values()), 0)
    return replace(foe, boosts={"spe": stage})


def _plain(name: str) -> str:
    return _HIDDEN_POWER if name.startswith(_HIDDEN_POWER) else name


def _move_of(member: PokemonSet, name: str) -> Move | None:
    return next((each for each in built(member).moves if name in (each.name, name_of(each))), None)


def _attack(user: PokemonSet, target: PokemonSet, name: str) -> Move:
    if not name:
        if not hits(user, target):
            raise InputError(
                f"That {user.species} has no plain attack. Name the move after the set."
            )
        return hits(user, target)[0].move
    move = _move_of(user, move_spelt(name))
    if not move or not move.is_attack or move.name in RETALIATIONS:
        raise InputError(f"{move_spelt(name)} does no damage that EVs change. Name another move.")
    return move


def _boosted(fighter: Fighter, stats: Sequence[str], conditions: Mapping[str, Any]) -> Fighter:
    stages = dict.fromkeys(stats, conditions["boost"]) if "boost" in conditions else {}
    return replace(fighter, boosts={**fighter.boosts, **stages})


def _encounter(attacker: Fighter, defender: Fighter, conditions: Mapping[str, Any]) -> Encounter:
    named, screen = conditions.get("weather"), conditions.get("screen", False)
    return Encounter(
        replace(attacker, is_intimidated=conditions.get("intimidate", False)),
        replace(defender, spikes=conditions.get("spikes", 0), reflect=screen, light_screen=screen),
        Weather[named.upper()] if named else weather_from(attacker.member, defender.member),
        conditions.get("critical", False),
    )


def _terms(conditions: Mapping[str, Any]) -> dict[str, Any]:
    """Whoever names sand or hail wants it counted, even after one hit."""
    return {
        "hits": conditions.get("hits", 1),
        "wanted": conditions.get("chance", 1.0),
        "ends_the_turn": conditions.get("weather") in ("sand", "hail"),
    }


def _words(goal: AttackGoal, ours: Fighter, conditions: Mapping[str, Any]) -> Iterator[str]:
    encounter = goal.encounter
    if stage := ours.boosts.get(STAT_IDS[goal.stat]):
        yield f"at {stage:+}"
    if encounter.attacker.is_intimidated:
        yield "after Intimidate"
    if encounter.defender.reflect:
        yield f"through {'Light Screen' if goal.is_special else 'Reflect'}"
    if encounter.critical:
        yield "on a critical hit"
    if encounter.defender.spikes:
        yield f"on {counted(encounter.defender.spikes, 'layer')} of Spikes"
    if weather := conditions.get("weather"):
        yield "with no weather" if weather == "none" else f"in {weather}"
    if goal.wanted < 1:
        yield f"with a {goal.wanted * 100:.4g}% chance"


def _label(member: PokemonSet, stage: int, *stats: int, item: str = "") -> str:
    """Such as "+1 252+ Atk Choice Band Salamence"."""
    evs = " / ".join(evs_text(member, STAT_IDS[stat]) for stat in stats)
    return " ".join(filter(None, [f"{stage:+}" if stage else "", evs, item, member.species]))
