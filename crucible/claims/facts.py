"""Facts about sets. Each function asks the game, and gives None if the game says otherwise."""

from dataclasses import replace
from typing import Any, Self

from pydantic import Field

from crucible.calculator.damage import RETALIATIONS, name_of
from crucible.calculator.encounter import Encounter, Fighter
from crucible.calculator.lines import chance_text
from crucible.claims.claim import Fact
from crucible.counters import Matchup, Outcome
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.team import PokemonSet, Team
from crucible.engine.choices import is_trapped
from crucible.results.records import Count, Rate, Row
from crucible.results.words import whole_percent
from crucible.sets.library import FITTED

_DID = {
    Outcome.WINS: "beats {}",
    Outcome.WALLS: "walls {}",
    Outcome.PHAZES: "forces out {}",
    Outcome.TRADES: "trades itself for {}",
    Outcome.TOSS_UP: "holds its own against {}",
    Outcome.IS_PHAZED: "is forced out by {}",
    Outcome.LOSES: "loses to {}",
}
_AFFLICTS = {
    Status.BURN: "burn it",
    Status.PARALYSIS: "paralyse it",
    Status.POISON: "poison it",
    Status.TOXIC: "poison it",
    Status.SLEEP: "put it to sleep",
}


class Standing(Row):
    """A Fighter, as a file keeps it."""

    paste: str
    boosts: dict[str, int]
    status: str
    hp: Count | None
    spikes: Count
    reflect: bool
    light_screen: bool
    is_intimidated: bool
    is_switching: bool
    teammates: list[str]

    @classmethod
    def of(cls, fighter: Fighter) -> Self:
        differing = {
            "paste": paste_of(fighter.member),
            "boosts": {stat: stage for stat, stage in fighter.boosts.items() if stage},
            "status": fighter.status.value,
            "teammates": [paste_of(each) for each in fighter.teammates],
        }
        return cls.model_validate(
            {name: differing.get(name, getattr(fighter, name, None)) for name in cls.model_fields}
        )


class FaceToFace(Fact):
    attacker: Standing
    defender: Standing
    weather: str
    critical: bool


class Hit(FaceToFace):
    """Its kind is "hit", or "hardest_hit" if none of the moves `among` does more."""

    move: str
    low: Count
    high: Count
    max_hp: Count
    among: list[str] = Field(default_factory=list)

    @property
    def span(self) -> str:
        return span_of(self.low, self.high, self.max_hp)


class Knockout(Hit):
    """The chance that so many hits KO, if all land and the target does nothing."""

    hits: Count
    chance: Rate


class Outspeeds(FaceToFace):
    speed: Count  # The attacker's, which is the higher.
    other_speed: Count


class Duelled(FaceToFace):
    """One on one on the engine. The attacker is the foe, and the outcome is the defender's."""

    outcome: str
    times: Count
    played: Count
    moves: list[str]  # Those that the defender chose, the most used first.
    foes_moves: list[str]


class Inflicts(FaceToFace):
    """That a status move takes hold, if it lands."""

    move: str
    status: str

    @property
    def effect(self) -> str:
        """Such as "burn it"."""
        return _AFFLICTS[Status(self.status)]


class Has(Fact):
    """Its kind is "has" or "lacks". The name is a move's, an item's or an ability's."""

    paste: str
    name: str


class Played(Fact):
    species: str
    name: str
    share: Rate


def hit(encounter: Encounter, move: Move) -> Hit:
    """Such as "+1 Salamence's Rock Slide does 82-97% to Zapdos"."""
    damage = encounter.damage(move)
    fact = Hit(
        kind="hit",
        text="",
        **_scene(encounter),
        move=name_of(move),
        low=damage.low,
        high=damage.high,
        max_hp=encounter.target.max_hp,
    )
    user, target = _names(encounter, move)
    amount = fact.span if damage.high else "nothing"
    return fact.model_copy(update={"text": f"{user}'s {fact.move} does {amount} to {target}"})


def hardest_hit(
    encounter: Encounter, *, among: list[Move] | None = None, below: float | None = None
) -> Hit | None:
    """Of all its attacks, or of those given. None if it has none, or if the hardest may take the
    share `below` of the target's HP. Counter and its like have no damage of their own."""
    moves = encounter.attacks if among is None else among
    moves = [move for move in moves if move.is_attack and move.name not in RETALIATIONS]
    if not moves:
        return None
    fact = hit(encounter, max(moves, key=lambda move: encounter.damage(move).high))
    if below is not None and fact.high >= below * fact.max_hp:
        return None
    return fact.model_copy(update={"kind": "hardest_hit", "among": list(map(name_of, moves))})


def knocks_out(
    encounter: Encounter, move: Move, *, hits: int = 1, at_least: float = 1.0
) -> Knockout | None:
    """Such as "Dugtrio's Earthquake does 52-61% to Blissey, a 2HKO"."""
    fact = _knockout(encounter, move, hits)
    return fact if fact.chance > 0 and fact.chance >= at_least else None


def survives(
    encounter: Encounter, move: Move, *, hits: int = 1, at_least: float = 1.0
) -> Knockout | None:
    """That the defender does, with at least that chance."""
    fact = _knockout(encounter, move, hits)
    return fact if fact.chance < 1 and 1 - fact.chance >= at_least else None


