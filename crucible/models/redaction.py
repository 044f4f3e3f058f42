"""Keeps keys out of text that is shown or stored. Servers echo them in their errors."""

import os
import re
import sys

from crucible.util.text import printable

MAX_EXCERPT = 300
HIDDEN = "[key]"

_KEY_VARIABLE = re.compile(r"(API_KEY|ADMIN_KEY|_TOKEN)$")
_LIKE_A_KEY = re.compile(r"\bsk-[\w*.-]{8,}|(?<=Bearer )\S{8,}")
# Local servers are given stand-ins such as "none", which are also words.
_SHORTEST_KEY = 8


def without_keys(text: str) -> str:
    """`text` without any key that the environment holds."""
    keys = {
        value.strip() for name, value in os.environ.copy().items() if _KEY_VARIABLE.search(name)
    }
    for key in sorted(keys, key=len, reverse=True):
        if len(key) >= _SHORTEST_KEY:
            text = text.replace(key, HIDDEN)
    return text


def redacted(text: str) -> str:
    """`text` without those keys, or anything else that looks like one."""
    return _LIKE_A_KEY.sub(HIDDEN, without_keys(text))


def excerpt(text: str, limit: int = MAX_EXCERPT) -> str:
    """A server's or a model's words, fit for a message."""
    # Cut last, since half a key is no longer found.
    return printable(redacted(printable(text, sys.maxsize)), limit)
