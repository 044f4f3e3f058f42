"""What the game's rules say against a choice, and for a better one, by damage, Speed and traps.

Every Ground here is true of the position. Which of them is the real reason is for `reasons` to
measure, so each says what it would lead to. `purposes` has those of the moves that do no damage.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from crucible.claims import facts
from crucible.claims.claim import Claim, Fact
from crucible.dex.abilities import Ability
from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.species import Species
from crucible.dex.types import GRASS
from crucible.dex.view import Ask
from crucible.protocol.phrases import STATUSES
from crucible.reviewer.scene import Actor, Scene, Strike, Use, claim_on
from crucible.reviewer.timeline import layers_text, raised, stages_text

Option: TypeAlias = Move | Actor  # To use, or to switch to.
Figure: TypeAlias = tuple[int, str]  # A side, and one of its species, "Spikes" or "boosts".

PLAIN = 0.5  # The weight of a Ground that needs no measuring, in health bars.
FAIR = 0.1
SLIGHT = 0.03

SHRUGGED_OFF = 0.3  # Shares of full HP.
_CLEARLY_MORE = 0.12
_FELT = 0.2
HARD = 0.4
SPENT = 25  # HP, in hundredths, of a Pokémon that costs little to give up.
# These keep an attack from the Pokémon that uses them.
_SHIELDS = (Purpose.PROTECT, Purpose.SUBSTITUTE, Purpose.BATON_PASS, Purpose.ENDURE)


@dataclass(frozen=True)
class Ground:
    claim: Claim | None
    figures: Iterable[Figure] = ()  # In which the better option should come out ahead,
    reply: Move | Species | Literal["stays", "any"] = "any"  # when the foe does this.
    weight: float = 0.0  # Before that is measured. With none, only a measured gain lets it speak.


@dataclass(frozen=True)
class Contrast:
    scene: Scene
    chosen: Option
    best: Option

    @property
    def is_free(self) -> bool:
        """The foe does nothing in reply, as when a fainted Pokémon is replaced."""
        return self.scene.view.ask is Ask.REPLACEMENT

    def left_in(self, option: Option) -> Actor:
        return option if isinstance(option, Actor) else self.scene.active

    def is_exposed(self, option: Option) -> bool:
        if isinstance(option, Actor):
            return not option.has_substitute
        scene, is_shielded = self.scene, purpose_of(option) in _SHIELDS or option.explodes
        if option.name == "Baton Pass" and scene.outspeeds(scene.foe, scene.active):
            is_shielded = False
        return not is_shielded and not scene.active.has_substitute


def of(*actors: Actor) -> list[Figure]:
    return [(each.side, str(each)) for each in actors]


def against(contrast: Contrast) -> Iterator[Ground]:
    """What is wrong with the choice that was made."""
    scene, chosen = contrast.scene, contrast.chosen
    if contrast.is_exposed(chosen) and scene.foe.can_move:
        yield from _takes_more(contrast)
    if isinstance(chosen, Actor):
        yield from _against_a_switch(contrast, chosen)
    elif chosen.is_attack:
        yield from _against_an_attack(contrast, chosen)
    could_act = isinstance(contrast.best, Actor) or contrast.best.name == "Sleep Talk"
    is_idle = isinstance(chosen, Move) and chosen.name != "Sleep Talk" and not scene.active.can_move
    if is_idle and could_act:
        text = f"{scene.active} is {STATUSES[scene.active.seen.status.value]}"
        fact = scene.stood(scene.active, text, status=scene.active.seen.status.value)
        text += ", and may not get to move"
        yield Ground(claim_on("cannot_move", text, fact), weight=FAIR)


def for_an_attack(contrast: Contrast, move: Move) -> Iterator[Ground]:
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
                if (ahead := scene.strike(user, move, foe)) and ahead.share <= _CLEARLY_MORE:
                    text += f". That is a prediction, since it does {ahead.amount} to {foe}"
                    grounds.append(ahead)
                claim = claim_on("catches", text, *grounds)
                yield Ground(claim, of(target), target.seen.species)
        elif foe.has_substitute and strike.fact.low * 4 >= strike.fact.max_hp:
            shield = scene.stood(foe, f"{foe} has a Substitute", substitute=1)
            text = f"{strike}, enough to break its Substitute{beside}"
            yield Ground(claim_on("breaks", text, *grounds, shield), of(foe), "stays", FAIR)
        elif other or strike.is_dangerous or strike.share >= SHRUGGED_OFF:
            order, first = _goes_first(scene, strike) if strike.ko else ("", [])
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


def for_a_switch(contrast: Contrast, entering: Actor) -> Iterator[Ground]:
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
        order, first = _goes_first(scene, blast)
        text = f"{entering} can trade itself for {foe}: {blast}{order}"
        yield Ground(claim_on("threatens", text, blast, *first) if first else None, of(foe))
    for other in scene.foes if scene.view.ask is Ask.TURN else ():
        if other is not foe:
            claim = threat(scene, entering, other, f"If {other} comes in as well, ")
            yield Ground(claim, of(other), other.seen.species)
    if contrast.scene.view.ask is Ask.TURN and isinstance(contrast.chosen, Move):
        yield from _for_leaving(scene)


def threat(
    scene: Scene, user: Actor, target: Actor, opening: str = "", *, is_hit_first: bool = False
) -> Claim | None:
    """That it hits hard, and may trap or outspeed the target too. It must win the exchange, even if
    it `is_hit_first` as it comes in."""
    strike = scene.hardest(user, target)
    if not strike or not user.can_move or target.has_substitute:
        return None
    trap = facts.traps(user.member, target.member)
    if not (strike.is_dangerous or strike.share >= (SHRUGGED_OFF if trap else HARD)):
        return None
    order, first = _goes_first(scene, strike)
    answer = scene.hardest(target, user) if target.can_move else None
    blows = strike.hits - bool(first) + is_hit_first - user.has_substitute  # That it must take.
    if scene.is_forestalled(user, strike.move, target) or (answer and answer.hits <= blows):
        return None
    if trap:
        text = f"{opening}{trap.text}. {strike}{order}"
        return claim_on("traps", text, trap, strike, *first)
    return claim_on("threatens", f"{opening}{strike}{order}", strike, *first)


def wall(scene: Scene, own: Actor) -> Claim | None:
    """That the foe can do little to it."""
    foe = scene.foe
    strike = scene.worst(foe, own)
    if not strike or strike.share > SHRUGGED_OFF or strike.is_wearing:
        return None
    if foe.lock:
        fact = scene.stood(foe, f"{foe} last used {foe.lock.name}", last_move=foe.lock.name)
        text = f"{foe} is locked into {foe.lock.name}, which does {strike.amount} to {own}"
        return claim_on("walls", text, strike, fact)
    spared = next((m.name for m in foe.moves if m.explodes or m.name == "Focus Punch"), "")
    others = (scene.strike(foe, m, own) for m in foe.moves if not m.explodes and m.name != spared)
    if any(each and each.share > strike.share for each in others):
        return None
    text = (
        f"{own} takes {strike.amount} from {Use(foe, strike.move)}, the hardest attack that "
        f"{foe} is likely to have{f' short of {spared}' if spared else ''}"
    )
    return claim_on("walls", text, strike)


def is_vouched_for(scene: Scene, chosen: Option) -> bool:
    """It switches into a move that the foe is locked into, and which cannot touch it."""
    foe = scene.foe
    if not isinstance(chosen, Actor) or not foe.lock or facts.traps(foe.member, chosen.member):
        return False
    strike = scene.strike(foe, foe.lock, chosen)
    return strike is not None and not strike.share


def is_a_prediction(scene: Scene, option: Option) -> bool:
    """An attack that cannot touch the foe that is out, and so pays only if that leaves."""
    strike = isinstance(option, Move) and scene.strike(scene.active, option, scene.foe)
    return isinstance(strike, Strike) and not strike.share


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
        if foe.can_move and strike.is_dangerous and not (taken and _is_milder(strike, taken)):
            return claim_on("risks", f"It has a risk: {strike}", strike)
    return None


def merit(contrast: Contrast) -> Claim | None:
    """What speaks for a switch that the judge does not like: it wins the exchange."""
    scene, chosen = contrast.scene, contrast.chosen
    if not isinstance(chosen, Actor) or not scene.worst(scene.foe, chosen):
        return None
    claim = threat(scene, chosen, scene.foe, "For the choice: ", is_hit_first=not contrast.is_free)
    return claim and claim.model_copy(update={"kind": "merits"})


def _goes_first(scene: Scene, strike: Strike) -> tuple[str, list[Fact]]:
    """Words to follow the Strike's, and their facts."""
    user, target = strike.user, strike.target
    quicker = (move for move in target.feared if move.priority > strike.move.priority)
    if any((each := scene.strike(target, move, user)) and each.ko for move in quicker):
        return "", []
    faster = scene.outspeeds(user, target)
    if faster and strike.move.priority >= 0 and strike.move.name != "Focus Punch":
        return f". {faster.text}", [faster]
    if strike.move.priority > max(
        [0, *(each.priority for each in target.feared if each.is_attack)]
    ):
        text = f"{strike.move.name} has priority"
        fields = {"kind": "priority", "text": text, "move": strike.move.name}
        return f". {text}", [Fact.model_validate(fields)]
    return "", []


