"""The foes that the Team cannot handle: which set it is, how it wins, and what should stop it."""

import itertools
from collections.abc import Callable, Iterator

from crucible.calculator.fresh import hardest
from crucible.claims.claim import Claim, claim
from crucible.counters import weather_of
from crucible.critic import facts
from crucible.critic.facts import commonest
from crucible.critic.fixes import Fix, Weakness, replacements
from crucible.critic.team_stats import NOTICEABLY, TeamStats, type_of
from crucible.dex.conditions import Weather
from crucible.dex.team import PokemonSet
from crucible.sets.alternatives import other_sets, usual_swaps
from crucible.sets.benchmarks import benchmarks
from crucible.sets.edits import move_names, with_member
from crucible.sets.matchups import checks_type, resistance
from crucible.sets.roles import TRAPPING
from crucible.teamwork.checks import checks_on
from crucible.teamwork.dangers import dangers, trapping, unanswered
from crucible.teamwork.facts import (
    MOST_NAMED,
    best_hit,
    ceiling,
    hit_with,
    set_text,
    share_of,
    spelt_out,
)
from crucible.teamwork.foes import Foe
from crucible.teamwork.roles import HARD, WALLED, is_prey, is_threat, stoppers, stops
from crucible.util.text import listed

# Beyond what the usual Team suffers, in KOs or health bars a battle.
NOTABLE, GLARING = 0.12, 0.4

_MOST_FOES, _MOST_TYPES = 2, 2
_MOST_REASONS = 2
_HARDER = 1.5  # How much harder a new move must hit a foe, to be tried against it.
_OF_EACH_SIZE = 4  # Fixes, besides new members.


def threats(stats: TeamStats) -> Iterator[Weakness]:
    """A foe is left out if a type already tells its story."""
    types = [*facts.excess_by_type(stats).items()][:_MOST_TYPES]
    by_type = [_type(stats, name, excess) for name, excess in types if excess >= NOTABLE]
    yield from by_type
    told = {each.foe_set.species for each in by_type if each.foe_set}
    for foe, excess in [*facts.excess_by_foe(stats).items()][:_MOST_FOES]:
        if excess >= NOTABLE / 2 and foe not in told:
            yield _foe(stats, foe, excess)


def _type(stats: TeamStats, name: str, excess: float) -> Weakness:
    foes = stats.losses.culprits(type=name)
    worst = stats.worst_set(commonest(foes)[0], name)
    checks = [part.name for part in stats.parts if checks_type(part.member, name)]
    leavers = sorted(
        (part for part in stats.least_missed_first if part.name not in checks),
        key=lambda part: resistance(part.member, name) >= 0,
    )
    return Weakness(
        kind="type",
        part=name,
        title=_how_it_gets_through(stats, worst, name, checks),
        reasons=_by_type(stats, worst, name, checks),
        evidence=[f"type:{name}"],
        archetypes=stats.exploiters(foes),
        fixes=_fixes(
            stats,
            worst,
            [part.place for part in leavers],
            lambda each: checks_type(each, name),
        ),
        foe_set=worst,
        meant_to_stop=checks,
        plain=excess >= GLARING and not checks,
        severity=2 * excess,
    )


def _how_it_gets_through(stats: TeamStats, foe: PokemonSet, name: str, checks: list[str]) -> str:
    """A check is no help to a member that cannot switch out."""
    moves = [move for move in move_names(foe) if type_of(move) == name]
    is_borne = bool(moves) and any(
        all(share_of(hit_with(foe, move, member)) <= WALLED for move in moves)
        for member in stats.team.members
    )
    if not (checks or is_borne):
        return f"There is no {name} check"
    caught = [
        member.species
        for member in stats.team.members
        if is_prey(member, foe)
        and any(share_of(hit_with(foe, move, member)) >= HARD for move in moves)
    ]
    if caught:
        return f"{foe.species} traps {listed(caught)}, so no {name} check can come in"
    return f"{name} attacks get through"


