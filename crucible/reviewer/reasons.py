"""Why one option beats another. The rules give the reasons, and playouts choose among them.

`objections` and `advantages` list all that is true against the choice and for the better option.
Both options are then played out, and a Ground weighs as much as they differ in what it speaks of.
So "Rock Slide KOs Zapdos" counts for as much as Zapdos comes off worse when the foe uses it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from crucible.claims.claim import Claim
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.species import Species
from crucible.dex.view import SWITCH, Ask, View
from crucible.engine.options import SWITCH_TO
from crucible.engine.state import Battle
from crucible.pilots.search.rollouts import MoveOrSwitch, Rollouts
from crucible.reviewer.advantages import advantages, merit
from crucible.reviewer.dangers import keeps, needed, risk
from crucible.reviewer.grounds import SHRUGGED_OFF, Contrast, Figure, Ground, Option, claim_on, of
from crucible.reviewer.objections import objections
from crucible.reviewer.positions import Positions
from crucible.reviewer.scene import Scene
from crucible.reviewer.timeline import Timeline, happened, told

NO_FACT = "The judge prefers it, but no damage roll or rule shows why, so take it as a hint."

_WORLDS = 40
_STEPS = 3
# What things are worth, in health bars. They only rank the Grounds.
_A_LIFE = 0.5
_A_STATUS = 0.3
_A_LAYER = 0.4
_A_STAGE = 0.2
_A_WIN = 6
_WORTH_SAYING = 0.015
_A_PREDICTION = 0.5  # A player looks first for a reason in the foe that is out.
_NOISE = 0.1  # Of a gain, roughly.
_BADLY_HURT = 0.3
_OF_A_BLOW_TAKEN = ("takes_more", "spares", "in_danger", "free_hit")  # As their first fact.


class _Outcome(NamedTuple):
    """In one world: the foe's reply, and how much better the better option did in each Figure."""

    reply: MoveOrSwitch
    gains: dict[Figure, float]


def name_of(choice: MoveOrSwitch) -> str:
    if isinstance(choice, Move):
        return choice.name
    return SWITCH_TO + (choice.name if choice else "an unseen Pokémon")


def option_in(scene: Scene, action: int) -> Option:
    own = scene.view.me
    if action < SWITCH:
        return own.active.moves[action]
    return next(each for each in scene.ours if each.seen is own.team[action - SWITCH])


def explain(scene: Scene, chosen: int, best: int, positions: Positions) -> list[Claim]:
    """The weightiest Ground for the better option, then that against the choice, then what speaks
    against the judge. None gives a damage that the game's log belies."""
    timeline, outcomes = positions.timeline, _outcomes(scene.view, chosen, best)

    def weighed(scene: Scene) -> tuple[Contrast, list[Claim]]:
        contrast = Contrast(scene, option_in(scene, chosen), option_in(scene, best))
        return contrast, _weightiest(contrast, outcomes)

    contrast, claims = weighed(scene)
    if any(map(timeline.belies, claims)):
        refitted, others = weighed(scene.refitted(positions.teams[1 - scene.view.side]))
        is_the_same_point = _attacks_in(filter(timeline.belies, claims)) & _attacks_in(others)
        if is_the_same_point and not any(map(timeline.belies, others)):
            contrast, claims = refitted, others
    claims = [*filter(None, (_by_the_log(scene, claim, timeline) for claim in claims))]
    claims = claims or _stand_in(contrast, outcomes, timeline)
    doubts = filter(None, [risk(contrast), None if claims else merit(contrast)])
    claims += [doubt for doubt in doubts if not any(_overlap(doubt, each) for each in claims)]
    return [claim for claim in claims if not timeline.belies(claim)]