def _takes_more(contrast: Contrast) -> Iterator[Ground]:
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
        order, first = _goes_first(scene, strike) if is_in_a_race else ("", [])
        if isinstance(contrast.chosen, Move) and contrast.chosen.priority > 0:
            order, first = "", []
        weight = FAIR * (strike.toll + strike.ko) * (1 if move in foe.sure else 0.5)
        if move.explodes:  # It is seldom used at once.
            weight = 0
        other = scene.strike(foe, move, spared) if spared is not hurt else None
        is_shielded = spared is not hurt and not contrast.is_exposed(contrast.best)
        if other and _is_milder(other, strike):
            claim = _spared(strike, other, worst, order, first) if is_known else None
            yield Ground(claim, of(hurt, spared), reply, weight)
        elif other and spared.hp <= SPENT < hurt.hp and strike.toll >= SHRUGGED_OFF and other.ko:
            spent = scene.stood(spared, f"{spared} has {spared.hp}% HP", hp=spared.hp)
            text = f"{strike}. {spared}, at {spared.hp}%, costs less to give up"
            yield Ground(claim_on("spares", text, strike, spent), of(hurt, spared), reply, weight)
        elif strike.is_dangerous and (is_shielded or spared is hurt):
            yield from _no_time(contrast, strike, order, first)


