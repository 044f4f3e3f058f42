"""What the foe can do to the Pokémon that a choice leaves in, beside the better option's."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from crucible.claims import facts
from crucible.claims.claim import Claim, Fact
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.types import GRASS
from crucible.reviewer.actors import Actor
from crucible.reviewer.grounds import (
    CLEARLY_MORE,
    FAIR,
    HARD,
    SHRUGGED_OFF,
    SLIGHT,
    SPENT,
    Contrast,
    Ground,
    claim_on,
    goes_first,
    is_milder,
    natural_cure,
    of,
)
from crucible.reviewer.scene import Scene, Strike, Use
from crucible.reviewer.timeline import MOST_LAYERS, raised, stages_text

_FELT = 0.2  # Of full HP.
_MUCH_LESS_HP = 40  # In hundredths.


def dangers(contrast: Contrast) -> Iterator[Ground]:
    """From each move that the foe may use, beside what the better option would have taken."""
    scene, foe = contrast.scene, contrast.scene.foe
    hurt, spared = contrast.left_in(contrast.chosen), contrast.left_in(contrast.best)
    worst = scene.worst(foe, spared)
    is_known = bool(worst) or not scene.hardest(foe, spared)
    for move in (*foe.usable, *foe.rumoured):
        strike = scene.strike(foe, move, hurt)
        if not move.is_attack:
            is_risky = not is_known or bool(worst and worst.is_dangerous)
            found = [Ground(_ails(scene, move, hurt, spared), of(hurt, spared), is_common=is_risky)]
        elif strike and (strike.ko or strike.toll >= _FELT) and _would_land(contrast, move):
            found = [*_of_a_strike(contrast, strike, worst, is_known)]
        else:
            continue
        for ground in found:
            reply: Move | Literal["any"] = "any" if contrast.is_free else move.plain
            figures = [*ground.figures]
            if not contrast.is_free and spared is not hurt:  # Health bars miss which matters more.
                figures.append(contrast.chance)
            is_common = ground.is_common or move not in foe.usable
            yield replace(ground, figures=figures, reply=reply, is_common=is_common)
    if isinstance(contrast.chosen, Actor) and isinstance(contrast.best, Move):
        yield Ground(_free_hit(scene, hurt), of(hurt, spared, foe), is_common=True)


def from_the_bench(contrast: Contrast) -> Iterator[Ground]:
    """From each foe that may come in next."""
    scene = contrast.scene
    hurt, spared = contrast.left_in(contrast.chosen), contrast.left_in(contrast.best)
    for foe in (each for each in scene.foes if not each.is_out and each.can_move):
        strike, worst = scene.hardest(foe, hurt), scene.worst(foe, spared)
        if strike and worst and is_milder(worst, strike):
            text = f"If {foe} comes in next, {strike}. {_the_worst(worst)}"
            claim = claim_on("takes_more", text, strike, worst)
            yield contrast.if_it_comes_in(foe, claim, hurt, spared)


def needed(scene: Scene, own: Actor) -> Claim | None:
    """A foe on the bench that it alone can take on."""
    others = [each for each in scene.ours if each is not own and each.hp]
    if not others or len(others) + 1 < sum(each.hp > 0 for each in scene.view.me.team):
        return None
    for foe in (each for each in scene.foes if not each.is_out and each.hp > SPENT):
        taken, rest = scene.worst(foe, own), [scene.hardest(foe, each) for each in others]
        strikes = [each for each in rest if each and (each.ko or each.share >= HARD)]
        if taken and taken.share <= SHRUGGED_OFF and not taken.is_dangerous and strikes == rest:
            text = (
                f"{own} is needed for {foe}: it takes {taken.amount} from {Use(foe, taken.move)}, "
                f"and each of the others can be KO'd or lose {HARD:.0%} or more to one hit"
            )
            return claim_on("needed", text, taken, *strikes)
    return None


def keeps(contrast: Contrast) -> Claim | None:
    """One or the other must be hit, and the one that the choice left in has more to do."""
    scene, foe = contrast.scene, contrast.scene.foe
    hurt, spared = contrast.left_in(contrast.chosen), contrast.left_in(contrast.best)
    if spared is hurt or not (foe.can_move and contrast.is_exposed(contrast.chosen)):
        return None
    strikes = (scene.strike(foe, move, hurt) for move in foe.usable if _would_land(contrast, move))
    felt = (each for each in strikes if each and each.toll >= SHRUGGED_OFF)
    blow = max(felt, key=lambda each: (not each.move.explodes, each.toll), default=None)
    if not blow or not hurt.can_move:
        return None
    opening = f"{blow}. {hurt} is more worth keeping than {spared}"
    edges = [edge for each in scene.foes for edge in _edges(scene, hurt, spared, each)]
    margins = [margin for margin, *_ in edges]
    if sum(margins) >= CLEARLY_MORE and max(margins) >= _FELT:
        _, own, other = max(edges, key=lambda edge: edge[0])
        beside = f"{spared}'s {Use(spared, other.move)} does {other.amount}"
        if own.user is not hurt:
            beside = f"{Use(other.user, other.move)} does {other.amount} to {spared}"
        return claim_on("keeps", f"{opening}: {own}, where {beside}", blow, own, other)
    for name, side, is_due in (
        ("Spikes", foe, foe.field.spikes < MOST_LAYERS),
        ("Rapid Spin", hurt, hurt.field.spikes),
    ):
        if is_due and (move := hurt.knows(name)) and not spared.knows(name):
            job = Use(hurt, move), facts.lacks(spared.member, name), scene.spikes_under(side)
            return claim_on("keeps", f"{opening}, for its {name}", blow, *job)
    return None


def risk(contrast: Contrast) -> Claim | None:
    """What speaks against the judge: the better option leaves in a Pokémon that is in as much
    danger as the one chosen, or more."""
    scene, foe = contrast.scene, contrast.scene.foe
    hurt, spared = contrast.left_in(contrast.chosen), contrast.left_in(contrast.best)
    if spared is hurt or spared.hp <= SPENT or not contrast.is_exposed(contrast.best):
        return None
    taken, best, opening = scene.hardest(foe, hurt), contrast.best, ""
    if isinstance(best, Move) and spared.would_protect_again(best):
        opening = f"{best.name} may fail when it is repeated, and "
    for strike in sorted(scene.likely_strikes(foe, spared), key=lambda each: -each.toll):
        if foe.can_move and strike.is_dangerous and not (taken and is_milder(strike, taken)):
            return claim_on("risks", f"It has a risk: {opening}{strike}", strike)
    return None


def _of_a_strike(
    contrast: Contrast, strike: Strike, worst: Strike | None, is_known: bool
) -> Iterator[Ground]:
    """`worst` is the foe's for the better option. It `is_known` if the foe has no attack, too."""
    scene, chosen, spared = contrast.scene, contrast.chosen, contrast.left_in(contrast.best)
    foe, move, hurt = strike.user, strike.move, strike.target
    is_in_a_race = contrast.is_free or (isinstance(chosen, Move) and chosen.priority <= 0)
    order, first = goes_first(scene, strike) if strike.ko and is_in_a_race else ("", [])
    weight = FAIR * (strike.toll + strike.ko) * (1 if move in foe.sure else 0.5)
    if move.explodes:  # It is seldom used at once.
        weight = 0
    other, both = scene.strike(foe, move, spared) if spared is not hurt else None, of(hurt, spared)
    if other and is_milder(other, strike):
        if is_known and (claim := _spared(strike, other, worst, order, first)):
            yield Ground(claim, both, weight=weight)
        elif not contrast.is_free:
            yield Ground(_dodges(scene, strike, other), both, is_common=True)
    elif other and other.is_wearing and strike.toll >= SHRUGGED_OFF and _costs_less(spared, hurt):
        text = f"{strike}. {spared}, at {spared.hp}%, costs less to give up"
        claim = claim_on("spares", text, strike, scene.hp_of(spared))
        yield Ground(claim, both, weight=weight, is_common=spared.hp > SPENT or not other.ko)
    elif strike.is_dangerous and (spared is hurt or not contrast.is_exposed(contrast.best)):
        yield from _no_time(contrast, strike, order, first)


