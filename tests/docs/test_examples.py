"""The README's commands and the notebooks work, and print what they are shown to print."""

import subprocess
import sys

import pytest
from helpers.paths import ROOT


@pytest.mark.slow
@pytest.mark.usefixtures("compiled")
def test_the_readme_and_the_notebooks_run():
    words = [sys.executable, "-m", "scripts.validate.examples"]
    assert subprocess.run(words, cwd=ROOT).returncode == 0
