"""Where `search` overrules `rules`: python scripts/find_overrulings.py BACKUP

`rules` plays both sides, and `search` is asked about each of player 1's turns. The table ranks the
kinds of disagreement by what `search` thinks that they cost `rules` in a battle, which shows the
consideration that is lacking. `--show WORDS` prints positions of the kinds that have those words.
"""

import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import team_pool
from mypy_extensions import u64

from crucible import Team
from crucible.arena.bout import Bout
from crucible.dex.view import SWITCH, Ask, Seen, SideView, View
from crucible.engine import turn
from crucible.pilots.rules.purpose import purpose_of
from crucible.pilots.search.lookahead import Search

STEPS, TURN_CAP = 400, 150
PLAIN = 0.02  # The least difference, in the chance of winning, that is not put down to noise.
ROWS = 25


class Overruling(NamedTuple):
    kind: str
    cost: float
    position: str


def main() -> None:
    parser = team_pool.parser(__doc__)
    parser.add_argument("--battles", type=int, default=300)
    parser.add_argument("--show", action="append", default=[], metavar="WORDS")
    arguments = parser.parse_args()
    kinds, draws = team_pool.pool(arguments.backup), random.Random("overrulings")
    pairings = [team_pool.pairing(kinds, draws) for _ in range(arguments.battles)]
    with ProcessPoolExecutor() as workers:
        found = [each for some in workers.map(_overrulings, pairings) for each in some]

    costs: dict[str, float] = {}
    for each in found:
        costs[each.kind] = costs.get(each.kind, 0.0) + 100 * each.cost / len(pairings)
    counts = Counter(each.kind for each in found)
    print(f"{'rules -> search':32}{'Times':>6}  Points a battle")
    for kind in sorted(costs, key=lambda kind: -costs[kind])[:ROWS]:
        print(f"{kind:32}{counts[kind]:6}  {costs[kind]:.1f}")
    for words in arguments.show:
        print(f"\n{words}")
        for each in [each for each in found if words in each.kind and each.cost > 2 * PLAIN][:ROWS]:
            print(f"{100 * each.cost:3.0f} {each.position}")


def _overrulings(pairing: tuple[Team, Team, int]) -> list[Overruling]:
    first, second, seed = pairing
    bout, found = Bout(first, second, TURN_CAP), []
    bout.is_chronicled = True
    bout.begin(u64(seed), u64(seed + 1), u64(seed + 2), False)
    battle, view, search = bout.battle, bout.p1.view, Search(bout.p1.view, STEPS)
    while not battle.is_over():
        usual = -1 if battle.p1.ask is None else bout.p1.choose()
        worths = search.scores() if usual >= 0 else {}
        better = next(iter(worths), usual)
        if better != usual and (cost := (worths[better] - worths[usual]) / 2) > PLAIN:
            kind = f"{_kind(view, usual)} -> {_kind(view, better)}"
            choices = f"{_name(view, usual)} -> {_name(view, better)}"
            found.append(Overruling(kind, cost, f"{_side(view.me)} v {_side(view.foe)}: {choices}"))
        turn.step(battle, usual, -1 if battle.p2.ask is None else bout.p2.choose())
    return found


def _kind(view: View, action: int) -> str:
    if action >= SWITCH:
        return "switch" if view.ask is Ask.TURN else "replacement"
    move = view.me.active.moves[action]
    return "explosion" if move.explodes else purpose_of(move).name.lower()


def _name(view: View, action: int) -> str:
    if action >= SWITCH:
        return _pokemon(view.me.team[action - SWITCH])
    return view.me.active.moves[action].name


def _side(side: SideView) -> str:
    left = side.size - sum(each.hp == 0 for each in side.team)
    boosts = f" {side.active.boosts.total():+}" if side.active.boosts.total() else ""
    return f"{_pokemon(side.active)}{boosts} ({left} left)"


def _pokemon(seen: Seen) -> str:
    status = "" if seen.status.name == "NONE" else f" {seen.status.name.lower()}"
    return f"{seen.species.name} {int(seen.hp) / int(seen.max_hp):.0%}{status}"


if __name__ == "__main__":
    main()
