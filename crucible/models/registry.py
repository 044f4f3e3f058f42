"""The one reader of `--model` and `model=`."""

import re
from collections.abc import Mapping, Sequence

from crucible import defaults
from crucible.errors import UsageError
from crucible.models import own
from crucible.models.budget import require_keepable
from crucible.models.claude_api import ClaudeApi
from crucible.models.claude_code import ClaudeCode
from crucible.models.client import ANTHROPIC, EFFORTS, OPENAI, OPENROUTER, Client, endpoint
from crucible.models.deciders import SIMPLE, ChatDecider, Decider, DeciderSource, baseline_named
from crucible.models.decisions_api import ROUTES, DecisionModel
from crucible.models.menu import Menu
from crucible.models.model import Model, ModelSource
from crucible.models.openai_api import OpenAiApi, OpenRouter
from crucible.models.own import OwnDecider
from crucible.models.redaction import excerpt
from crucible.util.text import MAX_NAME, printable

_PROVIDERS = ("anthropic", "openrouter", "openai", "claude-code")
_ELSEWHERE_TOO = ("openai:", "anthropic:", *(f"{route}:" for route in ROUTES))
_SERVED = re.compile(f"({'|'.join(_PROVIDERS)}):([!-~]{{1,200}})")
_DECIDING = re.compile(f"({'|'.join(ROUTES)}):([!-~]{{1,200}})")
_BARE_CLAUDE = re.compile(r"claude-(?!code$)[\w.@-]{1,200}", re.ASCII)
_IN_A_FILE = re.compile(r"(.+\.py):(\w+)")


Models = DeciderSource | Sequence[DeciderSource] | Mapping[str, DeciderSource]


def model_from(
    source: ModelSource | None, *, effort: str | None = defaults.EFFORT, base_url: str | None = None
) -> Model:
    """Sends nothing and needs no key, so that a run can be answered from the cache alone."""
    _require_effort(effort)
    if source is None:
        source = defaults.MODEL
    if isinstance(source, str):
        return _named(source.strip(), effort, base_url)
    _refuse(base_url)
    return source if isinstance(source, Client | own.OwnModel) else own.OwnModel(source)


def decider_from(
    source: DeciderSource, *, effort: str | None = defaults.EFFORT, base_url: str | None = None
) -> Decider:
    """`base_url` is for the names that `takes_base_url`, and the rest pay it no heed."""
    _require_effort(effort)
    if not isinstance(source, str):
        return _own_decider(source, None)
    name = source.strip()
    if in_a_file := _IN_A_FILE.fullmatch(name):
        return _own_decider(*own.load(in_a_file[1], in_a_file[2]))
    if baseline := baseline_named(name):
        return baseline
    base_url = base_url if takes_base_url(name) else None
    if deciding := _DECIDING.fullmatch(name):
        return DecisionModel(deciding[1], deciding[2], endpoint(ROUTES[deciding[1]][0], base_url))
    if _SERVED.fullmatch(name) or _BARE_CLAUDE.fullmatch(name):
        return ChatDecider(_named(name, effort, base_url))
    raise UsageError(
        f"{excerpt(name, MAX_NAME)!r} is not a model. Give random, max-damage, net, rules, "
        f"search, file.py:name, or PROVIDER:ID with {', '.join([*_PROVIDERS, *ROUTES])}."
    )


def names_a_decider(source: str) -> bool:
    """Of the names that can be nothing else: not our Pilots', and not `file.py:name`."""
    name = source.strip()
    is_served = name.startswith(tuple(f"{each}:" for each in (*_PROVIDERS, *ROUTES)))
    return is_served or name in SIMPLE or _BARE_CLAUDE.fullmatch(name) is not None


def takes_base_url(source: object) -> bool:
    return isinstance(source, str) and source.strip().startswith(_ELSEWHERE_TOO)


def _own_decider(source: object, name: str | None) -> Decider:
    if isinstance(source, Client):
        return ChatDecider(source)
    if hasattr(source, "ask") and not hasattr(source, "decide"):
        return ChatDecider(own.OwnModel(source, name=name))
    return OwnDecider(source, name=name)


def _require_effort(effort: str | None) -> None:
    if effort is not None and effort not in EFFORTS:
        raise UsageError(f"effort must be one of {', '.join(EFFORTS)}, not {effort!r:.40}.")


def _named(name: str, effort: str | None, base_url: str | None) -> Model:
    if served := _SERVED.fullmatch(name):
        return _client(served[1], served[2], effort, base_url)
    if _BARE_CLAUDE.fullmatch(name):
        return _client("anthropic", name, effort, base_url)
    if in_a_file := _IN_A_FILE.fullmatch(name):
        _refuse(base_url)
        source, name = own.load(in_a_file[1], in_a_file[2])
        return own.OwnModel(source, name=name)
    if _DECIDING.fullmatch(name) or baseline_named(name):
        raise UsageError(f"{name} only picks among options. This needs a model that writes.")
    raise UsageError(
        f"{excerpt(name, MAX_NAME)!r} is not a model. Give one such as {defaults.MODEL}, or "
        "anthropic:ID, openrouter:ID, openai:ID, claude-code:ID or file.py:name."
    )


def _client(provider: str, model_id: str, effort: str | None, base_url: str | None) -> Client:
    if provider == "anthropic":
        return ClaudeApi(provider, model_id, effort, endpoint(ANTHROPIC, base_url))
    if provider == "openai":
        return OpenAiApi(provider, model_id, effort, endpoint(OPENAI, base_url))
    _refuse(base_url)
    if provider == "openrouter":
        return OpenRouter(provider, model_id, effort, endpoint(OPENROUTER))
    return ClaudeCode(model_id, effort)


def _refuse(base_url: str | None) -> None:
    if base_url is not None:
        raise UsageError("A base URL goes only with an openai:ID or anthropic:ID model.")


def deciders_of(
    models: Models, effort: str | None, base_url: str | None, most: int
) -> dict[str, Decider]:
    given = _labelled(models)
    if not 0 < len(given) <= most:
        raise UsageError(f"Give from 1 to {most} models, such as max-damage and random.")
    require_a_use_for(base_url, [source for _, source in given])
    deciders: dict[str, Decider] = {}
    for label, source in given:
        decider = decider_from(source, effort=effort, base_url=base_url)
        is_plain = decider.effort in (None, defaults.EFFORT)
        name = label or (decider.name if is_plain else f"{decider.name} ({decider.effort})")
        if name in deciders:
            raise UsageError(
                f"Two models are called {name}. Give each once, with a name of its own."
            )
        deciders[name] = decider
    return deciders


def require_a_use_for(base_url: str | None, sources: Sequence[object]) -> None:
    if base_url is not None and not any(map(takes_base_url, sources)):
        raise UsageError("A base URL goes only with an openai:, anthropic: or decision model.")


def require_ready(name: str, decider: Decider, menu: Menu, max_cost: float | None) -> None:
    """Fail before anything is asked, for want of a key or of a price."""
    decider.require_key()
    if max_cost is not None and not decider.reports_cost:
        require_keepable(name, is_priced=decider.ceiling(menu) is not None)


def _labelled(models: Models) -> list[tuple[str, DeciderSource]]:
    if isinstance(models, Mapping):
        return [(printable(str(label)), source) for label, source in models.items()]
    if isinstance(models, Sequence) and not isinstance(models, str):
        return [("", source) for source in models]
    return [("", models)]
