"""Only the person who started the app may use it: not another user, nor a page on another site."""

import hmac
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.exceptions import Forbidden

HOST = "127.0.0.1"

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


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
