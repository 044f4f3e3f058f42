"""The site: `teams`, a Team's `builder`, `replays`, `play` and `runs`, and what is `common`."""

from importlib.resources import files

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from crucible.errors import CrucibleError
from crucible.remedies import plainly
from crucible.report import rendering
from crucible.webapp.pages import builder, panels, play, replays, runs, shelf, strength, teams
from crucible.webapp.pages.common import MOST_BYTES, MOST_FILES, State, draw, warm_up

_OTHER_FIELDS = 600  # A box to tick for each Team, and a few more.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def site_for(state: State) -> Flask:
    site = Flask(__name__, static_folder=None)
    site.config.update(
        MAX_CONTENT_LENGTH=MOST_BYTES,
        MAX_FORM_MEMORY_SIZE=MOST_BYTES,
        MAX_FORM_PARTS=MOST_FILES + _OTHER_FIELDS,
    )
    site.extensions["crucible"] = state
    for module in (teams, shelf, builder, panels, replays, play, runs, strength):
        site.register_blueprint(module.pages)
    style = str(rendering.styles()) + _joined(".css")
    script = str(rendering.scripts()) + _joined(".js")
    site.add_url_rule("/app.css", "style", lambda: Response(style, mimetype="text/css"))
    site.add_url_rule("/app.js", "script", lambda: Response(script, mimetype="text/javascript"))
    site.add_url_rule("/alive", "alive", lambda: Response(status=204))
    site.after_request(_with_headers)
    site.register_error_handler(CrucibleError, _refused)
    site.register_error_handler(HTTPException, _refused)
    warm_up()
    return site


def _joined(suffix: str) -> str:
    """The static files of one kind. They are in the order of their names, so `app`'s is first."""
    own = sorted((files("crucible.webapp") / "static").iterdir(), key=lambda each: each.name)
    return "\n".join(each.read_text("utf-8") for each in own if each.name.endswith(suffix))


def _with_headers(response: Response) -> Response:
    is_fixed = request.endpoint in ("style", "script")  # Their address changes with each launch.
    response.headers.update(
        _HEADERS | {"Cache-Control": "max-age=86400" if is_fixed else "no-cache"}
    )
    return response


def _refused(error: Exception) -> tuple[str, int]:
    if not isinstance(error, HTTPException):
        return draw("refused", error=plainly(str(error))), 422
    why = {
        NotFound: "There is no such page. It may have been deleted.",
        RequestEntityTooLarge: f"Send up to {MOST_FILES} files and {MOST_BYTES >> 20} MiB at once.",
    }.get(type(error), error.description)
    return draw("refused", error=why), error.code or 500
