"""What the rules say for the better option."""

from collections.abc import Iterator

from crucible.claims import facts
from crucible.claims.claim import Claim, Fact
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.types import GHOST
from crucible.dex.view import Ask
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
    Figure,
    Ground,
    claim_on,
    goes_first,
    is_harder,
    natural_cure,
    of,
    prefaced,
    threat,
    wall,
)
from crucible.reviewer.purposes import ailing_in, for_a_move, has_other_work, why_it_fails, work_of
from crucible.reviewer.scene import Scene, Strike, Use
from crucible.reviewer.timeline import raised, stages_text

_IDLE = (Purpose.PROTECT, Purpose.RECOVER, Purpose.REST)
_ERASING = (Purpose.PHAZE, Purpose.HAZE, Purpose.PERISH_SONG)


def advantages(contrast: Contrast) -> Iterator[Ground]:
    best, chosen = contrast.best, contrast.chosen
    if contrast.is_foe_gone:
        yield from _against_the_bench(contrast, "comes in next")
    if not contrast.scene.foe.hp:
        return
    yield from _revenges(contrast)
    if isinstance(best, Move):
        yield Ground(for_a_move(contrast.scene, best), weight=PLAIN)
        yield from _if_it_gets_to_move(contrast, best)
        if best.is_attack:
            yield from _for_an_attack(contrast, best)
    elif isinstance(chosen, Actor) or chosen.name != "Baton Pass":  # That can bring it in too.
        yield from _for_a_switch(contrast, best)
        yield from _for_its_work(contrast, best)


def merit(contrast: Contrast) -> Claim | None:
    """What speaks for a choice that the judge does not like: it KOs, or it wins the exchange."""
    scene, chosen = contrast.scene, contrast.chosen
    if isinstance(chosen, Move):
        strike = contrast.strike_of(chosen)
        is_sound = not (chosen.explodes or scene.is_forestalled(scene.active, chosen, scene.foe))
        is_a_ko = strike and strike.ko >= 1 / 2 and is_sound
        return claim_on("merits", f"For the choice: {strike}", strike) if is_a_ko else None
    if not scene.worst(scene.foe, chosen):
        return None
    opening, is_hit_first = "For the choice: ", not contrast.is_free
    return threat(scene, chosen, scene.foe, opening, kind="merits", is_hit_first=is_hit_first)


def _if_it_gets_to_move(contrast: Contrast, move: Move) -> Iterator[Ground]:
    """The work of a move whose user the foe could KO first, if the playouts show it being done."""
    scene, user = contrast.scene, contrast.scene.active
    if scene.is_forestalled(user, move, scene.foe) and not why_it_fails(scene, move):
        opening = f"It pays only if the foe does not KO {user} first."
        claim = prefaced(opening, work_of(scene, user, move))
        yield Ground(claim, _gained_by(contrast, user, move), is_common=True)


def _for_an_attack(contrast: Contrast, move: Move) -> Iterator[Ground]:
    scene, chosen = contrast.scene, contrast.chosen
    user, foe = scene.active, scene.foe
    if scene.is_forestalled(user, move, foe):
        return
    for target in scene.foes:
        if not (strike := scene.strike(user, move, target)) or not strike.share:
            continue
        other = scene.strike(user, chosen, target) if isinstance(chosen, Move) else None
        if other and not is_harder(strike, other):
            continue
        beside = f", where {Use(user, other.move)} does {other.amount}" if other else ""
        grounds = [strike, other] if other else [strike]
        if target is not foe:
            if _is_worth_predicting(contrast, strike, other):
                text = f"If {target} comes in, {strike}{beside}"
                if (ahead := scene.strike(user, move, foe)) and ahead.share <= CLEARLY_MORE:
                    text += f". That is a prediction, since it does {ahead.amount} to {foe}"
                    grounds.append(ahead)
                claim = claim_on("catches", text, *grounds)
                yield contrast.if_it_comes_in(target, claim, target)
        elif foe.has_substitute and strike.fact.low * 4 >= strike.fact.max_hp:
            shield = scene.substitute_of(foe)
            text = f"{strike}, enough to break its Substitute{beside}"
            yield Ground(claim_on("breaks", text, *grounds, shield), of(foe), "stays", FAIR)
        elif other or strike.is_dangerous or strike.share >= SHRUGGED_OFF:
            order, first = goes_first(scene, strike) if strike.ko else ("", [])
            kind, weight = "knocks_out" if strike.ko else "hits", SLIGHT + 2 * FAIR * strike.ko
            claim = claim_on(kind, f"{strike}{beside}{order}", *grounds, *first)
            yield Ground(claim, of(foe), "stays", weight)
        elif strike.share >= CLEARLY_MORE and not foe.has_substitute:
            idle = chosen.name if isinstance(chosen, Move) else "a switch"
            claim = claim_on("chips", f"{strike}, where {idle} does no damage", strike)
            is_idle = isinstance(chosen, Actor) or not chosen.is_attack
            yield Ground(claim if is_idle else None, of(foe), is_common=True)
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


