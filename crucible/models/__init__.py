"""Language models: anything that answers a Request with JSON that fits its schema.

    def my_model(request: crucible.models.Request) -> dict: ...

The names in `__all__` are the public surface. The modules are internal:

- `naming` turns a name or an object into a Model, and `asker` is the way to ask one.
- `asker` adds `parsing`, the `cache`, and a `budget` that is kept by `prices`.
- `claude_api`, `openai_api` and `claude_code` are the `client`s. `endpoints` says where a request
  goes and with which key, and `redaction` keeps that key out of everything else.
- `own` adapts a user's object, `scripted` is for tests, and `failures` names what goes wrong.
"""

from crucible.errors import ModelError
from crucible.models.model import Model, Reply, Request
from crucible.models.scripted import ScriptedModel

__all__ = ["Model", "ModelError", "Reply", "Request", "ScriptedModel"]
