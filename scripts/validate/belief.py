"""Check the Belief against the truth, in simulated games: python -m scripts.validate.belief DATA

`rules` plays both sides. Each side's Belief about the active foe is judged at each of its choices.
It exits with 1 if the truth is ever ruled out, or an imagined set is illegal or denies the log.
"""

import math
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from mypy_extensions import u64

from crucible import Team
from crucible.arena.bout import Bout
from crucible.dex import witness
from crucible.dex.items import Item
from crucible.dex.moves import HIDDEN_POWER
from crucible.dex.team import PokemonSet
from crucible.dex.view import Seen, View
from crucible.engine.build import Build, build_of
from crucible.engine.dice import Dice
from crucible.engine.sight import look
from crucible.pilots.registry import RULES
from crucible.sets.belief.belief import Belief, Beliefs
from crucible.sets.belief.drawing import draw
from crucible.sets.belief.history import History
from crucible.sets.belief.repertoire import SLOTS
from crucible.sets.profile import Figures
from scripts.common import bouts, real_teams
from scripts.common.logbook import Logbook

SEED = "belief"


@dataclass
class Findings:
    losses: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    imagined: dict[PokemonSet, None] = field(default_factory=dict)


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--rulings", type=int, default=5000, help="sets for Showdown to rule on")
    given = parser.parse_args()
    book, teams = Logbook(SEED), real_teams.experts(given)
    found = judged(teams, given.games)
    sample = random.Random(0).sample([*found.imagined], min(given.rulings, len(found.imagined)))
    found.faults += [f"Illegal: {member}" for member in illegal(sample)]

    for fault in found.faults[:20]:
        book.add(fault)
    book.table(f"In {given.games} games", "Result")
    for name, count in found.counts.items():
        book.row(name, f"{count:,}")
    book.row("Different imagined sets that Showdown ruled on", f"{len(sample):,}")
    book.row(
        "True sets ruled out, and imagined sets that are illegal or deny the log", len(found.faults)
    )
    for name, losses in found.losses.items():
        book.row(f"Log-loss of {name}", f"{fmean(losses):.3f}")
    sys.exit(bool(found.faults))


def games(teams: Sequence[Team], count: int) -> Iterator[Bout]:
    draws = random.Random(SEED)
    return (bouts.begun(draws.sample(teams, 2), [RULES, RULES], draws) for _ in range(count))


def judged(teams: Sequence[Team], count: int) -> Findings:
    found, dice = Findings(), Dice(u64(0))
    for bout in games(teams, count):
        views, history, met = [View(u64(0)), View(u64(0))], History(), set[Belief]()
        beliefs = [Beliefs(view, history) for view in views]
        while not bout.battle.is_over():
            history.follow(bout.battle.chronicle)
            for side, view, held in zip(bout.battle.sides, views, beliefs, strict=True):
                if side.ask is not None:
                    look(side, view)
                    held.update()
                    belief, foe = held.of(view.foe.place), view.foe.active
                    truth = side.foe.active.build
                    _score(belief, foe, truth, found)
                    if belief not in met:
                        met.add(belief)
                        _check(
                            belief, foe, truth, draw(belief, dice.fraction(), dice).member(), found
                        )
            bout.advance()
    return found


def illegal(members: Sequence[PokemonSet]) -> list[PokemonSet]:
    alone = [Team(name=str(at), members=(member,)) for at, member in enumerate(members)]
    legal = {int(team.name) for team in real_teams.legal(alone, size=1)}
    return [member for at, member in enumerate(members) if at not in legal]


def _score(belief: Belief, foe: Seen, truth: Build, found: Findings) -> None:
    """A hidden move's chance is that of its being the one in a slot picked at random."""
    if foe.hp == 0:
        return
    for move in truth.moves:
        chance = belief.chance_of_move(move)
        if move.plain not in foe.moves:
            found.losses["hidden moves"].append(_loss(chance / (SLOTS - len(foe.moves))))
        elif move.plain is HIDDEN_POWER:
            found.losses["the type of a Hidden Power that was used"].append(_loss(chance))
    if foe.item is Item.UNKNOWN:
        found.losses["hidden items"].append(_loss(belief.chance_of(truth.pokemon.item)))


def _check(belief: Belief, foe: Seen, truth: Build, member: PokemonSet, found: Findings) -> None:
    found.counts["Beliefs, each with one imagined set"] += 1
    found.imagined[member] = None
    imagined = build_of(member)
    if not _has_weight(belief, foe, truth):
        found.faults.append(f"Ruled out: {foe.species} {truth.moves} {truth.pokemon.item}")
    if not _agrees(imagined, foe):
        found.faults.append(f"Against the log: {member}")
    found.counts["True spreads more than 2% outside the clues' ranges"] += not _is_in_range(
        belief, truth
    )
    found.counts["Imagined spreads that far outside them"] += not _is_in_range(belief, imagined)


def _has_weight(belief: Belief, foe: Seen, truth: Build) -> bool:
    chances = [belief.chance_of_move(move) for move in truth.moves]
    if foe.item is Item.UNKNOWN:
        chances.append(belief.chance_of(truth.pokemon.item))
    abilities = [each.ability for each in belief.prior.candidates]
    return min(chances) > 0 and truth.pokemon.ability in abilities


def _agrees(build: Build, foe: Seen) -> bool:
    pokemon = build.pokemon
    bits = witness.ability_bit(foe.species, pokemon.ability)
    bits |= witness.item_bit(pokemon.item) if foe.item is Item.UNKNOWN else 0
    bits |= sum(map(witness.move_bit, build.moves))
    has_all = {*foe.moves} <= {move.plain for move in build.moves}
    return has_all and foe.item in (Item.UNKNOWN, pokemon.item) and bits & foe.ruled_out == 0


def _is_in_range(belief: Belief, build: Build) -> bool:
    """To within a fiftieth. An item such as Magnet counts for nothing here."""
    own, ranges = Figures(build.stats), belief.clues.given(build.pokemon.ability)
    attack = own.attack * (1.5 if build.pokemon.item is Item.CHOICE_BAND else 1)
    figures = (attack, own.sp_attack, own.bulk, own.sp_bulk, own.speed)
    allowed = (ranges.attack, ranges.sp_attack, ranges.bulk, ranges.sp_bulk, ranges.speed)
    pairs = zip(figures, allowed, strict=True)
    return all(0.98 * each.low <= figure <= 1.02 * each.high for figure, each in pairs)


def _loss(chance: float) -> float:
    return -math.log(chance) if chance > 0 else math.inf


if __name__ == "__main__":
    main()
