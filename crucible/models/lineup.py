"""Several Deciders, each under a name of its own."""

from collections.abc import Mapping, Sequence

from crucible import defaults
from crucible.errors import UsageError
from crucible.models.budget import require_keepable
from crucible.models.decider import Decider, DeciderSource
from crucible.models.menu import Menu
from crucible.models.naming import decider_from, takes_base_url
from crucible.util.text import printable

Models = DeciderSource | Sequence[DeciderSource] | Mapping[str, DeciderSource]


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
