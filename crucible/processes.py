"""What every process that crucible starts has in common."""

import subprocess
import sys
from typing import Any

KILLED = (-9, -15)
"""The return codes of SIGKILL and SIGTERM. Windows cannot tell these from a crash."""

APART: dict[str, Any]
"""Options for `Popen`. Ctrl-C is for the parent, which then closes its children."""

if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    APART = {"start_new_session": True}
