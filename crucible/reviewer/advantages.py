"""What the rules say for the better option."""

from collections.abc import Iterator

from crucible.claims import facts
from crucible.claims.claim import Claim, Fact
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.types import GHOST
from crucible.dex.view import Ask
from crucible.protocol.phrases import STATUSES
from crucible.reviewer.actors import Actor
from crucible.reviewer.grounds import (
    CLEARLY_MORE,
    FAIR,
    HARD,
    HEALTHY,
    PLAIN,
    SHRUGGED_OFF,
    SLIGHT,
    Contrast,
    Ground,
    claim_on,
    goes_first,
    natural_cure,
    of,
    threat,
    wall,
)
from crucible.reviewer.purposes import ailing_in, for_a_move, why_it_fails, work_of
from crucible.reviewer.scene import Scene, Use
from crucible.reviewer.timeline import raised, stages_text

_JOBS = (
    Purpose.SPIKES,
    Purpose.PHAZE,
    Purpose.HAZE,
    Purpose.CURE_TEAM,
    Purpose.STATUS,
    Purpose.SET_UP,
)


def advantages(contrast: Contrast) -> Iterator[Ground]:
    best, chosen = contrast.best, contrast.chosen
    if isinstance(best, Move):
        yield Ground(for_a_move(contrast.scene, best), weight=PLAIN)
        if best.is_attack:
            yield from _for_an_attack(contrast, best)
    elif isinstance(chosen, Actor) or chosen.name != "Baton Pass":  # That can bring it in too.
        yield from _for_a_switch(contrast, best)
        yield from _for_its_work(contrast, best)


def merit(contrast: Contrast) -> Claim | None:
    """What speaks for a switch that the judge does not like: it wins the exchange."""
    scene, chosen = contrast.scene, contrast.chosen
    if not isinstance(chosen, Actor) or not scene.worst(scene.foe, chosen):
        return None
    claim = threat(scene, chosen, scene.foe, "For the choice: ", is_hit_first=not contrast.is_free)
    return claim and claim.model_copy(update={"kind": "merits"})


def _for_an_attack(contrast: Contrast, move: Move) -> Iterator[Ground]:
    scene, chosen = contrast.scene, contrast.chosen
    user, foe = scene.active, scene.foe
    if scene.is_forestalled(user, move, foe):
        return
    for target in scene.foes:
        if not (strike := scene.strike(user, move, target)) or not strike.share:
            continue
        other = scene.strike(user, chosen, target) if isinstance(chosen, Move) else None
        is_harder = other and (strike.ko > other.ko or strike.toll > 1.2 * other.toll + SLIGHT)
        if other and not is_harder:
            continue
        beside = f", where {Use(user, other.move)} does {other.amount}" if other else ""
        grounds = [strike, other] if other else [strike]
        if target is not foe:
            if strike.is_dangerous or strike.share >= HARD:
                text = f"If {target} comes in, {strike}{beside}"
                if (ahead := scene.strike(user, move, foe)) and ahead.share <= CLEARLY_MORE:
                    text += f". That is a prediction, since it does {ahead.amount} to {foe}"
                    grounds.append(ahead)
                claim = claim_on("catches", text, *grounds)
                yield Ground(claim, of(target), target.seen.species)
        elif foe.has_substitute and strike.fact.low * 4 >= strike.fact.max_hp:
            shield = scene.stood(foe, f"{foe} has a Substitute", substitute=1)
            text = f"{strike}, enough to break its Substitute{beside}"
            yield Ground(claim_on("breaks", text, *grounds, shield), of(foe), "stays", FAIR)
        elif other or strike.is_dangerous or strike.share >= SHRUGGED_OFF:
            order, first = goes_first(scene, strike) if strike.ko else ("", [])
            kind, weight = "knocks_out" if strike.ko else "hits", SLIGHT + 2 * FAIR * strike.ko
            claim = claim_on(kind, f"{strike}{beside}{order}", *grounds, *first)
            yield Ground(claim, of(foe), "stays", weight)
    if move.name == "Pursuit" and (caught := scene.strike(user, move, foe, is_leaving=True)):
        claim = claim_on("pursues", f"If {foe} switches out, {caught}", caught)
        yield Ground(claim if caught.share >= SHRUGGED_OFF else None, of(foe), weight=SLIGHT)
    if isinstance(chosen, Move) and chosen.is_attack and move.accuracy > chosen.accuracy:
        strike, odds = scene.strike(user, move, foe), f"hits {chosen.accuracy}% of the time"
        fact = Fact.model_validate(
            {"kind": "accuracy", "text": f"{chosen.name} {odds}"}
            | {"move": chosen.name, "accuracy": chosen.accuracy}
        )
        if strike and strike.is_dangerous and not move.explodes:
            text = f"{strike}, and {chosen.name} only {odds}"
            yield Ground(claim_on("surer", text, strike, fact), of(foe), "stays", SLIGHT)


def _for_a_switch(contrast: Contrast, entering: Actor) -> Iterator[Ground]:
    scene, foe = contrast.scene, contrast.scene.foe
    claim = threat(scene, entering, foe, is_hit_first=not contrast.is_free)
    strike = scene.hardest(entering, foe)
    if claim and strike and strike.ko >= 1 / 2:  # The foe must leave, so no damage need show.
        yield Ground(claim, weight=PLAIN)
    else:
        yield Ground(claim, of(foe), weight=FAIR)
        figures = of(entering, contrast.left_in(contrast.chosen))
        yield Ground(wall(scene, entering), figures, weight=SLIGHT)
    bomb = next((move for move in entering.moves if move.explodes), None)
    if bomb and (blast := scene.strike(entering, bomb, foe)) and blast.ko:
        order, first = goes_first(scene, blast)
        text = f"{entering} can trade itself for {foe}: {blast}{order}"
        yield Ground(claim_on("threatens", text, blast, *first) if first else None, of(foe))
    for other in scene.foes if scene.view.ask is Ask.TURN else ():
        if other is not foe:
            claim = threat(scene, entering, other, f"If {other} comes in as well, ")
            yield Ground(claim, of(other), other.seen.species)
    if contrast.scene.view.ask is Ask.TURN and isinstance(contrast.chosen, Move):
        yield from _for_leaving(scene)


