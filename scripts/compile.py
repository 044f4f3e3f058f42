"""Compile the engine and the Pilot for this checkout: python scripts/compile.py

The build goes under build/, never beside the source, where it would win over an edited file.
"""

import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).absolute().parent.parent
COMPILED = runpy.run_path(str(ROOT / "crucible" / "util" / "compiled.py"))

# mypyc works for a while before it calls the compiler, so a missing one is found out first.
_TRIAL = """
from pathlib import Path
from setuptools import Extension, setup

source = b"#include <Python.h>\\nPyMODINIT_FUNC PyInit_trial(void) { return 0; }\\n"
Path("trial.c").write_bytes(source)
modules = [Extension("trial", ["trial.c"])]
setup(name="trial", packages=[], ext_modules=modules, script_args=["-q", "build_ext"])
"""


def compile_into(target: Path) -> list[Path]:
    """Put the extension modules under `target`, laid out as in the package, and return them."""
    with tempfile.TemporaryDirectory(prefix="crucible-build-") as folder:
        subprocess.run([sys.executable, "-c", _TRIAL], cwd=folder, check=True)
        package = Path(folder, "crucible")
        shutil.copytree(ROOT / "crucible", package, ignore=shutil.ignore_patterns("__pycache__"))
        (package / "__init__.py").write_bytes(b"")  # mypy need not read the layers above.
        sources = [f"crucible/{source.as_posix()}" for source in COMPILED["sources"]()]
        setup = ROOT / "scripts" / "build" / "mypyc_setup.py"
        subprocess.run([sys.executable, setup, *sources], cwd=folder, check=True)
        built = []
        for module in [*package.rglob("*.so"), *package.rglob("*.pyd")]:
            built.append(target / module.relative_to(package))
            built[-1].parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(module, built[-1])
        return built


def keep_for_checkout(built: Path) -> None:
    """Python imports the checkout's source when it is run from there, whatever is installed."""
    build: Path = COMPILED["checkout_build"]()
    if not build.is_dir():
        shutil.copytree(built, build.with_name(f"draft-{os.getpid()}")).rename(build)


def main() -> None:
    build: Path = COMPILED["checkout_build"]()
    if not build.is_dir():
        with tempfile.TemporaryDirectory(prefix="crucible-modules-") as folder:
            try:
                compile_into(Path(folder))
            except subprocess.CalledProcessError:
                if os.environ.get("CRUCIBLE_REQUIRE_COMPILED"):
                    raise
                print("It could not be compiled, and will run as plain Python.", file=sys.stderr)
                return
            if COMPILED["checkout_build"]() != build:
                sys.exit("The sources changed while they were being compiled. Run this again.")
            keep_for_checkout(Path(folder))
    print(f"Compiled into {build}")


if __name__ == "__main__":
    main()
