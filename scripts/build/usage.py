"""Fit the field's leads and Archetypes, for `scout`: python -m scripts.build.usage DATA

The Teams are those that the set library is fitted on, and count for as much as they do there.
"""

import json
from collections import defaultdict
from collections.abc import Callable

from crucible import Team
from crucible.sets.roles import style_of
from scripts import ROOT
from scripts.build.library import weighted
from scripts.common import real_teams

OUT = ROOT / "crucible" / "scouting" / "usage.json"


def main() -> None:
    teams = weighted(real_teams.RealTeams.from_folder(real_teams.parser(__doc__).parse_args().data))

    def shares(name_of: Callable[[Team], str]) -> dict[str, float]:
        counts = defaultdict[str, float](float)
        for weight, team in teams:
            counts[name_of(team)] += weight
        ranked = sorted(counts, key=lambda name: -counts[name])
        rounded = {name: round(counts[name] / sum(counts.values()), 3) for name in ranked}
        return {name: share for name, share in rounded.items() if share}

    usage = {"lead": shares(lambda team: team.members[0].species), "archetype": shares(style_of)}
    OUT.write_text(json.dumps(usage, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
