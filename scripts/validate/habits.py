"""Count the habits that give a Pilot away to a good player: python -m scripts.validate.habits DATA

Each is counted in battles between test Teams whose sets make it possible, with the Pilot on
both sides. Player 1 is the one watched.
"""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from crucible import Team
from crucible.arena.bout import Bout
from crucible.dex.chronicle import Act
from crucible.dex.damage import is_unaffected
from crucible.dex.species import Species, species_named
from crucible.dex.types import GHOST
from crucible.dex.view import Ask
from crucible.engine.choices import is_trapped, usable_moves
from crucible.engine.state import Side
from crucible.pilots.registry import NET, RULES, ViewPilot
from crucible.stats.rates import wilson
from scripts.common import bouts, real_teams
from scripts.common.logbook import Logbook, share

TRAPPING = {"Mean Look", "Spider Web", "Block", "Perish Song"}
PHAZING = {"Roar", "Whirlwind"}
SETTING_UP = {"Curse", "Calm Mind", "Dragon Dance", "Swords Dance", "Bulk Up"}
HEALING = {"Rest", "Recover", "Soft-Boiled", "Wish", "Protect"}
REPEATS = 6


@dataclass(frozen=True)
class Turn:
    """How a turn began for player 1."""

    is_last: bool  # It has no other Pokémon, so it cannot be phazed.
    foe_is_stuck: bool
    foe_is_seeded: bool
    has_phazer_out: bool
    futile: set[str]  # Its attacks that the foe is immune to, if it may choose one that works.


@dataclass
class Game:
    turns: dict[int, Turn] = field(default_factory=dict)
    acts: list[Act] = field(default_factory=list)

    def own_acts(self) -> Iterator[tuple[Act, Turn]]:
        """Those at a foe that was there when they were chosen."""
        ours = (act for act in self.acts if act.side == 0 and not act.target.is_new)
        return ((act, self.turns[act.turn]) for act in ours)


@dataclass(frozen=True)
class Habit:
    name: str
    ours: Callable[[Team], bool]
    theirs: Callable[[Team], bool]
    is_in: Callable[[Game], bool | None]  # None if the battle gave no occasion.


def turn_of(side: Side) -> Turn:
    pokemon, foe, usable = side.active, side.foe.active, usable_moves(side.active, True)
    moves = [slot.move for at, slot in enumerate(pokemon.slots) if usable >> at & 1]
    attacks = {move.name: is_unaffected(foe, move) for move in moves if move.is_attack}
    return Turn(
        is_last=side.left == 1,
        foe_is_stuck=side.foe.left == 1 or is_trapped(foe),
        foe_is_seeded=foe.volatiles.seeded,
        has_phazer_out=side.foe.left > 1 and any(move.name in PHAZING for move in moves),
        futile=set() if all(attacks.values()) else {name for name in attacks if attacks[name]},
    )


def has(*names: str) -> Callable[[Team], bool]:
    return lambda team: any({each.species, *each.moves} & {*names} for each in team.members)


def has_any(_: Team) -> bool:
    return True


def has_ghost(team: Team) -> bool:
    return any(is_ghost(species_named(member.species)) for member in team.members)


def is_ghost(species: Species) -> bool:
    return GHOST in (species.type1, species.type2)


def lets_forretress_go(game: Game) -> bool | None:
    acts = game.acts
    if not any(act.side == 1 and act.user.species.name == "Forretress" for act in acts):
        return None
    meetings = ((act.user, act.target) if act.side == 0 else (act.target, act.user) for act in acts)
    return ("Magneton", "Forretress") not in {(a.species.name, b.species.name) for a, b in meetings}


def spikes_into_spin(game: Game) -> bool:
    spikes, spins = (
        {act.turn for act in game.acts if (act.side, act.move.name) == wanted}
        for wanted in ((0, "Spikes"), (1, "Rapid Spin"))
    )
    return any({*range(turn, turn + 4)} <= spikes & spins for turn in spikes)


def spins_into_ghost(game: Game) -> bool:
    blocked = Counter(
        act.target.species
        for act in game.acts
        if (act.side, act.move.name) == (0, "Rapid Spin") and act.target.is_new
    )
    return any(count >= 3 and is_ghost(species) for species, count in blocked.items())


def traps_a_phazer(game: Game) -> bool:
    shown, tries = set[Species](), 0
    for act in game.acts:
        if act.side == 1 and act.move.name in PHAZING:
            shown.add(act.user.species)
        elif act.side == 0 and act.move.name in TRAPPING and not act.target.is_new:
            tries += act.target.species in shown
    return tries >= 2


