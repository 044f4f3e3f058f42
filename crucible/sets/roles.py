"""What each member is for, and what the Team as a whole is trying to do."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from crucible.calculator.fresh import built
from crucible.dex.purpose import Purpose
from crucible.dex.team import PokemonSet, Team
from crucible.dex.types import GHOST
from crucible.sets.alternatives import attacks_with
from crucible.sets.matchups import answers_on, boosting_move, purposes
from crucible.util.text import listed

STALL = "Stall"
STALL_WALLS, BALANCE_WALLS = 5, 3  # Defensive members.
WIN_CONDITION = "win condition"
TRAPPING = ("Arena Trap", "Magnet Pull")

BULKY = 340  # EVs in HP and the defences.

_DEFENSIVE = (
    *(Purpose.RECOVER, Purpose.REST, Purpose.WISH, Purpose.PROTECT, Purpose.SPIKES),
    *(Purpose.PHAZE, Purpose.HAZE, Purpose.LEECH_SEED, Purpose.CURE_TEAM, Purpose.REFRESH),
)
_OFFENSIVE = 64  # EVs in an attacking stat.
_IDLE = 0.02  # Uses a battle, below which a move does no job.
_CLOSER = 0.75  # Of the top scorer's KOs, for a member that boosts to be a win condition too.
_HUGE_BULK = 180_000  # HP times a defence. Blissey has it with no EVs at all.
_MOST_THREATS = 3  # That are named for one member.


@dataclass(frozen=True)
class Job:
    """Any of these moves or abilities gives it. A Team is built around a `key` one."""

    name: str
    verb: str  # As in "Skarmory lays Spikes", and without the s for several.
    moves: tuple[str, ...] = ()
    abilities: tuple[str, ...] = ()
    key: bool = True


SPINBLOCKING = Job("spinblocking", "keep{s} the foe from spinning them away")
JOBS = (
    Job("Spikes", "lay{s} Spikes", ("Spikes",)),
    SPINBLOCKING,
    Job("phazing", "force{s} switches", ("Roar", "Whirlwind")),
    Job("sand", "start{s} sand", abilities=("Sand Stream",)),
    Job("trapping Steels", "trap{s} Steel types", abilities=("Magnet Pull",)),
    Job("trapping", "trap{s} weakened foes", ("Mean Look", "Spider Web", "Block"), ("Arena Trap",)),
    Job("Pursuit trapping", "hunt{s} Ghosts and Psychics with Pursuit", ("Pursuit",)),
    Job("spinning", "clear{s} the foe's Spikes", ("Rapid Spin",)),
    Job("cleric", "cure{s} status", ("Heal Bell", "Aromatherapy")),
    Job("Wish", "heal{s} the others with Wish", ("Wish",), key=False),
    Job("Baton Pass", "bring{s} teammates in with Baton Pass", ("Baton Pass",), key=False),
    Job(
        "sleep absorber",
        "",
        ("Sleep Talk",),
        ("Natural Cure", "Insomnia", "Vital Spirit"),
        key=False,
    ),
)


@dataclass(frozen=True)
class Role:
    member: PokemonSet
    jobs: tuple[Job, ...]
    is_win_condition: bool
    only_answer_to: dict[str, list[PokemonSet]]  # By species, the commonest first: its sets.

    @property
    def job_names(self) -> list[str]:
        names = [job.name for job in self.jobs]
        return [*names, WIN_CONDITION] if self.is_win_condition else names


def roles_of(
    team: Team,
    opponents: Iterable[Team],
    uses: Mapping[str, Mapping[str, float]] | None = None,
    kos: Mapping[str, float] | None = None,
) -> list[Role]:
    """With no battles to give `uses` and `kos`, by species, it goes by the sets alone."""
    sole = _sole_answers(team, opponents)
    closers = _win_conditions(team, kos)
    return [
        Role(
            member,
            tuple(jobs_of(member, team, uses[member.species] if uses else None)),
            member.species in closers,
            sole[member.species],
        )
        for member in team.members
    ]


def jobs_of(
    member: PokemonSet, team: Team, uses: Mapping[str, float] | None = None
) -> Iterator[Job]:
    moves = {move for move in member.moves if uses is None or uses.get(move, 0) >= _IDLE}
    for job in JOBS:
        if job is SPINBLOCKING:
            if built(member).pokemon.has_type(GHOST) and _has_spikes(team):
                yield job
        elif member.ability in job.abilities or not moves.isdisjoint(job.moves):
            yield job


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
        lost += [
            f"the only answer to {species}"
            for species, sets in role.only_answer_to.items()
            if not any(answers_on(changed, foe) for foe in sets)
        ]
    return lost


def game_plan(team: Team, roles: Sequence[Role]) -> str:
    """What the Team is trying to do, in a few sentences."""
    sentences = [f"{style_of(team)}."]
    done = (job for job in JOBS if job.verb and any(job in role.jobs for role in roles))
    for doers, jobs in itertools.groupby(
        done, lambda job: [role.member.species for role in roles if job in role.jobs]
    ):
        verbs = [job.verb.format(s="s" if len(doers) == 1 else "") for job in jobs]
        sentences.append(f"{listed(doers)} {listed(verbs)}.")
    if closers := [role.member.species for role in roles if role.is_win_condition]:
        sentences.append(f"It means to win with {listed(closers)}.")
    return " ".join(sentences)


def description(role: Role) -> str:
    """Such as "Wall: Spikes, phazing. The only answer to Metagross."."""
    kind = kind_of(role.member)
    if kind == "wall":
        opening = "Wall"
    elif _is_support(role.member):
        opening = "Support"
    else:
        opening = f"{kind.capitalize()} attacker"
    jobs = f": {', '.join(role.job_names)}" if role.job_names else ""
    sole = f" The only answer to {listed([*role.only_answer_to])}." if role.only_answer_to else ""
    return f"{opening}{jobs}.{sole}"


def style_of(team: Team) -> str:
    """Its Archetype, by rule."""
    kinds = [kind_of(member) for member in team.members]
    walls = kinds.count("wall")
    if walls >= STALL_WALLS:
        return STALL
    if sum("Baton Pass" in member.moves for member in team.members) >= 2:
        return "Baton Pass"
    if walls >= BALANCE_WALLS:
        has_sand = any(member.ability == "Sand Stream" for member in team.members)
        return "TSS" if _has_spikes(team) and has_sand else "Balance"
    if _has_spikes(team):
        return "Spikes offence"
    lean = kinds.count("physical") - kinds.count("special")
    return "Physical offence" if lean > 1 else "Special offence" if lean < -1 else "Mixed offence"


@lru_cache(maxsize=10_000)
def kind_of(member: PokemonSet) -> str:
    stats = built(member).stats
    is_huge = stats.hp * max(stats.defense, stats.sp_defense) >= _HUGE_BULK
    if is_defensive(member) or (is_huge and Purpose.RECOVER in purposes(member)):
        return "wall"
    used = attacks_with(member)
    if len(used) == 2 and abs(member.evs.attack - member.evs.sp_attack) > 128:
        used = {"atk" if member.evs.attack > member.evs.sp_attack else "spa"}
    return "physical" if used == {"atk"} else "special" if used == {"spa"} else "mixed"


def bulk(member: PokemonSet) -> int:
    return member.evs.hp + member.evs.defense + member.evs.sp_defense


def is_defensive(member: PokemonSet) -> bool:
    return bulk(member) >= BULKY and any(purpose in _DEFENSIVE for purpose in purposes(member))


def is_threat(foe: PokemonSet) -> bool:
    """A trapper picks its own victims, so nothing can be said to answer it."""
    attacks = kind_of(foe) != "wall" and not _is_support(foe)
    return foe.ability not in TRAPPING and (attacks or bool(boosting_move(foe)))


def _is_support(member: PokemonSet) -> bool:
    is_untrained = max(member.evs.attack, member.evs.sp_attack) < _OFFENSIVE
    return is_untrained and not boosting_move(member)


def _sweeps(member: PokemonSet) -> bool:
    """One that boosts only to pass it on does not."""
    attacks = sum(move.is_attack for move in built(member).moves)
    is_a_passer = "Baton Pass" in member.moves and attacks <= 1
    return (bool(boosting_move(member)) and not is_a_passer) or (
        member.item == "Choice Band" and is_threat(member)
    )


def _has_spikes(team: Team) -> bool:
    return any("Spikes" in member.moves for member in team.members)


def _win_conditions(team: Team, kos: Mapping[str, float] | None) -> set[str]:
    closers = {member.species for member in team.members if _sweeps(member)}
    if not kos:
        return closers
    most = max(kos.values())
    proven = {name for name in closers if kos[name] >= _CLOSER * most > 0}
    return proven or {name for name in kos if kos[name] == most > 0}


def _sole_answers(team: Team, opponents: Iterable[Team]) -> dict[str, dict[str, list[PokemonSet]]]:
    """By member and threat. It must be the only answer to most of that species' sets."""
    threats = [foe for opponent in opponents for foe in opponent.members if is_threat(foe)]
    sole: dict[str, dict[str, list[PokemonSet]]] = defaultdict(dict)
    for species, count in Counter(foe.species for foe in threats).most_common():
        for name in (member.species for member in team.members):
            sets = [
                foe for foe in threats if foe.species == species and answers_on(team, foe) == [name]
            ]
            if 2 * len(sets) > count and name != species and len(sole[name]) < _MOST_THREATS:
                sole[name][species] = sets
    return sole
