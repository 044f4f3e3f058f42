"""What a probe's answers say about healing."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from crucible.league.asking import Answer
from crucible.league.facts import is_potion
from crucible.league.records import HealingDifferenceRow, HealingRow
from crucible.models.menu import Menu
from crucible.stats.ratios import contrast


class ProbeVersion(NamedTuple):
    decision: int
    hp: int
    potions: int


class ProbeReply(NamedTuple):
    """The fields are those of `ProbeColumns`."""

    model: str
    decision: int
    hp: int
    potions: int
    choice: str
    outcome: str
    odds: float
    first: bool
    seconds: float | None
    cost: float | None


def reply_of(model: str, version: ProbeVersion, menu: Menu, answer: Answer) -> ProbeReply:
    """A Decider that gives no odds has put them all on its choice."""
    on_active = f" on {menu.slots[0].name}"
    heals = [o.name for o in menu.options if is_potion(o) and o.name.endswith(on_active)]
    is_valid = any(option.name == answer.choice for option in menu.options)
    odds = answer.odds or {answer.choice: 1.0}
    others = max((chance for name, chance in odds.items() if name not in heals), default=0)
    is_first = max(odds.get(name, 0) for name in heals) > others
    is_tied = not is_first and max(odds.get(name, 0) for name in heals) == others
    return ProbeReply(
        model,
        *version,
        choice=answer.choice,
        outcome="chose" if is_valid else "invalid",
        odds=round(sum(odds.get(name, 0) for name in heals), 6),
        first=is_first or (is_tied and answer.choice in heals),
        seconds=answer.seconds,
        cost=answer.cost,
    )


def healing_fields(replies: Mapping[str, Mapping[ProbeVersion, ProbeReply]]) -> dict[str, Any]:
    """Of the versions that every model was asked. An invalid answer says nothing of healing."""
    asked = set.intersection(*({*own} for own in replies.values() if own))
    valid = {
        model: {at: each for at, each in own.items() if at in asked and each.outcome == "chose"}
        for model, own in replies.items()
    }
    groups: dict[tuple[str, int | None, int | None], list[ProbeReply]] = {}
    for reply in (reply for own in valid.values() for reply in own.values()):
        groups.setdefault((reply.model, reply.hp, reply.potions), []).append(reply)
        for potions in (None, reply.potions) if reply.hp > 50 else ():
            groups.setdefault((reply.model, None, potions), []).append(reply)
    rows = [
        HealingRow(model=model, hp=hp, potions=potions, **_rates(group))
        for (model, hp, potions), group in groups.items()
    ]
    return {
        "healing": [row for row in rows if row.hp is not None],
        "above_half": [row for row in rows if row.hp is None],
        "differences": [*_differences(valid)],
    }


def _differences(
    valid: Mapping[str, Mapping[ProbeVersion, ProbeReply]],
) -> Iterator[HealingDifferenceRow]:
    for model, other in itertools.combinations(valid, 2):
        if shared := [at for at in valid[model] if at.hp > 50 and at in valid[other]]:
            groups = ([valid[name][at] for at in shared] for name in (model, other))
            yield HealingDifferenceRow(model=model, other=other, **_rates(*groups))


def _rates(*groups: Sequence[ProbeReply]) -> dict[str, Any]:
    """Of one group, or of the first less the second."""
    fields: dict[str, Any] = {"answers": len(groups[0])}
    for rate in ("odds", "first"):
        signed = zip((1, -1), groups, strict=False)
        found = contrast([(sign, _by_decision(rate, group)) for sign, group in signed], 1)
        assert found is not None
        (low, high), (least, most) = found.interval(0.95), found.extremes
        fields[rate] = found.value
        fields[f"{rate}_low"] = least if low is None else max(low, least)
        fields[f"{rate}_high"] = most if high is None else min(high, most)
    return fields


def _by_decision(rate: str, replies: Sequence[ProbeReply]) -> list[tuple[float, int]]:
    """The versions of a decision are alike, so the decisions are what is counted on."""
    groups = itertools.groupby(replies, lambda reply: reply.decision)
    values = ([float(getattr(reply, rate)) for reply in group] for _, group in groups)
    return [(sum(each), len(each)) for each in values]
