"""What every process that crucible starts has in common."""

import subprocess
import sys
from typing import Any

APART: dict[str, Any]
"""Options for `Popen`. Ctrl-C is for the parent, which then closes its children."""

if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    APART = {"start_new_session": True}
