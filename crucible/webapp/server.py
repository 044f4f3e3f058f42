"""`app`: serve crucible to a browser on this machine.

Only the person who started it may use it: not another user, nor a page on another site.
"""

import contextlib
import hmac
import secrets
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Unpack
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from filelock import FileLock, Timeout
from waitress.server import create_server
from werkzeug.exceptions import Forbidden

from crucible.errors import InputError
from crucible.run.keywords import takes_options
from crucible.run.options import AppOptions
from crucible.util.files import data_dir, require_writable, write_atomically
from crucible.webapp.pages import site_for
from crucible.webapp.pages.common import State

_THREADS = 8
_LEADS_ON = """<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<title>crucible</title>
<a href="{address}">Open crucible</a>
"""

HOST = "127.0.0.1"


@takes_options
def app(**options: Unpack[AppOptions]) -> None:
    """Serve the app until Ctrl-C. `on_ready` is given its address, which a `browser` then opens.

    With no `port`, any free one is used. It listens only on this machine.
    """
    port, secret = options["port"], secrets.token_urlsafe(18)
    with _alone(), _listening(port) as listener, contextlib.closing(State(data_dir())) as state:
        site = guarded(site_for(state), secret)
        server = create_server(site, sockets=[listener], threads=_THREADS)
        address = f"http://{HOST}:{listener.getsockname()[1]}/{secret}/"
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


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(f"Cannot listen on port {port}: {error}. Choose another.") from error


def guarded(site: WSGIApplication, secret: str) -> WSGIApplication:
    """Every address begins with the secret. A cookie would go to other ports' servers too."""

    def answer(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if refusal := _refusal(request, secret):
            return Forbidden(refusal)(request, respond)
        request["SCRIPT_NAME"] = f"/{secret}"
        request["PATH_INFO"] = request["PATH_INFO"].removeprefix(f"/{secret}")
        return site(request, respond)

    return answer


def _refusal(request: WSGIEnvironment, secret: str) -> str:
    host, port = request.get("HTTP_HOST", ""), request["SERVER_PORT"]
    if host.removesuffix(f":{port}") not in (HOST, "localhost"):
        return f"crucible answers only at {HOST}."
    is_sent = request["REQUEST_METHOD"] not in ("GET", "HEAD")
    is_foreign = request.get("HTTP_SEC_FETCH_SITE", "none") not in ("none", "same-origin")
    if request.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}" or (is_sent and is_foreign):
        return "crucible takes no requests from other sites."
    given = request["PATH_INFO"].removeprefix("/").partition("/")[0]
    if not hmac.compare_digest(given.encode(), secret.encode()):
        return "Open the address that `crucible app` printed. It changes each time that it starts."
    return ""
