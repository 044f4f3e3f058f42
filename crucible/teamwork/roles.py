"""What each member is for: its jobs, the foes that only it stops, and what a change gives up."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from crucible.calculator.fresh import built, hardest
from crucible.claims.facts import Hit
from crucible.counters import Matchup, boosts_of, matchup, weather_of
from crucible.dex.conditions import Weather
from crucible.dex.team import PokemonSet, Team
from crucible.sets.matchups import boosting_move
from crucible.sets.roles import JOBS, TRAPPING, Job, is_support, jobs_of, kind_of
from crucible.teamwork.facts import figure
from crucible.teamwork.foes import Foe

WIN_CONDITION = "win condition"
HARD, WALLED = 0.5, 0.25  # Shares of HP, in one hit.
USUAL_KO = 1.08  # On the highest roll, for the middle one to KO.
DUELLED_SETS = 3  # Of a species.

_STEADY = 0.8  # Of its duels.
_STRONG = 280  # An attacking stat.
_CLOSER = 0.75  # Of the top scorer's KOs, for a member that boosts to be a win condition too.
_MOST_THREATS, _MOST_PREY = 3, 4  # That are named for one member.


@dataclass(frozen=True, eq=False)
class Role:
    member: PokemonSet
    jobs: tuple[Job, ...]
    is_win_condition: bool
    team: Team
    foes: Sequence[Foe]

    @property
    def job_names(self) -> list[str]:
        names = [job.name for job in self.jobs]
        return [*names, WIN_CONDITION] if self.is_win_condition else names

    @cached_property
    def prey(self) -> list[PokemonSet]:
        """A set of each common foe that it traps and KOs, the commonest first."""
        foes = (foe.commonest(DUELLED_SETS) for foe in self.foes)
        found = (foe.usually(lambda each: is_prey(each, self.member)) for foe in foes)
        return [*filter(None, found)][:_MOST_PREY]

    @cached_property
    def only_answer_to(self) -> list[PokemonSet]:
        """A set of each such threat, the commonest first. It is so for most of that one's sets."""
        threats = (
            foe.commonest(DUELLED_SETS) for foe in self.foes if not foe.punishes(self.member)
        )
        found = (
            foe.usually(self._stops_alone) for foe in threats if foe.species != self.member.species
        )
        return [*filter(None, found)][:_MOST_THREATS]

    def _stops_alone(self, foe: PokemonSet) -> bool:
        weather = weather_of(self.team)
        others = (each for each in self.team.members if each != self.member)
        return (
            is_threat(foe)
            and stops(self.member, foe, weather)
            and not any(at_its_worst(each, foe, weather).answers for each in others)
        )


def roles_of(
    team: Team,
    foes: Sequence[Foe],
    uses: Mapping[str, Mapping[str, float]] | None = None,
    kos: Mapping[str, float] | None = None,
) -> list[Role]:
    """With no battles to give `uses` and `kos`, by species, it goes by the sets alone."""
    closers = _win_conditions(team, kos)
    return [
        Role(
            member,
            tuple(jobs_of(member, team, uses[member.species] if uses else None)),
            member.species in closers,
            team,
            foes,
        )
        for member in team.members
    ]


def at_its_worst(member: PokemonSet, foe: PokemonSet, weather: Weather) -> Matchup:
    """A foe that can boost does so while the member comes in."""
    return matchup(member, foe, boosts=boosts_of(foe), weather=weather)


def stops(member: PokemonSet, foe: PokemonSet, weather: Weather) -> bool:
    """It can come in, on an attack or on a boost, and then beats, walls or phazes the foe."""
    comes_in = matchup(member, foe, weather=weather).switches_in
    return comes_in and is_reliable(at_its_worst(member, foe, weather))


def is_reliable(pair: Matchup) -> bool:
    """An answer that often fails is not one to name, though it keeps others from being the only."""
    return pair.answers and is_steady(pair)


def is_steady(pair: Matchup) -> bool:
    """Nearly all of its duels ended alike."""
    return pair.duel.times >= _STEADY * pair.duel.played


def stoppers(team: Team, foe: PokemonSet) -> list[str]:
    weather = weather_of(team)
    return [member.species for member in team.members if stops(member, foe, weather)]


def is_prey(member: PokemonSet, trapper: PokemonSet) -> bool:
    """The trapper holds it, hits it hard, and KOs it one on one or once it is worn down."""
    if trapper.ability not in TRAPPING or hardest(trapper, member) < HARD:
        return False
    return member.species != trapper.species and matchup(member, trapper).is_picked_off


def prey_text(member: PokemonSet, trapper: PokemonSet, blow: Hit) -> str:
    """At full health, Metagross beats the Magneton that traps it."""
    when = "once weakened: " if matchup(member, trapper).answers else ""
    return f"{member.species} ({when}{figure(blow)})"


def is_threat(foe: PokemonSet) -> bool:
    """A trapper picks its own victims, so nothing can be said to answer it."""
    attacks = kind_of(foe) != "wall" and not (is_support(foe) or is_there_to_spin(foe))
    return foe.ability not in TRAPPING and (attacks or bool(boosting_move(foe)))


def is_there_to_spin(member: PokemonSet) -> bool:
    """As Claydol is, whatever its EVs. Starmie is an attacker too."""
    stats = built(member).stats
    return "Rapid Spin" in member.moves and max(stats.attack, stats.sp_attack) < _STRONG


def lost_jobs(roles: Sequence[Role], changed: Team) -> list[Job]:
    """Those that nobody does any more."""
    left = {job for member in changed.members for job in jobs_of(member, changed)}
    return [job for job in JOBS if job not in left and any(job in role.jobs for role in roles)]


def given_up(roles: Sequence[Role], changed: Team) -> list[str]:
    """All that a changed Team can no longer do, in words."""
    lost = [job.name for job in lost_jobs(roles, changed)]
    present = {member.species for member in changed.members}
    for role in roles:
        if role.is_win_condition and role.member.species not in present:
            lost.append(f"{role.member.species} as a {WIN_CONDITION}")
        lost += [f"the only answer to {foe.species}" for foe in left_unanswered(role, changed)]
    return lost


def left_unanswered(role: Role, changed: Team) -> Iterable[PokemonSet]:
    """The foes that only this member stopped, and that nobody answers after the change."""
    if role.member in changed.members:
        return []
    weather = weather_of(changed)
    return (
        foe
        for foe in role.only_answer_to
        if not any(at_its_worst(member, foe, weather).answers for member in changed.members)
    )


def sweeps(member: PokemonSet) -> bool:
    """One that boosts only to pass it on does not."""
    attacks = sum(move.is_attack for move in built(member).moves)
    is_a_passer = "Baton Pass" in member.moves and attacks <= 1
    return (bool(boosting_move(member)) and not is_a_passer) or (
        member.item == "Choice Band" and is_threat(member)
    )


def _win_conditions(team: Team, kos: Mapping[str, float] | None) -> set[str]:
    """Only a set that is made to sweep is one. Whoever happens to score the last KOs is not."""
    closers = {member.species for member in team.members if sweeps(member)}
    if not (kos and closers):
        return closers
    most = max(kos[name] for name in closers)
    return {name for name in closers if kos[name] >= _CLOSER * most > 0}
