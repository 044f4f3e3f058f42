"""A sentence that explains, with the facts that it rests on."""

from collections.abc import Callable

from pydantic import Field, SerializeAsAny

from crucible.results.records import Row


class Fact(Row):
    """Something true of sets or of a log. Each kind adds the fields that are needed to check it."""

    kind: str
    text: str  # A clause with no full stop: "Meteor Mash does 31-37% to Skarmory".


class Claim(Row):
    kind: str
    text: str
    facts: list[SerializeAsAny[Fact]]
    about: dict[str, str] = Field(default_factory=dict)  # Whom it names: {"member": "Skarmory"}.


def claim(
    kind: str, text: str | Callable[..., str], *facts: Fact | None, **about: str
) -> Claim | None:
    """None if any fact is None, which is how the game says no.

    `text` is the sentence, or a function of the facts that is called only if all of them hold.
    """
    held = [fact for fact in facts if fact is not None]
    if not held or len(held) < len(facts):
        return None
    sentence = text if isinstance(text, str) else text(*held)
    return Claim(kind=kind, text=sentence, facts=held, about=about)
