"""Fetching one small file, within a time and a size."""

import http.client
import time
import urllib.error
import urllib.request
from typing import Any
from urllib.parse import urlsplit

from crucible.teams.reading import UnreadableError
from crucible.teams.text import printable

SECONDS = 20
MAX_BYTES = 1_000_000


def download(url: str) -> bytes:
    host = urlsplit(url).hostname
    request = urllib.request.Request(url, headers={"User-Agent": "crucible"})
    deadline = time.monotonic() + SECONDS
    body = bytearray()
    try:
        with urllib.request.build_opener(_SameSite).open(request, timeout=SECONDS) as response:
            while chunk := response.read1(65_536):
                body += chunk
                if len(body) > MAX_BYTES:
                    raise UnreadableError(f"{host} sent more than {MAX_BYTES:,} bytes.")
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
    except urllib.error.HTTPError as error:
        error.close()
        raise UnreadableError(f"{host} answered with HTTP status {error.code}.") from error
    except (OSError, http.client.HTTPException) as error:
        reason = printable(str(getattr(error, "reason", error)))
        raise UnreadableError(f"{host} cannot be reached ({reason}).") from error
    return bytes(body)


class _SameSite(urllib.request.HTTPRedirectHandler):
    """A redirect to another site is an error."""

    def redirect_request(self, request: urllib.request.Request, *answer: Any) -> Any:
        target = answer[-1]
        if urlsplit(target)[:2] != urlsplit(request.full_url)[:2]:
            return None
        return super().redirect_request(request, *answer)
