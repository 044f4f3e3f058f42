"""How good is this Gen 3 OU team? One fixed Pilot plays masses of battles to find out.

    import crucible

    evaluation = crucible.evaluate("team.txt")
    evaluation.strength

The names in `__all__` are the public surface. Everything else is internal, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from crucible.errors import (
    CancelledError,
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
    from crucible import bench as bench
    from crucible import league as league
    from crucible import models as models
    from crucible.bots.battle import Battle, View
    from crucible.bots.environments import gym_env, parallel_env
    from crucible.bots.pilots import Pilot, pilot
    from crucible.bots.server import local_server
    from crucible.critic.critique import critique
    from crucible.critic.results import Critique
    from crucible.designer.design import design
    from crucible.designer.results import Design
    from crucible.dex.team import Team
    from crucible.evaluation.duel import duel
    from crucible.evaluation.duel_results import Duel
    from crucible.evaluation.evaluate import evaluate
    from crucible.evaluation.evidence import Evidence
    from crucible.evaluation.results import Evaluation
    from crucible.evaluation.verify import verify
    from crucible.evaluation.verify_results import Verification
    from crucible.experiments.compare import compare
    from crucible.experiments.comparison import Comparison
    from crucible.pilots.player import NetPlayer, RulesPlayer, SearchPlayer
    from crucible.practice.game import Practice
    from crucible.practice.starts import play, play_on
    from crucible.questions.calc import calc
    from crucible.questions.calculation import Calculation
    from crucible.questions.spread import spread
    from crucible.questions.spread_result import Spread
    from crucible.questions.threat_results import Threats
    from crucible.questions.threats import threats
    from crucible.results.loading import load
    from crucible.reviewer.results import Review
    from crucible.reviewer.review import review
    from crucible.run.entries import read_teams
    from crucible.run.handle import RunHandle
    from crucible.scouting.preparation import Preparation
    from crucible.scouting.prepare import prepare
    from crucible.scouting.results import Scouting
    from crucible.scouting.scout import scout
    from crucible.webapp.server import app

__all__ = [
    "Battle",
    "Calculation",
    "CancelledError",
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
    "Pilot",
    "PilotError",
    "Practice",
    "Preparation",
    "Review",
    "RulesPlayer",
    "RunHandle",
    "Scouting",
    "SearchPlayer",
    "ShowdownError",
    "Spread",
    "Team",
    "Threats",
    "UsageError",
    "Verification",
    "View",
    "__version__",
    "app",
    "calc",
    "compare",
    "critique",
    "design",
    "duel",
    "evaluate",
    "gym_env",
    "load",
    "local_server",
    "parallel_env",
    "pilot",
    "play",
    "play_on",
    "prepare",
    "read_teams",
    "review",
    "scout",
    "spread",
    "threats",
    "verify",
]

compiled.prefer_checkout_build()

# Imported on first use, so that `crucible --help` and the workers do not wait for pandas.
_HOMES = {
    "Battle": "bots.battle",
    "Calculation": "questions.calculation",
    "Comparison": "experiments.comparison",
    "Critique": "critic.results",
    "Design": "designer.results",
    "Duel": "evaluation.duel_results",
    "Evaluation": "evaluation.results",
    "Evidence": "evaluation.evidence",
    "NetPlayer": "pilots.player",
    "Pilot": "bots.pilots",
    "Practice": "practice.game",
    "Preparation": "scouting.preparation",
    "Review": "reviewer.results",
    "RulesPlayer": "pilots.player",
    "RunHandle": "run.handle",
    "Scouting": "scouting.results",
    "SearchPlayer": "pilots.player",
    "Spread": "questions.spread_result",
    "Team": "dex.team",
    "Threats": "questions.threat_results",
    "Verification": "evaluation.verify_results",
    "View": "bots.battle",
    "app": "webapp.server",
    "calc": "questions.calc",
    "compare": "experiments.compare",
    "critique": "critic.critique",
    "design": "designer.design",
    "duel": "evaluation.duel",
    "evaluate": "evaluation.evaluate",
    "gym_env": "bots.environments",
    "load": "results.loading",
    "local_server": "bots.server",
    "parallel_env": "bots.environments",
    "pilot": "bots.pilots",
    "play": "practice.starts",
    "play_on": "practice.starts",
    "prepare": "scouting.prepare",
    "read_teams": "run.entries",
    "review": "reviewer.review",
    "scout": "scouting.scout",
    "spread": "questions.spread",
    "threats": "questions.threats",
    "verify": "evaluation.verify",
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
