"""What the rules say against the choice that was made. `dangers` has what the foe can do to it."""

from collections.abc import Iterator
from dataclasses import replace

from crucible.claims import facts
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.types import GHOST
from crucible.reviewer.actors import Actor
from crucible.reviewer.dangers import dangers, from_the_bench
from crucible.reviewer.grounds import (
    CLEARLY_MORE,
    FAIR,
    HEALTHY,
    PLAIN,
    SHRUGGED_OFF,
    SLIGHT,
    Contrast,
    Figure,
    Ground,
    claim_on,
    of,
    prefaced,
)
from crucible.reviewer.purposes import ERASERS, has_other_work, why_it_fails
from crucible.reviewer.records import Stood
from crucible.reviewer.scene import Scene, Strike, Use
from crucible.reviewer.timeline import MOST_LAYERS, layers_text, raised, stages_text


def objections(contrast: Contrast) -> Iterator[Ground]:
    scene, chosen = contrast.scene, contrast.chosen
    if contrast.is_foe_gone:
        yield from from_the_bench(contrast)
    if not scene.foe.hp:
        return
    if contrast.is_exposed(chosen) and scene.foe.can_move:
        yield from dangers(contrast)
    if isinstance(chosen, Actor):
        yield from _against_a_switch(contrast, chosen)
    elif chosen.is_attack:
        yield from _against_an_attack(contrast, chosen)
    else:
        yield from _against_support(scene, chosen)
        yield from _undone_later(contrast, chosen)
        yield from _against_protect(contrast, chosen)
    could_act = isinstance(contrast.best, Actor) or contrast.best.name == "Sleep Talk"
    is_idle = isinstance(chosen, Move) and chosen.name != "Sleep Talk" and not scene.active.can_move
    if is_idle and could_act:
        fact = scene.status_of(scene.active)
        text = f"{fact.text}, and may not get to move"
        yield Ground(claim_on("cannot_move", text, fact), weight=FAIR)


def _against_a_switch(contrast: Contrast, entering: Actor) -> Iterator[Ground]:
    scene, stays = contrast.scene, isinstance(contrast.best, Move)
    active, foe, other = scene.active, scene.foe, contrast.left_in(contrast.best)
    trap, strike = facts.traps(foe.member, entering.member), scene.hardest(foe, entering)
    if trap and strike and strike.is_dangerous and not facts.traps(foe.member, other.member):
        claim = claim_on("is_trapped", f"{trap.text}. {strike}", trap, strike)
        yield Ground(claim, of(entering), weight=FAIR)
    if (layers := active.field.spikes) and entering.seen.is_grounded():
        text = f"{entering} comes in on {layers_text(layers)}"
        claim = claim_on("pays_spikes", text, scene.stood(entering, text, spikes=layers))
        if stays or not other.seen.is_grounded():
            yield Ground(claim, weight=float(layers) * SLIGHT)
    if stays and (boosts := raised(active.boosts)):
        fact = scene.boosts_of(active)
        text = f"Switching throws away {active}'s {stages_text(boosts)}"
        yield Ground(claim_on("gives_up", text, fact), [(active.side, "boosts")], weight=FAIR)
    if stays and active.has_substitute:
        fact = scene.substitute_of(active)
        text = f"Switching throws away {active}'s Substitute"
        yield Ground(claim_on("gives_up", text, fact), weight=FAIR)
    pursuit = foe.knows("Pursuit")
    if stays and pursuit and (caught := scene.strike(foe, pursuit, active, is_leaving=True)):
        claim = claim_on("is_pursued", f"As {active} leaves, {caught}", caught)
        yield Ground(claim if caught.toll >= SHRUGGED_OFF else None, of(active), pursuit)
    if not entering.can_move:
        fact = scene.status_of(entering)
        text = f"{fact.text}, so the foe may get free turns"
        yield Ground(claim_on("cannot_move", text, fact), weight=SLIGHT)
    elif (dealt := scene.hardest(entering, foe)) and dealt.share <= SHRUGGED_OFF:
        is_all_known = len(entering.sure) == len(entering.member.moves)
        if not dealt.is_dangerous:
            which = "hardest attack" if is_all_known else "hardest likely attack"
            text = (
                f"{entering}'s {which}, {Use(entering, dealt.move)}, does {dealt.amount} to {foe}"
            )
            yield from _gives_turns(contrast, text, dealt, is_busy=has_other_work(scene, entering))


