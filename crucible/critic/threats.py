"""The foes that the Team cannot handle: which set it is, how it wins, and what should stop it."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator

from crucible.calculator.fresh import hardest
from crucible.critic import facts
from crucible.critic.facts import commonest
from crucible.critic.fixes import Fix, Weakness, replacements
from crucible.critic.team_stats import TeamStats, type_of
from crucible.dex.team import PokemonSet
from crucible.sets.alternatives import other_sets, usual_swaps
from crucible.sets.benchmarks import benchmarks
from crucible.sets.edits import move_names, with_member
from crucible.sets.matchups import answers, answers_on, checks_type, resistance
from crucible.sets.roles import TRAPPING
from crucible.util.text import listed

# Beyond what the usual Team suffers, in KOs or health bars a battle.
NOTABLE, GLARING = 0.12, 0.4

_MOST_FOES, _MOST_TYPES = 2, 2
_HARDER = 1.5  # How much harder a new move must hit a foe, to be tried against it.
_OF_EACH_SIZE = 4  # Fixes, besides new members.


def threats(team_stats: TeamStats) -> Iterator[Weakness]:
    """A foe is left out if a type already tells its story."""
    types = [*facts.excess_by_type(team_stats).items()][:_MOST_TYPES]
    by_type = [_type(team_stats, name, excess) for name, excess in types if excess >= NOTABLE]
    yield from by_type
    told = {each.foe_set.species for each in by_type if each.foe_set}
    for foe, excess in [*facts.excess_by_foe(team_stats).items()][:_MOST_FOES]:
        if excess >= NOTABLE / 2 and foe not in told:
            yield _foe(team_stats, foe, excess)


def set_text(foe: PokemonSet) -> str:
    return f"{foe.species} ({', '.join(filter(None, [foe.item, ' / '.join(move_names(foe))]))})"


def _type(team_stats: TeamStats, name: str, excess: float) -> Weakness:
    foes = team_stats.losses.culprits(type=name)
    worst = team_stats.worst_set(commonest(foes)[0])
    checks = [part.name for part in team_stats.parts if checks_type(part.member, name)]
    leavers = sorted(
        (part for part in team_stats.least_missed_first if part.name not in checks),
        key=lambda part: resistance(part.member, name) >= 0,
    )
    return Weakness(
        kind="type",
        part=name,
        title=f"{name} attacks get through" if checks else f"There is no {name} check",
        mechanism=f"{name} attacks score {excess:.2f} more KOs a battle than on the usual Team. "
        f"The worst is {set_text(worst)}{_how(team_stats, worst, name)}. "
        + (_fate(team_stats, checks, "them") or "No member resists or walls them."),
        evidence=[f"type:{name}"],
        archetypes=team_stats.exploiters(foes),
        fixes=_fixes(
            team_stats,
            worst,
            [part.place for part in leavers],
            lambda each: checks_type(each, name),
        ),
        foe_set=worst,
        meant_to_stop=checks,
        plain=excess >= GLARING and not checks,
        severity=2 * excess,
    )


def _foe(team_stats: TeamStats, species: str, excess: float) -> Weakness:
    foe = team_stats.worst_set(species)
    is_trapper = foe.ability in TRAPPING
    stoppers = [] if is_trapper else answers_on(team_stats.team, foe)
    leavers = [part.place for part in team_stats.least_missed_first if part.name not in stoppers]
    unanswered = (
        "What it traps cannot switch to an answer."
        if is_trapper
        else "No member can switch in and beat it."
    )
    return Weakness(
        kind="foe",
        part=species,
        title=f"An opposing {species} is hard to stop",
        mechanism=f"It scores {team_stats.losses.kos_by_foe[species]:.2f} KOs a battle. "
        f"Its worst set is {set_text(foe)}{_how(team_stats, foe)}. "
        + (_fate(team_stats, stoppers, "it") or unanswered),
        evidence=[f"foe:{species}"],
        archetypes=team_stats.exploiters({species: 1}),
        fixes=_fixes(team_stats, foe, leavers, lambda member: answers(member, foe)),
        foe_set=foe,
        meant_to_stop=stoppers,
        severity=2 * excess,
    )


def _how(team_stats: TeamStats, foe: PokemonSet, type_name: str = "") -> str:
    """Its two commonest KOs."""
    kos = Counter(
        {
            (move, part.name): count
            for part in team_stats.parts
            for move, count in team_stats.losses.kos_by_move(foe.species, part.name).items()
            if move in move_names(foe) and type_name in ("", type_of(move))
        }
    )
    victims: dict[str, list[str]] = {}
    for (move, victim), _ in kos.most_common(2):
        victims.setdefault(move, []).append(victim)
    ways = [f"{listed(names)} with {move}" for move, names in victims.items()]
    return f", which most often KOs {listed(ways)}" if ways else ""


def _fate(team_stats: TeamStats, stoppers: list[str], threat: str) -> str:
    """What becomes of the members that are meant to stop it."""
    parts = [part for part in team_stats.parts if part.name in stoppers]
    if not parts:
        return ""
    last = min(parts, key=lambda part: part.faints)
    killers = listed(commonest(team_stats.losses.culprits(victim=last.name))[:2])
    subject = (
        f"is meant to stop {threat}, but"
        if len(parts) == 1
        else f"are meant to stop {threat}, but even {last.name}"
    )
    return (
        f"{listed(stoppers)} {subject} faints in {last.faints:.0%} of battles, mostly to {killers}."
    )


def _fixes(
    team_stats: TeamStats,
    foe: PokemonSet,
    leavers: list[int],
    will_do: Callable[[PokemonSet], bool],
) -> Iterator[Fix]:
    """The smallest first: a spread, a move, another set, and then another member."""
    team = team_stats.team
    has_sand = any(each.ability == "Sand Stream" for each in (*team.members, foe))
    spreads, moves, sets = list[Fix](), list[Fix](), list[Fix]()
    for place, member in enumerate(team.members):
        spreads += [
            Fix(with_member(team, place, new), aim)
            for new, aim in benchmarks(member, foe, has_sand)
        ]
        swaps = [swap for move in move_names(member) for swap in usual_swaps(member, move)]
        for options, fixes in ((swaps, moves), (other_sets(member), sets)):
            better = (each for each in options if _does_better(each, member, foe))
            fixes += [Fix(with_member(team, place, each)) for each in itertools.islice(better, 1)]
    for fixes in (spreads, moves, sets):
        yield from fixes[:_OF_EACH_SIZE]
    yield from replacements(team, team_stats.roles, leavers[:4], will_do)


def _does_better(new: PokemonSet, old: PokemonSet, foe: PokemonSet) -> bool:
    hits_harder = hardest(new, foe) >= max(_HARDER * hardest(old, foe), 0.4)
    return hits_harder or answers(new, foe) > answers(old, foe)
