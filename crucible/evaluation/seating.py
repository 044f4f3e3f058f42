"""From what the user named to the Pilots that play."""

from collections.abc import Mapping
from typing import Any

from crucible import defaults
from crucible.arena import sorting
from crucible.arena.battle import Terms
from crucible.arena.pilots import Pilot, PilotSource, pilot_from, relay_for
from crucible.errors import UsageError
from crucible.evaluation import options
from crucible.models.decider import Decider, DeciderSource
from crucible.models.lineup import require_a_use_for
from crucible.models.naming import decider_from, names_a_decider

Duellist = PilotSource | DeciderSource
Arguments = Mapping[str, Any] | None


def trial_terms(
    pilot: PilotSource, pilot_args: Arguments, arena: str, move_timeout: float
) -> Terms:
    """Gen 3 OU with one Pilot on both sides, and no logs or evidence."""
    flown_by = sole_pilot(pilot, pilot_args)
    return Terms(
        pilots=(flown_by, flown_by),
        arena=options.arena(arena),
        format=defaults.FORMAT,
        move_timeout=options.move_timeout(move_timeout),
        forfeits=False,
        keep_logs=False,
    )


def sole_pilot(source: PilotSource, arguments: Arguments = None) -> Pilot:
    """One that plays both sides."""
    if pilot := _unless_a_decider(source, arguments):
        return pilot
    raise UsageError(
        "A model, or any other Decider, can be a Pilot only in a duel, as in `crucible duel MODEL "
        "rules team.txt`. Here the Pilot is net, rules, search or a poke-env Player."
    )


def duellists(
    given: list[tuple[Duellist, Arguments]], effort: str | None, base_url: str | None
) -> tuple[tuple[Pilot, Pilot], dict[int, Decider]]:
    """The Pilots, and by seat the Deciders that choose for them."""
    pilots, deciders = [], {}
    for seat, (source, arguments) in enumerate(given):
        pilot = _unless_a_decider(source, arguments)
        if pilot is None:
            decider = deciders[seat] = decider_from(source, effort=effort, base_url=base_url)
            if arguments:
                raise UsageError(
                    f"{decider.name} is no poke-env Player, so it takes no arguments, but was "
                    f"given {[*arguments]}."
                )
            pilot = relay_for(decider.name, seat, repr(decider.identity))
        pilots.append(pilot)
    require_a_use_for(base_url, [source for source, _ in given])
    return (pilots[0], pilots[1]), deciders


def _unless_a_decider(source: Any, arguments: Arguments) -> Pilot | None:
    if not isinstance(source, str):
        names = arguments if isinstance(arguments, Mapping) else ()
        if sorting.is_decider(source, names):
            return None
        return pilot_from(source, arguments)
    if names_a_decider(source):
        return None
    pilot = pilot_from(source, arguments)
    return None if sorting.is_decider_in_file(pilot) else pilot
