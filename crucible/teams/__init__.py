"""Reading Teams, having Showdown rule on them, and the Gauntlets that they are measured against.

- `reader` is the way in, and `reading` is what comes of it. `sources` fetches the text.
- `packed` and `export` read one Team in either of Showdown's forms.
- `grammar` reads one line of an export, and `fields` and `spelling` read the parts of a set.
- `generated` makes random Teams that use every move, for checking the engine.
- `usage` reads Smogon's statistics.
- `keep` reads the species and sets that advice may not touch.
- `playable` completes a set without Showdown.
- `legality` asks Showdown, and adds the fix to its answer.
- `gauntlet` finds a Gauntlet: `g2` is downloaded, and `rosters` are the user's own.
"""

from crucible.teams.gauntlet import (
    Gauntlet,
    Listing,
    Opponent,
    add_gauntlet,
    list_gauntlets,
    load_gauntlet,
)
from crucible.teams.legality import check
from crucible.teams.reader import read
from crucible.teams.reading import Reading, Refusal
from crucible.teams.sources import STDIN, TeamSource

__all__ = [
    "STDIN",
    "Gauntlet",
    "Listing",
    "Opponent",
    "Reading",
    "Refusal",
    "TeamSource",
    "add_gauntlet",
    "check",
    "list_gauntlets",
    "load_gauntlet",
    "read",
]
