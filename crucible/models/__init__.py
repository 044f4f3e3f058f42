"""Models: those that answer a Request with JSON, and Deciders, which pick from a Menu.

    def my_model(request: crucible.models.Request) -> dict: ...
    def my_decider(menu: crucible.models.Menu) -> str: ...

The names in `__all__` are the public surface. The modules are internal:

- `model` and `menu` are what a Model and a Decider are shown, and what they answer.
- `registry` turns a name or an object into one of those.
- `asker` is the way to ask a Model, with `parsing`. `answers` is the way to ask a Decider, and
  `batch` asks many at once. Both make `calls`, which retry, within a `budget`.
- `claude_api`, `openai_api` and `claude_code` are the `client`s. `endpoints` says where a request
  goes and with which key, `redaction` keeps keys out of all else, and `failures` names errors.
- `deciders`, `decisions_api` and a user's `own` are the Deciders.
- `relay` stands in for a Decider in a duel, and its `recap` tells what has happened.
"""

from crucible.models.menu import Decision, Menu, Option, Slot
from crucible.models.model import Reply, Request, ScriptedModel

__all__ = [
    "Decision",
    "Menu",
    "Option",
    "Reply",
    "Request",
    "ScriptedModel",
    "Slot",
]
