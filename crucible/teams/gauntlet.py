"""Gauntlets: the fixed opponents that a Strength is measured against."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from numbers import Real
from pathlib import Path

from crucible import defaults
from crucible.dex.team import Team
from crucible.errors import InputError, UsageError
from crucible.showdown.server import Server
from crucible.teams import g2, rosters
from crucible.teams.export import as_backup
from crucible.teams.legality import check
from crucible.teams.reader import read
from crucible.teams.reading import Reading, Refusal
from crucible.teams.sources import TeamSource, exists, is_link
from crucible.teams.spelling import by_key, suggestion
from crucible.util.files import user_path
from crucible.util.text import printable, quoted

UNLABELLED = "Unlabelled"
MAX_WEIGHT = 1_000_000

DRAWN_TEAMS = 200  # In a drawn Gauntlet.
FEWEST_DRAWN = 16  # Of those that are met, however small a budget is.

SHIPPED = ("g1", "g3", "g4")
STANDARD = ("g1", "g2", "g3", "g4")  # Each stands for the whole field, where a user's own may not.
_DRAWN = "g4"


@dataclass(frozen=True)
class Opponent:
    team: Team
    archetype: str
    weight: float
    # It is one of a sample from the field, so an interval must allow for which were drawn.
    is_drawn: bool = False
    # For a sparring partner: the Teams that take its place in turn, battle by battle.
    relief: tuple[Team, ...] = ()

    def team_in(self, battle: int) -> Team:
        return (self.team, *self.relief)[battle % (1 + len(self.relief))]


@dataclass(frozen=True)
class Gauntlet:
    """Legal Teams, as Showdown completed them. `refusals` are those that had to be left out."""

    version: str
    opponents: tuple[Opponent, ...]
    notes: tuple[str, ...] = ()
    refusals: tuple[Refusal, ...] = ()

    @property
    def is_drawn(self) -> bool:
        return any(opponent.is_drawn for opponent in self.opponents)

    @property
    def fewest_met(self) -> int:
        return FEWEST_DRAWN if self.is_drawn else len(self.opponents)

    def within(self, most: int) -> "Gauntlet":
        """For a small budget. The first Teams of a drawn Gauntlet stand for the field as well, if
        less exactly. Any other Gauntlet must be met whole."""
        return replace(self, opponents=self.opponents[: max(most, self.fewest_met)])


@dataclass(frozen=True)
class Listing:
    """One version of a Gauntlet. `teams` is None if it cannot be read."""

    version: str
    teams: int | None
    about: str


def load_gauntlet(which: str | os.PathLike[str], server: Server | None) -> Gauntlet:
    """`g1` to `g4`, a roster by name or full version, or else a file, folder or link.

    With no `server`, its Teams are taken as they are, legal or not.
    """
    if isinstance(which, os.PathLike):
        return _load_place(os.fsdecode(which), server)
    if not isinstance(which, str):
        raise UsageError(f"A Gauntlet is a name or a path, not {type(which).__name__}.")
    if named := _load_named(which, server):
        if not exists(which):
            return named
        note = f"{which} is the Gauntlet {named.version}. For the path, write .{os.sep}{which}."
        return replace(named, notes=(*named.notes, note))
    if exists(which) or is_link(which) or Path(which).name != which:
        return _load_place(which, server)
    raise _unknown(which)


def add_gauntlet(
    name: str,
    source: TeamSource,
    server: Server,
    *,
    weights: Mapping[str, float] | None = None,
    archetypes: Mapping[str, str] | None = None,
) -> Gauntlet:
    """Store the legal Teams of `source` as the latest version of `name`.

    `weights` and `archetypes` are by Team name. The name `g2` fills g2's cache instead, from a
    folder or a list of its files.
    """
    if name == "g2":
        if weights or archetypes:
            raise UsageError("g2's weights and Archetypes are fixed. Choose another name.")
        g2.fill_cache(_places(source))
        return _load_g2(g2.fetch(), server)
    name = rosters.valid_name(name)
    reading = read(source)
    weights = {team: _weight(team, value) for team, value in _known(weights, reading).items()}
    labels = {team: _label(team, value) for team, value in _known(archetypes, reading).items()}
    gauntlet = _versioned(_assemble(name, reading, server, weights, labels))
    rosters.save(gauntlet.version, [_entry(opponent) for opponent in gauntlet.opponents])
    return gauntlet


def save_drawn(
    name: str, opponents: Sequence[Opponent], sparring: Sequence[Opponent], server: Server
) -> Gauntlet:
    entries, others = [*map(_entry, opponents)], [*map(_entry, sparring)]
    version = f"{name}@{rosters.content_hash([*entries, *others])}"
    rosters.save(version, entries, others)
    return _drawn(_load_entries(version, entries, server))


def load_sparring(version: str, server: Server) -> tuple[Opponent, ...]:
    """The other Teams that were dealt with a Gauntlet. For any that has none, `g4`'s."""
    if version in rosters.versions() and (entries := rosters.load(version).sparring):
        return _load_entries(version, entries, server).opponents
    return _load_shipped(f"{_DRAWN}-sparring", server).opponents


