"""The errors that crucible raises on purpose. Each message names the cause and the fix."""

from collections.abc import Sequence


class CrucibleError(Exception):
    """The base of every error below."""


class UsageError(CrucibleError, ValueError):
    """An option has a value that cannot work."""


class InputError(CrucibleError, ValueError):
    """A file, link or Gauntlet cannot be read, or an output cannot be written."""


class WhichPlayerError(InputError):
    """Replays could not be used as they were asked for. `players` played in them."""

    def __init__(self, message: str, players: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.players = [*players]


class ShowdownError(CrucibleError):
    """Showdown cannot be installed or started, or stopped answering."""


class PilotError(CrucibleError):
    """A Pilot cannot be loaded, or cannot finish a battle."""


class ModelError(CrucibleError):
    """A model cannot be loaded or reached, or gave no reply that can be used."""


class CancelledError(CrucibleError):
    """The run's handle was told to cancel it."""


class HarnessError(CrucibleError):
    """The league offered an action and did not carry it out. The fault is crucible's."""


class ClusterError(CrucibleError):
    """A Dask cluster cannot be reached, has no worker, or has one that was refused."""
