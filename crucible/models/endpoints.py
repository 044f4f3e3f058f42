"""Where a request goes, and which key may go with it."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from crucible.errors import UsageError
from crucible.models.failures import BadKeyError, NoKeyError

OTHER_KEY = "CRUCIBLE_API_KEY"


@dataclass(frozen=True)
class Vendor:
    url: str
    url_variable: str
    key_variables: tuple[str, ...]


ANTHROPIC = Vendor(
    "https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
)
OPENAI = Vendor("https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",))
OPENROUTER = Vendor("https://openrouter.ai/api/v1", "OPENROUTER_BASE_URL", ("OPENROUTER_API_KEY",))


@dataclass(frozen=True)
class Endpoint:
    """A `foreign` one is a server that the user named. It gets nothing meant for the vendor."""

    url: str
    key_variables: tuple[str, ...]
    foreign: bool

    @property
    def key_variable(self) -> str:
        return next((name for name in self.key_variables if setting(name)), self.key_variables[0])

    def key(self, model: str) -> str | None:
        """Read when needed and never kept, so that no repr or pickle holds it."""
        key = setting(self.key_variable)
        if not key and not self.foreign:
            raise NoKeyError(f"{model} needs a key. Set {self.key_variable}.")
        # The HTTP library would quote the whole header in its complaint.
        if not (key.isascii() and key.isprintable()):
            raise BadKeyError(f"{self.key_variable} has a character that no key has. Set it again.")
        return key or None


def endpoint(vendor: Vendor, base_url: str | None = None) -> Endpoint:
    if base_url is None:
        url = checked_url(setting(vendor.url_variable) or vendor.url, vendor.url_variable)
        return Endpoint(url, vendor.key_variables, foreign=False)
    url = checked_url(base_url, "The base URL")
    if vendor is ANTHROPIC:
        url = url.removesuffix("/v1")  # The SDK adds it.
    if url == vendor.url:
        return Endpoint(url, vendor.key_variables, foreign=False)
    return Endpoint(url, (OTHER_KEY,), foreign=True)


def setting(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def header_names(variable: str) -> list[str]:
    """The headers that an SDK adds from `variable`, whichever server it talks to."""
    lines = os.environ.get(variable, "").split("\n")
    return [line.partition(":")[0].strip() for line in lines if ":" in line]


def checked_url(url: object, what: str) -> str:
    """No message repeats the address, since it may hold a password."""
    if not isinstance(url, str) or not _is_web_address(url):
        raise UsageError(f"{what} must be an address such as http://127.0.0.1:8080/v1.")
    if any(mark in url for mark in "@?#"):
        raise UsageError(
            f"{what} cannot have a password or a query, since addresses are logged. "
            f"A key for the base URL goes in {OTHER_KEY}."
        )
    return url.rstrip("/")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        well_formed = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return well_formed and url.isascii() and url.isprintable() and " " not in url
