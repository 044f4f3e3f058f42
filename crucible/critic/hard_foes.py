"""The opposing Pokémon that the Team does worst against, and those that undo its plan."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from crucible.claims.claim import Claim, claim
from crucible.critic.records import HardFoeRow
from crucible.critic.team_stats import NOTICEABLY, TeamStats
from crucible.dex.team import PokemonSet
from crucible.teamwork.dangers import (
    Danger,
    dangers,
    outhealing,
    pursuing,
    spikes,
    spinning,
    trapping,
)
from crucible.teamwork.facts import PURSUIT, best_hit, figure, share_of, tallied
from crucible.teamwork.foes import COMMON, Foe, foe_with
from crucible.teamwork.roles import HARD

_HARDEST = 3
_MOST_REASONS = 2
_SOME_GROUNDED = 3  # Members.


def hard_foes(stats: TeamStats) -> list[HardFoeRow]:
    """The lowest win rate first."""
    strength = stats.strength.strength
    rows = {foe: row for foe in stats.foes if (row := _row(stats, foe.species, _of_species(foe)))}
    ranked = sorted(rows, key=lambda foe: rows[foe].win_rate)
    hardest = [foe for foe in ranked if rows[foe].win_rate <= strength - NOTICEABLY][:_HARDEST]
    undoing = [foe for foe in ranked if any(dangers(stats.roles, foe, (trapping, spinning)))]
    found = [
        _with_reasons(rows[foe], _reasons(stats, foe))
        for foe in dict.fromkeys([*hardest, *undoing])
    ]
    return sorted([*found, *_pursuers(stats)], key=lambda row: row.win_rate)


def _reasons(stats: TeamStats, foe: Foe) -> list[Claim]:
    """Where it poses none of the usual dangers, lesser ones will do."""
    lesser: list[Danger] = [outhealing, partial(spikes, fewest=_SOME_GROUNDED)]
    found = [*dangers(stats.roles, foe, most=_MOST_REASONS)]
    return found or [*dangers(stats.roles, foe, lesser)] or _victim(stats, foe)


def _pursuers(stats: TeamStats) -> Iterator[HardFoeRow]:
    """Few of any species' sets have Pursuit, so those that do are a foe of their own."""
    surely = partial(pursuing, is_sure=True)
    sets = defaultdict[str, list[PokemonSet]](list)
    for opponent in stats.opponents:
        for member in (each for each in opponent.team.members if PURSUIT in each.moves):
            sets[member.species].append(member)
    for species, own in sets.items():
        foe = foe_with(own, len(own) / len(stats.opponents))
        reasons = [*dangers(stats.roles, foe, [surely])] if foe.usage >= COMMON else []
        if reasons and (row := _row(stats, f"{PURSUIT} {species}", own.__contains__)):
            yield _with_reasons(row, reasons)


def _victim(stats: TeamStats, foe: Foe) -> list[Claim]:
    """Where nothing more particular can be said: whom it KOs most, if it hits that one hard."""
    name, of_the_foe = foe.species, {"foe": [foe.species]}
    kos = {
        member: tallied(
            stats.evidence, "taken", "faints", of_the_foe | {"pokemon": [member.species]}
        )
        for member in stats.team.members
    }
    victim = max(kos, key=lambda member: kos[member].count)
    blow = best_hit(foe.worst_for(victim), victim)
    if not (blow and share_of(blow) >= HARD and kos[victim].count):
        return []
    text = f"The member that {name} KOs most is {victim.species} ({figure(blow)})."
    return [*filter(None, [claim("victim", text, blow, *kos.values(), foe=name)])]


def _of_species(foe: Foe) -> Callable[[PokemonSet], bool]:
    return lambda member: member.species == foe.species


def _row(stats: TeamStats, name: str, is_meant: Callable[[PokemonSet], bool]) -> HardFoeRow | None:
    if (found := stats.against(is_meant)) is None:
        return None
    rate, battles = found
    return HardFoeRow(
        foe=name,
        win_rate=rate.rate,
        ci_low=rate.low,
        ci_high=rate.high,
        battles=battles,
        reasons=[],
    )


def _with_reasons(row: HardFoeRow, reasons: Iterable[Claim]) -> HardFoeRow:
    return row.model_copy(update={"reasons": [*reasons]})
