"""Does `g4` stand for the real field? python -m scripts.validate.gauntlet DATA QUESTION

- usage: how far each Gauntlet's species, moves, items and leads are from the test Teams'.
- strength: what the test Teams score against each.
- gains: whether a change that gains against each also gains against the test Teams.

`--training` flatters `g4`, which is dealt in the image of those Teams.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from crucible import Team
from crucible.designer.breeding import Mutator
from crucible.designer.constraints import Constraints
from crucible.dex.team import PokemonSet
from crucible.results.words import whole_percent, with_interval
from crucible.run.entries import gauntlet_named
from crucible.sets.alternatives import other_items, other_spreads, usual_swaps
from crucible.sets.dealer.pool import SetPool
from crucible.sets.edits import move_names, with_member
from crucible.stats.rates import clustered
from crucible.teams import Opponent
from scripts.common import measuring, real_teams
from scripts.common.logbook import Logbook, share
from scripts.common.real_teams import RealTeams

GAUNTLETS = ("g4", "g1", "g3")
KINDS: dict[str, Callable[[Team], Iterable[str]]] = {
    "Species": lambda team: (member.species for member in team.members),
    "Moves": lambda team: (move for member in team.members for move in move_names(member)),
    "Items": lambda team: (member.item for member in team.members),
    "Leads": lambda team: [team.members[0].species],
}
REDRAWS = 400
GAPS = 8
SEED = 0

Fields = dict[str, tuple[Opponent, ...]]


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("question", choices=["usage", "strength", "gains"])
    parser.add_argument("--battles", type=int, default=400, help="for each Team and Gauntlet")
    parser.add_argument("--teams", type=int, default=21, help="to make changes to")
    given = parser.parse_args()
    book, real = Logbook(SEED), real_teams.split(given)
    fields = {name: gauntlet_named(name).opponents for name in GAUNTLETS}
    if given.question == "usage":
        usage(book, real, {name: [each.team for each in own] for name, own in fields.items()})
    elif given.question == "strength":
        strength(book, real.test.teams, fields, given.battles)
    else:
        gains(book, real, fields, given.teams, given.battles)


def usage(book: Logbook, real: RealTeams, fields: dict[str, list[Team]]) -> None:
    experts, test, draws = [*real.modern, *real.backup], real.test.teams, random.Random(SEED)

    def show(name: str, pairs: Iterable[tuple[Sequence[Team], Sequence[Team]]]) -> None:
        rows = [[distance(kind, *pair) for kind in KINDS.values()] for pair in pairs]
        book.row(name, *map(whole_percent, np.mean(rows, 0)))

    book.table("Between", *KINDS)
    for name, teams in fields.items():
        show(f"`{name}` and the test Teams", [(teams, test)])
    show("Our expert Teams and the test Teams", [(experts, test)])
    shuffled = [draws.sample(experts, len(experts)) for _ in range(REDRAWS)]
    for name, size in (("Half", len(experts) // 2), (str(len(test)), len(test))):
        show(f"{name} of our experts and the rest", ((o[:size], o[size:]) for o in shuffled))

    kinds = [*KINDS.values()][:2]
    groups = [[*real.modern, *test], *fields.values()]
    usual, *own = (sum((per_team(kind, teams) for kind in kinds), Counter()) for teams in groups)
    names = sorted(usual, key=lambda name: -sum(abs(each[name] - usual[name]) for each in own))
    book.table("The largest gaps, in 100 Teams", "Experts", *(f"`{name}`" for name in fields))
    for name in names[:GAPS]:
        book.row(name, *(f"{100 * each[name]:.0f}" for each in (usual, *own)))


def per_team(kind: Callable[[Team], Iterable[str]], teams: Sequence[Team]) -> Counter[str]:
    counts = Counter(name for team in teams for name in kind(team))
    return Counter({name: count / len(teams) for name, count in counts.items()})


def distance(kind: Callable[[Team], Iterable[str]], *groups: Sequence[Team]) -> float:
    """Total variation."""
    first, second = (per_team(kind, teams) for teams in groups)
    shares = ((first[n] / first.total(), second[n] / second.total()) for n in first | second)
    return sum(abs(one - other) for one, other in shares) / 2


def strength(book: Logbook, test: list[Team], fields: Fields, battles: int) -> None:
    book.table("Gauntlet", "The test Teams win")
    for name, opponents in fields.items():
        with measuring.trials(opponents, "strength") as trials:
            scores = trials.scores(test, max(battles // len(opponents), 1))
        found = clustered([(own.sum(), own.size) for own in scores])
        book.row(f"`{name}`", share(found))


def gains(book: Logbook, real: RealTeams, fields: Fields, teams: int, battles: int) -> None:
    """Each gain is measured twice. What the two have in common is free of the dice."""
    draws = random.Random(SEED)
    families = [[base, *variants(base, draws)] for base in draws.sample(real.modern, teams)]

    def measured(name: str, opponents: Sequence[Opponent]) -> NDArray[np.float64]:
        """By half, family and change."""
        halves, each = [], max(round(battles / 2 / len(opponents)), 1)
        for half in range(2):
            with measuring.trials(opponents, f"{name} {half}") as trials:
                rates = np.array([np.mean(trials.scores(own, each), (1, 2)) for own in families])
            halves.append(rates[:, 1:] - rates[:, :1])
        return np.array(halves)

    truth = measured("test", [Opponent(team, "", 1.0) for team in real.test.teams])
    book.add(f"{truth[0].size} changes, whose true gains spread by {_shared(*truth) ** 0.5:.1%}")
    redraws = np.random.default_rng(SEED).integers(teams, size=(REDRAWS, teams))
    book.table("Gauntlet", "Slope", "Correlation")
    for name, opponents in fields.items():
        own = measured(name, opponents)
        low, high = np.nanquantile(
            [fit(own[:, r], truth[:, r]) for r in redraws], [0.025, 0.975], 0
        )
        cells = zip(fit(own, truth), low, high, strict=True)
        book.row(f"`{name}`", *(with_interval(cell, "{:.2f}".format) for cell in cells))


def variants(base: Team, draws: random.Random) -> list[Team]:
    """Two new members, a new set, a new move, and a new lead, item or spread."""
    mutator = Mutator(draws, SetPool(draws, {}), Constraints(), [])

    def tweaked(options: Callable[[PokemonSet], list[PokemonSet]]) -> Callable[[Team], Team]:
        def change(team: Team) -> Team:
            place = draws.randrange(len(team.members))
            member = team.members[place]
            return with_member(team, place, draws.choice(options(member)[:3] or [member]))

        return change

    def made(change: Callable[[Team], Team]) -> Team:
        while not (legal := real_teams.legal([change(base)])) or legal[0].digest == base.digest:
            pass
        return legal[0]

    move = tweaked(lambda one: [new for old in move_names(one) for new in usual_swaps(one, old)])
    last = draws.choice([mutator.lead, tweaked(other_items), tweaked(other_spreads)])
    return [*map(made, [mutator.member, mutator.member, mutator.whole_set, move, last])]


def fit(own: NDArray[np.float64], truth: NDArray[np.float64]) -> tuple[float, float]:
    together = _shared(own.mean(0), truth.mean(0))
    return together / _shared(*own), together / np.sqrt(_shared(*own) * _shared(*truth))


def _shared(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    return float(np.cov(first.ravel(), second.ravel())[0, 1])


if __name__ == "__main__":
    main()
