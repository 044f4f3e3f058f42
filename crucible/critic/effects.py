"""What a fix does and what it loses, change by change, by the rules of the game."""

from collections.abc import Iterator, Sequence

from crucible.calculator.fresh import built, hardest
from crucible.claims.claim import Claim, Fact
from crucible.claims.facts import duelled, has, lacks
from crucible.counters import weather_of
from crucible.critic import contrasts
from crucible.critic.contrasts import Change, Contrast, changes_in, differences, routing, stopping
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
from crucible.teamwork.roles import at_its_worst, lost_jobs, stops, unanswered
from crucible.teamwork.uses import deed_of, tracing
from crucible.util.text import listed

_MOST_SENTENCES = 2  # About foes, for one change. What can no longer be hit or KOed is extra.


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
        others = _one_way(stats, fixed, change, foes, is_gain=True)
        shown = [fact for each in own for fact in each.facts]
        found += [*own, *(each for each in others if not _is_old_news(each, shown))]
    return found


def _is_old_news(said: Claim, shown: Sequence[Fact]) -> bool:
    return all(fact in shown or fact.kind == "lacks" for fact in said.facts)


def losses_of(stats: TeamStats, fixed: Team) -> list[Claim]:
    return [
        each
        for change in changes_in(stats.team, fixed)
        for each in _one_way(
            stats,
            fixed,
            change,
            stats.leads if change.is_of_the_lead else stats.foes,
            is_gain=False,
        )
    ]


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


def _one_way(
    stats: TeamStats, fixed: Team, change: Change, foes: Sequence[Foe], *, is_gain: bool
) -> Iterator[Claim]:
    if change.old is None:
        yield from _newcomer(stats, fixed, change) if is_gain else ()
        return
    contrast, weather = Contrast(change, change.old, is_gain), weather_of(fixed)
    if not is_gain and not change.is_of_the_lead:
        lost = [*_last_answers(stats, fixed, change)]
        yield from (each for _, each in lost)
        yield from _side_effects(stats, fixed, change)
        foes = [foe for foe in foes if foe.species not in {name for name, _ in lost}]
    edges = [contrasts.HITS, contrasts.KOS]
    if change.is_of_the_lead:
        own = [*_first_turn(contrast)]
        edges = [contrasts.KOS, contrasts.BULKIER, contrasts.FASTER, contrasts.HARDER]
    elif contrast.is_a_swap:
        own = [*_jobs(stats, fixed, contrast)]
        edges = [stopping(weather), routing(weather), contrasts.FREER, contrasts.KOS]
        edges += [contrasts.BULKIER, contrasts.FASTER, contrasts.HARDER]
    else:
        own = [*parts_of(contrast, foes, weather)]
        edges += [contrasts.FASTER, contrasts.BULKIER, contrasts.HARDER]
    most = _MOST_SENTENCES + (not contrast.is_a_swap)
    found = [each for _, each in zip(range(most), differences(contrast, foes, edges), strict=False)]
    if not (contrast.is_a_swap or change.is_of_the_lead):
        found += _other_attacks(contrast, foes, found)
    if not found:
        slight = [contrasts.A_LITTLE_HARDER, contrasts.A_LITTLE_BULKIER]
        found = [*differences(contrast, foes, slight)][:1]
    if contrast.is_a_swap and not change.is_of_the_lead:
        if is_gain:
            own += _taking_over(stats, change, weather, found)
        elif all(each.kind != "bulk_lost" for each in found):
            found += differences(contrast, foes, [contrasts.STURDIER])
    yield from [*own, *found] or _stats(contrast)


def _stats(contrast: Contrast) -> Iterator[Claim]:
    """For a spread that passes no mark against a common foe."""
    if contrast.is_a_swap:
        return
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
    quoted = {getattr(fact, "move", "") for each in said for fact in each.facts}
    for name in move_names(better):
        if name in (*move_names(worse), *quoted, *USES):
            continue
        blows = [(foe, hit_with(better, name, next(iter(foe.sets)))) for foe in foes]
        edges = {
            foe: min(share_of(fact), 1) - min(hardest(worse, next(iter(foe.sets))), 1)
            for foe, fact in blows
        }
        foe, fact = max(
            blows, key=lambda pair: pair[0].usage * edges[pair[0]], default=(None, None)
        )
        if foe and fact and edges[foe] > 0:
            verb, kind = (
                ("gains", "attack_gained") if contrast.is_gain else ("loses", "attack_lost")
            )
            fleeing = " as it switches out" if fact.defender.is_switching else ""
            text = (
                f"{better.species} {verb} {name}, which does {fact.span} to {foe.species}{fleeing}."
            )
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
        for foe in unanswered(role, fixed):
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
    for foe in (next(iter(each.sets)) for each in stats.foes):
        best = max(hardest(member, foe) for member in stats.team.members)
        if hardest(new, foe) > best and (blow := best_hit(new, foe)):
            words.append(f"{blow.span} to {foe.species} with {blow.move}")
            facts.append(blow)
    most = contrasts.MOST_FOES
    text = f"{new.species} does {listed(words[:most])}."
    yield from filter(None, [change.said("newcomer", text, *facts[:most])])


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
        return contrasts.takes_better(contrast, foe, weakness.part or "")
    edges = [stopping(weather), routing(weather), contrasts.FREER]
    if not contrast.is_a_swap:
        edges.append(contrasts.HITS)
    edges += [contrasts.KOS, contrasts.BULKIER, contrasts.FASTER, contrasts.HARDER]
    return next(differences(contrast, [Foe.of(foe)], edges), None)
