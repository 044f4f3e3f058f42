"""How good is this Gen 3 OU team? One fixed Pilot plays masses of battles to find out.

    import crucible

    evaluation = crucible.evaluate("team.txt")
    evaluation.strength

The names in `__all__` are the public surface. Everything else is internal, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from crucible.errors import (
    ClusterError,
    CrucibleError,
    HarnessError,
    InputError,
    ModelError,
    PilotError,
    ShowdownError,
    UsageError,
)
from crucible.util import compiled
from crucible.version import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from crucible.comparison.comparing import compare
    from crucible.comparison.results import Comparison
    from crucible.critic.critiquing import critique
    from crucible.critic.results import Critique
    from crucible.designer.designing import design
    from crucible.designer.results import Design
    from crucible.dex.team import Team
    from crucible.evaluation.duels import duel
    from crucible.evaluation.entries import read_teams
    from crucible.evaluation.evidence import Evidence
    from crucible.evaluation.ranking import evaluate
    from crucible.evaluation.results import Duel, Evaluation, Verification
    from crucible.evaluation.verifying import verify
    from crucible.loading import load
    from crucible.pilots.player import NetPlayer, RulesPlayer, SearchPlayer

__all__ = [
    "ClusterError",
    "Comparison",
    "Critique",
    "CrucibleError",
    "Design",
    "Duel",
    "Evaluation",
    "Evidence",
    "HarnessError",
    "InputError",
    "ModelError",
    "NetPlayer",
    "PilotError",
    "RulesPlayer",
    "SearchPlayer",
    "ShowdownError",
    "Team",
    "UsageError",
    "Verification",
    "__version__",
    "compare",
    "critique",
    "design",
    "duel",
    "evaluate",
    "load",
    "read_teams",
    "verify",
]

compiled.prefer_checkout_build()

# Imported on first use, so that `crucible --help` and the workers do not wait for pandas.
_HOMES = {
    "Comparison": "comparison.results",
    "Critique": "critic.results",
    "Design": "designer.results",
    "Duel": "evaluation.results",
    "Evaluation": "evaluation.results",
    "Evidence": "evaluation.evidence",
    "NetPlayer": "pilots.player",
    "RulesPlayer": "pilots.player",
    "SearchPlayer": "pilots.player",
    "Team": "dex.team",
    "Verification": "evaluation.results",
    "compare": "comparison.comparing",
    "critique": "critic.critiquing",
    "design": "designer.designing",
    "duel": "evaluation.duels",
    "evaluate": "evaluation.ranking",
    "load": "loading",
    "read_teams": "evaluation.entries",
    "verify": "evaluation.verifying",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in ("bench", "league", "models"):
            return import_module(f"crucible.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'crucible' has no attribute {name!r}")
        return getattr(import_module(f"crucible.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