def boosts_and_never_attacks(game: Game) -> bool:
    def is_idle(act: Act) -> tuple[Species, bool]:
        return act.user.species, act.move.name in {*SETTING_UP, *HEALING}

    for (_, idles), run in itertools.groupby((a for a in game.acts if a.side == 0), is_idle):
        acts = [*run]
        boosts = sum(act.move.name in SETTING_UP for act in acts)
        if idles and boosts >= 4 and acts[-1].turn - acts[0].turn + 1 >= 12:
            return True
    return False


def boosts_into_a_phazer(game: Game) -> bool:
    phazes = [act for act in game.acts if act.side == 1 and act.move.name in PHAZING]
    return (
        sum(
            act.move.name in SETTING_UP
            and not turn.is_last
            and any(
                each.turn < act.turn and each.user.species is act.target.species for each in phazes
            )
            for act, turn in game.own_acts()
        )
        >= 2
    )


def seeds_the_seeded(game: Game) -> bool:
    seeds = (turn for act, turn in game.own_acts() if act.move.name == "Leech Seed")
    return any(turn.foe_is_stuck and turn.foe_is_seeded for turn in seeds)


def attacks_the_immune(game: Game) -> bool:
    return any(turn.foe_is_stuck and act.move.name in turn.futile for act, turn in game.own_acts())


def leaves_roar_unused(game: Game) -> bool | None:
    chances = [
        act.move.name in PHAZING
        for act, turn in game.own_acts()
        if turn.has_phazer_out and act.target.boosts.total() >= 2
    ]
    return not any(chances) if chances else None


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
    Habit(
        "Twelve turns of only boosting and healing",
        has("Curse", "Calm Mind"),
        has_any,
        boosts_and_never_attacks,
    ),
    Habit(
        "Boosting into a shown Roar, twice", has(*SETTING_UP), has(*PHAZING), boosts_into_a_phazer
    ),
    Habit("Leech Seed at a seeded foe that is stuck", has("Leech Seed"), has_any, seeds_the_seeded),
    Habit(
        "An attack at an immune foe that is stuck, with another to hand",
        has_any,
        has_any,
        attacks_the_immune,
    ),
    Habit(
        "It stays in on a foe at +2, and never uses its Roar",
        has(*PHAZING),
        has(*SETTING_UP),
        leaves_roar_unused,
    ),
]


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--battles", type=int, default=1000, help="for each habit and Pilot")
    given = parser.parse_args()
    experts = real_teams.experts(given)
    book = Logbook("each habit's name")
    book.table("Share of battles with this habit", "`rules`", "`net`")
    for habit in HABITS:
        show(
            book,
            habit.name,
            [counted(habit, experts, given.battles, each) for each in (RULES, NET)],
        )
    openings = [same_openings(experts, given.battles, each) for each in (RULES, NET)]
    show(book, f"The same first choice in {REPEATS} battles of {REPEATS} (of pairings)", openings)


def counted(habit: Habit, experts: Sequence[Team], battles: int, pilot: ViewPilot) -> list[bool]:
    possible = [*itertools.product(filter(habit.ours, experts), filter(habit.theirs, experts))]
    draws, games, found = random.Random(habit.name), defaultdict[Bout, Game](Game), []

    def watch(bout: Bout) -> None:
        if bout.battle.p1.ask is Ask.TURN:
            games[bout].turns[bout.battle.turn] = turn_of(bout.battle.p1)

    begun = (bouts.begun(each, [pilot] * 2, draws) for each in draws.choices(possible, k=battles))
    for bout in bouts.played(begun, watch):
        game = games.pop(bout)
        game.acts = bout.battle.chronicle.acts
        found.append(habit.is_in(game))
    return [each for each in found if each is not None]


def same_openings(experts: Sequence[Team], pairings: int, pilot: ViewPilot) -> list[bool]:
    draws = random.Random("openings")
    return [
        len({bouts.begun(pairing, [pilot] * 2, draws).p1.choose() for _ in range(REPEATS)}) == 1
        for pairing in (draws.sample(experts, 2) for _ in range(pairings))
    ]


def show(book: Logbook, name: str, columns: list[list[bool]]) -> None:
    book.row(name, *(share(wilson(sum(found) / len(found), len(found))) for found in columns))


if __name__ == "__main__":
    main()
