"""One change to a set or a Team that is being built.

Every name must be one of Gen 3's, but nothing need be legal or whole. An empty move slot is "", so
that the moves after it keep their places. A Hidden Power always names the type that its IVs give.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import combinations

from crucible.dex.facts import to_id
from crucible.dex.hidden_power import (
    HIDDEN_POWER_TYPES,
    hidden_power_ivs,
    hidden_power_power,
    hidden_power_type,
)
from crucible.dex.moves import HIDDEN_POWER
from crucible.dex.species import species_named
from crucible.dex.stats import MOST_EVS, PERFECT_IVS, STAT_IDS, Stats
from crucible.dex.team import MOVE_SLOTS, TEAM_SIZE, PokemonSet, Team
from crucible.errors import InputError
from crucible.sets.edits import move_names, nearest_ivs, with_member
from crucible.sets.library import common_sets
from crucible.teams import read, spelling
from crucible.teams.fields import read_spread
from crucible.teams.playable import (
    ALLOWED_EVS,
    HIGHEST_EV,
    ability_spelt,
    item_spelt,
    move_spelt,
    nature_spelt,
    species_spelt,
)
from crucible.teams.reading import MalformedError
from crucible.teams.sources import Pasted
from crucible.util.text import quoted

HIGHEST_IV = 31

_SLOTS = [str(slot) for slot in range(MOVE_SLOTS)]


def edited(team: Team, place: int | None, field: str, value: str) -> Team:
    """With a change to the member at `place`, or with a new member if that is None.

    The `field` is "species", "set" (a paste), "place" (counted from 0), "remove", or one of
    `with_field`'s. Only the first two can make a new member.
    """
    members = [*team.members]
    if field == "species" and not value and place is not None:
        raise InputError(f"To take {members[place].species} off the Team, press Remove.")
    if field in ("species", "set"):
        new = first_set(value) if field == "species" else read_set(value)
        if field == "species" and place is not None and members[place].species == new.species:
            return team
        return _seated(team, place, new)
    if place is None:
        raise InputError("Choose its species first.")
    if field == "remove":
        del members[place]
    elif field == "place":
        members.insert(_number(value, "A place", TEAM_SIZE - 1), members.pop(place))
    else:
        members[place] = with_field(members[place], field, value)
    return replace(team, members=tuple(members))


def with_field(member: PokemonSet, field: str, value: str) -> PokemonSet:
    """The `field` is "item", "ability", "nature", "hidden_power", "spread", or one such as
    "move.0", "ev.atk" and "iv.spe". A spread is written "Adamant: 252 Atk / 252 Spe".
    """
    match field.split("."):
        case ["item"]:
            return replace(member, item=value and item_spelt(value))
        case ["ability"]:
            return replace(member, ability=ability_spelt(value))
        case ["nature"]:
            return replace(member, nature=value and nature_spelt(value))
        case ["hidden_power"] if value in HIDDEN_POWER_TYPES:
            return _with_hidden_power(member, value)
        case ["spread"]:
            nature, _, evs = value.partition(":")
            return replace(member, nature=nature and nature_spelt(nature), evs=_evs(evs))
        case ["move", slot] if slot in _SLOTS:
            return _with_move(member, int(slot), value and move_spelt(value))
        case ["ev", stat] if stat in STAT_IDS:
            amount = _number(value or "0", "An EV", HIGHEST_EV)
            return replace(member, evs=_with_stat(member.evs, stat, amount))
        case ["iv", stat] if stat in STAT_IDS:
            amount = _number(value or str(HIGHEST_IV), "An IV", HIGHEST_IV)
            return _typed(replace(member, ivs=_with_stat(member.ivs, stat, amount)))
    raise InputError(f"A set's {quoted(field)} cannot be {quoted(value)}.")


def first_set(species: str) -> PokemonSet:
    """Its commonest set, or an empty one if nobody plays it."""
    name = spelling.SPOKEN_SPECIES.get(spelling.key(species)) or species_spelt(species)
    empty = PokemonSet(species=name, moves=(), ability=species_named(name).abilities[0].value)
    return tidied(replace(next(iter(common_sets(name)), empty), species=name))


def read_edit(text: str, before: Team) -> Team:
    """The one Team in `text`, which is an edit of `before`'s paste. A name that it had stays."""
    reading = read(Pasted(text))
    if len(reading.teams) + len(reading.refusals) > 1:
        raise InputError("That is several Teams. Paste those under Teams.")
    if reading.refusals:
        raise InputError(" ".join(reading.refusals[0].problems))
    earlier = {each.species: each for each in before.members}
    members = (tidied(each, earlier.get(each.species)) for each in reading.teams[0].members)
    name = before.name or reading.given_names.get(reading.first, "")
    return Team(name=name, members=tuple(members))


def read_set(paste: str) -> PokemonSet:
    return read_edit(paste, Team(name="", members=())).members[0]


def tidied(member: PokemonSet, before: PokemonSet | None = None) -> PokemonSet:
    """As the builder holds a set. If it is an edit of a paste, that was of `before`.

    A paste can give Hidden Power's type three times: in the move's name, in a line of its own, and
    by the IVs. Showdown adds the last two, and then refuses a set in which only one was changed.
    Here the one that was changed counts, and the others follow it.
    """
    species = species_spelt(member.species)
    if len(member.moves) > MOVE_SLOTS:
        raise InputError(f"{species} has more than {MOVE_SLOTS} moves. Delete one.")
    spelt = replace(
        member,
        species=species,
        moves=tuple("" if to_id(each) == "nomove" else move_spelt(each) for each in member.moves),
        item=member.item and item_spelt(member.item),
        ability=ability_spelt(member.ability or species_named(species).abilities[0].value),
        nature=member.nature and nature_spelt(member.nature),
        hidden_power="",
    )
    if not _has_hidden_power(spelt):
        return spelt
    by_ivs = "" if member.ivs == PERFECT_IVS else hidden_power_type(member.ivs)
    given = (*map(_type_named, spelt.moves), member.hidden_power, by_ivs)
    stated = [each for each in given if each in HIDDEN_POWER_TYPES]
    was = hidden_power_type(before.ivs) if before and _has_hidden_power(before) else ""
    changed = [each for each in stated if each != was]
    return _with_hidden_power(spelt, [*changed, *stated, hidden_power_type(member.ivs)][0])


