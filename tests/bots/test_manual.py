"""The examples of docs/bots.md run as they stand."""

import os
import re
import sys

import pytest
from helpers.paths import EXAMPLES, ROOT
from helpers.processes import finished


@pytest.mark.slow
def test_they_run_with_no_node_on_the_path(tmp_path):
    page = (ROOT / "docs" / "bots.md").read_text("utf-8")
    bot = (EXAMPLES / "search_bot.py").read_text("utf-8")
    code = "".join([*re.findall(r"```python\n(.*?)```", page, re.S), bot])
    bare = os.environ | {"PATH": "", "CRUCIBLE_CACHE_DIR": str(tmp_path)}
    status, out, err = finished([sys.executable, "-c", code], cwd=ROOT, env=bare)
    assert (status, err) == (0, "")
    assert re.fullmatch(r"p[12] \d+\n[01]\.\d\nThe winner is p[12]\n", out)
    assert len(bot.splitlines()) <= 30
