"""Downloading one small file, within a time and a size."""

import ssl
import time
from functools import cache
from urllib.parse import urlsplit

from crucible.util.text import printable
from crucible.version import VERSION

SECONDS = 20
MAX_BYTES = 1_000_000

_AGENT = f"crucible/{VERSION} (the poke-crucible Python package)"
_MOST_REDIRECTS = 10


class DownloadError(Exception):
    """`status` is the HTTP status, if there was an answer. `retry_after` is in seconds."""

    def __init__(self, reason: str, status: int | None = None, retry_after: str = "") -> None:
        super().__init__(reason)
        self.status = status
        self.retry_after = int(retry_after[:9]) if retry_after.isdecimal() else None


def download(url: str, most_bytes: int = MAX_BYTES) -> bytes:
    """A redirect to another site is an error."""
    import httpx2  # Slow to import, and most runs download nothing.

    host, deadline = urlsplit(url).hostname, time.monotonic() + SECONDS
    try:
        with httpx2.Client(
            headers={"User-Agent": _AGENT}, timeout=SECONDS, verify=trusted_certificates()
        ) as client:
            response = client.send(client.build_request("GET", url), stream=True)
            for _ in range(_MOST_REDIRECTS):
                redirect = response.next_request
                if redirect is None or urlsplit(str(redirect.url))[:2] != urlsplit(url)[:2]:
                    break
                response.close()
                response = client.send(redirect, stream=True)
            if not response.is_success:
                reason = f"{host} answered with HTTP status {response.status_code}."
                raise DownloadError(
                    reason, response.status_code, response.headers.get("Retry-After", "")
                )
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > most_bytes:
                    raise DownloadError(f"{host} sent more than {most_bytes:,} bytes.")
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("timed out")
            return bytes(body)
    except httpx2.HTTPError as error:
        raise DownloadError(f"{host} cannot be reached ({printable(str(error))}).") from error


@cache
def trusted_certificates() -> "ssl.SSLContext":
    """For every HTTP client to share, since loading them takes longer than most requests."""
    import httpx2

    return httpx2.create_ssl_context()