def outspeeds(encounter: Encounter) -> Outspeeds | None:
    """That the attacker is the faster. A tie is None."""
    speed, other = encounter.speeds()
    if speed <= other:
        return None
    user, target = (_boosted(each, "spe") for each in (encounter.attacker, encounter.defender))
    text = f"{user} outspeeds {target}, {speed} to {other}"
    return Outspeeds(
        kind="outspeeds", text=text, **_scene(encounter), speed=speed, other_speed=other
    )


def traps(trapper: PokemonSet, victim: PokemonSet) -> FaceToFace | None:
    """By its ability."""
    encounter = Encounter(Fighter(trapper), Fighter(victim))
    if not is_trapped(encounter.target):
        return None
    text = f"{trapper.species}'s {trapper.ability} traps {victim.species}"
    return FaceToFace(kind="traps", text=text, **_scene(encounter))


def inflicts(encounter: Encounter, move: Move) -> Inflicts | None:
    """None too if the defender's berry would cure it at once."""
    target, status = encounter.target, move.status
    if purpose_of(move) is not Purpose.STATUS or target.is_immune_to(status):
        return None
    minds_type = move.name == "Thunder Wave" and not all(
        map(move.type.affects, (target.type1, target.type2))
    )
    is_unheard = move.sound and target.ability is Ability.SOUNDPROOF
    stricken = replace(encounter, defender=replace(encounter.defender, status=status))
    if minds_type or is_unheard or stricken.target.item is not target.item:
        return None
    user, name = encounter.attacker.member.species, encounter.defender.member.species
    text = f"{user}'s {move.name} can {_AFFLICTS[status].replace('it', name)}"
    scene = _scene(encounter)
    return Inflicts(kind="inflicts", text=text, **scene, move=move.name, status=status.value)


def duelled(pair: Matchup) -> Duelled:
    """Such as "Swampert beats +1 Salamence one on one, in 5 of 5 duels"."""
    duel, foe = pair.duel, Fighter(pair.foe, boosts=dict(pair.boosts))
    name = _boosted(foe, max(foe.boosts, key=foe.boosts.__getitem__, default=""))
    did = _DID[duel.outcome].format(name)
    return Duelled(
        kind="duel",
        text=f"{pair.member.species} {did} one on one, in {duel.times} of {duel.played} duels",
        **_scene(pair.encounter),
        outcome=duel.outcome.value,
        times=duel.times,
        played=duel.played,
        moves=[*duel.moves],
        foes_moves=[*duel.foes_moves],
    )


def has(member: PokemonSet, name: str) -> Has | None:
    if name not in _parts(member):
        return None
    return Has(kind="has", text=f"{member.species} has {name}", paste=paste_of(member), name=name)


def lacks(member: PokemonSet, name: str) -> Has | None:
    if name in _parts(member):
        return None
    text = f"{member.species} has no {name}"
    return Has(kind="lacks", text=text, paste=paste_of(member), name=name)


def played(species: str, name: str, *, at_least: float = 0.0) -> Played | None:
    """The share of the library's sets of a species, by use, that have a move, item or ability."""
    sets = FITTED.sets.get(species, [])
    weight = sum(each.weight for each in sets if name in _parts(each.member))
    share = weight and weight / sum(each.weight for each in sets)
    if not share or share < at_least:
        return None
    text = f"{whole_percent(share)} of {species} have {name}"
    return Played(kind="played", text=text, species=species, name=name, share=share)


def span_of(low: int, high: int, max_hp: int) -> str:
    """Such as "31-37%". Each end is rounded down, so that 100% means all."""
    least, most = 100 * low // max_hp, 100 * high // max_hp
    return f"{most}%" if least == most else f"{least}-{most}%"


def paste_of(member: PokemonSet) -> str:
    return Team(name="", members=(member,)).paste


def _parts(member: PokemonSet) -> tuple[str, ...]:
    return (*member.moves, member.item, member.ability)


def _knockout(encounter: Encounter, move: Move, hits: int) -> Knockout:
    struck, chance = hit(encounter, move), encounter.ko_chances(move, hits).by_hit[-1]
    ko = "KO" if hits == 1 else f"{hits}HKO"
    if chance in (0, 1):
        verdict = f"a {ko}" if chance else f"never a {ko}"
    else:
        verdict = f"a {ko} {chance_text(chance)} of the time"
    target = encounter.target
    if target.hp < target.max_hp:
        verdict += f" from {max(100 * target.hp // target.max_hp, 1)}%"
    text = f"{struck.text}, {verdict}" if struck.high else struck.text
    fields = dict(struck) | {"kind": "knockout", "text": text, "hits": hits, "chance": chance}
    return Knockout.model_validate(fields)


def _scene(encounter: Encounter) -> dict[str, Any]:
    return {
        "attacker": Standing.of(encounter.attacker),
        "defender": Standing.of(encounter.defender),
        "weather": encounter.weather.value,
        "critical": encounter.critical,
    }


def _names(encounter: Encounter, move: Move) -> tuple[str, str]:
    """The user's and the target's, each with the boost that bears on the move."""
    attack, defence = ("spa", "spd") if move.special else ("atk", "def")
    return _boosted(encounter.attacker, attack), _boosted(encounter.defender, defence)


def _boosted(fighter: Fighter, stat: str) -> str:
    stage = fighter.boosts.get(stat, 0)
    return f"{stage:+} {fighter.member.species}" if stage else fighter.member.species
