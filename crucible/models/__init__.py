"""Models: those that answer a Request with JSON, and Deciders, which pick from a Menu.

    def my_model(request: crucible.models.Request) -> dict: ...
    def my_decider(menu: crucible.models.Menu) -> str: ...

The names in `__all__` are the public surface. The modules are internal:

- `model` and `menu` are what a Model and a Decider are shown, and what they answer.
- `registry` turns a name or an object into one of those.
- `asker` is the way to ask a Model, with `parsing`, and `answers` the way to ask a Decider. Both
  make `calls`, which retry, within a `budget`.
- `claude_api`, `openai_api` and `claude_code` are each a `client`. `failures` names their errors,
  and `redaction` keeps keys out of whatever is shown or stored.
- `deciders`, `decisions_api` and a user's `own` are the Deciders. A `fingerprint` tells when a
  user's has changed.
- `relay` stands in for a Decider in a duel.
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
