"""Only the person who started the app may use it: not another user, nor a page on another site.

Every address begins with a secret, since a cookie would go to other ports' servers too. Its first
half lasts, so that a bookmark does. But anybody can listen on the port while the app is stopped,
and so learn that half. It is therefore taken only from one of this user's own programs, and then
only leads to the whole secret, whose second half is new at each start.
"""

import contextlib
import hmac
import secrets
from collections.abc import Iterable
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import psutil
from werkzeug.exceptions import Forbidden
from werkzeug.utils import redirect

HOST = "127.0.0.1"

_HALF = 24  # Characters.


def half_a_secret() -> str:
    return secrets.token_hex(_HALF // 2)


def guarded(site: WSGIApplication, secret: str) -> WSGIApplication:
    def answer(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        given, _, path = request["PATH_INFO"].removeprefix("/").partition("/")
        if refusal := _refusal(request):
            return Forbidden(refusal)(request, respond)
        if _are_equal(given, secret):
            request["SCRIPT_NAME"], request["PATH_INFO"] = f"/{secret}", f"/{path}"
            return site(request, respond)
        if _are_equal(given[:_HALF], secret[:_HALF]) and _is_from_this_user(request):
            current = f"/{secret}/{quote(path, encoding='latin-1')}?{request['QUERY_STRING']}"
            return redirect(current.removesuffix("?"), 307)(request, respond)
        return Forbidden("Open the address that `crucible app` printed.")(request, respond)

    return answer


def _refusal(request: WSGIEnvironment) -> str:
    host, port = request.get("HTTP_HOST", ""), request["SERVER_PORT"]
    if host.removesuffix(f":{port}") not in (HOST, "localhost"):
        return f"crucible answers only at {HOST}."
    is_sent = request["REQUEST_METHOD"] not in ("GET", "HEAD")
    is_foreign = request.get("HTTP_SEC_FETCH_SITE", "none") not in ("none", "same-origin")
    if request.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}" or (is_sent and is_foreign):
        return "crucible takes no requests from other sites."
    return ""


def _are_equal(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _is_from_this_user(request: WSGIEnvironment) -> bool:
    """Whether a process of ours holds the other end of the connection."""
    ends = (
        (request["REMOTE_ADDR"], int(request["REMOTE_PORT"])),
        (HOST, int(request["SERVER_PORT"])),
    )
    user = psutil.Process().username()
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):  # It has ended, or is not ours to look into.
            if process.username() == user and any(
                (each.laddr, each.raddr) == ends for each in process.net_connections("tcp4")
            ):
                return True
    return False