def _by_type(stats: TeamStats, foe: PokemonSet, name: str, checks: list[str]) -> list[Claim | None]:
    """Whom its attack of that type hits hardest, and how it gets past those that take it well."""
    team, moves = stats.team, [move for move in move_names(foe) if type_of(move) == name]
    if not moves:
        return []
    move = max(moves, key=lambda each: share_of(hit_with(foe, each, team.members[0])))
    blows = {each.species: fact for each in team.members if (fact := hit_with(foe, move, each))}
    ranked = sorted(blows, key=lambda species: -share_of(blows[species]))
    named = [species for species in ranked if species not in checks][:MOST_NAMED] or ranked[:1]
    spans = listed([f"{blows[species].span} to {species}" for species in named])
    text = f"The commonest culprit is {set_text(foe)}, whose {move} does {spans}."
    hits = claim("type_hits", text, *map(blows.get, named), foe=foe.species)
    if trapped := trapping(stats.roles, foe):  # Then no check can come in.
        return [trapped, hits]
    if checks:
        return [hits, *_past_the_checks(stats, foe, name, checks)]
    if share_of(least := blows[ranked[-1]]) <= WALLED:
        return [hits]
    text = f"The least that it does to any member is {least.span}, to {ranked[-1]}."
    return [hits, claim("no_check", text, *blows.values(), foe=foe.species)]


def _past_the_checks(
    stats: TeamStats, foe: PokemonSet, name: str, checks: list[str]
) -> Iterator[Claim | None]:
    """By another attack, or else one on one, as Calm Mind Suicune gets past Blissey."""
    members = (each for each in stats.team.members if each.species in checks)
    blows = {each.species: fact for each in members if (fact := best_hit(foe, each))}
    figures = listed([f"{species} ({ceiling(fact)})" for species, fact in blows.items()])
    text = f"Its hardest hits on the members that take {name} well: {figures}."
    yield claim("checks_take", text, *blows.values(), foe=foe.species)
    if any(share_of(fact) <= WALLED for fact in blows.values()):
        yield from dangers(stats.roles, Foe.of(foe), [unanswered])


def _foe(stats: TeamStats, species: str, excess: float) -> Weakness:
    """A foe may score many KOs and still lose. Then it is no weakness, though a fix may gain."""
    team, foe = stats.team, stats.worst_set(species)
    meant = [] if foe.ability in TRAPPING else stoppers(team, foe)
    leavers = [part.place for part in stats.least_missed_first if part.name not in meant]
    is_hard, weather = stats.is_hard(species), weather_of(team)
    reasons = [*dangers(stats.roles, Foe.of(foe), most=_MOST_REASONS)]
    if reasons:
        kinds = {each.kind for each in reasons}
        if is_hard and (is_threat(foe) or "broken" in kinds) and "answers" not in kinds:
            reasons += checks_on(team, foe)
        reasons[:0] = filter(None, [spelt_out("Its worst set is", foe)])
    return Weakness(
        kind="foe",
        part=species,
        title=_foe_title(stats, species),
        reasons=reasons if is_hard else [],
        evidence=[f"foe:{species}"],
        archetypes=stats.exploiters({species: 1}),
        fixes=_fixes(stats, foe, leavers, lambda member: stops(member, foe, weather)),
        foe_set=foe,
        meant_to_stop=meant,
        is_a_guess=not (is_hard and reasons),
        severity=2 * excess,
    )


def _foe_title(stats: TeamStats, species: str) -> str:
    if stats.is_hard(species, by=NOTICEABLY):
        return f"Teams with {species} are a hard matchup"
    if stats.is_hard(species):
        return f"An opposing {species} scores more KOs than usual"
    return f"Do more against {species}"


def _fixes(
    stats: TeamStats,
    foe: PokemonSet,
    leavers: list[int],
    will_do: Callable[[PokemonSet], bool],
) -> Iterator[Fix]:
    """The smallest first: a spread, a move, another set, and then another member."""
    team = stats.team
    has_sand = any(each.ability == "Sand Stream" for each in (*team.members, foe))
    weather = weather_of(team)
    spreads, moves, sets = list[Fix](), list[Fix](), list[Fix]()
    for place, member in enumerate(team.members):
        spreads += [
            Fix(with_member(team, place, new), aim)
            for new, aim in benchmarks(member, foe, has_sand)
        ]
        swaps = [swap for move in move_names(member) for swap in usual_swaps(member, move)]
        for options, fixes in ((swaps, moves), (other_sets(member), sets)):
            better = (each for each in options if _does_better(each, member, foe, weather))
            fixes += [Fix(with_member(team, place, each)) for each in itertools.islice(better, 1)]
    for fixes in (spreads, moves, sets):
        yield from fixes[:_OF_EACH_SIZE]
    yield from replacements(team, stats.roles, leavers[:4], will_do)


def _does_better(new: PokemonSet, old: PokemonSet, foe: PokemonSet, weather: Weather) -> bool:
    hits_harder = hardest(new, foe) >= max(_HARDER * hardest(old, foe), 0.4)
    return hits_harder or (not stops(old, foe, weather) and stops(new, foe, weather))
