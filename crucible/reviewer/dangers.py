"""What the foe can do to the Pokémon that a choice leaves in, beside the better option's."""

from collections.abc import Iterator
from typing import Literal

from crucible.claims.claim import Claim, Fact
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.types import GRASS
from crucible.protocol.phrases import STATUSES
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

_FELT = 0.2  # Of full HP.


def dangers(contrast: Contrast) -> Iterator[Ground]:
    """From each move that the foe may use, beside what the better option would have taken."""
    scene, foe = contrast.scene, contrast.scene.foe
    hurt, spared = contrast.left_in(contrast.chosen), contrast.left_in(contrast.best)
    worst = scene.worst(foe, spared)
    is_known = worst or not scene.hardest(foe, spared)
    for move in foe.usable:
        reply: Move | Literal["any"] = "any" if contrast.is_free else move.plain
        if not move.is_attack:
            if is_known and not (worst and worst.is_dangerous):
                yield Ground(_ails(scene, move, hurt, spared), of(hurt, spared), reply)
            continue
        strike = scene.strike(foe, move, hurt)
        if not strike or not (strike.ko or strike.toll >= _FELT) or not _would_land(contrast, move):
            continue
        is_in_a_race = strike.ko and (isinstance(contrast.chosen, Move) or contrast.is_free)
        order, first = goes_first(scene, strike) if is_in_a_race else ("", [])
        if isinstance(contrast.chosen, Move) and contrast.chosen.priority > 0:
            order, first = "", []
        weight = FAIR * (strike.toll + strike.ko) * (1 if move in foe.sure else 0.5)
        if move.explodes:  # It is seldom used at once.
            weight = 0
        other = scene.strike(foe, move, spared) if spared is not hurt else None
        is_shielded = spared is not hurt and not contrast.is_exposed(contrast.best)
        if other and is_milder(other, strike):
            claim = _spared(strike, other, worst, order, first) if is_known else None
            yield Ground(claim, of(hurt, spared), reply, weight)
        elif other and spared.hp <= SPENT < hurt.hp and strike.toll >= SHRUGGED_OFF and other.ko:
            spent = scene.stood(spared, f"{spared} has {spared.hp}% HP", hp=spared.hp)
            text = f"{strike}. {spared}, at {spared.hp}%, costs less to give up"
            yield Ground(claim_on("spares", text, strike, spent), of(hurt, spared), reply, weight)
        elif strike.is_dangerous and (is_shielded or spared is hurt):
            yield from _no_time(contrast, strike, order, first)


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


def risk(contrast: Contrast) -> Claim | None:
    """What speaks against the judge: the better option leaves in a Pokémon that is in as much
    danger as the one chosen, or more."""
    scene, foe = contrast.scene, contrast.scene.foe
    hurt, spared = contrast.left_in(contrast.chosen), contrast.left_in(contrast.best)
    if spared is hurt or spared.hp <= SPENT or not contrast.is_exposed(contrast.best):
        return None
    taken = scene.hardest(foe, hurt)
    for strike in sorted(scene.likely_strikes(foe, spared), key=lambda each: -each.toll):
        if foe.can_move and strike.is_dangerous and not (taken and is_milder(strike, taken)):
            return claim_on("risks", f"It has a risk: {strike}", strike)
    return None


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
    text += f". The worst for {worst.target} is {Use(worst.user, worst.move)}, at {worst.fact.span}"
    return claim_on("takes_more", f"{text}{order}", strike, other, worst, *first)


def _would_land(contrast: Contrast, move: Move) -> bool:
    """On whoever the choice left in, as an ordinary hit."""
    chosen = contrast.chosen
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
    if (status := spared.seen.status) is not Status.NONE:
        fact = scene.stood(
            spared, f"{spared} is already {STATUSES[status.value]}", status=status.value
        )
        return claim_on("ails", f"{bad.text}, while {fact.text}", use, bad, fact)
    text = f"{bad.text}, while {spared}'s Natural Cure would shed that"
    return claim_on("ails", text, use, bad, natural_cure(spared))


def _seeds(scene: Scene, use: Use, hurt: Actor, spared: Actor) -> Claim | None:
    is_open = not (hurt.seen.has_type(GRASS) or (hurt.is_out and hurt.field.seeded))
    if not is_open or not spared.seen.has_type(GRASS) or spared.is_altered:
        return None
    clean = scene.stood(hurt, f"{hurt} is not seeded", seeded=0)
    grass = scene.stood(spared, f"{spared} is a Grass type", type="Grass")
    foe = f"the opposing {use.user}" if str(use.user) in (str(hurt), str(spared)) else use.user
    text = f"{foe}'s {use} can seed {hurt}, but not {spared}, a Grass type"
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
    yield Ground(
        claim, of(user), strike.move.plain, SLIGHT if first and not strike.move.explodes else 0
    )