def _costs_less(spared: Actor, hurt: Actor) -> bool:
    return spared.hp <= SPENT < hurt.hp or spared.hp <= hurt.hp - _MUCH_LESS_HP


def _dodges(scene: Scene, strike: Strike, other: Strike) -> Claim | None:
    """The better option takes little from one move, though another would hurt it as much."""
    strikes = scene.likely_strikes(strike.user, other.target)
    worst = max(strikes, key=lambda each: each.share, default=other)
    if strike.toll < SHRUGGED_OFF or other.is_wearing or is_milder(worst, strike):
        return None
    text = f"{strike}, but {other.amount} to {other.target}. That is a prediction, since {worst}"
    return claim_on("dodges", text, strike, other, worst)


def _free_hit(scene: Scene, entering: Actor) -> Claim | None:
    """What a switch costs, where staying in would have used the turn."""
    foe, strike = scene.foe, scene.hardest(scene.foe, entering)
    if not strike and (boosts := raised(foe.boosts)):
        text = f"Switching gives {scene.name(foe)}, at {stages_text(boosts)}, a free turn"
        return claim_on("gives_turns", text, scene.boosts_of(foe))
    if not strike or not (strike.is_dangerous or strike.toll >= HARD):
        return None
    text = f"Switching gives the foe a free hit: {strike}"
    order, first = goes_first(scene, strike) if strike.hits == 2 else ("", [])
    again = f"{order}, so it can hit again before {entering} moves" if first else ""
    return claim_on("free_hit", f"{text}{again}", strike, *first)


