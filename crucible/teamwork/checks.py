"""What a Team still has against one opposing set: who beats it, explodes on it, or comes close."""

from collections.abc import Iterator, Sequence

from crucible.calculator.fresh import hardest
from crucible.claims.claim import Claim, Fact, claim
from crucible.claims.facts import duelled
from crucible.counters import Matchup, Outcome, boosts_of, matchup, weather_of
from crucible.dex.team import PokemonSet, Team
from crucible.sets.edits import move_names
from crucible.teamwork.facts import (
    MOST_NAMED,
    best_hit,
    deed_in,
    figure,
    hit_with,
    how_it_stops,
    share_of,
    toll,
)
from crucible.teamwork.foes import Foe
from crucible.teamwork.roles import HARD, USUAL_KO, at_its_worst, is_reliable
from crucible.util.text import listed

_EXPLOSIONS = ("Explosion", "Self-Destruct")
_MOST_SETS = 4  # Of a species.


def checks_on(team: Team, foe: PokemonSet) -> list[Claim]:
    """The members that stop it, however unreliably, and then those that fall short of that."""
    pairs = [at_its_worst(member, foe, weather_of(team)) for member in team.members]
    opening = f"This {foe.species} set is checked by"
    holding = _stopped_by([pair for pair in pairs if pair.answers], "checks", opening)
    return [*filter(None, [holding]), *lesser_checks(team, foe)]


def lesser_checks(team: Team, foe: PokemonSet) -> list[Claim]:
    """Of the members that do not stop it at its worst."""
    weather = weather_of(team)
    pairs = (at_its_worst(member, foe, weather) for member in team.members)
    failing = [pair for pair in pairs if not pair.answers]
    unboosted = (matchup(pair.member, foe, weather=weather) for pair in failing)
    early = [pair for pair in unboosted if is_reliable(pair)]
    others = [pair for pair in failing if pair.member not in [each.member for each in early]]
    found = [
        _stopped_by(
            early, "checks_unboosted", f"Until it has boosted, {foe.species} is checked by"
        ),
        *_near_misses(others, foe),
        _exploding([pair.member for pair in failing], foe),
    ]
    return [*filter(None, found)]


def of_another_set(team: Team, foe: Foe) -> Claim | None:
    """The commonest of its sets that a member does stop."""
    for other in foe.commonest(_MOST_SETS).sets:
        pairs = [at_its_worst(member, other, weather_of(team)) for member in team.members]
        opening = f"Another set ({' / '.join(move_names(other))}) is checked by"
        if found := _stopped_by([pair for pair in pairs if pair.answers], "checks", opening):
            return found
    return None


def _stopped_by(pairs: Sequence[Matchup], kind: str, opening: str) -> Claim | None:
    words, facts = [], list[Fact]()
    safest = sorted(pairs, key=lambda pair: hardest(pair.foe, pair.member))
    for pair in safest[:MOST_NAMED]:
        if taken := best_hit(pair.foe, pair.member):
            odds = "" if is_reliable(pair) else f", in {_count(pair)}"
            how = f"{how_it_stops(taken, pair)}{odds}"
            if taken.low >= HARD * taken.max_hp:
                risk = f"it would take {toll(taken, pair)}"
                how = f"{deed_in(pair)}{odds}, but cannot switch in: {risk}"
            words.append(f"{pair.member.species} ({how})")
            facts += [taken, duelled(pair)]
    return claim(kind, f"{opening} your {listed(words)}.", *facts)


def _near_misses(pairs: Sequence[Matchup], foe: PokemonSet) -> Iterator[Claim | None]:
    level = [pair for pair in pairs if pair.duel.outcome is Outcome.TOSS_UP]
    named = listed([f"{pair.member.species} (which holds in {_count(pair)})" for pair in level])
    yield claim("toss_up", f"It is a toss-up for your {named}.", *map(duelled, level))

    phazed = [pair for pair in pairs if pair.duel.outcome is Outcome.IS_PHAZED]
    blows = [(pair, fact) for pair in phazed if (fact := best_hit(pair.member, foe))]
    named = listed([f"{pair.member.species} ({figure(fact)})" for pair, fact in blows])
    text = f"{foe.species} gets past your {named} by forcing {'them' if blows[1:] else 'it'} out."
    yield claim("forces_out", text, *(of for pair, fact in blows for of in (fact, duelled(pair))))


def _exploding(members: Sequence[PokemonSet], foe: PokemonSet) -> Claim | None:
    blasts = [(each, hit_with(each, move, foe)) for each in members for move in _EXPLOSIONS]
    fatal = [(each, fact) for each, fact in blasts if fact and share_of(fact) >= USUAL_KO]
    named = listed([f"{each.species} ({figure(fact)})" for each, fact in fatal], "or")
    when = ", before it raises its Defence" if "def" in boosts_of(foe) else ""
    text = f"You can trade your {named} for it{when}."
    return claim("explodes", text, *(fact for _, fact in fatal))


def _count(pair: Matchup) -> str:
    return f"{pair.duel.times} of {pair.duel.played} duels"
