"""How the parent of a Showdown worker tells which Pilot is taking too long."""

import mmap
import struct
import time
from pathlib import Path

NOBODY = -1  # No Pilot is thinking: the wait is for Showdown.
_LAYOUT = struct.Struct("dii")


class Clock:
    """A few bytes of shared memory, in which the child shows who it is waiting for and since when.

    The parent reads it even when the child is stuck or dead, and a decision costs no message.
    """

    def __init__(self, path: Path) -> None:
        with path.open("r+b") as file:
            file.truncate(_LAYOUT.size)
            self._memory = mmap.mmap(file.fileno(), _LAYOUT.size)

    def press(self, thinker: int, turn: int) -> None:
        self._memory[:] = _LAYOUT.pack(time.monotonic(), thinker, turn)

    def read(self) -> tuple[float, int, int]:
        """Seconds since the last press, and the thinker and turn that it gave."""
        since, thinker, turn = _LAYOUT.unpack(self._memory[:])
        return time.monotonic() - since, thinker, turn

    def close(self) -> None:
        self._memory.close()