def _spared(
    strike: Strike, other: Strike, worst: Strike | None, order: str, first: list[Fact]
) -> Claim | None:
    """That one move does less to the better option. It must take less from the foe's `worst` for
    it too, and the sentence gives that, if it is another move."""
    if not strike.ko or other.share <= min(strike.share - CLEARLY_MORE, 1 / 2):
        text = f"{strike}, but {other.amount} to {other.target}"
        text += ", which is still a 2HKO" if other.is_dangerous else ""
    else:
        text = f"{strike}, while {other.target} would survive it"
    if not worst or worst.share <= other.share:
        return claim_on("takes_more", f"{text}{order}", strike, other, *first)
    if not is_milder(worst, strike):
        return None
    text += f". {_the_worst(worst)}"
    return claim_on("takes_more", f"{text}{order}", strike, other, worst, *first)


def _the_worst(worst: Strike) -> str:
    return f"The worst for {worst.target} is {Use(worst.user, worst.move)}, at {worst.fact.span}"


def _would_land(contrast: Contrast, move: Move) -> bool:
    """On whoever the choice left in, as an ordinary hit."""
    chosen = contrast.chosen
    if contrast.kos_first(chosen):
        return False
    if move.name == "Focus Punch" and not contrast.scene.foe.has_substitute:
        return not (contrast.is_free or (isinstance(chosen, Move) and chosen.is_attack))
    return move.name != "Pursuit" and not (move.explodes and contrast.is_free)


def _ails(scene: Scene, move: Move, hurt: Actor, spared: Actor) -> Claim | None:
    """A status move of the foe's harms the one, and not the other."""
    use = Use(scene.foe, move)
    if purpose_of(move) is Purpose.LEECH_SEED:
        return _seeds(scene, use, hurt, spared)
    bad, other = (scene.ailing(scene.foe, move, each) for each in (hurt, spared))
    if not bad or bad.kind != "inflicts" or hurt.has_natural_cure:
        return None
    if other and other.kind == "shrugs_off":
        return claim_on("ails", f"{bad.text}, but does not affect {spared}", use, bad, other)
    if spared.seen.status is not Status.NONE:
        fact = scene.status_of(spared, "already ")
        return claim_on("ails", f"{bad.text}, while {fact.text}", use, bad, fact)
    if spared.has_natural_cure:
        text = f"{bad.text}, while {spared}'s Natural Cure would shed that"
        return claim_on("ails", text, use, bad, natural_cure(spared))
    return _burns(scene, use, bad, hurt, spared) if move.status is Status.BURN else None


def _burns(scene: Scene, use: Use, burn: Fact, hurt: Actor, spared: Actor) -> Claim | None:
    """A physical attacker, where the other attacks from the special side."""
    halved, kept = (scene.hardest(each, scene.foe) for each in (hurt, spared))
    if not halved or not kept or halved.move.special or not kept.move.special:
        return None
    if halved.move.power <= 1 or hurt.member.ability == Ability.GUTS.value:
        return None
    attacks = Use(hurt, halved.move), Use(spared, kept.move)
    text = f"{burn.text}, which halves its {attacks[0]}, while {spared}'s {attacks[1]} is special"
    return claim_on("burns", text, use, burn, *attacks)


def _seeds(scene: Scene, use: Use, hurt: Actor, spared: Actor) -> Claim | None:
    is_open = not (hurt.seen.has_type(GRASS) or (hurt.is_out and hurt.field.seeded))
    if not is_open or not spared.seen.has_type(GRASS) or spared.is_altered:
        return None
    clean = scene.stood(hurt, f"{hurt} is not seeded", seeded=0)
    grass = scene.stood(spared, f"{spared} is a Grass type", type="Grass")
    text = f"{scene.name(scene.foe)}'s {use} can seed {hurt}, but not {spared}, a Grass type"
    return claim_on("ails", text, use, clean, grass)


def _no_time(contrast: Contrast, strike: Strike, order: str, first: list[Fact]) -> Iterator[Ground]:
    """The same Pokémon stays in, but the better option keeps the blow off, or wastes no turn."""
    chosen, best, user = contrast.chosen, contrast.best, strike.target
    if isinstance(chosen, Move) and not chosen.is_attack:
        text = f"{user} has little time for {chosen.name}: {strike}{order}"
    elif not contrast.is_exposed(best) or isinstance(chosen, Actor) or strike.ko:
        text = f"{user} is in danger: {strike}{order}"
    else:
        return
    claim = claim_on("in_danger", text, strike, *first)
    yield Ground(claim, of(user), weight=SLIGHT if first and not strike.move.explodes else 0)


def _edges(
    scene: Scene, own: Actor, other: Actor, foe: Actor
) -> Iterator[tuple[float, Strike, Strike]]:
    """How much more than the other it does to a foe, and how much less it takes from one on the
    bench, each with its Strike and the other's."""
    dealt, others = scene.hardest(own, foe), scene.hardest(other, foe)
    if dealt and others:
        yield dealt.toll - others.toll, dealt, others
    taken, others = scene.worst(foe, own), scene.hardest(foe, other)
    if taken and others and not foe.is_out:
        yield min(others.share, 1) - min(taken.share, 1), taken, others