def _weightiest(contrast: Contrast, outcomes: Sequence[_Outcome]) -> list[Claim]:
    """Up to one Claim for the better option and one against the choice, and why that matters."""
    telling, common = list[tuple[float, int, Claim]](), list[tuple[float, int, Claim]]()
    for is_for, found in enumerate((objections(contrast), advantages(contrast))):
        for ground in found:
            if ground.claim and (weight := _weight(contrast, ground, outcomes)) > 0:
                ranked = weight * _trust_in(ground.claim), is_for, ground.claim
                (common if ground.is_common else telling).append(ranked)
    said: dict[int, Claim] = {}
    for weight, is_for, claim in sorted(telling or common, key=lambda each: -each[0]):
        is_wanted = weight >= _WORTH_SAYING or not said
        if is_wanted and not any(_overlap(claim, each) for each in said.values()):
            said.setdefault(is_for, claim)
    risked, why_it_matters = contrast.left_in(contrast.chosen), None
    if _gain(Ground(None, of(risked)), outcomes) >= _BADLY_HURT:
        if 0 in said:
            why_it_matters = needed(contrast.scene, risked)
        elif not said:
            why_it_matters = keeps(contrast)
    return [*filter(None, [said.get(1), said.get(0), why_it_matters])]


def _stand_in(contrast: Contrast, outcomes: Sequence[_Outcome], timeline: Timeline) -> list[Claim]:
    """For a reason that the log belies. Only a Ground with a large gain of its own will do."""
    found = (*objections(contrast), *advantages(contrast))
    gains = ((_gain(each, outcomes), each.claim) for each in found)
    large = ((gain, claim) for gain, claim in gains if claim and gain >= _BADLY_HURT)
    ranked = (claim for _, claim in sorted(large, key=lambda pair: -pair[0]))
    return [claim for claim in ranked if not timeline.belies(claim)][:1]


def _by_the_log(scene: Scene, claim: Claim, timeline: Timeline) -> Claim | None:
    """The Claim, unless the log belies its damage. Then what that attack last did, if that makes
    the same point."""
    if not timeline.belies(claim):
        return claim
    if claim.kind in _OF_A_BLOW_TAKEN:
        return _as_it_was_taken(claim, timeline)
    if claim.kind not in ("hits", "knocks_out", "is_weak"):
        return None
    seen = [
        each for each in timeline.hits_like(claim.facts[0].model_dump()) if each[1].at < scene.line
    ]
    if not seen:
        return None
    (turn, hit), foe = seen[-1], scene.foe
    is_telling = 2 * hit.damage >= foe.hp
    is_weak = not is_telling and hit.damage <= 100 * SHRUGGED_OFF
    if not (is_weak if claim.kind == "is_weak" else is_telling):
        return None
    text = f"{hit.user}'s {hit.used} did {hit.damage}% to {foe} on turn {turn}"
    dealt = happened(turn, hit, "dealt", text, hit.damage)
    left = scene.stood(foe, f"{foe} has {foe.hp}% HP left", hp=foe.hp)
    return claim_on(
        "was_weak" if is_weak else "hit_before", f"{text}, and {left.text}", dealt, left
    )


def _as_it_was_taken(claim: Claim, timeline: Timeline) -> Claim | None:
    """With the log's figure for the blow, if that was even harder."""
    blow, *others = claim.facts
    said = blow.model_dump()
    for turn, hit in timeline.hits_like(said):
        if hit.damage > 100 * said["high"] / said["max_hp"]:
            text = f"{hit.user}'s {hit.used} did {hit.damage}% to {hit.target} on turn {turn}"
            sentence = re.sub(re.escape(blow.text), text, claim.text, count=1, flags=re.IGNORECASE)
            return told(
                "was_hit", sentence, happened(turn, hit, "dealt", text, hit.damage), *others
            )
    return None


def has_reason(claims: Sequence[Claim]) -> bool:
    """Of what `explain` gave. What speaks against the judge is no reason."""
    return any(claim.kind not in ("risks", "merits") for claim in claims)


def in_words(claims: Sequence[Claim]) -> str:
    return " ".join([*([] if has_reason(claims) else [NO_FACT]), *(claim.text for claim in claims)])