def backup_of(opponents: Sequence[Opponent]) -> str:
    """With a folder for each Archetype."""
    return as_backup((each.archetype, each.team) for each in opponents)


def gauntlet_of(
    name: str, entries: Sequence[rosters.RosterEntry], server: Server | None
) -> Gauntlet:
    """One that is not stored."""
    return _versioned(_load_entries(name, entries, server))


def list_gauntlets() -> list[Listing]:
    """Every version that can be asked for by name. It needs neither Showdown nor a network."""
    state = "downloaded" if g2.is_cached() else "downloaded on first use"
    return [
        Listing("g1", len(_read_shipped("g1").teams), "model-written, and the default of eval"),
        Listing("g2", len(g2.SAMPLES), f"Smogon's sample Teams, {state}"),
        Listing("g3", len(_read_shipped("g3").teams), "model-written"),
        Listing(
            "g4", len(_read_shipped("g4").teams), "like real Teams, and the default for advice"
        ),
        *map(_listing, rosters.versions()),
    ]


def _load_named(name: str, server: Server | None) -> Gauntlet | None:
    if name in SHIPPED:
        shipped = _load_shipped(name, server)
        return _drawn(shipped) if name == _DRAWN else shipped
    if name == "g2":
        return _load_g2(g2.fetch(), server)
    if not (version := rosters.resolve(name)):
        return None
    roster = rosters.load(version)
    own = _load_entries(version, roster.opponents, server)
    return _drawn(own) if roster.sparring else own


def _drawn(gauntlet: Gauntlet) -> Gauntlet:
    opponents = tuple(replace(each, is_drawn=True) for each in gauntlet.opponents)
    return replace(gauntlet, opponents=opponents)


def _load_shipped(name: str, server: Server | None) -> Gauntlet:
    return _whole(_assemble(name, _read_shipped(name), server, {}, {}))


@cache
def _read_shipped(name: str) -> Reading:
    return read((files("crucible.teams") / "gauntlets" / f"{name}.txt").read_text("utf-8"))


def _load_g2(pastes: g2.Pastes, server: Server | None) -> Gauntlet:
    reading = read({sample.name: paste for sample, paste in pastes.items()})
    archetypes = {sample.name: sample.archetype for sample in pastes}
    return _whole(_assemble("g2", reading, server, {}, archetypes))


def _load_entries(
    version: str, entries: Sequence[rosters.RosterEntry], server: Server | None
) -> Gauntlet:
    reading = read({entry.name: entry.paste for entry in entries})
    weights = {entry.name: entry.weight for entry in entries}
    archetypes = {entry.name: entry.archetype for entry in entries}
    return _whole(_assemble(version, reading, server, weights, archetypes))


def _load_place(place: str, server: Server | None) -> Gauntlet:
    reading = read(Path(place))
    if len(reading.teams) == len(g2.SAMPLES) and not reading.refusals:
        folder = user_path(place)
        if folder.is_dir() and len(pastes := g2.find_in([folder])) == len(g2.SAMPLES):
            return replace(_load_g2(pastes, server), notes=reading.notes)
    # A pipe's or a copy's name is an accident, so none goes into the version.
    return _versioned(_assemble("custom", reading, server, {}, {}))


