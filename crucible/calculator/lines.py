"""A calculation as the line that players paste. It names only what changes the figures."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from crucible.calculator.damage import RETALIATIONS, as_used, has_roll, is_wasted_on, name_of
from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.knockouts import KoChances, is_used_once
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status, Weather
from crucible.dex.facts import FACTS
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER, Move
from crucible.dex.stats import STAT_IDS, STAT_LABELS
from crucible.dex.team import PokemonSet
from crucible.engine.weather import felt_weather
from crucible.util.text import listed

STATUS_WORDS = {
    Status.BURN: "burned",
    Status.FREEZE: "frozen",
    Status.PARALYSIS: "paralysed",
    Status.POISON: "poisoned",
    Status.TOXIC: "badly poisoned",
    Status.SLEEP: "sleeping",
}

_STATUS_DAMAGE = {Status.BURN: "burn", Status.POISON: "poison", Status.TOXIC: "toxic"}
_ASSUMED = {"Spit Up": "3 Stockpiles", "Present": "unless it heals"}
_FAILURES = {"Dream Eater": "the target must be asleep", "Snore": "the user must be asleep"}


def line(encounter: Encounter, move: Move, chances: KoChances) -> str:
    """Such as "252+ Atk Salamence Rock Slide vs. 248 HP / 0 Def Zapdos: 212-250 (55.3 - ..."."""
    damage, full = encounter.damage(move), encounter.target.max_hp
    who = " ".join(filter(None, _matchup(encounter, move)))
    if not damage.high:
        return f"{who}: {_why_no_damage(encounter, move)}"
    shares = f"{share_text(damage.low, full)} - {share_text(damage.high, full)}%"
    return f"{who}: {damage.low}-{damage.high} ({shares}) -- {_verdict(encounter, move, chances)}"


def share_text(amount: int, full: int) -> str:
    """A percentage, rounded down so that 100 means all."""
    return f"{amount * 1000 // full / 10:g}"


def chance_text(chance: float) -> str:
    """Only what is certain is 0% or 100%."""
    tenths = int(chance * 1000 + 0.5)
    return f"{(min(max(tenths, 1), 999) if 0 < chance < 1 else tenths) / 10:g}%"


def _matchup(encounter: Encounter, move: Move) -> Iterator[str]:
    user, target, damage = encounter.user, encounter.target, encounter.damage(move)
    attacker, defender = encounter.attacker, encounter.defender
    is_special = as_used(user, move).special

    def if_it_matters(word: str, **without: Any) -> str:
        return word if replace(encounter, **without).damage(move) != damage else ""

    def traits(role: str, fighter: Fighter, *, names_stats: bool) -> Iterator[str]:
        member, is_user = fighter.member, role == "attacker"
        boosts = (user if is_user else target).boosts
        if is_user:
            stat, stage = ("spa", boosts.sp_attack) if is_special else ("atk", boosts.attack)
        else:
            stat, stage = ("spd", boosts.sp_defense) if is_special else ("def", boosts.defense)
        yield f"{stage:+}" if stage and names_stats else ""
        yield f"Lvl {member.level}" if member.level != 100 else ""
        stats = [*([] if is_user else ["hp"]), *([stat] if names_stats else [])]
        yield " / ".join(evs_text(member, each) for each in stats) if damage.high else ""
        for word, plain in (
            (member.item, replace(fighter, member=replace(member, item=""))),
            (member.ability, replace(fighter, member=replace(member, ability=""))),
            (STATUS_WORDS.get(fighter.status, ""), replace(fighter, status=Status.NONE)),
        ):
            yield word and if_it_matters(word, **{role: plain})
        yield member.species

    names_stats = has_roll(move) and damage.high > 0 and move.name != "Beat Up"
    yield from traits("attacker", attacker, names_stats=names_stats)
    yield if_it_matters(f"at {user.hp} HP", attacker=replace(attacker, hp=None, spikes=0))
    yield name_of(move)
    yield _remark(encounter, move)
    yield "vs."
    yield from traits("defender", defender, names_stats=names_stats)
    yield if_it_matters("switching out", defender=replace(defender, is_switching=False))
    yield if_it_matters(f"in {encounter.weather.name.title()}", weather=Weather.NONE)
    yield if_it_matters("through Reflect", defender=replace(defender, reflect=False))
    yield if_it_matters("through Light Screen", defender=replace(defender, light_screen=False))
    yield if_it_matters("on a critical hit", critical=False)


def evs_text(member: PokemonSet, stat: str) -> str:
    """Such as "252+ Atk"."""
    place, nature = STAT_IDS.index(stat), FACTS["natures"].get(member.nature, {})
    sign = "+" if nature.get("plus") == stat else "-" if nature.get("minus") == stat else ""
    return f"{member.evs[place]}{sign} {STAT_LABELS[place]}"


def _remark(encounter: Encounter, move: Move) -> str:
    damage = encounter.damage(move)
    if move.plain is HIDDEN_POWER and move.power < 70:
        return f"({move.power} BP)"
    if damage.most_strikes > 1:
        counts = dict.fromkeys(map(str, (damage.fewest_strikes, damage.most_strikes)))
        return f"({'-'.join(counts)} strikes)"
    return f"({_ASSUMED[move.name]})" if move.name in _ASSUMED else ""


def _why_no_damage(encounter: Encounter, move: Move) -> str:
    if is_wasted_on(encounter.target, as_used(encounter.user, move)):
        return "0-0 (0 - 0%) -- immune"
    if move.name in RETALIATIONS:
        return f"twice the damage that {encounter.attacker.member.species} takes"
    return f"0-0 (0 - 0%) -- {_FAILURES.get(move.name, 'it fails')}"


def _verdict(encounter: Encounter, move: Move, chances: KoChances) -> str:
    """At the fewest hits that can KO, with or without the end of that turn."""
    start = f" from {hp} HP" if (hp := encounter.defender.hp) else ""
    place = next((at for at, chance in enumerate(chances.by_end_of_turn) if chance), None)
    if place is None:
        is_once = is_used_once(encounter.battle, move)
        return f"no KO{start}" if is_once else f"no KO in {len(chances.by_hit)} hits{start}"
    hits, by_hit, by_end = place + 1, chances.by_hit[place], chances.by_end_of_turn[place]
    causes = [*_spikes(encounter), *(_between_hits(encounter, move, chances) if place else ())]
    after = f" after {listed(causes)}" if causes else ""
    verdict = f"{_ko(by_hit, hits)}{start}{after}"
    if by_end == by_hit:
        return verdict
    sure = "guaranteed" if by_end == 1 else chance_text(by_end)
    return f"{verdict} ({sure} with that turn's {listed([*_tolls(encounter)])})"


def _ko(chance: float, hits: int) -> str:
    name = "OHKO" if hits == 1 else f"{hits}HKO"
    if chance in (0, 1):
        return f"guaranteed {name}" if chance else f"no {name}"
    return f"{chance_text(chance)} chance to {name}"


def _spikes(encounter: Encounter) -> Iterator[str]:
    if (layers := encounter.defender.spikes) and encounter.target.is_grounded():
        yield f"{layers} {'layer' if layers == 1 else 'layers'} of Spikes"


def _tolls(encounter: Encounter) -> Iterator[str]:
    target, weather = encounter.target, felt_weather(encounter.battle)
    if target.is_hurt_by(weather):
        yield f"{weather.name.lower()} damage"
    if target.status in _STATUS_DAMAGE:
        yield f"{_STATUS_DAMAGE[target.status]} damage"


def _between_hits(encounter: Encounter, move: Move, chances: KoChances) -> Iterator[str]:
    target, defender = encounter.target, encounter.defender
    yield from _tolls(encounter)
    if target.ability is Ability.RAIN_DISH and felt_weather(encounter.battle) is Weather.RAIN:
        yield "Rain Dish"
    if target.item is Item.LEFTOVERS or target.item.value.endswith("Berry"):
        bare = replace(defender, member=replace(defender.member, item=""))
        is_kept = move.name != "Knock Off" or target.ability is Ability.STICKY_HOLD
        if target.item is Item.LEFTOVERS and is_kept:
            yield "Leftovers recovery"
        elif replace(encounter, defender=bare).ko_chances(move) != chances:
            yield target.item.value
    if move.user_boosts.has_drops():
        yield "its own drops"
