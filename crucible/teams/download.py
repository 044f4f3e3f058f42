"""Fetching one small file, within a time and a size."""

import http.client
import time
import urllib.error
import urllib.request
from typing import Any
from urllib.parse import urlsplit

from crucible.teams.reading import UnreadableError
from crucible.text import printable
from crucible.version import VERSION

SECONDS = 20
MAX_BYTES = 1_000_000

_AGENT = f"crucible/{VERSION} (the poke-crucible Python package)"


class RefusedError(UnreadableError):
    def __init__(self, host: str | None, status: int, retry_after: str) -> None:
        super().__init__(f"{host} answered with HTTP status {status}.")
        self.status = status
        self.retry_after = int(retry_after[:9]) if retry_after.isdecimal() else None


def download(url: str, most_bytes: int | None = None) -> bytes:
    most_bytes = most_bytes or MAX_BYTES
    host = urlsplit(url).hostname
    request = urllib.request.Request(url, headers={"User-Agent": _AGENT})
    deadline = time.monotonic() + SECONDS
    body = bytearray()
    try:
        with urllib.request.build_opener(_SameSite).open(request, timeout=SECONDS) as response:
            while chunk := response.read1(65_536):
                body += chunk
                if len(body) > most_bytes:
                    raise UnreadableError(f"{host} sent more than {most_bytes:,} bytes.")
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
    except urllib.error.HTTPError as error:
        error.close()
        raise RefusedError(host, error.code, error.headers.get("Retry-After", "")) from error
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
