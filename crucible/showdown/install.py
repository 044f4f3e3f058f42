"""Finding Node, and installing the pinned Showdown into the user's cache."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock, Timeout

from crucible.errors import ShowdownError
from crucible.util.files import cache_dir, patiently
from crucible.util.notes import note

SHOWDOWN_VERSION = "0.11.11"
OLDEST_NODE = 20

_HERE = Path(__file__).parent
_PACKAGE = Path("node_modules", "pokemon-showdown")
_INSTALL_SECONDS = 900
_GET_NODE = f"Install Node.js {OLDEST_NODE} or later, with npm, from https://nodejs.org."


def find_node() -> str:
    """The path of a Node that is new enough."""
    node = shutil.which("node")
    if node is None:
        raise ShowdownError(f"Node.js, which runs Showdown, is not on the PATH. {_GET_NODE}")
    version = node_version(node)
    major = re.match(r"v(\d+)\.", version)
    if major is None or int(major[1]) < OLDEST_NODE:
        raise ShowdownError(f"{node} is Node.js {version or '(unknown)'}, too old. {_GET_NODE}")
    return node


def node_version(node: str) -> str:
    try:
        answer = subprocess.run([node, "--version"], capture_output=True, timeout=30, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        raise ShowdownError(f"{node} does not run ({error}). {_GET_NODE}") from error
    return answer.stdout.decode(errors="replace").strip()


def find_npm() -> str:
    # On Windows a shell script called npm lies beside npm.cmd, and Python 3.12.0 would pick it.
    npm = (sys.platform == "win32" and shutil.which("npm.cmd")) or shutil.which("npm")
    if npm is None:
        raise ShowdownError(f"npm, which installs Showdown, is not on the PATH. {_GET_NODE}")
    return npm


def install_dir() -> Path:
    return cache_dir().absolute() / f"showdown-{SHOWDOWN_VERSION}"


def is_installed() -> bool:
    return (install_dir() / _PACKAGE / "config" / "config.js").is_file()


def ensure_installed() -> Path:
    """Showdown's own folder, installed first if need be.

    The install is built aside and renamed into place under a lock, so one that is interrupted
    leaves nothing half made, and two at once do the work once.
    """
    home = install_dir()
    if not is_installed():
        find_node()
        try:
            home.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{home}.lock", timeout=_INSTALL_SECONDS):
                if not is_installed():
                    _install(home)
        except Timeout as error:
            raise ShowdownError(
                f"Another crucible has been installing Showdown into {home} for "
                f"{_INSTALL_SECONDS // 60} minutes. Stop it, and run this again."
            ) from error
        except OSError as error:
            raise ShowdownError(
                f"Cannot install Showdown into {home}: {error.strerror}. It needs 160 MB; "
                "set CRUCIBLE_CACHE_DIR to a folder that you can write to."
            ) from error
    return home / _PACKAGE


def _install(home: Path) -> None:
    note(f"Installing Showdown {SHOWDOWN_VERSION} into {home} (once; 160 MB)")
    for leftover in home.parent.glob(f"{home.name}.draft-*"):
        shutil.rmtree(leftover, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(prefix=f"{home.name}.draft-", dir=home.parent))
    try:
        for name in ("package.json", "package-lock.json"):
            shutil.copyfile(_HERE / name, draft / name)
        _run_npm(draft)
        for folder in ("logs/repl", "logs/chat", "logs/modlog", "config/chat-plugins"):
            (draft / _PACKAGE / folder).mkdir(parents=True, exist_ok=True)
        # Settings come from the launcher, so every crucible on the machine can share one install.
        (draft / _PACKAGE / "config" / "config.js").write_text(
            "module.exports = require(process.env.CRUCIBLE_SHOWDOWN_CONFIG);\n", encoding="utf-8"
        )
        shutil.rmtree(home, ignore_errors=True)
        patiently(lambda: draft.rename(home), seconds=60)  # A scanner has 160 MB to read.
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _run_npm(folder: Path) -> None:
    advice = "Check that `npm view pokemon-showdown` works from this machine, and run this again."
    command = [find_npm(), "ci", "--omit=optional", "--ignore-scripts", "--no-audit", "--no-fund"]
    try:
        npm = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_INSTALL_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise ShowdownError(f"npm took too long to fetch Showdown. {advice}") from error
    if npm.returncode:
        said = "\n".join(npm.stderr.decode(errors="replace").strip().splitlines()[:6])
        raise ShowdownError(f"npm could not fetch Showdown. {advice} It said:\n{said}")
