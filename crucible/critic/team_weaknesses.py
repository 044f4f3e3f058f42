"""What the Team as a whole lacks: a member that pulls its weight, a spinner or cleric, a lead."""

import itertools
from collections.abc import Callable, Iterator
from statistics import fmean

from crucible.calculator.fresh import built
from crucible.critic import facts
from crucible.critic.facts import commonest
from crucible.critic.fixes import Fix, Weakness, replacements
from crucible.critic.team_stats import MemberStats, TeamStats
from crucible.critic.threats import NOTABLE, set_text
from crucible.dex.conditions import Weather
from crucible.dex.team import TEAM_SIZE, PokemonSet
from crucible.sets.alternatives import other_sets, usual_swaps
from crucible.sets.edits import move_names, with_lead, with_member
from crucible.sets.library import FITTED
from crucible.util.text import listed

DEAD_WEIGHT = 0.6  # Of what the Team loses without one of the others.
FRINGE = 10  # Teams in 10,000.

_LEAST_MISSED = 3  # Members whose replacement is tried.
_REMEDIES: dict[str, tuple[str, Callable[[PokemonSet], bool]]] = {
    "spikes": ("has Rapid Spin", lambda member: "Rapid Spin" in member.moves),
    "status": ("is a cleric", lambda member: bool({"Heal Bell", "Aromatherapy"} & {*member.moves})),
    "sand": ("is immune", lambda member: not built(member).pokemon.is_hurt_by(Weather.SAND)),
}


def team_weaknesses(team_stats: TeamStats) -> list[Weakness]:
    return [found for check in (_size, _members, _residual, _lead) for found in check(team_stats)]


def _size(team_stats: TeamStats) -> Iterator[Weakness]:
    count = len(team_stats.team.members)
    if count < TEAM_SIZE:
        yield Weakness(
            kind="size",
            title=f"The Team has only {count} Pokémon",
            mechanism=f"It could have {TEAM_SIZE}.",
            evidence=["strength"],
            archetypes=team_stats.exploiters(team_stats.losses.culprits()),
            fixes=replacements(team_stats.team, team_stats.roles, []),
            plain=True,
        )


def _members(team_stats: TeamStats) -> Iterator[Weakness]:
    parts = team_stats.least_missed_first
    for rank, part in enumerate(parts if len(parts) == TEAM_SIZE else ()):
        is_fringe = FITTED.popularity.get(part.name, 0) < FRINGE
        if rank < _LEAST_MISSED or is_fringe:
            others = [each for each in parts if each is not part]
            missed = fmean(map(team_stats.missed, others))
            if missed > 0:
                lags = team_stats.missed(part) <= DEAD_WEIGHT * missed
            else:  # It was not measured, or the Team never wins anyway.
                lags = part.dealt <= DEAD_WEIGHT * fmean(each.dealt for each in others)
            yield _member(team_stats, part, missed, is_fringe and lags, rank)


def _member(
    team_stats: TeamStats, part: MemberStats, others: float, is_dead: bool, rank: int
) -> Weakness:
    team, name = team_stats.team, part.name
    loss = (
        f"The Team loses {100 * team_stats.missed(part):.0f} points without it, and "
        f"{100 * others:.0f} without one of the others."
    )
    return Weakness(
        kind="member",
        pokemon=name,
        part="the whole set",
        title=f"{name} is dead weight" if is_dead else f"Another member could do more than {name}",
        mechanism=loss if team_stats.without else f"It scores {part.kos:.2f} KOs a battle.",
        evidence=[f"pokemon:{name}"],
        archetypes=team_stats.exploiters(team_stats.losses.culprits(victim=name)),
        fixes=replacements(team, team_stats.roles, [part.place]),
        is_a_guess=not is_dead,
        plain=is_dead,
        severity=0.3 / (rank + 1),
    )


def _residual(team_stats: TeamStats) -> Iterator[Weakness]:
    team, ours, usual = (
        team_stats.team,
        team_stats.losses.damage_by_source,
        team_stats.usual.damage_by_source,
    )
    excesses = {source: ours.get(source, 0) - usual.get(source, 0) for source in _REMEDIES}
    # A Team that brings its own sand has chosen to live with it.
    if any(member.ability == "Sand Stream" for member in team.members):
        del excesses["sand"]
    source = max(excesses, key=excesses.__getitem__)
    (remedy, has_it), foes = _REMEDIES[source], team_stats.losses.sources(source)
    if excesses[source] < NOTABLE or not foes:
        return
    worst = team_stats.worst_set(commonest(foes)[0])
    holders = [member.species for member in team.members if has_it(member)]
    leavers = [part for part in team_stats.least_missed_first if part.name not in holders]
    retrained = [
        Fix(with_member(team, part.place, other))
        for part in leavers
        for other in (
            *(s for move in move_names(part.member) for s in usual_swaps(part.member, move)),
            *other_sets(part.member),
        )
        if has_it(other)
    ]
    swaps = replacements(team, team_stats.roles, [part.place for part in leavers[:4]], has_it)
    yield Weakness(
        kind="residual",
        part=source,
        title=f"It is worn down by {facts.RESIDUAL[source]}",
        mechanism=f"That costs it {excesses[source]:.2f} health bars a battle more than it "
        f"costs the usual Team, mostly through {set_text(worst)}. "
        + (f"{listed(holders)} cannot stop it alone." if holders else f"No member {remedy}."),
        evidence=[f"source:{source}", "pace"],
        archetypes=team_stats.exploiters(foes),
        fixes=itertools.chain(retrained[:3], swaps),
        foe_set=worst,
        meant_to_stop=holders,
        severity=excesses[source] / 2,
    )


def _lead(team_stats: TeamStats) -> Iterator[Weakness]:
    team, leads = team_stats.team, team_stats.evidence.leads
    behind = (sum(leads.first_faints) - sum(leads.first_kos)) / team_stats.losses.battles
    lead, is_behind = team.members[0].species, behind >= NOTABLE
    yield Weakness(
        kind="lead",
        pokemon=lead,
        part="lead",
        title=f"With {lead} leading, it starts behind"
        if is_behind
        else f"{lead} may not be the best lead",
        mechanism="The Team suffers the first KO more often than it scores it."
        if is_behind
        else "Each other lead was tried.",
        evidence=["lead"],
        archetypes=team_stats.exploiters(
            dict(zip(leads.foe_lead, leads.first_faints, strict=True))
        ),
        fixes=[Fix(with_lead(team, place)) for place in range(1, len(team.members))],
        is_a_guess=True,
        severity=max(behind / 2, 0.1),
    )