def _weight(contrast: Contrast, ground: Ground, outcomes: Sequence[_Outcome]) -> float:
    """0 or less if the playouts do not bear it out."""
    gain = _gain(ground, outcomes)
    if ground.is_common:
        return gain - _NOISE
    if isinstance(ground.reply, Species):
        gain *= _A_PREDICTION
    # A replacement that was passed over often comes in next, so the playouts cannot overrule it.
    if not ground.weight or (gain < -2 * _NOISE and not contrast.is_free):
        return gain if gain >= _WORTH_SAYING else 0
    return max(ground.weight + gain, ground.weight / 2)


def _gain(ground: Ground, outcomes: Sequence[_Outcome]) -> float:
    def is_meant(reply: MoveOrSwitch) -> bool:
        return (
            isinstance(reply, Move) if ground.reply == "stays" else ground.reply in ("any", reply)
        )

    figures = sorted({*ground.figures})
    gains = (each.gains[figure] for each in outcomes if is_meant(each.reply) for figure in figures)
    return sum(gains) / len(outcomes)


def _trust_in(claim: Claim) -> float:
    """A move that was seen makes a better reason than one that few sets have."""
    shares = ((fact.model_extra or {}).get("share", 1) for fact in claim.facts)
    return (1 + float(min(shares))) / 2


def _attacks_in(claims: Iterable[Claim]) -> set[object]:
    extras = (fact.model_extra or {} for claim in claims for fact in claim.facts)
    return {(each["side"], each["move"]) for each in extras if "high" in each}


def _overlap(first: Claim, second: Claim) -> bool:
    """Whether both give the damage of one attack on one target."""

    def hits(claim: Claim) -> set[object]:
        extras = (fact.model_extra or {} for fact in claim.facts)
        return {(each["move"], each["defender"]["paste"]) for each in extras if "high" in each}

    return bool(hits(first) & hits(second))


def _outcomes(view: View, chosen: int, best: int) -> list[_Outcome]:
    rollouts = Rollouts(view)
    rollouts.begin()
    outcomes = []
    for worse, better in zip(
        *rollouts.play([chosen, best], _WORLDS, _STEPS, keep=True), strict=True
    ):
        gains = defaultdict[Figure, float](float)
        for sign, rollout in ((-1, worse), (1, better)):
            for figure, worth in _worths(rollout.end()):
                gains[figure] += sign * (worth if figure[0] == view.side else -worth)
        gains[view.side, "chance"] = _A_WIN * (better.chance - worse.chance)
        outcomes.append(_Outcome(worse.reply, gains))
    return outcomes


def _worths(battle: Battle) -> Iterable[tuple[Figure, float]]:
    """Each to its own side."""
    for index, side in enumerate(battle.sides):
        for member in side.team:
            is_ailing = member.status is not Status.NONE and not member.resting
            worth = _A_LIFE + float(member.hp) / float(member.max_hp) - _A_STATUS * is_ailing
            yield (index, member.build.pokemon.species.name), worth if member.hp else 0.0
        yield (index, "Spikes"), -_A_LAYER * float(side.spikes)
        yield (index, "boosts"), _A_STAGE * float(max(side.active.boosts.total(), 0))


def fault_of(view: View, chosen: int, best: int, claims: Sequence[Claim]) -> str:
    """The kind of fault that a choice was, given the reasons for a better one."""
    if view.ask is not Ask.TURN:
        return "Sent in the wrong Pokémon"
    made, better = (
        view.me.active.moves[each] if each < SWITCH else None for each in (chosen, best)
    )
    if made and made.explodes:
        return "Exploded at the wrong time"
    if any(claim.kind == "knocks_out" for claim in claims):
        return "Passed up a KO"
    if made is None:
        return "Switched out instead of staying in" if better else "Switched to the wrong Pokémon"
    if better is None:
        return "Stayed in instead of switching out"
    if made.is_attack:
        return "Picked the wrong attack" if better.is_attack else "Attacked instead of supporting"
    return "Used support instead of attacking" if better.is_attack else "Picked the wrong support"
