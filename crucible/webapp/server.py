"""`app`: serve crucible to a browser on this machine."""

import contextlib
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path
from typing import Unpack

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError
from waitress.server import create_server

from crucible.errors import InputError
from crucible.run.keywords import takes_options
from crucible.run.options import AppOptions
from crucible.util.files import data_dir, require_writable, write_atomically
from crucible.webapp.guard import HOST, guarded, half_a_secret
from crucible.webapp.pages import site_for
from crucible.webapp.pages.common import State

_THREADS = 8
_ADDRESS = "app.json"
_LEADS_ON = """<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<title>crucible</title>
<a href="{address}">Open crucible</a>
"""


class _Address(BaseModel):
    """What stays the same from one start to the next, so that tabs and bookmarks keep working."""

    port: int = Field(ge=0, le=65_535)
    key: str = Field(pattern="^[0-9a-f]{24}$")


@takes_options
def app(**options: Unpack[AppOptions]) -> None:
    """Serve the app until Ctrl-C. `on_ready` is given its address, which a `browser` then opens.

    With no `port`, it uses the same as last time, or any that is free. It listens only on this
    machine.
    """
    last = _last_address()
    with (
        _alone(),
        _listening(options["port"], last.port) as listener,
        contextlib.closing(State(data_dir())) as state,
    ):
        port, secret = listener.getsockname()[1], last.key + half_a_secret()
        write_atomically(data_dir() / _ADDRESS, _Address(port=port, key=last.key).model_dump_json())
        site = guarded(site_for(state), secret)
        server = create_server(site, sockets=[listener], threads=_THREADS)
        address = f"http://{HOST}:{port}/{secret}/"
        options["on_ready"](address)
        with _in_a_browser(address) if options["browser"] else contextlib.nullcontext():
            server.run()


@contextlib.contextmanager
def _in_a_browser(address: str) -> Iterator[None]:
    """Any user can read a command line, so the browser is given a private page that leads on."""
    with tempfile.TemporaryDirectory(prefix="crucible-", ignore_cleanup_errors=True) as private:
        write_atomically(page := Path(private, "app.html"), _LEADS_ON.format(address=address))
        # A browser in the terminal would not return.
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield


@contextlib.contextmanager
def _alone() -> Iterator[None]:
    """Two apps would both take up the runs that are waiting."""
    require_writable(path := data_dir() / "app.lock")
    try:
        lock = FileLock(path, timeout=0).acquire()
    except Timeout:
        raise InputError(
            "The app is running already. Use the address that it printed, or stop it with Ctrl-C."
        ) from None
    with lock:
        yield


def _last_address() -> _Address:
    try:
        return _Address.model_validate_json((data_dir() / _ADDRESS).read_bytes())
    except (OSError, ValidationError):
        return _Address(port=0, key=half_a_secret())


def _listening(port: int, last_port: int) -> socket.socket:
    if not port:
        with contextlib.suppress(OSError):
            return socket.create_server((HOST, last_port))
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(f"Cannot listen on port {port}: {error}. Choose another.") from error
