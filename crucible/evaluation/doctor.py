"""Does this machine have all that an evaluation needs?"""

import platform
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import metadata

from crucible.arena import showdown_pool
from crucible.errors import CrucibleError, ShowdownError
from crucible.evaluation.duel import duel
from crucible.run.checks import concurrency
from crucible.showdown import install
from crucible.teams import load_gauntlet
from crucible.util import compiled
from crucible.version import VERSION


@dataclass(frozen=True)
class Check:
    part: str
    ok: bool
    detail: str


def checkup() -> Iterator[Check]:
    """Each check needs those before it, so the first failure is the last Check."""
    checks: dict[str, Callable[[], str]] = {
        "Python": _python,
        "Node.js": _node,
        "Showdown": _showdown,
        "Engine": _engine,
        "Workers": _workers,
        "Battle": _battle,
    }
    for part, check in checks.items():
        try:
            yield Check(part, True, check())
        except CrucibleError as error:
            yield Check(part, False, str(error))
            return


def _python() -> str:
    poke_env = metadata.version("poke-env")
    return f"{platform.python_version()}, with crucible {VERSION} and poke-env {poke_env}"


def _node() -> str:
    node = install.find_node()
    return f"{install.node_version(node)}, at {node}"


def _showdown() -> str:
    install.ensure_installed()
    return f"{install.SHOWDOWN_VERSION}, in {install.install_dir()}"


def _engine() -> str:
    return "compiled" if compiled.is_compiled() else compiled.SLOW


def _workers() -> str:
    return f"{concurrency(None)} by default"


def _battle() -> str:
    with showdown_pool.referee() as server:
        teams = [opponent.team for opponent in load_gauntlet("g1", server).opponents]
    result = duel("net", "rules", teams, total=1)
    if len(result.failed) or len(result.forfeits):
        reasons = [*result.failed["reason"], *result.forfeits["reason"]]
        advice = f"Delete {install.install_dir()}, and run this again."
        raise ShowdownError(f"{reasons[0].removesuffix('.')}. {advice}")
    return f"played on a local server, in {result.battles['turns'].sum()} turns"