def _is_worth_predicting(contrast: Contrast, catch: Strike, by_the_choice: Strike | None) -> bool:
    """Not if the attack has a likely KO in front of it, which the choice lacks. Nor does a healthy
    foe walk into a KO of the attacker's own type, unless there is another attack to expect."""
    ahead, other = contrast.strike_of(catch.move), contrast.strike_of(contrast.chosen)
    if ahead and ahead.ko >= 1 / 2 and not (other and other.ko):
        return False
    is_obvious = catch.user.seen.has_type(catch.move.type) and not by_the_choice
    if is_obvious and catch.ko == 1 and catch.target.hp >= HEALTHY:
        return False
    return catch.is_dangerous or catch.share >= HARD


def _for_a_switch(contrast: Contrast, entering: Actor) -> Iterator[Ground]:
    scene, foe = contrast.scene, contrast.scene.foe
    claim = threat(scene, entering, foe, is_hit_first=not contrast.is_free)
    strike, is_matched = scene.hardest(entering, foe), _does_as_much(contrast, entering)
    if claim and strike and strike.ko >= 1 / 2 and not is_matched:
        yield Ground(claim, weight=PLAIN)  # The foe must leave, so no damage need show.
    else:
        yield Ground(claim, of(foe), weight=0 if is_matched else FAIR, is_common=is_matched)
        figures = of(entering, contrast.left_in(contrast.chosen))
        yield Ground(wall(scene, entering), figures, weight=SLIGHT)
    yield from _hits_harder(contrast, entering)
    bomb = next((move for move in entering.moves if move.explodes), None)
    if bomb and (blast := scene.strike(entering, bomb, foe)) and blast.ko:
        order, first = goes_first(scene, blast)
        text = f"{entering} can trade itself for {scene.name(foe)}: {blast}{order}"
        if first or _gets_to_move(contrast, entering):
            yield Ground(claim_on("threatens", text, blast, *first), of(foe), is_common=not first)
    if scene.view.ask is Ask.TURN:
        yield from _against_the_bench(contrast, "comes in as well")
    if scene.view.ask is Ask.TURN and isinstance(contrast.chosen, Move):
        yield from _for_leaving(scene, entering)


def _does_as_much(contrast: Contrast, entering: Actor) -> bool:
    """Whether the choice threatens the foe as much as that Pokémon would."""
    scene, chosen = contrast.scene, contrast.chosen
    strike, other = contrast.strike_of(entering), contrast.strike_of(chosen)
    if not strike or not other or is_harder(strike, other) or other.move.explodes:
        return False
    if facts.traps(entering.member, scene.foe.member):
        return False
    if isinstance(chosen, Move):
        return not scene.is_forestalled(scene.active, chosen, scene.foe)
    is_as_quick = goes_first(scene, other)[1] or not goes_first(scene, strike)[1]
    return bool(is_as_quick and threat(scene, chosen, scene.foe, is_hit_first=not contrast.is_free))


def _hits_harder(contrast: Contrast, entering: Actor) -> Iterator[Ground]:
    """Than the choice does, though it may not win the exchange."""
    scene, foe = contrast.scene, contrast.scene.foe
    strike, other = contrast.strike_of(entering), contrast.strike_of(contrast.chosen)
    if not strike or not other or foe.has_substitute:
        return
    if isinstance(contrast.chosen, Actor) and has_other_work(scene, contrast.chosen):
        return
    if strike.toll < other.toll + CLEARLY_MORE and strike.ko < other.ko + 1 / 2:
        return
    if entering.can_move and not scene.is_forestalled(entering, strike.move, foe):
        text = f"{strike}, where {other.user}'s {Use(other.user, other.move)} does {other.amount}"
        order, first = goes_first(scene, strike) if strike.ko else ("", [])
        figures = [*of(foe), (entering.side, "boosts")] if entering.is_passed_to else of(foe)
        claim = claim_on("outhits", f"{text}{order}", strike, other, *first)
        yield Ground(claim, figures, is_common=True)


def _against_the_bench(contrast: Contrast, arrives: str) -> Iterator[Ground]:
    scene, entering = contrast.scene, contrast.left_in(contrast.best)
    for other in (each for each in scene.foes if not each.is_out):
        claim = threat(scene, entering, other, f"If {other} {arrives}, ")
        yield contrast.if_it_comes_in(other, claim, other)


