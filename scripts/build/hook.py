"""Compiles the wheel. If that fails, as with no C compiler, the wheel is plain Python."""

import contextlib
import os
import runpy
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        self._folder = tempfile.TemporaryDirectory(prefix="crucible-wheel-")
        compiler = runpy.run_path(str(Path(self.root, "scripts", "compile.py")))
        package = Path(self._folder.name, "crucible")
        try:
            modules = compiler["compile_into"](package)
        except subprocess.CalledProcessError:
            if os.environ.get("CRUCIBLE_REQUIRE_COMPILED"):
                raise
            return
        with contextlib.suppress(OSError):  # A checkout may be read-only.
            compiler["keep_for_checkout"](package)
        build_data.update(pure_python=False, infer_tag=True)
        for module in modules:
            build_data["force_include"][str(module)] = module.relative_to(package.parent).as_posix()