def _assemble(
    version: str,
    reading: Reading,
    server: Server | None,
    weights: Mapping[str, float],
    archetypes: Mapping[str, str],
) -> Gauntlet:
    if server:
        reading = check(reading, server, defaults.FORMAT, keep=True)
    if not reading.teams:
        refused = map(str, reading.refusals[:10])
        raise InputError("\n".join(["A Gauntlet needs a legal Team, and this has none.", *refused]))
    labels = {**reading.folders, **archetypes}
    opponents = tuple(
        Opponent(team, labels.get(team.name, UNLABELLED), weights.get(team.name, 1.0))
        for team in reading.teams
    )
    return Gauntlet(version, opponents, reading.notes, reading.refusals)


def _whole(gauntlet: Gauntlet) -> Gauntlet:
    """A version stands for all of its Teams, so none may be left out."""
    if gauntlet.refusals:
        opening = f"The Gauntlet {gauntlet.version} has Teams that Showdown now refuses."
        raise InputError("\n".join([opening, *map(str, gauntlet.refusals)]))
    return gauntlet


def _versioned(gauntlet: Gauntlet) -> Gauntlet:
    content = rosters.content_hash(map(_entry, gauntlet.opponents))
    return replace(gauntlet, version=f"{gauntlet.version}@{content}")


def _entry(opponent: Opponent) -> rosters.RosterEntry:
    # Nicknames change no battle, so they must not change a version.
    members = tuple(replace(member, nickname="") for member in opponent.team.members)
    return rosters.RosterEntry(
        name=opponent.team.name,
        archetype=opponent.archetype,
        weight=opponent.weight,
        paste=replace(opponent.team, members=members).paste,
    )


def _listing(version: str) -> Listing:
    name = version.partition("@")[0]
    try:
        teams = len(rosters.load(version).opponents)
    except InputError as error:
        return Listing(version, None, str(error))
    is_latest = rosters.resolve(name) == version
    return Listing(version, teams, f"yours, also called {name}" if is_latest else "yours, earlier")


def _unknown(which: str) -> InputError:
    versions = rosters.versions()
    names = dict.fromkeys([*STANDARD, *(version.partition("@")[0] for version in versions)])
    choices = [*names, *versions] if "@" in which else [*names]
    return InputError(
        f"There is no Gauntlet, file or folder called {quoted(which)}."
        f"{suggestion(which, by_key(choices))} The Gauntlets are {', '.join(choices)}."
    )


def _places(source: TeamSource) -> list[str | os.PathLike[str]]:
    given = source if isinstance(source, list | tuple) else [source]
    places = [each for each in given if isinstance(each, str | os.PathLike)]
    if len(places) != len(given):
        raise UsageError("g2 is added from a folder, or from a list of its files.")
    return places


def _known(by_team: Mapping[str, object] | None, reading: Reading) -> Mapping[str, object]:
    if not isinstance(by_team, Mapping | None):
        raise UsageError("Weights and Archetypes are given as a dict, by Team name.")
    names = [team.name for team in reading.teams] + [each.team for each in reading.refusals]
    for name in by_team or {}:
        if name not in names:
            raise UsageError(
                f"No Team is called {quoted(str(name))}.{suggestion(str(name), by_key(names))} "
                f"The Teams are {printable(', '.join(names), 400)}."
            )
    return by_team or {}


def _weight(team: str, value: object) -> float:
    if isinstance(value, Real) and value <= MAX_WEIGHT and not value <= 0:
        return float(value)
    raise UsageError(
        f"The weight of {team} is {printable(repr(value))}. "
        f"Give a number above 0 and at most {MAX_WEIGHT:,}."
    )


def _label(team: str, value: object) -> str:
    if isinstance(value, str) and printable(value):
        return printable(value)
    raise UsageError(f"The Archetype of {team} needs a name, such as Stall.")
