"""How well the Pilots play: python -m scripts.validate.duels DATA [--against FILE.py:Player]

Each row is a `crucible duel` on the test Teams. With `--against`, `net` and `search` meet that
Player, in place of the usual opponents.
"""

import crucible
from crucible import defaults
from scripts.common import real_teams
from scripts.common.logbook import Logbook, wins_in

# The Pilot, its opponent, and how many times `--battles` they play.
DUELS = (
    ("net", "SimpleHeuristicsPlayer", 2),
    ("net", "rules", 20),
    ("search", "net", 5),
    ("search:700", "search", 1),
)


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--battles", type=int, default=200, help="in the shortest duel")
    parser.add_argument("--against", metavar="FILE.py:Player")
    given = parser.parse_args()
    book, teams = Logbook(defaults.SEED), real_teams.experts(given)
    duels = [(pilot, given.against, 1) for pilot in ("net", "search")] if given.against else DUELS
    book.table("Duel", "The first wins")
    for pilot, opponent, times in duels:
        total = times * given.battles
        duel = crucible.duel(pilot, opponent, teams, total=total, arena="engine")
        book.add(duel.pilots.to_string(index=False))
        if len(duel.forfeits) or len(duel.failed):
            raise SystemExit(f"Some battles were not played out, so this is no measure:\n{duel}")
        name = opponent.rpartition(".py:")[2]
        book.row(f"`{pilot}` against `{name}`", wins_in(duel), win_rate=duel.win_rate)


if __name__ == "__main__":
    main()
