"""Each built-in client, wired to a loopback server, with nothing of the user's in reach."""

import os
import re
import shlex
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from crucible.models.budget import own_prices
from crucible.models.calls import total_cost
from helpers.model_servers import COST, AnthropicServer, OpenAiServer

KEY = "dummy-0123456789abcdef"
NAMES = {
    "anthropic": "anthropic:claude-sonnet-5",
    "openai": "openai:some-model",
    "openrouter": "openrouter:maker/some-model:free",
    "claude-code": "claude-code:claude-sonnet-5",
}
KEY_VARIABLES = {
    "anthropic": "ANTHROPIC_API_KEY",
    "openai": "OPENAI_API_KEY",
    "openrouter": "OPENROUTER_API_KEY",
    "claude-code": "CLAUDE_CODE_OAUTH_TOKEN",
}

_AMBIENT = re.compile(
    r"(ANTHROPIC|OPENAI|OPENROUTER|TYPESAFE|PERPLEXITY|CLAUDE|CRUCIBLE_(API|MODEL))|.*_PROXY$", re.I
)


class Pick(BaseModel):
    move: Literal["Surf", "Ice Beam"]


SURF = {"move": "Surf"}


def isolate(monkeypatch, folder):
    """No keys, proxies or real waits, and an empty reply cache. Returns the waits asked for."""
    for name in list(os.environ):
        if _AMBIENT.match(name):
            monkeypatch.delenv(name)
    # Only the replies move: CRUCIBLE_CACHE_DIR would take Showdown's install along.
    monkeypatch.setattr("crucible.models.asker.cache_dir", lambda: folder / "cache")
    _stand_in_for_claude_code(monkeypatch, folder)
    waits = []
    monkeypatch.setattr("crucible.models.calls.sleep", waits.append)
    return waits


@contextmanager
def serve(provider, monkeypatch):
    """A server that the model `NAMES[provider]` talks to, with a dummy key, at COST a reply."""
    if provider in ("anthropic", "claude-code"):
        server, address = AnthropicServer(), "ANTHROPIC_BASE_URL"
    else:
        server = OpenAiServer(cost=COST if provider == "openrouter" else None)
        address = f"{provider.upper()}_BASE_URL"
    if provider == "openai":
        write_prices(f'"{NAMES[provider]}" = {{ input = 2, output = 10 }}')
    monkeypatch.setenv(address, server.url)
    monkeypatch.setenv(KEY_VARIABLES[provider], KEY)
    with server:
        yield server


def write_prices(text):
    own_prices().parent.mkdir(parents=True, exist_ok=True)
    own_prices().write_text(text)


def _stand_in_for_claude_code(monkeypatch, folder):
    script = Path(__file__).with_name("claude_program.py")
    program = folder / "claude"
    program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-IS", str(script)])} "$@"\n')
    program.chmod(0o755)
    monkeypatch.setattr(
        "claude_agent_sdk._internal.transport.subprocess_cli.SubprocessCLITransport._find_cli",
        lambda _: str(program),
    )


def spent(asker):
    return total_cost(call for call in asker.calls if not call.cached)
