from crucible.calculator.encounter import Encounter, Fighter
from crucible.claims import facts
from crucible.claims.claim import Claim, claim
from crucible.dex.moves import move_named
from crucible.questions.naming import named_set

EARTHQUAKE, ROCK_SLIDE = move_named("Earthquake"), move_named("Rock Slide")


def member(words, *moves):
    return named_set(words, is_attacker=True, moves=moves).member


SALAMENCE = member("252+ Atk 252 Spe Leftovers Salamence", "Rock Slide", "Earthquake")
DUGTRIO = member("252 Atk 252+ Spe Choice Band Arena Trap Dugtrio", "Earthquake", "Rock Slide")
ZAPDOS = member("248 HP 0 Def Leftovers Zapdos", "Thunderbolt")
DANCED = Encounter(Fighter(SALAMENCE, boosts={"atk": 1, "spe": 1}), Fighter(ZAPDOS))


def test_a_hit_says_its_damage_and_the_boost_behind_it():
    assert facts.hit(DANCED, ROCK_SLIDE).text == "+1 Salamence's Rock Slide does 82-97% to Zapdos"
    assert facts.hit(DANCED, EARTHQUAKE).text == "+1 Salamence's Earthquake does nothing to Zapdos"


def test_the_hardest_hit_is_no_fact_if_it_is_harder_than_was_asked():
    assert facts.hardest_hit(DANCED, below=1).move == "Rock Slide"
    assert facts.hardest_hit(DANCED, below=0.97) is None
    assert facts.hardest_hit(DANCED, among=[EARTHQUAKE], below=0.1).high == 0


def test_a_ko_is_a_fact_only_if_it_is_as_likely_as_was_asked():
    assert facts.knocks_out(DANCED, ROCK_SLIDE, at_least=0) is None
    assert facts.survives(DANCED, ROCK_SLIDE).text.endswith("never a KO")
    assert facts.knocks_out(DANCED, ROCK_SLIDE, hits=2).text.endswith("to Zapdos, a 2HKO")

    hurt = Encounter(DANCED.attacker, Fighter(ZAPDOS, hp=345))
    assert facts.knocks_out(hurt, ROCK_SLIDE) is None
    assert facts.survives(hurt, ROCK_SLIDE) is None
    assert facts.knocks_out(hurt, ROCK_SLIDE, at_least=0.4).text.endswith(
        "a KO 50% of the time from 90%"
    )


def test_only_the_faster_outspeeds():
    assert facts.outspeeds(DANCED).text == "+1 Salamence outspeeds Zapdos, 448 to 236"
    assert facts.outspeeds(DANCED.reversed()) is None
    assert facts.outspeeds(Encounter(Fighter(ZAPDOS), Fighter(ZAPDOS))) is None


def test_dugtrio_traps_only_what_stands_on_the_ground():
    assert facts.traps(DUGTRIO, member("Tyranitar")).text == "Dugtrio's Arena Trap traps Tyranitar"
    assert facts.traps(DUGTRIO, ZAPDOS) is None


def test_what_people_play_comes_from_the_library():
    assert facts.played("Skarmory", "Spikes").share > 0.9
    assert facts.played("Skarmory", "Surf") is None
    assert facts.played("Skarmory", "Rest", at_least=0.9) is None


def test_one_failed_fact_leaves_no_claim():
    def sentence(first, second):
        return f"{first.text}, and {second.text}."

    ours = facts.has(DUGTRIO, "Choice Band")
    assert claim("speed", sentence, ours, facts.outspeeds(DANCED.reversed())) is None
    assert claim("speed", "It rests on nothing.") is None
    assert claim("item", sentence, ours, facts.lacks(ZAPDOS, "Rest")).text == (
        "Dugtrio has Choice Band, and Zapdos has no Rest."
    )


def test_a_stored_claim_keeps_all_that_its_facts_hold():
    stored = claim("ko", "It KOs.", facts.knocks_out(DANCED, ROCK_SLIDE, hits=2)).model_dump()
    assert stored["facts"][0]["attacker"]["boosts"] == {"atk": 1, "spe": 1}
    assert Claim.model_validate(stored).model_dump() == stored
