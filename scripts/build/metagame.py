"""Fit the model of how people build: python -m scripts.build.metagame DATA

The sets are today's experts', and the set library's commonest. Each species is as common as it is
in that library, which also counts the ladder and Smogon's statistics. What goes with what is learnt
from the ladder's many Teams, and then from the experts' few. `--folds` only tests that last part.
"""

from pathlib import Path

import numpy as np
from scipy.special import log_softmax

from crucible.dex.team import TEAM_SIZE
from crucible.evaluation.deal import legal_sets
from crucible.sets.dealer import fitting
from crucible.sets.dealer.fitting import FIRMNESS, Weighted
from crucible.sets.dealer.metagame import Metagame
from crucible.sets.library import FITTED
from scripts import ROOT
from scripts.build.library import BACKUP, as_lines, read_statistics, rows_of
from scripts.common import real_teams
from scripts.common.real_teams import RealTeams

OUT = ROOT / "crucible" / "sets" / "dealer" / "metagame.json"

LEAST_USAGE = 150  # Teams in 10,000. Rarer species are mostly one player's experiment.
LEAST_SHARE = 5  # Percent of its species, for a set of the library's to join the experts'.
LIBRARY = 4  # How many experts' sets the library's count as, for each species.
PULL = 0.7  # Towards Smogon's moves and items. Our experts are few, and have habits of their own.
EXPERTS_STYLES = 0.75  # Their part in the mix of Archetypes. The ladder has the rest.


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("--folds", type=int)
    given = parser.parse_args()
    real = RealTeams.from_folder(given.data)
    modern = fitting.distinct(real.modern)
    experts = [*modern, *fitting.distinct(real.backup, BACKUP)]
    blank, ladder = Metagame(sets_of(modern, given.data)), fitting.distinct(real.ladder)
    if given.folds:
        cross_validate(blank, ladder, experts, given.folds)
        return
    metagame = fitting.learnt(fitting.learnt(blank, ladder), experts)
    sources = ((experts, EXPERTS_STYLES), (ladder, 1 - EXPERTS_STYLES))
    styles = fitting.summed(fitting.scaled(fitting.styles_in(own), part) for own, part in sources)
    groups = fitting.by_species(metagame.sets)
    tables = {
        "popularity": {name: round(10_000 * sum(own.values())) for name, own in groups.items()},
        "sets": {name: rows_of(own) for name, own in groups.items()},
        "styles": {name: round(share, 3) for name, share in sorted(styles.items())},
        "pairs": metagame.pairs,
        "needs": metagame.needs,
        "leads": metagame.leads,
    }
    OUT.write_text(as_lines(tables), encoding="utf-8")
    print(f"{len(metagame.sets)} sets of {len(groups)} species")


def sets_of(experts: Weighted, data: Path) -> fitting.Sets:
    own, usage = fitting.by_species(fitting.sets_in(experts)), read_statistics(data)
    sets = fitting.Sets()
    for species, teams in FITTED.popularity.items():
        if teams >= LEAST_USAGE:
            common = (each for each in FITTED.sets[species] if each.weight >= LEAST_SHARE)
            library = {fitting.plain(each.member): LIBRARY * each.weight / 100 for each in common}
            found = fitting.summed([own.get(species, {}), library])
            legal = {member: found[member] for member in legal_sets([*found])}
            pulled = fitting.pulled(legal, usage.get(species), PULL)
            sets |= fitting.scaled(pulled, teams)
    return fitting.scaled(sets, TEAM_SIZE)


def cross_validate(blank: Metagame, ladder: Weighted, experts: Weighted, folds: int) -> None:
    """A builder keeps the versions of one Team together, so each fold is a run of Teams."""
    parts = np.array_split(np.arange(len(experts)), folds)

    def show(name: str, start: Metagame, firmness: dict[str, float] | None) -> None:
        losses = []
        for part in parts:
            rest = [each for place, each in enumerate(experts) if place not in part]
            model = fitting.learnt(start, rest, firmness) if firmness else start
            losses.append(surprise(model, experts, [experts[place] for place in part]))
        members, leads, weight = np.sum(losses, 0)
        print(f"| {name} | {members / weight:.3f} | {leads / weight:.3f} |", flush=True)

    print("| Learnt from | Log-loss of a member | Of the lead |\n|---|---|---|")
    show("Usage alone", blank, None)
    show("Experts", blank, FIRMNESS)
    start = fitting.learnt(blank, ladder)
    show("The ladder", start, None)
    show("Both", start, FIRMNESS)
    for name in FIRMNESS:
        for factor in (1 / 3, 3):
            changed = FIRMNESS | {name: FIRMNESS[name] * factor}
            show(f"Both, with {name} {factor:.2g} times as firm", start, changed)


def surprise(model: Metagame, experts: Weighted, held_out: Weighted) -> list[float]:
    """Summed, of the members and of the leads, and then the Teams' weight."""

    def fits(teams: Weighted) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        picks, weights = fitting.picks_of(model, teams)
        teammates = model.features[picks].sum(1, keepdims=True) - model.features[picks]
        rows = teammates.reshape(picks.size, -1)
        return model.fits(rows, model.matrix, model.vector(model.needs)), picks, weights

    # As in dealing, each set gets the odds at which it comes up as often as it should.
    (everywhere, _, _), odds = fits(experts), np.log(model.shares)
    for _ in range(10):
        odds += np.log(model.shares / np.exp(log_softmax(everywhere + odds, 1)).mean(0) / TEAM_SIZE)
    own, picks, weights = fits(held_out)
    members = log_softmax(own + odds, 1)[np.arange(picks.size), picks.ravel()].reshape(picks.shape)
    leads = log_softmax(model.features[picks] @ model.vector(model.leads), 1)[:, 0]
    return [-weights @ members.mean(1), -weights @ leads, weights.sum()]


if __name__ == "__main__":
    main()
