"""Completing a command line, in a real bash."""

import os
import shlex
import shutil
import sys

import pytest
from helpers.processes import CRUCIBLE, finished
from helpers.tiny import write

pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or not shutil.which("bash"), reason="it needs bash"
)

# The last `:` keeps bash from handing its process to crucible, which looks for it as a parent.
INSTALL = "crucible --install-completion; :"
PRESS_TAB = """
source ~/.bashrc
COMP_WORDS=(crucible "$@") COMP_CWORD=$#
_crucible_completion crucible
echo "${COMPREPLY[@]}"
"""


@pytest.fixture
def bash(tmp_path):
    program = write(tmp_path / "bin" / "crucible", f'#!/bin/sh\nexec {shlex.join(CRUCIBLE)} "$@"')
    program.chmod(0o755)
    path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"

    def run(script, *words, **settings):
        environment = os.environ | {"HOME": str(tmp_path), "PATH": path} | settings
        status, out, err = finished(["bash", "-c", script, "bash", *words], env=environment)
        assert status == 0, err
        return out, err

    run(INSTALL)
    return run


def test_commands_options_and_choices_are_completed(bash):
    assert bash(PRESS_TAB, "c")[0].split() == ["compare", "critique", "calc"]
    assert bash(PRESS_TAB, "league", "st")[0].split() == ["study"]
    assert bash(PRESS_TAB, "eval", "--ar")[0].split() == ["--arena"]
    assert bash(PRESS_TAB, "eval", "--arena", "e")[0].split() == ["engine"]
    assert bash(PRESS_TAB, "eval", "team")[0].split() == []  # So bash offers its files.


def test_completing_imports_nothing_heavy(bash):
    _, imports = bash(PRESS_TAB, "eval", "--ar", PYTHONPROFILEIMPORTTIME="1")
    assert "typer" in imports
    assert not [name for name in ("numpy", "pandas", "poke_env", "scipy") if name in imports]
