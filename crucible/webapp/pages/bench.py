"""The Team that a request to the builder is about: its draft, or else one of its versions."""

from dataclasses import dataclass, replace

from flask import abort, request

from crucible.building.editing import has_changes, tidied, without_gaps
from crucible.dex.team import TEAM_SIZE, PokemonSet, Team
from crucible.errors import InputError
from crucible.util.files import digest
from crucible.webapp.drafts import Draft, is_new
from crucible.webapp.kept_teams import Version
from crucible.webapp.pages.common import state


@dataclass(frozen=True)
class Bench:
    id: str
    versions: list[Version]  # None yet, for a new Team.
    saved: Draft  # The latest version, as the builder holds a Team.
    draft: Draft | None
    earlier: Version | None  # If one is being looked at in their place. It cannot be edited.

    @property
    def version(self) -> Version | None:
        return self.earlier or next(reversed(self.versions), None)

    @property
    def edited(self) -> Team:
        """What is shown, with any empty move slots."""
        return held(self.earlier.team) if self.earlier else (self.draft or self.saved).team

    @property
    def team(self) -> Team:
        return without_gaps(self.edited)

    @property
    def is_overtaken(self) -> bool:
        """Whether a version that was saved after the draft began has a change that it lacks."""
        if not self.draft or self.draft.base == self.saved.base:
            return False
        began = (held(each.team) for each in self.versions if each.number == self.draft.base)
        return not any(has_changes(self.draft.team, each, self.saved.team) for each in began)

    @property
    def is_only_renamed(self) -> bool:
        draft, saved = self.draft, self.saved
        return bool(draft and self.versions and draft.team.members == saved.team.members)

    @property
    def place(self) -> int:
        """Of the member that is chosen. After the last comes an empty slot, if there is room."""
        count = len(self.edited.members)
        last = count - 1 if self.earlier else min(count, TEAM_SIZE - 1)
        return max(min(request.args.get("slot", 0, type=int), last), 0)

    @property
    def member(self) -> PokemonSet | None:
        return next(iter(self.team.members[self.place :]), None)

    @property
    def teammates(self) -> list[PokemonSet]:
        return [each for place, each in enumerate(self.team.members) if place != self.place]


def bench_of(id: str) -> Bench:
    drafts = state().drafts
    id = drafts.kept_as(id)
    versions = state().teams.versions(id)
    if versions:
        saved = Draft(id, held(versions[-1].team), versions[-1].number)
    else:
        saved = Draft(id, Team(name="", members=()), 0) if is_new(id) else abort(404)
    draft, number = drafts.of(saved), request.args.get("version", type=int)
    others = versions if draft else versions[:-1]
    earlier = next((each for each in others if each.number == number), None)
    return Bench(id, versions, saved, draft, earlier)


def held(team: Team) -> Team:
    """As the builder holds it. A file that was edited to name what Gen 3 lacks has no members."""
    try:
        return replace(team, members=tuple(map(tidied, team.members)))
    except InputError:
        return replace(team, members=())


def stamp_of(team: Team) -> str:
    """By which a tab tells what it last saw."""
    return digest(without_gaps(team).paste)[:16]
