"""Dealing a Gauntlet and its sparring Teams, from our Metagame or from one moved to a user's."""

import itertools
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

from crucible import defaults
from crucible.arena.showdown_pool import referee
from crucible.dex.team import TEAM_SIZE, PokemonSet, Team
from crucible.errors import InputError, UsageError
from crucible.run import entries
from crucible.sets.dealer import dealing, fitting
from crucible.sets.dealer.dealing import Originals
from crucible.sets.dealer.metagame import Metagame, shipped
from crucible.sets.library import SpeciesUsage
from crucible.sets.roles import style_of
from crucible.teams import Gauntlet, Opponent, Reading, TeamSource, check, rosters
from crucible.teams.gauntlet import DRAWN_TEAMS, save_drawn
from crucible.teams.usage import read_usage

SPARRING_TEAMS = 400
MOST_EXAMPLES = 3_000  # Teams to learn from.

_OURS = 10  # How many of a user's Teams the Metagame that they start from counts as.
_RAKINGS = 12
_SPARE = 1.1  # Showdown refuses a few, such as those with two that pass boosts.
_MOST_BATCHES = 80


def deal_gauntlet(
    name: str, source: "TeamSource | None", usage: str | os.PathLike[str] | None, seed: str
) -> Gauntlet:
    """Store one like `g4` as the latest version of `name`, but in the image of some Teams, of
    Smogon's statistics, or of both."""
    name, metagame, examples = rosters.valid_name(name), shipped(), list[Team]()
    if source is None and usage is None:
        raise UsageError("Give Teams to learn from, or statistics with --usage, or both.")
    if usage is not None:
        metagame = _following(metagame, read_usage(usage))
    if source is not None:
        examples = [team for team in entries.legal_teams(source) if len(team.members) == TEAM_SIZE]
        if not 0 < len(examples) <= MOST_EXAMPLES:
            raise InputError(
                f"That has {len(examples):,} legal Teams of six. Give from 1 to {MOST_EXAMPLES:,}."
            )
        metagame = _imitating(metagame, examples)
    with referee() as server:
        return save_drawn(name, *opponents_from(metagame, Originals(examples), seed), server)


def opponents_from(
    metagame: Metagame, originals: Originals, seed: str, barred: Originals | None = None
) -> tuple[list[Opponent], list[Opponent]]:
    """A Gauntlet's, and its sparring Teams. None is a near copy of another, or of an original.

    Nor is any a near copy of a `barred` Team, though the Metagame is not adjusted for those.
    """
    wanted = DRAWN_TEAMS + SPARRING_TEAMS
    batches = itertools.islice(dealing.dealt(metagame, originals, seed), _MOST_BATCHES)
    pool = (
        team for batch in batches for team in batch if not (barred and barred.near(team.members))
    )
    teams = dealing.named(_legal(dealing.balanced(pool, int(_SPARE * wanted)))[:wanted])
    if len(teams) < wanted:
        raise InputError(
            f"That is too little variety to deal {wanted} different Teams from. "
            "Give more, or keep the Teams as they are with `crucible gauntlet add`."
        )
    opponents = [Opponent(team, style_of(team), 1.0) for team in teams]
    return opponents[:DRAWN_TEAMS], opponents[DRAWN_TEAMS:]


def _following(metagame: Metagame, usage: Mapping[str, SpeciesUsage]) -> Metagame:
    own = fitting.by_species(metagame.sets)
    wanted = {name: fitting.sets_for(name, own.get(name, {}), usage[name]) for name in usage}
    legal = {*legal_sets([each for group in wanted.values() for each in group])}
    sets = fitting.Sets()
    for species, group in wanted.items():
        if group := {member: share for member, share in group.items() if member in legal}:
            for _ in range(_RAKINGS):
                group = fitting.pulled(group, usage[species], 1)
            sets |= fitting.scaled(group, usage[species].usage)
    if len(fitting.by_species(sets)) < 2 * TEAM_SIZE:
        raise InputError(
            f"Those statistics have fewer than {2 * TEAM_SIZE} species that are legal in Gen 3 OU. "
            "Give a whole file for that format."
        )
    return replace(metagame, sets=fitting.commonest_sets(sets))


def _imitating(metagame: Metagame, teams: Sequence[Team]) -> Metagame:
    weighted = fitting.distinct(teams)
    counts = fitting.sets_in(weighted)
    theirs = {member: counts[member] for member in legal_sets([*counts])}
    sets = fitting.summed([theirs, fitting.scaled(metagame.sets, _OURS * TEAM_SIZE)])
    styles = fitting.summed([fitting.styles_in(weighted), fitting.scaled(metagame.styles, _OURS)])
    mixed = replace(metagame, sets=fitting.commonest_sets(sets), styles=fitting.scaled(styles, 1))
    return fitting.learnt(mixed, weighted)


def legal_sets(members: Sequence[PokemonSet]) -> list[PokemonSet]:
    alone = [Team(name=str(at), members=(one,)) for at, one in enumerate(members)]
    return [members[int(team.name)] for team in _legal(alone)]


def _legal(teams: Sequence[Team]) -> Sequence[Team]:
    with referee() as server:
        return check(Reading(tuple(teams), (), ()), server, defaults.FORMAT).teams