def _against_an_attack(contrast: Contrast, move: Move) -> Iterator[Ground]:
    scene = contrast.scene
    user, foe = scene.active, scene.foe
    strike = scene.strike(user, move, foe)
    if move.explodes:
        fact = scene.hp_of(user)
        text = f"{move.name} gives up {user} at {user.hp}% HP"
        if strike and not strike.ko:
            text += f", and does {strike.amount} to {foe}"
            yield Ground(claim_on("explodes", text, fact, strike), of(user, foe), weight=FAIR)
        else:
            left = scene.hp_of(foe)
            text += f", at best for {foe} at {foe.hp}%"
            yield Ground(claim_on("explodes", text, fact, left), of(user, foe), weight=SLIGHT)
    elif strike and not strike.share:
        text = f"{strike}, so it pays only if {foe} leaves"
        yield Ground(claim_on("fails", text, strike), of(foe), "stays", FAIR)
    elif move.name == "Focus Punch" and not user.has_substitute and foe.can_move:
        fact = scene.stood(user, f"{user} has no Substitute", substitute=0)
        text = f"{fact.text}, so any hit from {scene.name(foe)} breaks its focus"
        yield Ground(claim_on("unfocused", text, fact), of(foe), "stays", SLIGHT)
    elif strike and strike.share <= SHRUGGED_OFF and not strike.is_dangerous:
        text = f"{user}'s {Use(user, move)} does {strike.amount} to {foe}"
        yield from _gives_turns(contrast, text, strike)
    if revenge := foe.knows("Destiny Bond") if strike and strike.ko else None:
        text = f"If {user} KOs {foe} after its Destiny Bond, {user} faints too"
        yield Ground(claim_on("is_bonded", text, Use(foe, revenge)), of(user))
    best = contrast.best
    if (protect := foe.knows("Protect", "Detect")) and not foe.would_protect_again(protect):
        text = f"If {scene.name(foe)} uses {protect.name}, {move.name} is wasted"
        claim = claim_on("is_blocked", text, Use(foe, protect))
        if protect in foe.usable and (isinstance(best, Actor) or not best.is_attack):
            figures = [*of(user, foe), (user.side, "boosts"), (foe.side, "Spikes")]
            yield Ground(claim if foe.can_move else None, figures, protect, is_common=True)
    is_tempting = strike and (strike.is_dangerous or strike.share > SHRUGGED_OFF)
    for other in (each for each in scene.foes if is_tempting and not each.is_out):
        if (wasted := scene.strike(user, move, other)) and wasted.share <= CLEARLY_MORE:
            text = f"If {other} comes in, {Use(user, move)} does {wasted.amount} to it"
            claim = None if wasted.is_dangerous else claim_on("is_walled", text, wasted)
            yield Ground(claim, [*of(user, other), (other.side, "boosts")], other.seen.species)