def _revenges(contrast: Contrast) -> Iterator[Ground]:
    """The better option may cost a Pokémon, but then a teammate comes in with no hit to take."""
    scene, foe, fallen = contrast.scene, contrast.scene.foe, contrast.left_in(contrast.best)
    taken = scene.hardest(foe, fallen)
    if not (taken and taken.ko >= 1 / 2 and foe.can_move and contrast.is_exposed(contrast.best)):
        return
    others = (each for each in scene.ours if each is not fallen and not each.is_out)
    for own in (each for each in others if not (contrast.is_free and each is contrast.chosen)):
        if (strike := scene.hardest(own, foe)) and strike.ko >= 1 / 2 and not own.is_passed_to:
            opening = f"{taken}, but then {own} comes in for free. "
            claim = threat(scene, own, foe, opening, taken, kind="revenges")
            yield Ground(claim, of(foe, own, fallen), is_common=True)


def _gets_to_move(contrast: Contrast, entering: Actor) -> bool:
    scene, foe = contrast.scene, contrast.scene.foe
    taken = scene.hardest(foe, entering)
    is_first = scene.outspeeds(entering, foe) and not (taken and taken.move.priority > 0)
    blows = (not contrast.is_free) + (not is_first)  # Before it moves.
    return entering.can_move and not (taken and taken.hits <= blows and foe.can_move)


def _for_its_work(contrast: Contrast, entering: Actor) -> Iterator[Ground]:
    """The work that it can do once it is in, if the playouts show that work being done."""
    scene, foe = contrast.scene, contrast.scene.foe
    is_able = _gets_to_move(contrast, entering)
    for move in (*entering.moves, *entering.rumoured) if entering.can_move else ():
        figures, purpose = _gained_by(contrast, entering, move), purpose_of(move)
        is_in_time = is_able or (purpose is Purpose.PROTECT and contrast.is_free)
        if not figures or not is_in_time or why_it_fails(scene, move, entering):
            continue
        is_urgent = purpose in _ERASING and bool(raised(foe.boosts))
        is_common = move not in entering.moves or purpose in _IDLE
        claim = work_of(scene, entering, move)
        yield Ground(claim, figures, weight=FAIR if is_urgent else 0, is_common=is_common)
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
    for spinner in scene.foes if foe.field.spikes and entering.seen.has_type(GHOST) else ():
        if spin := spinner.knows("Rapid Spin"):
            text = f"{entering} blocks {spinner}'s Rapid Spin, and keeps the Spikes down"
            blocked = scene.strike(spinner, spin, entering)
            claim = claim_on("blocks_spin", text, blocked, scene.spikes_under(foe))
            yield Ground(claim, [(foe.side, "Spikes")], weight=SLIGHT, is_common=spinner is not foe)
    if entering.field.wish and entering.hp < HEALTHY:
        wish = scene.stood(entering, "a Wish comes true this turn", wish=1)
        text = f"{entering}, at {entering.hp}% HP, would be healed by the Wish"
        yield Ground(claim_on("is_wished", text, wish, scene.hp_of(entering)), of(entering))


def _gained_by(contrast: Contrast, entering: Actor, move: Move) -> list[Figure]:
    """What would show that a Pokémon came in to use the move. Empty if none comes in for that."""
    scene, foe = contrast.scene, contrast.scene.foe
    match purpose_of(move):
        case Purpose.ATTACK if move.name == "Rapid Spin":
            return [(entering.side, "Spikes")]
        case Purpose.SPIKES:
            return [(foe.side, "Spikes")]
        case Purpose.STATUS | Purpose.LEECH_SEED | Purpose.COUNTER:
            return of(foe)
        case Purpose.SET_UP:
            return [(entering.side, "boosts")]
        case purpose if purpose in _ERASING:
            return [(foe.side, "boosts")]
        case Purpose.CURE_TEAM:
            return of(*ailing_in(scene))
        case Purpose.RECOVER | Purpose.REST if entering.hp <= HEALTHY:
            return of(entering)
        case Purpose.PROTECT if foe.seen.status is Status.TOXIC:
            return of(foe, entering, contrast.left_in(contrast.chosen))
    return []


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


def _for_leaving(scene: Scene, entering: Actor) -> Iterator[Ground]:
    """What the Pokémon that is out is rid of, once it has left."""
    own, field = scene.active, scene.active.field
    status, drops = own.seen.status, {k: v for k, v in own.boosts.items() if v < 0}
    if status is not Status.NONE and own.has_natural_cure:
        fact = scene.status_of(own)
        text = f"{fact.text}, and its Natural Cure ends that when it leaves"
        claim = claim_on("sheds", text, fact, natural_cure(own))
        yield Ground(claim, of(own), weight=FAIR)
    elif status is Status.TOXIC:
        fact = scene.status_of(own)
        text = f"{fact.text}, and loses more HP with each turn that it stays in"
        yield Ground(claim_on("sheds", text, fact), of(own, entering), is_common=True)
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