def _for_its_work(contrast: Contrast, entering: Actor) -> Iterator[Ground]:
    """The work that it can do once it is in, if the playouts show that work being done."""
    scene, foe = contrast.scene, contrast.scene.foe
    taken = scene.hardest(foe, entering)
    blows = 1 + (not contrast.is_free and not scene.outspeeds(entering, foe))  # Before it moves.
    is_able = entering.can_move and not (taken and taken.hits <= blows and foe.can_move)
    for move in entering.moves if is_able else ():
        purpose = purpose_of(move)
        if purpose is Purpose.PHAZE and not raised(foe.boosts):
            continue
        if move.name == "Rapid Spin":
            figures = [(entering.side, "Spikes")]
        elif purpose in _JOBS and not why_it_fails(scene, move, entering):
            figures = {
                Purpose.SPIKES: [(foe.side, "Spikes")],
                Purpose.STATUS: of(foe),
                Purpose.SET_UP: [(entering.side, "boosts")],
                Purpose.CURE_TEAM: of(*ailing_in(scene)),
            }.get(purpose, [(foe.side, "boosts")])
        else:
            continue
        is_urgent = purpose in (Purpose.PHAZE, Purpose.HAZE)
        yield Ground(work_of(scene, entering, move), figures, weight=FAIR if is_urgent else 0)
    if not foe.can_move and not contrast.is_free and not foe.knows("Sleep Talk"):
        asleep = scene.status_of(foe)
        text = f"{asleep.text}, so {entering} may well come in unharmed"
        yield Ground(claim_on("is_unhurried", text, asleep, scene.hp_of(entering)), weight=SLIGHT)
    if scene.view.weather is not Weather.SAND and foe.seen.is_hurt_by(Weather.SAND):
        calm = scene.stood(foe, "there is no sand", weather=scene.view.weather.value)
        text = f"{entering} brings sand, which costs {foe} as much each turn as Leftovers heals"
        claim = claim_on("brings_sand", text, facts.has(entering.member, "Sand Stream"), calm)
        yield Ground(claim, of(foe), weight=FAIR)
    if is_able:
        yield Ground(_intimidates(scene, entering), of(entering, contrast.left_in(contrast.chosen)))
    spin = foe.knows("Rapid Spin")
    if spin and foe.field.spikes and entering.seen.has_type(GHOST):
        text = f"{entering} blocks {foe}'s Rapid Spin, and keeps the Spikes down"
        blocked = scene.strike(foe, spin, entering)
        claim = claim_on("blocks_spin", text, blocked, scene.spikes_under(foe))
        yield Ground(claim, [(foe.side, "Spikes")], weight=SLIGHT)
    if entering.field.wish and entering.hp < HEALTHY:
        wish = scene.stood(entering, "a Wish comes true this turn", wish=1)
        text = f"{entering}, at {entering.hp}% HP, would be healed by the Wish"
        yield Ground(claim_on("is_wished", text, wish, scene.hp_of(entering)), of(entering))


def _intimidates(scene: Scene, entering: Actor) -> Claim | None:
    """A physical attacker, whose worst attack it can then take twice."""
    foe, strike = scene.foe, scene.worst(scene.foe, entering)
    if not strike or strike.move.special or strike.is_wearing or not foe.can_move:
        return None
    if strike.encounter.user.boosts.attack >= foe.boosts.get("atk", 0):
        return None
    text = f"{entering}'s Intimidate lowers {foe}'s Attack, and then its {Use(foe, strike.move)}"
    ability = facts.has(entering.member, "Intimidate")
    return claim_on("intimidates", f"{text} does {strike.amount} to {entering}", strike, ability)


def _for_leaving(scene: Scene) -> Iterator[Ground]:
    """What the Pokémon that is out is rid of, once it has left."""
    own, field = scene.active, scene.active.field
    status, drops = own.seen.status, {k: v for k, v in own.boosts.items() if v < 0}
    if status is not Status.NONE and own.has_natural_cure:
        fact = scene.stood(own, f"{own} is {STATUSES[status.value]}", status=status.value)
        text = f"{fact.text}, and its Natural Cure ends that when it leaves"
        claim = claim_on("sheds", text, fact, natural_cure(own))
        yield Ground(claim, of(own), weight=FAIR)
    burdens: list[tuple[object, str, dict[str, int]]] = [
        (
            field.perish_count,
            f"a perish count of {field.perish_count}",
            {"perish": field.perish_count},
        ),
        (field.seeded, "Leech Seed", {"seeded": 1}),
        (field.confused, "its confusion", {"confused": 1}),
        (drops and not raised(own.boosts), stages_text(drops), drops),
    ]
    for is_borne, burden, state in burdens:
        if is_borne:
            text = f"Switching rids {own} of {burden}"
            claim = claim_on("sheds", text, scene.stood(own, f"{own} has {burden}", **state))
            yield Ground(claim, of(own), weight=PLAIN if field.perish_count == 1 else SLIGHT)
