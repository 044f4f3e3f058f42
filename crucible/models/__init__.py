"""Models: those that answer a Request with JSON, and Deciders, which pick from a Menu.

    def my_model(request: crucible.models.Request) -> dict: ...
    def my_decider(menu: crucible.models.Menu) -> str: ...

The names in `__all__` are the public surface. The modules are internal:

- `naming` turns a name or an object into a Model or a Decider.
- `asker` is the way to ask a Model, with `parsing` and the `cache`. `consulting` is the way to ask
  a Decider. Both go through `calling`, which retries, and a `budget` that is kept by `prices`.
- `claude_api`, `openai_api` and `claude_code` are the `client`s. `endpoints` says where a request
  goes and with which key, and `redaction` keeps that key out of everything else.
- The `decider`s are `chat_decider`, `decisions_api`, `baselines` and `own_decider`.
- `own` adapts a user's object, which has a `fingerprint`. `scripted` is for tests, and `failures`
  names what goes wrong.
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
