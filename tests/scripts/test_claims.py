"""The checker of Claims passes what is true, and catches each kind of fact when it is falsified."""

import pytest

from crucible.calculator.encounter import Encounter, Fighter
from crucible.claims import facts
from crucible.claims.claim import claim
from crucible.counters import matchup
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import move_named
from crucible.questions.naming import named_set
from scripts.validate.claims.checking import Tally
from scripts.validate.claims.checks import Checks

NO_MORE = Checks(facts={}, claim=lambda claim, result: "", reasoned=lambda result: [])


def member(words, *moves):
    return named_set(words, is_attacker=True, moves=moves).member


SALAMENCE = member("252+ Atk 252 Spe Leftovers Salamence", "Rock Slide", "Earthquake")
ZAPDOS = member("248 HP 0 Def Leftovers Zapdos", "Thunderbolt")
MAGNETON = member("252+ SpA Leftovers Magnet Pull Magneton", "Thunderbolt")
SKARMORY = member("252 HP Leftovers Skarmory", "Drill Peck", "Spikes")
ROCK_SLIDE = move_named("Rock Slide")
DANCED = Encounter(Fighter(SALAMENCE, boosts={"atk": 1, "spe": 1}), Fighter(ZAPDOS))
BURNT = Encounter(Fighter(SALAMENCE, status=Status.BURN), Fighter(ZAPDOS, hp=210), Weather.SAND)
STEEL = facts.Standing.of(Fighter(SKARMORY))
SWAPPED = {"attacker": facts.Standing.of(DANCED.defender)}


def faults(text, fact):
    tally = Tally()
    tally.add({"why": [claim("test", text, fact).model_dump(mode="json")]}, NO_MORE)
    assert tally.claims == 1
    return tally.faults


@pytest.mark.parametrize(
    ("fact", "lie"),
    [
        (facts.hit(DANCED, ROCK_SLIDE), {"high": 375}),
        (facts.hit(BURNT, ROCK_SLIDE), {"max_hp": 384}),
        (facts.hardest_hit(DANCED), {"move": "Earthquake", "low": 0, "high": 0}),
        (facts.survives(DANCED, ROCK_SLIDE), {"chance": 1.0}),
        (facts.knocks_out(BURNT, ROCK_SLIDE, hits=2, at_least=0), {"chance": 0.0}),
        (facts.outspeeds(DANCED), SWAPPED),
        (facts.traps(MAGNETON, SKARMORY), SWAPPED),
        (facts.duelled(matchup(MAGNETON, SKARMORY)), {"outcome": "loses"}),
        (facts.duelled(matchup(SKARMORY, MAGNETON)), {"outcome": "walls"}),
        (facts.inflicts(DANCED, move_named("Toxic")), {"defender": STEEL}),
        (facts.has(ZAPDOS, "Thunderbolt"), {"name": "Thunder"}),
        (facts.lacks(ZAPDOS, "Thunder"), {"name": "Leftovers"}),
        (facts.played("Skarmory", "Spikes"), {"share": 0.5}),
        (facts.has(ZAPDOS, "Thunderbolt"), {"kind": "unheard of"}),
    ],
    ids=lambda each: getattr(each, "kind", ""),
)
def test_a_true_fact_passes_and_a_falsified_one_does_not(fact, lie):
    assert faults(fact.text, fact) == []
    assert faults("", fact.model_copy(update=lie))


def test_a_sentence_may_show_only_the_damage_that_its_facts_give():
    (fault,) = faults("It does 81-97%.", facts.hit(DANCED, ROCK_SLIDE))
    assert "no fact gives 81-97%" in fault