def _is_milder(other: Strike, strike: Strike) -> bool:
    """Both of a target's full HP, and of what it has left."""
    if other.ko or strike.ko:
        return not other.ko
    is_less_of_the_rest = other.toll / other.hp_left <= strike.toll / strike.hp_left - _CLEARLY_MORE
    return is_less_of_the_rest and strike.toll >= other.toll + _CLEARLY_MORE


def _spared(
    strike: Strike, other: Strike, worst: Strike | None, order: str, first: list[Fact]
) -> Claim | None:
    """That one move does less to the better option. It must take less from the foe's `worst` for
    it too, and the sentence gives that, if it is another move."""
    if not strike.ko or other.share <= min(strike.share - _CLEARLY_MORE, 1 / 2):
        text = f"{strike}, but {other.amount} to {other.target}"
        text += ", which is still a 2HKO" if other.is_dangerous else ""
    else:
        text = f"{strike}, while {other.target} would survive it"
    if not worst or worst.share <= other.share:
        return claim_on("takes_more", f"{text}{order}", strike, other, *first)
    if not _is_milder(worst, strike):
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
    return claim_on("ails", text, use, bad, _natural_cure(spared))


def _seeds(scene: Scene, use: Use, hurt: Actor, spared: Actor) -> Claim | None:
    is_open = not (hurt.seen.has_type(GRASS) or (hurt.is_out and hurt.field.seeded))
    if not is_open or not spared.seen.has_type(GRASS) or spared.is_altered:
        return None
    clean = scene.stood(hurt, f"{hurt} is not seeded", seeded=0)
    grass = scene.stood(spared, f"{spared} is a Grass type", type="Grass")
    foe = f"the opposing {use.user}" if str(use.user) in (str(hurt), str(spared)) else use.user
    text = f"{foe}'s {use} can seed {hurt}, but not {spared}, a Grass type"
    return claim_on("ails", text, use, clean, grass)


def _natural_cure(own: Actor) -> Fact | None:
    return facts.has(own.member, Ability.NATURAL_CURE.value)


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
        fact = scene.stood(active, f"{active} has {stages_text(boosts)}", **boosts)
        text = f"Switching throws away {active}'s {stages_text(boosts)}"
        yield Ground(claim_on("gives_up", text, fact), [(active.side, "boosts")], weight=FAIR)
    if stays and active.has_substitute:
        fact = scene.stood(active, f"{active} has a Substitute", substitute=1)
        text = f"Switching throws away {active}'s Substitute"
        yield Ground(claim_on("gives_up", text, fact), weight=FAIR)
    pursuit = foe.knows("Pursuit")
    if stays and pursuit and (caught := scene.strike(foe, pursuit, active, is_leaving=True)):
        claim = claim_on("is_pursued", f"As {active} leaves, {caught}", caught)
        yield Ground(claim if caught.toll >= SHRUGGED_OFF else None, of(active), pursuit)
    if not entering.can_move:
        text = f"{entering} is {STATUSES[entering.seen.status.value]}"
        fact = scene.stood(entering, text, status=entering.seen.status.value)
        yield Ground(
            claim_on("cannot_move", f"{text}, so the foe may get free turns", fact), weight=SLIGHT
        )
    elif (dealt := scene.hardest(entering, foe)) and dealt.share <= SHRUGGED_OFF:
        is_all_known = len(entering.sure) == len(entering.member.moves)
        if not dealt.is_dangerous:
            which = "hardest attack" if is_all_known else "hardest likely attack"
            text = (
                f"{entering}'s {which}, {Use(entering, dealt.move)}, does {dealt.amount} to {foe}"
            )
            yield from _gives_turns(contrast, text, dealt)


