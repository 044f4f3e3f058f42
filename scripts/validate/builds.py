"""Install outside the checkout in several ways, and compare: python -m scripts.validate.builds

By default that is the sdist with no C compiler and the wheel with one, each in a scratch
environment that borrows this one's packages, so nothing is downloaded. Run it with the `dev` extra.
"""

import argparse
import os
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import time
import tomllib
import zipfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

from scripts import ROOT

# A route, and whether there is a compiler.
USUAL = [("sdist", False), ("wheel", True)]
ALL = [(route, compiler) for compiler in (False, True) for route in ("wheel", "sdist", "git")]
_SETTINGS = ("CRUCIBLE_REQUIRE_COMPILED", "CRUCIBLE_INTERPRETED", "MYPYC_OPT_LEVEL", "PYTHONPATH")


class Environment:
    """A scratch environment, with crucible's dependencies and without crucible."""

    def __init__(self, folder: Path, python: str | None) -> None:
        """With no `python` it borrows this one's packages. Otherwise it downloads its own."""
        self._folder = folder
        self.run([python or sys.executable, "-m", "venv", "venv"])
        base = {"base": str(folder / "venv")}
        self._python = str(Path(sysconfig.get_path("scripts", "venv", base), "python"))
        self.version = self.run([self._python, "--version"]).strip()
        # pip would otherwise reuse the wheel that it built with the other compiler.
        self._options = ["-q", "--no-cache-dir", "--no-deps"]
        if python is None:
            packages = sysconfig.get_path("purelib", "venv", base)
            Path(packages, "lent.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
            self._options.append("--no-build-isolation")
        else:
            project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
            self._pip("install", "-q", *project["dependencies"])

    def run(self, command: list[str], **settings: str) -> str:
        usual = {name: value for name, value in os.environ.items() if name not in _SETTINGS}
        done = subprocess.run(command, cwd=self._folder, env=usual | settings, capture_output=True)
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr.decode(errors='replace')}")
        return done.stdout.decode()

    def trial(self, route: str, compiler: bool) -> str:
        """Install, and return the hashes of the smoke test's results."""
        settings = {"CRUCIBLE_REQUIRE_COMPILED": "1"} if compiler else {"CC": "/nonexistent"}
        if route != "wheel":  # These show only that the route compiles, so they need not optimise.
            settings["MYPYC_OPT_LEVEL"] = "0"
        source = self._source(route, settings)
        # A lender has crucible too, which must be neither used nor removed.
        self._pip("install", *self._options, "--ignore-installed", source, **settings)
        # As a file, since `-m` would run the checkout's crucible and not the installed one.
        test = [self._python, str(ROOT / "scripts" / "validate" / "smoke.py")]
        return self.run(test if compiler else [*test, "--plain"])

    def _source(self, route: str, settings: dict[str, str]) -> str:
        if route == "git":
            return f"git+{ROOT.as_uri()}"
        out = tempfile.mkdtemp(dir=self._folder)
        if route == "wheel":
            self._pip("wheel", *self._options, "--wheel-dir", out, str(ROOT), **settings)
        else:
            build = [sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", out]
            subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
        [built] = Path(out).iterdir()
        check_contents(built)
        return str(built)

    def _pip(self, *words: str, **settings: str) -> None:
        self.run([self._python, "-m", "pip", *words], **settings)


def try_install(python: str | None, route: str, compiler: bool) -> tuple[str, str]:
    """The install's name, and the hashes of its results."""
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="crucible-install-") as scratch:
        environment = Environment(Path(scratch), python)
        hashes = environment.trial(route, compiler)
    name = f"{environment.version}, {route}, {'a' if compiler else 'no'} compiler"
    print(f"{name}: ran, in {time.monotonic() - start:.0f} s", flush=True)
    return name, hashes


def check_contents(built: Path) -> None:
    """It has every file of the package, and no cache or leftover of a build."""
    if built.suffix == ".whl":
        with zipfile.ZipFile(built) as wheel:
            names = {name for name in wheel.namelist() if ".dist-info/" not in name}
        held = {name for name in names if not name.endswith((".so", ".pyd"))}
        needed = allowed = _files_in(["crucible"])
    else:
        with tarfile.open(built) as sdist:
            held = {name.partition("/")[2] for name in sdist.getnames()}
        needed = _files_in(["crucible", "scripts"]) | {"LICENSE", "README.md", "pyproject.toml"}
        extras = {".gitignore", "CHANGELOG.md", "CONTEXT.md", "PKG-INFO"}
        allowed = needed | extras | _files_in(["docs", "examples", "tests"])
    if missing := needed - held:
        sys.exit(f"{built.name} lacks {', '.join(sorted(missing))}.")
    if stray := held - allowed:
        sys.exit(f"{built.name} should not hold {', '.join(sorted(stray))}.")


def _files_in(folders: Iterable[str]) -> set[str]:
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file())
    names = (path.relative_to(ROOT).as_posix() for path in paths)
    return {name for name in names if not any(map(_is_litter, PurePosixPath(name).parts))}


def _is_litter(part: str) -> bool:
    return part == "__pycache__" or part.startswith(".")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--all",
        action="store_true",
        help="the wheel, the sdist and a git URL of the last commit, with a compiler and without",
    )
    parser.add_argument(
        "--python",
        action="append",
        help="a Python to use, by its name or full path, with every dependency installed afresh; "
        "repeatable",
    )
    options = parser.parse_args()
    ways = ALL if options.all else USUAL
    installs = [(python, *way) for python in options.python or [None] for way in ways]
    with ThreadPoolExecutor(2) as threads:  # Much of an install is on one core.
        (_, first), *others = threads.map(lambda install: try_install(*install), installs)
    for name, hashes in others:
        if hashes != first:
            sys.exit(f"{name} gives\n{hashes}but the first install gave\n{first}")
    print(f"Every install gives the same bytes:\n{first}", end="")


if __name__ == "__main__":
    main()
