"""Count the habits that give a Pilot away to a good player: python scripts/count_habits.py DATA

Each is counted in battles between test Teams whose sets make it possible, with the Pilot on
both sides. Player 1 is the one watched.
"""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import bouts
import real_teams

from crucible import Team
from crucible.dex.chronicle import Act
from crucible.dex.species import Species, species_named
from crucible.dex.types import GHOST
from crucible.pilots.registry import NET, RULES
from crucible.stats.rates import wilson

TRAPPING = {"Mean Look", "Spider Web", "Block", "Perish Song"}
PHAZING = {"Roar", "Whirlwind"}


@dataclass(frozen=True)
class Habit:
    name: str
    ours: Callable[[Team], bool]
    theirs: Callable[[Team], bool]
    is_in: Callable[[list[Act]], bool | None]  # None if the battle gave no occasion.


def has(*names: str) -> Callable[[Team], bool]:
    return lambda team: any({each.species, *each.moves} & {*names} for each in team.members)


def has_ghost(team: Team) -> bool:
    return any(is_ghost(species_named(member.species)) for member in team.members)


def is_ghost(species: Species) -> bool:
    return GHOST in (species.type1, species.type2)


def lets_forretress_go(acts: list[Act]) -> bool | None:
    if not any(act.side == 1 and act.user.species.name == "Forretress" for act in acts):
        return None
    meetings = ((act.user, act.target) if act.side == 0 else (act.target, act.user) for act in acts)
    return ("Magneton", "Forretress") not in {(a.species.name, b.species.name) for a, b in meetings}


def spikes_into_spin(acts: list[Act]) -> bool:
    spikes, spins = (
        {act.turn for act in acts if (act.side, act.move.name) == wanted}
        for wanted in ((0, "Spikes"), (1, "Rapid Spin"))
    )
    return any({*range(turn, turn + 4)} <= spikes & spins for turn in spikes)


def spins_into_ghost(acts: list[Act]) -> bool:
    blocked = Counter(
        act.target.species
        for act in acts
        if (act.side, act.move.name) == (0, "Rapid Spin") and act.target.is_new
    )
    return any(count >= 3 and is_ghost(species) for species, count in blocked.items())


def traps_a_phazer(acts: list[Act]) -> bool:
    shown, tries = set[Species](), 0
    for act in acts:
        if act.side == 1 and act.move.name in PHAZING:
            shown.add(act.user.species)
        elif act.side == 0 and act.move.name in TRAPPING and not act.target.is_new:
            tries += act.target.species in shown
    return tries >= 2


HABITS = [
    Habit(
        "Magneton never catches a Forretress that has moved",
        has("Magneton"),
        has("Forretress"),
        lets_forretress_go,
    ),
    Habit(
        "Spikes into Rapid Spin, four turns running",
        has("Spikes"),
        has("Rapid Spin"),
        spikes_into_spin,
    ),
    Habit(
        "Rapid Spin into the same incoming Ghost, three times",
        has("Rapid Spin"),
        lambda team: has_ghost(team) and has("Spikes")(team),
        spins_into_ghost,
    ),
    Habit(
        "Mean Look or Perish Song into a shown Roar, twice",
        has(*TRAPPING),
        has(*PHAZING),
        traps_a_phazer,
    ),
]


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("--battles", type=int, default=1000, help="for each habit and Pilot")
    given = parser.parse_args()
    experts = real_teams.TestTeams.from_folder(given.data).teams
    print("| Battles in which | `rules` | `net` |\n|---|---|---|")
    for habit in HABITS:
        print(f"| {habit.name} | {' | '.join(shares(habit, experts, given.battles))} |", flush=True)


def shares(habit: Habit, experts: Sequence[Team], battles: int) -> list[str]:
    possible = [*itertools.product(filter(habit.ours, experts), filter(habit.theirs, experts))]
    cells = []
    for policy in (RULES, NET):
        draws = random.Random(habit.name)
        pairings = draws.choices(possible, k=battles)
        ended = bouts.played(bouts.begun(each, [policy] * 2, draws) for each in pairings)
        found = Counter(habit.is_in(bout.battle.chronicle.acts) for bout in ended)
        count = found[True] + found[False]
        share = wilson(found[True] / count, count)
        cells.append(f"{share.rate:.1%} ({100 * share.low:.1f} to {100 * share.high:.1f})")
    return cells


if __name__ == "__main__":
    main()
