"""Making a variant of a Team, and saying in a builder's words how two Teams differ."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product, zip_longest

from crucible.dex.hidden_power import HIDDEN_POWER_TYPES, hidden_power_type
from crucible.dex.stats import Stats
from crucible.dex.team import PokemonSet, Team, spread_text

_HIDDEN_POWER = "Hidden Power"


def with_member(team: Team, place: int, member: PokemonSet) -> Team:
    return replace(team, members=(*team.members[:place], member, *team.members[place + 1 :]))


def with_lead(team: Team, place: int) -> Team:
    members = team.members
    return replace(team, members=(members[place], *members[:place], *members[place + 1 :]))


def with_fitting_ivs(member: PokemonSet) -> PokemonSet:
    """The set, with the IVs for the Hidden Power that it names."""
    named = (each for each in HIDDEN_POWER_TYPES if f"{_HIDDEN_POWER} {each}" in member.moves)
    wanted = next(named, "")
    if not wanted or wanted == hidden_power_type(member.ivs):
        return member
    return replace(member, ivs=nearest_ivs(member.ivs, wanted), hidden_power="")


def nearest_ivs(ivs: Stats, type_name: str) -> Stats:
    """The least change that gives the type at full power, sparing Speed where it can."""
    # An IV's lowest bit goes to the type, and its next bit to the power.
    candidates = (Stats(*values) for values in product(*[(iv | 3, (iv | 3) - 1) for iv in ivs]))
    return min(
        (candidate for candidate in candidates if hidden_power_type(candidate) == type_name),
        key=lambda candidate: (
            abs(candidate.speed - ivs.speed),
            sum(abs(new - old) for new, old in zip(candidate, ivs, strict=True)),
        ),
    )


def move_names(member: PokemonSet) -> list[str]:
    """With Hidden Power's type as its IVs give it."""
    typed = f"{_HIDDEN_POWER} {hidden_power_type(member.ivs)}"
    return [typed if move.startswith(_HIDDEN_POWER) else move for move in member.moves]


def changes(old: Team, new: Team) -> list[str]:
    """A line for each member that differs, such as "Skarmory: Whirlwind for Roar"."""
    before, after = ({each.species: each for each in team.members} for team in (old, new))
    gone = [name for name in before if name not in after]
    come = [name for name in after if name not in before]
    lines = [*_swaps(come, gone)]
    for name in (name for name in after if name in before):
        if differences := [*_set_changes(before[name], after[name])]:
            lines.append(f"{name}: {', '.join(differences)}")
    lead, old_lead = new.members[0].species, old.members[0].species
    if lead != old_lead and (lead, old_lead) not in zip(come, gone, strict=False):
        lines.append(f"{lead} leads")
    return lines


def new_sets(old: Team, new: Team) -> str:
    """A paste of the members of `new` that `old` does not have."""
    members = tuple(member for member in new.members if member not in old.members)
    return replace(new, members=members).paste.strip()


def _set_changes(old: PokemonSet, new: PokemonSet) -> Iterator[str]:
    had, has = move_names(old), move_names(new)
    yield from _swaps([m for m in has if m not in had], [m for m in had if m not in has])
    for field in ("item", "ability", "nature"):
        was, now = getattr(old, field), getattr(new, field)
        if was != now:
            yield from _swaps([now], [was])
    if old.evs != new.evs:
        yield f"EVs {spread_text(new.evs, 0) or 'none'}"
    powers = [[move for move in moves if move.startswith(_HIDDEN_POWER)] for moves in (had, has)]
    if old.ivs != new.ivs and powers[0] == powers[1]:
        yield f"IVs {spread_text(new.ivs, 31) or 'all 31'}"
    for field in ("level", "happiness", "gender"):
        if getattr(old, field) != getattr(new, field):
            yield f"{field} {getattr(new, field) or 'unset'}"


def _swaps(come: list[str], gone: list[str]) -> Iterator[str]:
    for new, old in zip_longest(come, gone):
        yield f"{new} for {old}" if new and old else f"add {new}" if new else f"drop {old}"