def _against_support(scene: Scene, move: Move) -> Iterator[Ground]:
    """Using a move that is no attack."""
    user, foe, purpose = scene.active, scene.foe, purpose_of(move)
    is_a_cure = purpose is Purpose.REST and user.seen.status is not Status.NONE
    if why := why_it_fails(scene, move):
        is_of_foe = purpose in (Purpose.STATUS, Purpose.LEECH_SEED) and "Clause" not in why.text
        unless = f" unless {foe} leaves" if is_of_foe else ""
        text = f"{move.name} fails{unless}: {why.text}"
        if not isinstance(why, Stood):
            text = f"{why.text}, so it pays only if {foe} leaves"
        yield Ground(claim_on("fails", text, why), weight=PLAIN)
    elif move.name == "Belly Drum" or (move.name == "Curse" and user.seen.has_type(GHOST)):
        text = f"{move.name} costs {user} half of its full HP, and it has {user.hp}%"
        yield Ground(claim_on("costs_hp", text, scene.hp_of(user)), of(user), weight=SLIGHT)
    elif purpose in (Purpose.RECOVER, Purpose.REST) and user.hp >= HEALTHY and not is_a_cure:
        text = f"{user} still has {user.hp}% HP, so {move.name} heals little"
        yield Ground(claim_on("needless", text, scene.hp_of(user)), weight=FAIR)
    elif purpose is Purpose.SET_UP and (eraser := foe.knows(*ERASERS)):
        text = f"{foe}'s {eraser.name} undoes what {move.name} gives"
        is_last = eraser.name != "Haze" and sum(each.hp > 0 for each in user.field.team) == 1
        if foe.can_move and eraser in foe.usable and not is_last:
            claim = claim_on("is_undone", text, Use(foe, eraser))
            yield Ground(claim, weight=FAIR if eraser in foe.sure else SLIGHT)
    elif purpose is Purpose.SUBSTITUTE and (strike := scene.hardest(foe, user)):
        if strike.fact.low * 4 >= strike.fact.max_hp and foe.can_move:
            text = f"Substitute costs a quarter of {user}'s HP, and one hit breaks it: {strike}"
            yield Ground(claim_on("is_broken", text, strike), of(user), "stays", SLIGHT)
    elif purpose is Purpose.PROTECT:
        for free in (
            each for each in foe.usable if purpose_of(each) in (Purpose.SET_UP, Purpose.SPIKES)
        ):
            text = f"{move.name} gives {foe} a free turn for {free.name}"
            figures = [(foe.side, "boosts"), (user.side, "Spikes")]
            yield Ground(claim_on("gives_turns", text, Use(foe, free)), figures, free)


def _undone_later(contrast: Contrast, move: Move) -> Iterator[Ground]:
    """Boosts, by a foe that comes in on them."""
    scene = contrast.scene
    if (
        purpose_of(move) is not Purpose.SET_UP
        or sum(each.hp > 0 for each in scene.view.me.team) < 2
    ):
        return
    for foe in (each for each in scene.foes if not each.is_out and each.can_move):
        if eraser := foe.knows(*ERASERS):
            text = f"If {foe} comes in, its {eraser.name} undoes what {move.name} gives"
            yield contrast.if_it_comes_in(foe, claim_on("is_undone", text, Use(foe, eraser)))


def _against_protect(contrast: Contrast, move: Move) -> Iterator[Ground]:
    """It changes nothing about the foe that is out, and nothing at all if that leaves."""
    scene = contrast.scene
    if purpose_of(move) is not Purpose.PROTECT:
        return
    is_put_off = isinstance(contrast.best, Actor) and not contrast.is_exposed(move)
    for ground in dangers(contrast) if is_put_off and scene.foe.can_move else ():
        claim = prefaced(f"{move.name} only puts off the danger.", ground.claim)
        yield replace(ground, claim=claim, is_common=True)
    for foe in (each for each in scene.foes if not each.is_out):
        text = f"If {scene.name(foe)} comes in, {move.name} is a wasted turn"
        claim = claim_on("gives_turns", text, scene.hp_of(foe))
        yield replace(contrast.if_it_comes_in(foe, claim), is_common=True)


def _gives_turns(
    contrast: Contrast, text: str, weak: Strike, *, is_busy: bool = False
) -> Iterator[Ground]:
    """A foe that is not threatened has time for its other moves. That is no fault of a choice if
    the better option is as weak."""
    scene, best, foe = contrast.scene, contrast.best, contrast.scene.foe
    if isinstance(best, Actor) or best.is_attack:
        other = contrast.strike_of(best)
        if not other or other.share < weak.share + CLEARLY_MORE:
            return
    if not is_busy:
        yield Ground(claim_on("is_weak", text, weak), of(foe), weight=SLIGHT)
    gains: dict[Purpose, Figure | None] = {
        Purpose.SET_UP: (foe.side, "boosts") if max(foe.boosts.values(), default=0) < 6 else None,
        Purpose.SPIKES: (1 - foe.side, "Spikes") if scene.view.me.spikes < MOST_LAYERS else None,
        Purpose.RECOVER: (foe.side, str(foe)),
    }
    for move in foe.usable if foe.can_move else ():
        if figure := gains.get(purpose_of(move)):
            free = f"{text}, which leaves it free to use {move.name}"
            claim = claim_on("gives_turns", free, weak, Use(foe, move))
            yield Ground(
                claim, {figure, *of(foe)}, weight=SLIGHT * (1.1 if move in foe.sure else 0)
            )
