"""What the Team as a whole lacks: a member that pulls its weight, a spinner or cleric, a lead."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import fmean

from crucible.calculator.fresh import built, hardest
from crucible.claims.claim import Claim, claim
from crucible.claims.facts import has, lacks
from crucible.critic import facts
from crucible.critic.facts import commonest
from crucible.critic.fixes import REMEDY_MOVES, Fix, Weakness, replacements
from crucible.critic.team_stats import MemberStats, TeamStats, type_of
from crucible.critic.threats import NOTABLE
from crucible.dex.conditions import Weather
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.team import TEAM_SIZE, PokemonSet, Team
from crucible.results.words import whole_percent
from crucible.sets.alternatives import other_sets, usual_swaps
from crucible.sets.edits import move_names, with_lead, with_member
from crucible.sets.library import FITTED, learnset
from crucible.teamwork.facts import (
    HALF_HEALS,
    MOST_NAMED,
    attacker_name,
    best_hit,
    ceiling,
    figure,
    hurt_by,
    members_of,
    move_called,
    rarity,
    set_text,
    tallied,
)
from crucible.util.text import listed

DEAD_WEIGHT = 0.6  # Of what the Team loses without one of the others.
FRINGE = 10  # Teams in 10,000.

_LEAST_MISSED = 3  # Members whose replacement is tried.
_OF_EACH_KIND = 3  # Fixes that teach a member a remedy, or a weather move.
_ENDS = {"spikes": "clear the Spikes", "status": "cure a teammate", "sand": "end the sand"}
_CURES = ("Natural Cure", "Shed Skin", "Rest", "Refresh", "Lum Berry")
_HEALS = (
    *HALF_HEALS,
    *("Rest", "Wish", "Moonlight", "Morning Sun", "Synthesis", "Leech Seed", "Pain Split"),
)
_REMEDIES: dict[str, Callable[[PokemonSet], bool]] = {
    "spikes": lambda member: "Rapid Spin" in member.moves,
    "status": lambda member: not {*REMEDY_MOVES["status"]}.isdisjoint(member.moves),
    "sand": lambda member: not built(member).pokemon.is_hurt_by(Weather.SAND),
}


def team_weaknesses(stats: TeamStats) -> list[Weakness]:
    return [found for check in (_size, _members, _residual, _lead) for found in check(stats)]


def _size(stats: TeamStats) -> Iterator[Weakness]:
    count = len(stats.team.members)
    if count < TEAM_SIZE:
        yield Weakness(
            kind="size",
            title=f"The Team has only {count} Pokémon",
            reasons=[claim("size", f"It could have {TEAM_SIZE}.", members_of(stats.team))],
            evidence=["strength"],
            archetypes=stats.exploiters(stats.losses.culprits()),
            fixes=replacements(stats.team, stats.roles, []),
            plain=True,
        )


def _members(stats: TeamStats) -> Iterator[Weakness]:
    parts = stats.least_missed_first
    for rank, part in enumerate(parts if len(parts) == TEAM_SIZE else ()):
        is_fringe = FITTED.popularity.get(part.name, 0) < FRINGE
        if rank < _LEAST_MISSED or is_fringe:
            others = [each for each in parts if each is not part]
            missed = fmean(map(stats.missed, others))
            if missed > 0:
                lags = stats.missed(part) <= DEAD_WEIGHT * missed
            else:  # It was not measured, or the Team never wins anyway.
                lags = part.dealt <= DEAD_WEIGHT * fmean(each.dealt for each in others)
            yield _member(stats, part, is_fringe and lags, rank)


def _member(stats: TeamStats, part: MemberStats, is_dead: bool, rank: int) -> Weakness:
    team, name = stats.team, part.name
    return Weakness(
        kind="member",
        pokemon=name,
        part="the whole set",
        title=f"{name} is dead weight" if is_dead else f"Another member could do more than {name}",
        reasons=_outclassed(stats, part.member) if is_dead else [],
        evidence=[f"role:{name}", f"pokemon:{name}"],
        archetypes=stats.exploiters(stats.losses.culprits(victim=name)),
        fixes=replacements(team, stats.roles, [part.place]),
        is_a_guess=not is_dead,
        plain=is_dead,
        severity=0.3 / (rank + 1),
    )


def _outclassed(stats: TeamStats, member: PokemonSet) -> list[Claim | None]:
    """How it fares against the commonest foes that get the better of it."""
    name = member.species
    commonest_sets = (foe.usual for foe in stats.foes)
    foes = [foe for foe in commonest_sets if hardest(foe, member) > hardest(member, foe)]
    trades = [(foe, best_hit(member, foe), best_hit(foe, member)) for foe in foes[:MOST_NAMED]]
    words = [
        f"{attacker_name(foe)} ({ceiling(ours)}, against its {figure(theirs)})"
        for foe, ours, theirs in trades
        if ours and theirs
    ]
    blows = [fact for _, *both in trades if all(both) for fact in both]
    dealt = tallied(stats.evidence, "dealt", "damage", {"pokemon": [name]})
    share = f"{name} deals {whole_percent(dealt.share)} of the Team's damage."
    return [
        claim("share", share, dealt, member=name),
        claim("outhit", f"It is outhit by {listed(words)}.", *blows, member=name),
    ]


def _residual(stats: TeamStats) -> Iterator[Weakness]:
    team, ours, usual = (
        stats.team,
        stats.losses.damage_by_source,
        stats.usual.damage_by_source,
    )
    excesses = {source: ours.get(source, 0) - usual.get(source, 0) for source in _REMEDIES}
    # A Team that brings its own sand has chosen to live with it.
    if any(member.ability == "Sand Stream" for member in team.members):
        del excesses["sand"]
    source = max(excesses, key=excesses.__getitem__)
    has_it, foes = _REMEDIES[source], stats.losses.sources(source)
    if excesses[source] < NOTABLE or not foes:
        return
    worst = stats.worst_set(commonest(foes)[0])
    holders = [member.species for member in team.members if has_it(member)]
    leavers = [part for part in stats.least_missed_first if part.name not in holders]
    retrained = [
        Fix(with_member(team, part.place, other))
        for part in leavers
        for other in (
            *(s for move in move_names(part.member) for s in usual_swaps(part.member, move)),
            *other_sets(part.member),
        )
        if has_it(other)
    ]
    weather = _weather_moves(stats) if source == "sand" else []
    swaps = replacements(team, stats.roles, [part.place for part in leavers[:4]], has_it)
    yield Weakness(
        kind="residual",
        part=source,
        title=f"It is worn down by {facts.RESIDUAL[source]}",
        reasons=_worn_down(team, source, worst),
        evidence=[f"source:{source}", "pace"],
        archetypes=stats.exploiters(foes),
        fixes=itertools.chain(weather[:_OF_EACH_KIND], retrained[:_OF_EACH_KIND], swaps),
        foe_set=worst,
        meant_to_stop=holders,
        severity=excesses[source] / 2,
    )


def _worn_down(team: Team, source: str, foe: PokemonSet) -> list[Claim | None]:
    """Whom it hurts, and what the Team has against it."""
    claims = []
    if source != "status":
        hurt = [member for member in team.members if hurt_by(member, source)]
        toll = "Sand takes 1/16 a turn" if source == "sand" else "Spikes take 1/8 or more a switch"
        text = f"{toll} from {listed([member.species for member in hurt])}."
        claims.append(claim("exposed", text, *(hurt_by(member, source) for member in hurt)))
    elif causes := [move for move in ("Toxic", "Will-O-Wisp") if move in foe.moves]:
        text = f"The worst is {set_text(foe)}, with {listed(causes)}."
        claims.append(claim("set", text, *(has(foe, move) for move in causes)))
    claims += _borne(team, source)
    moves = REMEDY_MOVES[source]
    held = [(each, move) for each in team.members for move in moves if move in each.moves]
    if held:
        owned = listed([f"{each.species}'s {move}" for each, move in held])
        text = f"Only {owned} can {_ENDS[source]}."
        return [*claims, claim("only_remedy", text, *itertools.starmap(has, held))]
    absent = (lacks(each, move) for each in team.members for move in moves)
    return [*claims, claim("no_remedy", f"No member has {' or '.join(moves)}.", *absent)]


def _borne(team: Team, source: str) -> Iterator[Claim | None]:
    """What its victims do about it by themselves."""
    hurt = [each for each in team.members if source == "status" or hurt_by(each, source)]
    if source == "sand":
        fed = [member for member in hurt if member.item == "Leftovers"]
        names = listed([member.species for member in fed])
        whose = "their Leftovers" if fed == hurt and fed[1:] else f"the Leftovers of {names}"
        text = f"That cancels {whose}."
        yield claim("cancelled", text, *(has(member, "Leftovers") for member in fed))
    means, deed = (_CURES, "cure its user") if source == "status" else (_HEALS, "heal the damage")
    held = [(each, name) for each in hurt for name in means if has(each, name)]
    owned = listed([f"{each.species}'s {name}" for each, name in held])
    if source == "status" and held[1:]:
        deed = "cure their users"
    yield claim("self_help", f"{owned} can {deed}.", *itertools.starmap(has, held))


def _weather_moves(stats: TeamStats) -> list[Fix]:
    """Rain Dance or Sunny Day ends sand for good. It goes first to the members that people give it
    to, in place of their least used move, and never where it would weaken their own attacks."""
    options = []
    for part in stats.parts:
        member, types = part.member, {type_of(move) for move in part.uses}
        if member.item == "Choice Band" or not {*REMEDY_MOVES["sand"]}.isdisjoint(member.moves):
            continue
        spare = [move for move in part.uses if not _is_needed(stats, part, move)]
        for move, weakened in zip(REMEDY_MOVES["sand"], ("Fire", "Water"), strict=True):
            if spare and weakened not in types and move in learnset(member.species):
                dropped = min(spare, key=part.uses.__getitem__)
                moves = tuple(move if each == dropped else each for each in move_names(member))
                changed = with_member(stats.team, part.place, replace(member, moves=moves))
                options.append((rarity(member.species, move).share, -part.uses[dropped], changed))
    return [Fix(team) for *_, team in sorted(options, key=lambda each: each[:2], reverse=True)]


def _is_needed(stats: TeamStats, part: MemberStats, move: str) -> bool:
    """It does a job, heals or boosts, or is an attack of its own type, or its hardest-working."""
    known, jobs = move_called(part.member, move), stats.roles[part.place].jobs
    if known is None or purpose_of(known) in (Purpose.RECOVER, Purpose.REST, Purpose.SET_UP):
        return True
    is_of_its_type = known.is_attack and built(part.member).pokemon.has_type(known.type)
    main = max(part.uses, key=lambda each: part.hits.get(each, 0))
    return is_of_its_type or move == main or any(move in job.moves for job in jobs)


def _lead(stats: TeamStats) -> Iterator[Weakness]:
    team, leads = stats.team, stats.evidence.leads
    behind = (sum(leads.first_faints) - sum(leads.first_kos)) / stats.losses.battles
    lead = team.members[0].species
    yield Weakness(
        kind="lead",
        pokemon=lead,
        part="lead",
        title=f"{lead} may not be the best lead",
        evidence=["lead"],
        archetypes=stats.exploiters(dict(zip(leads.foe_lead, leads.first_faints, strict=True))),
        fixes=[Fix(with_lead(team, place)) for place in range(1, len(team.members))],
        is_a_guess=True,
        severity=max(behind / 2, 0.1),
    )
