"""Compile modules in place: python mypyc_setup.py SOURCE...

scripts/compile.py runs it in a scratch copy of the package.
"""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

from mypyc.build import mypycify
from setuptools import setup

# A fused multiply-add rounds differently from Python, and would change results. Without hidden
# names, no function of a shared library is inlined or called directly.
NEEDED = ["-ffp-contract=off", "-fvisibility=hidden"]
# mypyc's error paths make a one-line function look too large for gcc to inline. All the modules
# are one C file, so that they inline each other, and link-time optimisation shares it among cores.
# Looking for what to warn of, in a file so long, would take longer than all the rest.
TUNING = ["--param=max-inline-insns-auto=80", "-fno-plt", "-flto=auto", "-Wno-all", "-w"]

# Half of the C runs once, at import, or only passes a call from Python on. Optimising that would
# take most of the build's time, and gain nothing.
_SELDOM_RUN = re.compile(
    r"^(?=(?:\w+ \*?)*(?:\w+__top_level__|CPy(?:Py_|Init|Exec|GlobalsInit))[^;\n]*$)", re.MULTILINE
)
_UNOPTIMISED = """
#if defined(__GNUC__) && !defined(__clang__)
#define UNOPTIMISED __attribute__((optimize("O0")))
#else
#define UNOPTIMISED
#endif
"""


def is_accepted(flag: str) -> bool:
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    trial = [*compiler, flag, "-Werror", "-shared", "-o", "trial.out", "-x", "c", os.devnull]
    return subprocess.run(trial, capture_output=True).returncode == 0


def main() -> None:
    modules = mypycify(
        ["--ignore-missing-imports", "--follow-imports=silent", *sys.argv[1:]],
        group_name="crucible.engine._all",
        debug_level="0",
        opt_level=os.environ.get("MYPYC_OPT_LEVEL", "2"),
        multi_file=sys.platform == "win32",  # MSVC can run out of memory on one large file.
    )
    if sys.platform != "win32":  # MSVC 2022 fuses nothing and exports nothing unless asked to.
        library, flags = modules[0], [*NEEDED, *filter(is_accepted, TUNING)]
        library.extra_compile_args = [*library.extra_compile_args, *flags]
        library.extra_link_args = flags
        source = Path(library.sources[0])
        marked = _SELDOM_RUN.sub("UNOPTIMISED ", source.read_text(encoding="utf-8"))
        source.write_text(_UNOPTIMISED + marked, encoding="utf-8")
    arguments = ["-q", "build_ext", "--inplace", f"--parallel={os.cpu_count() or 1}"]
    setup(name="crucible", packages=[], ext_modules=modules, script_args=arguments)


if __name__ == "__main__":
    main()
