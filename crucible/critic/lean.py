"""The Pilot's lean between offence and defence, as a caveat on the verdicts that hang on it."""

import json
from importlib.resources import files

from crucible.arena.pilots import Pilot
from crucible.dex.team import Team
from crucible.results.battles import pilot_name
from crucible.sets.roles import is_defensive


def caveat(pilot: Pilot) -> str:
    """The figures are from scripts/measure_lean.py."""
    name = pilot_name(pilot.name, pilot.version)
    figures = json.loads(files("crucible.critic").joinpath("lean.json").read_bytes())
    opening = "This advice depends on defensive play, which the Pilot"
    if name not in figures["leans"]:
        return f"{opening} may misjudge. The lean of {name} has not been measured."
    lean = figures["leans"][name]
    gap = lean["value"]
    fault = (
        "over-rate" if lean["ci_low"] > 0 else "under-rate" if lean["ci_high"] < 0 else "misjudge"
    )
    return (
        f"{opening} may {fault}. Among {figures['teams']} expert "
        f"Teams, {name} scores {gap:+.1f} points more with the bulkiest third than with the most "
        f"offensive third (95% interval {lean['ci_low']:+.1f} to {lean['ci_high']:+.1f}). "
        "To test it under another Pilot, add --confirm-with PILOT."
    )


def changes_defence(old: Team, new: Team) -> bool:
    """Whether a defensive set comes, goes or is altered."""
    return any(map(is_defensive, set(old.members) ^ set(new.members)))