def _against_an_attack(contrast: Contrast, move: Move) -> Iterator[Ground]:
    scene = contrast.scene
    user, foe = scene.active, scene.foe
    strike = scene.strike(user, move, foe)
    if move.explodes:
        fact = scene.stood(user, f"{user} has {user.hp}% HP", hp=user.hp)
        text = f"{move.name} gives up {user} at {user.hp}% HP"
        if strike and not strike.ko:
            text += f", and does {strike.amount} to {foe}"
            yield Ground(claim_on("explodes", text, fact, strike), of(user, foe), weight=FAIR)
        else:
            left = scene.stood(foe, f"{foe} has {foe.hp}% HP", hp=foe.hp)
            text += f", at best for {foe} at {foe.hp}%"
            yield Ground(claim_on("explodes", text, fact, left), of(user, foe), weight=SLIGHT)
    elif strike and not strike.share:
        text = f"{strike}, so it pays only if {foe} leaves"
        yield Ground(claim_on("fails", text, strike), of(foe), "stays", FAIR)
    elif move.name == "Focus Punch" and not user.has_substitute and foe.can_move:
        fact = scene.stood(user, f"{user} has no Substitute", substitute=0)
        text = f"{fact.text}, so any hit from {foe} breaks its focus"
        yield Ground(claim_on("unfocused", text, fact), of(foe), "stays", SLIGHT)
    elif strike and strike.share <= SHRUGGED_OFF and not strike.is_dangerous:
        text = f"{user}'s {Use(user, move)} does {strike.amount} to {foe}"
        yield from _gives_turns(contrast, text, strike)
    if revenge := foe.knows("Destiny Bond") if strike and strike.ko else None:
        text = f"If {user} KOs {foe} after its Destiny Bond, {user} faints too"
        yield Ground(claim_on("is_bonded", text, Use(foe, revenge)), of(user))
    is_tempting = strike and (strike.is_dangerous or strike.share > SHRUGGED_OFF)
    for other in (each for each in scene.foes if is_tempting and not each.is_out):
        if (wasted := scene.strike(user, move, other)) and wasted.share <= _CLEARLY_MORE:
            text = f"If {other} comes in, {Use(user, move)} does {wasted.amount} to it"
            claim = None if wasted.is_dangerous else claim_on("is_walled", text, wasted)
            yield Ground(claim, [*of(user, other), (other.side, "boosts")], other.seen.species)


def _gives_turns(contrast: Contrast, text: str, weak: Strike) -> Iterator[Ground]:
    """A foe that is not threatened has time for its other moves. That is no fault of a choice if
    the better option is as weak."""
    scene, best, foe = contrast.scene, contrast.best, contrast.scene.foe
    if isinstance(best, Actor) or best.is_attack:
        other = (
            scene.hardest(best, foe)
            if isinstance(best, Actor)
            else scene.strike(scene.active, best, foe)
        )
        if not other or other.share < weak.share + _CLEARLY_MORE:
            return
    yield Ground(claim_on("is_weak", text, weak), of(foe), weight=SLIGHT)
    gains: dict[Purpose, Figure | None] = {
        Purpose.SET_UP: (foe.side, "boosts") if max(foe.boosts.values(), default=0) < 6 else None,
        Purpose.SPIKES: (1 - foe.side, "Spikes") if scene.view.me.spikes < 3 else None,
        Purpose.RECOVER: (foe.side, str(foe)),
    }
    for move in foe.usable if foe.can_move else ():
        if figure := gains.get(purpose_of(move)):
            free = f"{text}, which leaves it free to use {move.name}"
            claim = claim_on("gives_turns", free, weak, Use(foe, move))
            yield Ground(
                claim, {figure, *of(foe)}, weight=SLIGHT * (1.1 if move in foe.sure else 0)
            )


def _for_leaving(scene: Scene) -> Iterator[Ground]:
    """What the Pokémon that is out is rid of, once it has left."""
    own, field = scene.active, scene.active.field
    status, drops = own.seen.status, {k: v for k, v in own.boosts.items() if v < 0}
    if status is not Status.NONE and own.has_natural_cure:
        fact = scene.stood(own, f"{own} is {STATUSES[status.value]}", status=status.value)
        text = f"{fact.text}, and its Natural Cure ends that when it leaves"
        claim = claim_on("sheds", text, fact, _natural_cure(own))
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
