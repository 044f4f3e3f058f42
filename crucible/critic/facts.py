"""The evidence as sentences, each with an id. A weakness may claim only what it can cite."""

from collections import Counter
from collections.abc import Iterator

from crucible.critic.team_stats import Means, MemberStats, TeamStats
from crucible.dex.team import spread_text
from crucible.dex.types import TYPELESS
from crucible.sets.matchups import resistance
from crucible.teamwork.uses import kind_name
from crucible.util.text import listed

RESIDUAL = {"spikes": "Spikes", "status": "poison and burns", "sand": "sand"}

_MOST_FOES, _MOST_TYPES, _MOST_LEADS = 8, 6, 4

_Statement = tuple[str, str]  # Its id, and its text.


def facts_of(stats: TeamStats) -> dict[str, str]:
    """By id."""
    groups = [_results(stats), _pace(stats), _threats(stats), _leads(stats)]
    groups += [_member(stats, part) for part in stats.parts]
    return {name: text for group in groups for name, text in group}


def excess_by_type(stats: TeamStats) -> Means:
    """The KOs a battle that each type scores here and not on the usual Team, most first."""
    ours, usual = stats.losses.kos_by_type, stats.usual.kos_by_type
    excess = {name: kos - usual.get(name, 0) for name, kos in ours.items() if name != TYPELESS.name}
    return _most_first(excess, _MOST_TYPES)


def excess_by_foe(stats: TeamStats) -> Means:
    """The same for each foe. A rare one counts for less."""
    losses, usual = stats.losses, stats.usual.kos_by_foe
    excess = {
        foe: (kos - usual.get(foe, 1)) * losses.foe_battles[foe] / losses.battles
        for foe, kos in losses.kos_by_foe.items()
    }
    return _most_first(excess, _MOST_FOES)


def commonest(counts: Counter[str], most: int = 3) -> list[str]:
    return [name for name, count in counts.most_common(most) if count]


def _results(stats: TeamStats) -> Iterator[_Statement]:
    row = stats.strength
    interval = f"95% interval {row.ci_low:.1%} to {row.ci_high:.1%}"
    yield "strength", f"The Team won {row.strength:.1%} of {row.battles:,} battles ({interval})."
    for group in sorted(row.archetypes, key=lambda group: group.win_rate):
        rate = f"{group.win_rate:.0%} ({group.ci_low:.0%} to {group.ci_high:.0%})"
        yield f"archetype:{group.archetype}", f"The Team won {rate} against {group.archetype}."


def _pace(stats: TeamStats) -> Iterator[_Statement]:
    row = stats.evidence
    turns = max(sum(row.members.turns), 1)
    yield (
        "pace",
        f"A battle lasted {turns / row.battles:.0f} turns. Spikes were on the foe's side for "
        f"{row.foe_spiked_turns / turns:.0%} of them, and on its own for "
        f"{row.spiked_turns / turns:.0%}.",
    )
    for source, name in RESIDUAL.items():
        ours, usual = (each.damage_by_source.get(source, 0) for each in (stats.losses, stats.usual))
        text = f"It lost {ours:.2f} health bars a battle to {name}, and the usual Team {usual:.2f}."
        yield f"source:{source}", text


def _threats(stats: TeamStats) -> Iterator[_Statement]:
    losses, usual, members = stats.losses, stats.usual, stats.team.members
    for name in excess_by_type(stats):
        weak = [each.species for each in members if resistance(each, name) < 0]
        safe = [each.species for each in members if resistance(each, name) > 0]
        yield (
            f"type:{name}",
            f"{name} attacks scored {losses.kos_by_type[name]:.2f} KOs a battle on the Team, and "
            f"{usual.kos_by_type.get(name, 0):.2f} on the usual Team, mostly by "
            f"{listed(commonest(losses.culprits(type=name)))}. Weak to it: {listed(weak)}. "
            f"Resistant or immune: {listed(safe)}.",
        )
    foes = stats.evidence.foes
    for foe in excess_by_foe(stats):
        at = foes.foe.index(foe)
        elsewhere = (
            f", and {usual.kos_by_foe[foe]:.2f} on the usual Team"
            if foe in usual.kos_by_foe
            else ""
        )
        yield (
            f"foe:{foe}",
            f"{foe} scored {losses.kos_by_foe[foe]:.2f} KOs a battle on the Team{elsewhere}. "
            "The Team won "
            f"{foes.win_rate[at]:.0%} of {foes.battles[at]:,} battles against Teams with {foe}.",
        )


def _leads(stats: TeamStats) -> Iterator[_Statement]:
    leads, battles = stats.evidence.leads, stats.evidence.battles
    lead = stats.team.members[0].species
    yield (
        "lead",
        f"With {lead} leading, it scored the first KO in {sum(leads.first_kos) / battles:.0%} of "
        f"battles, and suffered it in {sum(leads.first_faints) / battles:.0%}.",
    )
    for at in sorted(range(len(leads.foe_lead)), key=leads.win_rate.__getitem__)[:_MOST_LEADS]:
        foe = leads.foe_lead[at]
        rate = f"{leads.win_rate[at]:.0%} of {leads.battles[at]:,} battles"
        yield f"lead:{foe}", f"The Team won {rate} against Teams that lead with {foe}."


def _member(stats: TeamStats, part: MemberStats) -> Iterator[_Statement]:
    name, member = part.name, part.member
    ivs = f", IVs {spread_text(member.ivs, 31)}" if spread_text(member.ivs, 31) else ""
    yield (
        f"set:{name}",
        f"{name} has {member.item or 'no item'}, {member.ability}, level {member.level}, nature "
        f"{member.nature or 'none'}, EVs {spread_text(member.evs, 0) or 'none'}{ivs}.",
    )
    role = stats.roles[part.place]
    sentences = [f"{name}: {', '.join([kind_name(member).lower(), *role.job_names])}."]
    if stats.without:
        missed = 100 * stats.missed(part)
        verb = "loses" if missed >= 0 else "gains"
        sentences.append(f"The Team {verb} {abs(missed):.0f} points without it.")
    yield f"role:{name}", " ".join(filter(None, sentences))
    mean = sum(each.dealt for each in stats.parts) / len(stats.parts)
    yield (
        f"pokemon:{name}",
        f"{name} dealt {part.dealt:.2f} health bars a battle (the Team's mean is {mean:.2f}), took "
        f"{part.taken:.2f}, scored {part.kos:.2f} KOs and was out for {part.turns:.1f} turns. It "
        f"fainted in {part.faints:.0%} of battles, mostly to "
        f"{listed(commonest(stats.losses.culprits(victim=name)))}.",
    )
    for move, uses in part.uses.items():
        yield (
            f"move:{name}:{move}",
            _use(part, move, round(uses * stats.evidence.battles), stats),
        )


def _use(part: MemberStats, move: str, times: int, stats: TeamStats) -> str:
    battles = f"{stats.evidence.battles:,} battles"
    if not times:
        return f"{part.name} never used {move} in {battles}."
    each = part.hits.get(move, 0) / part.uses[move]
    damage = f", for {each:.0%} of its target's HP a use" if each else ""
    often = f"{times:,} times" if times > 1 else "1 time"
    return f"{part.name} used {move} {often} in {battles}{damage}."


def _most_first(means: Means, most: int) -> Means:
    return dict(sorted(means.items(), key=lambda pair: -pair[1])[:most])
