"""Install with a C compiler and without, and compare the two: python scripts/check_builds.py

Run it with a Python that has the `dev` extra. The scratch environments borrow its packages, so
nothing is downloaded.
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

from crucible.compiled import SLOW

ROOT = Path(__file__).absolute().parent.parent
EVALUATION = ["eval", str(ROOT / "examples" / "tss.txt"), "--arena=engine", "--battles=4"]
DUEL = ["duel", "search:20", "rules", EVALUATION[1], "--arena=engine", "--total=4"]
_SETTINGS = ("CRUCIBLE_REQUIRE_COMPILED", "CRUCIBLE_INTERPRETED", "PYTHONPATH")


def evaluate_with(settings: dict[str, str], *, slow: bool) -> bytes:
    """Install the checkout afresh under `settings`, and return the bytes of two small runs."""
    environment = {name: value for name, value in os.environ.items() if name not in _SETTINGS}
    with tempfile.TemporaryDirectory(prefix="crucible-install-") as scratch:
        folder = Path(scratch)
        python = _scratch_python(folder / "venv")
        pip = [python, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
        # The lender has crucible too, which must be neither used nor removed.
        install = [*pip, "--ignore-installed", str(ROOT)]
        subprocess.run(install, cwd=folder, env=environment | settings, check=True)

        results = b""
        for words in (EVALUATION, DUEL):
            command = [python, "-m", "crucible", *words, "--out=result.json"]
            done = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, text=True
            )
            if done.returncode:
                sys.exit(f"With {settings}, {words[0]} failed:\n{done.stderr}")
            if (SLOW in done.stderr) != slow:
                sys.exit(f"With {settings}, it should {'' if slow else 'not '}say that it is slow.")
            results += (folder / "result.json").read_bytes()
        return results


def _scratch_python(folder: Path) -> str:
    """A new environment, which finds this one's packages after its own."""
    venv.create(folder, symlinks=True)
    packages = sysconfig.get_path("purelib", "venv", {"base": str(folder)})
    Path(packages, "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    return str(folder / "bin" / "python")


def main() -> None:
    plain = evaluate_with({"CC": "/nonexistent"}, slow=True)
    print("With no C compiler it installs, and says that it is slow.")
    if evaluate_with({"CRUCIBLE_REQUIRE_COMPILED": "1"}, slow=False) != plain:
        sys.exit("The compiled build and the plain one give different results.")
    print("The compiled build gives the same bytes.")


if __name__ == "__main__":
    main()