def without_gaps(team: Team) -> Team:
    """As the rest of crucible takes a Team, with no empty move slots."""
    members = (replace(each, moves=tuple(filter(None, each.moves))) for each in team.members)
    return replace(team, members=tuple(members))


def has_changes(team: Team, old: Team, new: Team) -> bool:
    """Whether `team` has all that was changed from `old` to `new`."""
    has, before, after = ({*_facts(each)} for each in (team, old, new))
    return after - before <= has and has.isdisjoint(before - after)


def _facts(team: Team) -> Iterator[tuple[object, ...]]:
    """One for each thing that an edit can change by itself."""
    yield "name", team.name
    yield from combinations((each.species for each in team.members), 2)  # Their order.
    for member in team.members:
        yield from ((member.species, "move", move) for move in member.moves if move)
        for stat, ev, iv in zip(STAT_IDS, member.evs, member.ivs, strict=True):
            yield from ((member.species, "ev", stat, ev), (member.species, "iv", stat, iv))
        for field, value in asdict(member).items():
            if field not in ("moves", "evs", "ivs"):
                yield member.species, field, value


def hidden_power_of(member: PokemonSet) -> tuple[str, int] | None:
    """Its type and its power, if it has the move."""
    found = hidden_power_type(member.ivs), hidden_power_power(member.ivs)
    return found if _has_hidden_power(member) else None


def evs_left(member: PokemonSet) -> int:
    """Of those that count, or below 0 by as many as it has over the game's limit."""
    spent = sum(member.evs)
    return ALLOWED_EVS - spent if spent > ALLOWED_EVS else max(MOST_EVS - spent, 0)


def _has_hidden_power(member: PokemonSet) -> bool:
    return any(map(_is_hidden_power, member.moves))


def _seated(team: Team, place: int | None, new: PokemonSet) -> Team:
    if place is not None and (old := team.members[place]).species == new.species:
        looks = replace(new, nickname=old.nickname, gender=old.gender, shiny=old.shiny)
        return with_member(team, place, looks)
    if any(each.species == new.species for each in team.members):
        raise InputError(f"{new.species} is on the Team already.")
    if place is None and len(team.members) == TEAM_SIZE:
        raise InputError(f"The Team is full. Remove a member to make room for {new.species}.")
    return with_member(team, len(team.members) if place is None else place, new)


def _with_move(member: PokemonSet, slot: int, move: str) -> PokemonSet:
    moves = [*member.moves, *[""] * (MOVE_SLOTS - len(member.moves))]
    others = [*moves[:slot], *moves[slot + 1 :]]
    if move and _plain(move) in map(_plain, others):
        raise InputError(f"{member.species} has {_plain(move)} already.")
    dropped, moves[slot] = moves[slot], move
    changed = replace(member, moves=_trimmed(moves))
    if "Frustration" in (move, dropped) or move == "Return":
        changed = replace(changed, happiness=0 if move == "Frustration" else 255)
    if _is_hidden_power(move):
        return _with_hidden_power(changed, _type_named(move) or hidden_power_type(member.ivs))
    return replace(changed, ivs=_restored(member.ivs)) if _is_hidden_power(dropped) else changed


def _with_hidden_power(member: PokemonSet, type_name: str) -> PokemonSet:
    """With Showdown's usual IVs for the type, unless it has a low one, such as 0 Atk, to keep."""
    if hidden_power_type(member.ivs) == type_name:
        return _typed(member)
    own = _restored(member.ivs)
    ivs = hidden_power_ivs(type_name) if own == PERFECT_IVS else nearest_ivs(own, type_name)
    return _typed(replace(member, ivs=ivs))


def _typed(member: PokemonSet) -> PokemonSet:
    return replace(member, moves=tuple(move_names(member)))


def _restored(ivs: Stats) -> Stats:
    """Without the points that were given up for a Hidden Power."""
    return Stats(*(HIGHEST_IV if iv == HIGHEST_IV - 1 else iv for iv in ivs))


def _is_hidden_power(move: str) -> bool:
    return move.startswith(HIDDEN_POWER.name)


def _plain(move: str) -> str:
    return HIDDEN_POWER.name if _is_hidden_power(move) else move


def _type_named(move: str) -> str:
    return move.removeprefix(HIDDEN_POWER.name).strip() if _is_hidden_power(move) else ""


def _trimmed(moves: Sequence[str]) -> tuple[str, ...]:
    """Empty slots at the end hold no move in its place."""
    return tuple(moves) if not moves or moves[-1] else _trimmed(moves[:-1])


def _with_stat(stats: Stats, stat: str, amount: int) -> Stats:
    return Stats(*(amount if id == stat else old for id, old in zip(STAT_IDS, stats, strict=True)))


def _evs(text: str) -> Stats:
    try:
        return read_spread(text, 0)
    except MalformedError as error:
        raise InputError(str(error)) from error


def _number(text: str, what: str, highest: int) -> int:
    if not (text.isdecimal() and len(text) <= 3 and int(text) <= highest):
        raise InputError(f"{what} is a whole number from 0 to {highest}, not {quoted(text)}.")
    return int(text)
