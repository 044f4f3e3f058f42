"""Applying a fix to a Team that has been edited since the fix was found."""

from dataclasses import fields, replace
from typing import Any

from crucible.dex.team import PokemonSet, Team


class _ClashError(Exception):
    """The fix and the edit change the same thing in different ways."""


def merged(base: Team, fixed: Team, edited: Team) -> Team | None:
    """`edited`, with what `fixed` changes in `base`. It is None if that would undo an edit."""
    try:
        return replace(edited, members=tuple(_members(base, fixed, edited)))
    except _ClashError:
        return None


def _members(base: Team, fixed: Team, edited: Team) -> list[PokemonSet]:
    was, fix, now = ({each.species: each for each in t.members} for t in (base, fixed, edited))
    order = _swapped([*now], [*was], [*fix])
    for species in was.keys() - fix.keys():
        if now.get(species, was[species]) != was[species]:
            raise _ClashError
    for species, member in fix.items():
        if species not in was:
            if now.setdefault(species, member) != member:
                raise _ClashError
        elif member != was[species]:
            if species not in now:
                raise _ClashError
            now[species] = _member(was[species], member, now[species])
    old_lead = base.members[0].species
    old_lead = _successors([*was], [*fix]).get(old_lead, old_lead)
    lead = _value(old_lead, fixed.members[0].species, next(iter(order), ""))
    if lead not in order:
        raise _ClashError
    return [now[species] for species in dict.fromkeys([lead, *order])]


def _member(base: PokemonSet, fixed: PokemonSet, edited: PokemonSet) -> PokemonSet:
    names = (field.name for field in fields(PokemonSet) if field.name != "moves")
    values = {name: _value(*(getattr(m, name) for m in (base, fixed, edited))) for name in names}
    moves = _swapped([*edited.moves], [*base.moves], [*fixed.moves])
    return PokemonSet(**values, moves=tuple(moves))


def _value(base: Any, fixed: Any, edited: Any) -> Any:
    if fixed == base:
        return edited
    if edited not in (base, fixed):
        raise _ClashError
    return fixed


def _swapped(edited: list[str], base: list[str], fixed: list[str]) -> list[str]:
    """Species or moves. What the fix brings in takes the place of what it drops."""
    names = [*edited]
    for old, new in _successors(base, fixed).items():
        if old in names and new not in names:
            names[names.index(old)] = new
        elif old in names or new not in names:
            raise _ClashError
    added = [name for name in fixed if name not in base and name not in names]
    return [name for name in [*names, *added] if name in fixed or name not in base]


def _successors(base: list[str], fixed: list[str]) -> dict[str, str]:
    gone, come = [n for n in base if n not in fixed], [n for n in fixed if n not in base]
    return dict(zip(gone, come, strict=False))
