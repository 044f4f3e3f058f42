"""What it is worth to predict `search`: python -m scripts.validate.predictability DATA

One Player meets `search` three times over. It plays each option out as `search` does, but against
the choice that it expects, when it has been told one:

- blind: it is told nothing.
- rerun: it is told what `search` chooses from the same View with another seed. An opponent who
  knew the code and the whole Team could work that out.
- oracle: it is told the option that `search` is likeliest to take, with its true seed.

It cannot use a move or a Pokémon that is not in the world that it imagines, so a cleverer Player
could gain more.
"""

import random
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from mypy_extensions import u64

from crucible import Team
from crucible.dex.moves import Move
from crucible.dex.species import Species
from crucible.dex.view import SWITCH, View
from crucible.engine import turn
from crucible.engine.sight import look
from crucible.engine.state import Side
from crucible.pilots.registry import SEARCH
from crucible.pilots.search.lookahead import DEFAULT_STEPS, Search
from crucible.pilots.search.rollouts import Foe, Rollouts, depth_for, stakes
from scripts.common import bouts, real_teams
from scripts.common.logbook import Logbook, share_of

WORLDS = 3
TOLD = {
    "blind": "Nothing",
    "rerun": "What `search` would choose with another seed",
    "oracle": "Its true top option",
}


def main() -> None:
    parser = real_teams.parser(__doc__)
    parser.add_argument("--battles", type=int, default=120, help="for each of the three")
    given = parser.parse_args()
    book = Logbook("each battle's number")
    teams = real_teams.TestTeams.from_folder(given.data).teams
    book.table("A simple searching Player that is told", "Wins against `search`")
    with ProcessPoolExecutor() as pool:
        for told, what in TOLD.items():
            scores = [*pool.map(partial(score, teams, told), range(given.battles), chunksize=4)]
            book.row(what, share_of(sum(scores), len(scores)))


def score(teams: Sequence[Team], told: str, number: int) -> float:
    """The predictor's. It is player 2, and takes each of two Teams in turn."""
    draws = random.Random(number // 2)
    bout = bouts.begun(draws.sample(teams, 2)[:: 1 - 2 * (number % 2)], [SEARCH] * 2, draws)
    battle, view, other_view = bout.battle, bout.p1.view, View(u64(number))
    search, rerun = Search(view, DEFAULT_STEPS), Search(other_view, DEFAULT_STEPS)
    rollouts = None
    while not battle.is_over():
        first = second = -1
        expected = None
        if battle.p1.ask is not None:
            look(battle.p1, view)
            first = search.choose()
            if told == "rerun":
                look(battle.p1, other_view)
                expected = named(battle.p1, rerun.choose())
            elif told == "oracle":
                expected = named(battle.p1, max(search.mix, key=search.mix.__getitem__))
        if battle.p2.ask is not None:
            look(battle.p2, bout.p2.view)
            rollouts = rollouts or Rollouts(bout.p2.view, uses_of_a_world=2)
            second = answer(rollouts, expected)
        turn.step(battle, first, second)
    return bouts.score(bout, 1)


def answer(rollouts: Rollouts, expected: Move | Species | None) -> int:
    def reply_of(foe: Foe) -> int:
        foretold = [each for each in foe.replies if each >= 0 and named(foe.side, each) is expected]
        return foretold[0] if foretold else rollouts.draw_reply(foe)

    rollouts.begin()
    actions = [*rollouts.priors]
    played = rollouts.play(actions, WORLDS, depth_for(DEFAULT_STEPS), reply_of=reply_of)
    trust = 0.01 * stakes(rollouts.chance)
    worth = {
        action: sum(rollout.chance for rollout in each) + trust * rollouts.priors[action]
        for action, each in zip(actions, played, strict=True)
    }
    return max(worth, key=worth.__getitem__, default=0)


def named(side: Side, action: int) -> Move | Species:
    if action < SWITCH:
        return side.active.slots[action].move.plain
    return side.team[action - SWITCH].species


if __name__ == "__main__":
    main()
