"""A weakness that is claimed, with the fixes that might bear it out."""

from dataclasses import dataclass

from crucible.critic.records import Author
from crucible.dex.team import Team


@dataclass(frozen=True, kw_only=True)
class Suspect:
    kind: str
    title: str
    mechanism: str
    evidence: list[str]  # Ids of facts.
    archetypes: list[str]
    fixes: list[Team]  # The likeliest first.
    pokemon: str | None = None
    part: str | None = None
    plain: bool = False  # Any player would call it a mistake, whatever the Pilot makes of it.
    severity: float = 0.0  # Orders those that are not plain, before any battle.
    found_by: Author = "evidence"
