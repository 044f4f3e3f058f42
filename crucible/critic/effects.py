"""What a fix does and what it loses, change by change, by the rules of the game."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from crucible.calculator.fresh import built, hardest
from crucible.claims.claim import Claim, Fact
from crucible.claims.facts import duelled, has, lacks
from crucible.counters import weather_of
from crucible.critic.changes import Change, changes_in
from crucible.critic.contrasts import (
    A_LITTLE_BULKIER,
    A_LITTLE_HARDER,
    BULKIER,
    FASTER,
    FREER,
    HARDER,
    HITS,
    KOS,
    STURDIER,
    Contrast,
    Edge,
    differences,
    routing,
    stopping,
    takes_better,
)
from crucible.critic.fixes import REMEDY_MOVES, Weakness
from crucible.critic.parts import USES, parts_of, use_of
from crucible.critic.team_stats import TeamStats
from crucible.dex.conditions import Weather
from crucible.dex.stats import STAT_IDS
from crucible.dex.team import PokemonSet, Team
from crucible.sets.alternatives import attacks_with
from crucible.sets.edits import move_names
from crucible.sets.roles import jobs_of
from crucible.teamwork.dangers import sand
from crucible.teamwork.facts import (
    MOST_NAMED,
    STAT_NAMES,
    best_hit,
    hit_with,
    how_it_stops,
    hurt_by,
    set_name,
    share_of,
    trait,
)
from crucible.teamwork.foes import Foe
from crucible.teamwork.roles import at_its_worst, left_unanswered, lost_jobs, stops
from crucible.teamwork.uses import deed_of, tracing
from crucible.util.text import listed

_FOR_A_SWAP, _FOR_A_SET = 2, 3  # The most sentences that compare the two against foes.


def reasons_for(
    stats: TeamStats,
    fixed: Team,
    bearings: Sequence[Claim] = (),
    relieved: Sequence[str] = (),
    aim: PokemonSet | None = None,
) -> list[Claim]:
    """The `bearings` on weaknesses come first, and then the foes that it is measured to relieve.

    A spread that was made to outspeed or survive one set has that as its `aim`.
    """
    found = []
    for change in changes_in(stats.team, fixed):
        own = [each for each in bearings if each.about["change"] == change.line]
        told = {each.about.get("foe") for each in own}
        foes = stats.leads if change.is_of_the_lead else stats.foes
        if aim:
            foes = [Foe.of(aim), *(foe for foe in foes if foe.species != aim.species)]
        foes = [foe for foe in foes if foe.species not in told]
        foes.sort(key=lambda foe: foe.species not in relieved)
        others = _effects(stats, fixed, change, foes, is_gain=True)
        shown = [fact for each in own for fact in each.facts]
        found += [*own, *(each for each in others if not _is_old_news(each, shown))]
    return found


def _is_old_news(said: Claim, shown: Sequence[Fact]) -> bool:
    return all(fact in shown or fact.kind == "lacks" for fact in said.facts)


def losses_of(stats: TeamStats, fixed: Team) -> list[Claim]:
    found = list[Claim]()
    for change in changes_in(stats.team, fixed):
        foes = stats.leads if change.is_of_the_lead else stats.foes
        if change.old and not change.is_of_the_lead:
            lost = dict(_last_answers(stats, fixed, change))
            found += [*lost.values(), *_side_effects(stats, fixed, change)]
            foes = [foe for foe in foes if foe.species not in lost]
        found += _effects(stats, fixed, change, foes, is_gain=False)
    return found


def against(weakness: Weakness, base: Team, fixed: Team) -> Claim | None:
    """How the fix bears on an attack type, a foe, or damage by Spikes, status or sand."""
    for change in changes_in(base, fixed):
        if change.is_of_the_lead:
            continue
        if weakness.kind == "residual":
            found = _remedy(weakness.part or "", change)
        else:
            found = _against_the_foe(weakness, change, weather_of(fixed))
        if found:
            foe = weakness.foe_set.species if weakness.foe_set else ""
            about = found.about | {"against": weakness.part, "foe": foe}
            return found.model_copy(update={"about": about})
    return None


def _effects(
    stats: TeamStats, fixed: Team, change: Change, foes: Sequence[Foe], *, is_gain: bool
) -> list[Claim]:
    """What one change gains, or what it loses."""
    if change.old is None:
        return [*_newcomer(stats, fixed, change)] if is_gain else []
    contrast = Contrast(change, change.old, is_gain)
    if change.is_of_the_lead:
        found = _compared(contrast, foes, [KOS, BULKIER, FASTER, HARDER])
        return [*_first_turn(contrast), *(found or _slightly(contrast, foes))]
    if contrast.is_a_swap:
        return _of_a_swap(stats, fixed, contrast, foes)
    found = _compared(contrast, foes, [HITS, KOS, FASTER, BULKIER, HARDER])
    found += _other_attacks(contrast, foes, found)
    parts = parts_of(contrast, foes, weather_of(fixed))
    return [*parts, *(found or _slightly(contrast, foes))] or [*_stats(contrast)]


def _of_a_swap(
    stats: TeamStats, fixed: Team, contrast: Contrast, foes: Sequence[Foe]
) -> list[Claim]:
    weather, jobs = weather_of(fixed), _jobs(stats, fixed, contrast)
    edges = [stopping(weather), routing(weather), FREER, KOS, BULKIER, FASTER, HARDER]
    found = _compared(contrast, foes, edges) or _slightly(contrast, foes)
    if contrast.is_gain:
        return [*jobs, *_taking_over(stats, contrast.change, weather, found), *found]
    if all(each.kind != "bulk_lost" for each in found):
        found += differences(contrast, foes, [STURDIER])
    return [*jobs, *found]


def _compared(contrast: Contrast, foes: Sequence[Foe], edges: Sequence[Edge]) -> list[Claim]:
    most = _FOR_A_SWAP if contrast.is_a_swap else _FOR_A_SET
    return [*islice(differences(contrast, foes, edges), most)]


def _slightly(contrast: Contrast, foes: Sequence[Foe]) -> list[Claim]:
    """Where no difference is large."""
    return [*islice(differences(contrast, foes, [A_LITTLE_HARDER, A_LITTLE_BULKIER]), 1)]


def _stats(contrast: Contrast) -> Iterator[Claim]:
    """For a spread that passes no mark against a common foe."""
    old, new = built(contrast.old).stats, built(contrast.new).stats
    moved = [
        (stat, was, now)
        for stat, was, now in zip(STAT_IDS, old, new, strict=True)
        if (now - was if contrast.is_gain else was - now) > 0
        and (stat not in ("atk", "spa") or stat in attacks_with(contrast.better))
    ]
    words = listed([f"{STAT_NAMES[stat]} from {was} to {now}" for stat, was, now in moved])
    text = f"That {'raises' if contrast.is_gain else 'lowers'} {contrast.new.species}'s {words}."
    facts = [trait(contrast.old, f"stat:{stat}", was) for stat, was, _ in moved]
    facts += [trait(contrast.new, f"stat:{stat}", now) for stat, _, now in moved]
    yield from filter(None, [contrast.change.said("stats", text, *facts)])


def _other_attacks(
    contrast: Contrast, foes: Sequence[Foe], said: Sequence[Claim]
) -> Iterator[Claim]:
    """Each attack that comes or goes and is not yet spoken of, on the foe that it is best for."""
    better, worse = contrast.better, contrast.worse
    verb, kind = ("gains", "attack_gained") if contrast.is_gain else ("loses", "attack_lost")
    quoted = {getattr(fact, "move", "") for each in said for fact in each.facts}

    def worth(name: str, foe: Foe) -> float:
        more, less = share_of(hit_with(better, name, foe.usual)), hardest(worse, foe.usual)
        return foe.usage * (min(more, 1) - min(less, 1))

    for name in move_names(better):
        if name in (*move_names(worse), *quoted, *USES):
            continue
        foe = max(foes, key=partial(worth, name), default=None)
        if foe and worth(name, foe) > 0 and (fact := hit_with(better, name, foe.usual)):
            fleeing = " as it switches out" if fact.defender.is_switching else ""
            does = f"does {fact.span} to {foe.species}{fleeing}"
            text = f"{better.species} {verb} {name}, which {does}."
            yield from filter(None, [contrast.change.said(kind, text, fact, lacks(worse, name))])


def _jobs(stats: TeamStats, fixed: Team, contrast: Contrast) -> Iterator[Claim]:
    """Those that the whole Team gains or loses with this member."""
    member = contrast.better
    if contrast.is_gain:
        had = {job for each in stats.team.members for job in jobs_of(each, stats.team)}
        jobs = [job for job in jobs_of(member, fixed) if job not in had]
    else:
        jobs = [job for job in lost_jobs(stats.roles, fixed) if job in jobs_of(member, stats.team)]
    means = [deed_of(job, member) for job in jobs]
    deeds = [deed for deed, _ in means]
    if contrast.is_gain:
        kind, text = "job_gained", f"{member.species} {listed(deeds)}, which no member did."
    else:
        kind, text = "job_lost", f"Without {member.species}, no member {listed(deeds, 'or')}."
    yield from filter(None, [contrast.change.said(kind, text, *(fact for _, fact in means))])


def _last_answers(stats: TeamStats, fixed: Team, change: Change) -> Iterator[tuple[str, Claim]]:
    for role in (role for role in stats.roles if role.member == change.old):
        for foe in left_unanswered(role, fixed):
            before = at_its_worst(role.member, foe, weather_of(stats.team))
            after = (at_its_worst(each, foe, weather_of(fixed)) for each in fixed.members)
            text = f"No member then stops {set_name(foe)} one on one, as {role.member.species} did."
            if found := change.said("only_answer_lost", text, *map(duelled, (before, *after))):
                yield foe.species, found


def _side_effects(stats: TeamStats, fixed: Team, change: Change) -> Iterator[Claim]:
    """Of abilities: a sand that hurts the teammates, or a Trace that is gone."""
    found = []
    if weather_of(stats.team) is not Weather.SAND:
        staying = [role for role in stats.roles if role.member in fixed.members]
        found.append(sand(staying, change.new))
    if all(member.ability != "Trace" for member in fixed.members):
        leaving = (role for role in stats.roles if role.member == change.old)
        found += [tracing(role, "No member then") for role in leaving]
    for each in filter(None, found):
        yield from filter(None, [change.said(each.kind, each.text, *each.facts)])


def _taking_over(
    stats: TeamStats, change: Change, weather: Weather, said: Sequence[Claim]
) -> Iterator[Claim]:
    """The foes that only the old member stopped, and that the new one stops too."""
    for role in (role for role in stats.roles if role.member == change.old):
        words, facts = [], list[Fact]()
        for foe in role.only_answer_to:
            is_told = any(f"{set_name(foe)} (" in each.text for each in said)
            taken = best_hit(foe, change.new)
            if taken and not is_told and stops(change.new, foe, weather):
                pair = at_its_worst(change.new, foe, weather)
                words.append(f"{set_name(foe)} ({how_it_stops(taken, pair)})")
                facts += [taken, duelled(pair)]
        new, old = change.new.species, role.member.species
        text = f"{new} takes over from {old} against {listed(words)}."
        yield from filter(None, [change.said("takes_over", text, *facts)])


def _first_turn(contrast: Contrast) -> Iterator[Claim]:
    member = contrast.better
    for part, deed in (("Spikes", "lay Spikes"), ("Sand Stream", "start sand")):
        can = "can" if contrast.is_gain else "can no longer"
        text = f"{member.species} {can} {deed} on the first turn."
        yield from filter(None, [contrast.change.said("first_turn", text, has(member, part))])


def _newcomer(stats: TeamStats, fixed: Team, change: Change) -> Iterator[Claim]:
    """For a member that takes an empty place: whom it hits harder than anyone did."""
    new, words, facts = change.new, [], []
    for foe in (each.usual for each in stats.foes):
        best = max(hardest(member, foe) for member in stats.team.members)
        if hardest(new, foe) > best and (blow := best_hit(new, foe)):
            words.append(f"{blow.span} to {foe.species} with {blow.move}")
            facts.append(blow)
    text = f"{new.species} does {listed(words[:MOST_NAMED])}."
    yield from filter(None, [change.said("newcomer", text, *facts[:MOST_NAMED])])


def _remedy(source: str, change: Change) -> Claim | None:
    old, new = change.old, change.new
    for name in REMEDY_MOVES[source]:
        if name in new.moves and (old is None or lacks(old, name)):
            use = use_of(new, name)
            verb = "gains" if old and old.species == new.species else "has"
            text = f"{new.species} {verb} {name}, which {use}."
            return change.said("remedy", text, has(new, name))
    if old is None or source == "status":
        return None
    what = "Spikes" if source == "spikes" else "sand"
    text = f"Unlike {old.species}, {new.species} takes nothing from {what}."
    return change.said("immune", text, hurt_by(new, source, False), hurt_by(old, source))


def _against_the_foe(weakness: Weakness, change: Change, weather: Weather) -> Claim | None:
    """Against a type, only taking its attacks better counts. Hitting its users is another thing."""
    if weakness.foe_set is None or change.old is None:
        return None
    foe, contrast = weakness.foe_set, Contrast(change, change.old, is_gain=True)
    if weakness.kind == "type":
        return takes_better(contrast, foe, weakness.part or "")
    edges = [stopping(weather), routing(weather), FREER]
    if not contrast.is_a_swap:
        edges.append(HITS)
    edges += [KOS, BULKIER, FASTER, HARDER]
    return next(differences(contrast, [Foe.of(foe)], edges), None)
