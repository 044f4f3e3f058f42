"""Grounds that come from what a move is for: when Spikes, Roar or Recover has work to do, and when
it fails."""

from collections.abc import Iterator
from dataclasses import replace

from crucible.claims import facts
from crucible.claims.claim import Claim, Fact
from crucible.counters import boosts_of
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.stats import MAX_STAGE
from crucible.dex.types import GHOST, GRASS
from crucible.protocol.phrases import STATUSES
from crucible.reviewer import grounds
from crucible.reviewer.grounds import FAIR, PLAIN, SLIGHT, Contrast, Ground, of
from crucible.reviewer.records import Stood
from crucible.reviewer.scene import Actor, Scene, Use, claim_on
from crucible.reviewer.timeline import layers_text, raised, stages_text
from crucible.util.text import listed

_MOST_SPIKES = 3
_HEALTHY = 75  # HP, in hundredths.
_SUBSTITUTE = 25
_HEALS = (Purpose.RECOVER, Purpose.REST, Purpose.WISH, Purpose.PAIN_SPLIT)
_ERASERS = ("Roar", "Whirlwind", "Haze")
_DRAINING = (Status.TOXIC, Status.POISON, Status.BURN)
_JOBS = (
    Purpose.SPIKES,
    Purpose.PHAZE,
    Purpose.HAZE,
    Purpose.CURE_TEAM,
    Purpose.STATUS,
    Purpose.SET_UP,
)


def against(scene: Scene, move: Move) -> Iterator[Ground]:
    """Using a move that is no attack."""
    user, foe, purpose = scene.active, scene.foe, purpose_of(move)
    is_a_cure = purpose is Purpose.REST and user.seen.status is not Status.NONE
    if why := _why_it_fails(scene, move):
        is_of_foe = purpose in (Purpose.STATUS, Purpose.LEECH_SEED) and "Clause" not in why.text
        unless = f" unless {foe} leaves" if is_of_foe else ""
        text = f"{move.name} fails{unless}: {why.text}"
        if not isinstance(why, Stood):
            text = f"{why.text}, so it pays only if {foe} leaves"
        yield Ground(claim_on("fails", text, why), weight=PLAIN)
    elif move.name == "Belly Drum" or (move.name == "Curse" and user.seen.has_type(GHOST)):
        text = f"{move.name} costs {user} half of its full HP, and it has {user.hp}%"
        yield Ground(claim_on("costs_hp", text, _hp(scene, user)), of(user), weight=SLIGHT)
    elif purpose in (Purpose.RECOVER, Purpose.REST) and user.hp >= _HEALTHY and not is_a_cure:
        text = f"{user} still has {user.hp}% HP, so {move.name} heals little"
        yield Ground(claim_on("needless", text, _hp(scene, user)), weight=FAIR)
    elif purpose is Purpose.SET_UP and (eraser := foe.knows(*_ERASERS)):
        text = f"{foe}'s {eraser.name} undoes what {move.name} gives"
        is_last = eraser.name != "Haze" and sum(each.hp > 0 for each in user.field.team) == 1
        if foe.can_move and not is_last:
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


def for_a_move(scene: Scene, move: Move) -> Claim | None:
    """The work that it would do for the Pokémon that is out."""
    if _why_it_fails(scene, move) or scene.is_forestalled(scene.active, move, scene.foe):
        return None
    return _work_of(scene, scene.active, move)


def has_other_work(scene: Scene, entering: Actor) -> bool:
    """Such as Spikes to lay, so that it is no fault if its attacks are weak."""
    return any(
        not _why_it_fails(scene, move, entering) and _work_of(scene, entering, move)
        for move in entering.moves
        if purpose_of(move) in (Purpose.SPIKES, Purpose.STATUS) or move.name == "Rapid Spin"
    )


def for_a_switch(contrast: Contrast, entering: Actor) -> Iterator[Ground]:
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
        elif purpose in _JOBS and not _why_it_fails(scene, move, entering):
            figures = {
                Purpose.SPIKES: [(foe.side, "Spikes")],
                Purpose.STATUS: of(foe),
                Purpose.SET_UP: [(entering.side, "boosts")],
                Purpose.CURE_TEAM: of(*_ailing(scene)),
            }.get(purpose, [(foe.side, "boosts")])
        else:
            continue
        is_urgent = purpose in (Purpose.PHAZE, Purpose.HAZE)
        yield Ground(_work_of(scene, entering, move), figures, weight=FAIR if is_urgent else 0)
    if not foe.can_move and not contrast.is_free and not foe.knows("Sleep Talk"):
        asleep = _status(scene, foe)
        text = f"{asleep.text}, so {entering} may well come in unharmed"
        yield Ground(claim_on("is_unhurried", text, asleep, _hp(scene, entering)), weight=SLIGHT)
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
        claim = claim_on("blocks_spin", text, blocked, _spikes(scene, foe))
        yield Ground(claim, [(foe.side, "Spikes")], weight=SLIGHT)
    if entering.field.wish and entering.hp < _HEALTHY:
        wish = scene.stood(entering, "a Wish comes true this turn", wish=1)
        text = f"{entering}, at {entering.hp}% HP, would be healed by the Wish"
        yield Ground(claim_on("is_wished", text, wish, _hp(scene, entering)), of(entering))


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


def _work_of(scene: Scene, user: Actor, move: Move) -> Claim | None:
    """What the move would do here, if that is anything that a fact can show."""
    foe, use, name = scene.foe, Use(user, move), f"{user}'s {move.name}"
    match purpose_of(move):
        case Purpose.STATUS:
            return _afflict(scene, user, move)
        case Purpose.SET_UP:
            return _set_up(scene, user, move)
        case purpose if purpose in _HEALS:
            return _heal(scene, user, move)
        case Purpose.SPIKES:
            left = foe.field.size - sum(each.hp == 0 for each in foe.field.team)
            count = scene.stood(foe, f"the foe has {left} Pokémon left", left=left)
            spikes = _spikes(scene, foe)
            down = ("none are", "one layer is", "two layers are")[foe.field.spikes]
            text = f"{user} can lay Spikes: {down} down so far, and {count.text}"
            return claim_on("lays_spikes", text, use, spikes, count)
        case Purpose.PHAZE | Purpose.HAZE if boosts := raised(foe.boosts):
            text = f"{name} takes away {foe}'s {stages_text(boosts)}"
            return claim_on("erases", text, use, _boosts(scene, foe))
        case Purpose.PHAZE if foe.has_substitute:
            text = f"{name} drives {foe} out from behind its Substitute"
            return claim_on("erases", text, use, _substitute(scene, foe))
        case Purpose.PHAZE if foe.field.spikes:
            text = f"{name} drags a foe onto {layers_text(foe.field.spikes)}"
            return claim_on("shuffles", text, use, _spikes(scene, foe))
        case Purpose.BATON_PASS if boosts := raised(user.boosts):
            text = f"{name} hands on its {stages_text(boosts)}"
            return claim_on("passes", text, use, _boosts(scene, user))
        case Purpose.BATON_PASS if user.has_substitute:
            return claim_on(
                "passes", f"{name} hands on its Substitute", use, _substitute(scene, user)
            )
        case Purpose.CURE_TEAM if ailing := _ailing(scene):
            text = f"{name} cures {listed([*map(str, ailing)])}"
            return claim_on("cures", text, use, *(_status(scene, each) for each in ailing))
        case Purpose.REFRESH | Purpose.SLEEP_TALK if user.seen.status is not Status.NONE:
            fact = _status(scene, user)
            does = "cures that" if move.name == "Refresh" else "lets it move all the same"
            return claim_on("cures", f"{fact.text}, and {move.name} {does}", use, fact)
        case Purpose.PROTECT:
            return _protect(scene, user, move)
        case Purpose.SUBSTITUTE | Purpose.TAUNT:
            return _keep_off(scene, user, move)
        case Purpose.LEECH_SEED:
            fact = scene.stood(foe, f"{foe} is not seeded", seeded=0)
            text = f"{name} drains an eighth of {foe}'s HP each turn that it stays in"
            return claim_on("seeds", text, use, fact)
        case Purpose.ATTACK if move.name == "Rapid Spin" and user.field.spikes:
            strike = scene.strike(user, move, foe)
            text = f"{name} clears {layers_text(user.field.spikes)} from its own side"
            return (
                claim_on("spins", text, use, _spikes(scene, user))
                if strike and strike.share
                else None
            )
    return None


def _why_it_fails(scene: Scene, move: Move, user: Actor | None = None) -> Fact | None:
    user, foe = user or scene.active, scene.foe
    match purpose_of(move):
        case Purpose.STATUS | Purpose.LEECH_SEED if foe.has_substitute:
            return _substitute(scene, foe)
        case Purpose.STATUS if foe.seen.status is not Status.NONE:
            return _status(scene, foe, "already ")
        case Purpose.STATUS:
            sleepers = (each for each in scene.foes if each.seen.status is Status.SLEEP)
            sleeper = next((each for each in sleepers if not each.seen.resting), None)
            if move.status is Status.SLEEP and sleeper:
                return _status(scene, sleeper, "already ", " (Sleep Clause)")
            fact = scene.ailing(user, move, foe)
            return fact if fact and fact.kind == "shrugs_off" else None
        case Purpose.LEECH_SEED if foe.field.seeded:
            return scene.stood(foe, f"{foe} is already seeded", seeded=1)
        case Purpose.LEECH_SEED if foe.seen.has_type(GRASS) and not foe.is_altered:
            return scene.stood(foe, f"{foe} is a Grass type", type="Grass")
        case Purpose.SPIKES if foe.field.spikes == _MOST_SPIKES:
            return _spikes(scene, foe)
        case Purpose.PHAZE if sum(each.hp == 0 for each in foe.field.team) == foe.field.size - 1:
            return scene.stood(foe, f"{foe} is the foe's last Pokémon", left=1)
        case Purpose.WISH if user.field.wish:
            return scene.stood(user, "a Wish is already on its way", wish=1)
        case Purpose.SUBSTITUTE if user.has_substitute:
            return _substitute(scene, user)
        case Purpose.SUBSTITUTE if user.hp < _SUBSTITUTE:
            return _hp(scene, user)
    return None


def _afflict(scene: Scene, user: Actor, move: Move) -> Claim | None:
    foe, fact = scene.foe, scene.ailing(user, move, scene.foe)
    if not fact or fact.kind != "inflicts":
        return None
    taken, text = scene.hardest(foe, user), fact.text
    is_physical = taken and not taken.move.special and foe.member.ability != "Guts"
    if foe.has_natural_cure:
        text += ", until it switches out"
    elif move.status is Status.BURN and taken and taken.move.power and is_physical:
        text += ", which halves its physical attacks"
    elif move.status is Status.PARALYSIS:
        text += ", which quarters its Speed"
    return claim_on("afflicts", text, Use(user, move), fact)


def _set_up(scene: Scene, user: Actor, move: Move) -> Claim | None:
    foe, gains = scene.foe, boosts_of(replace(user.member, moves=(move.name,)))
    if all(user.boosts.get(stat, 0) == MAX_STAGE for stat in raised(gains)):
        return None
    if _is_set_up_in_vain(scene, user, move):
        return None
    now, then = scene.hardest(user, foe), scene.hardest(user, foe, (move, gains))
    taken, parts = scene.worst(foe, user), list[tuple[str, Use | Fact]]()
    if not foe.can_move:
        asleep = _status(scene, foe)
        parts.append((f"{user} has time for {move.name}: {asleep.text}", asleep))
    elif taken and not taken.is_dangerous:
        text = (
            f"{user} has time for {move.name}: {foe}'s {Use(foe, taken.move)} does {taken.amount}"
        )
        parts.append((f"{text} to it", taken))
    if now and then and then.toll > now.toll and (then.is_dangerous or then.share >= grounds.HARD):
        parts.append((f"After {'that' if parts else move.name}, {then}", then))
    elif gains.get("spe", 0) > 0 and (slower := scene.outspeeds(foe, user)):
        parts.append((f"{move.name} raises its Speed, and for now {slower.text}", slower))
    if not parts:
        return None
    texts, rests_on = zip(*parts, strict=True)
    return claim_on("sets_up", ". ".join(texts), Use(user, move), *rests_on)


def _is_set_up_in_vain(scene: Scene, user: Actor, move: Move) -> bool:
    """The foe can undo the boosts or KO it first, or has a trapper waiting for it."""
    foe, taken = scene.foe, scene.hardest(scene.foe, user)
    cost = 1 / 2 if move.name == "Belly Drum" else 0
    if foe.can_move and (foe.knows(*_ERASERS) or (taken and taken.share + cost >= taken.hp_left)):
        return True
    trappers = (each for each in scene.foes if facts.traps(each.member, user.member))
    strikes = (scene.hardest(each, user) for each in trappers if not scene.outspeeds(user, each))
    return any(each and each.is_dangerous for each in strikes)


def _heal(scene: Scene, user: Actor, move: Move) -> Claim | None:
    use, hp, taken = Use(user, move), _hp(scene, user), scene.worst(scene.foe, user)
    if user.seen.status in _DRAINING and move.name == "Rest":
        status = _status(scene, user)
        text = f"{status.text}, at {user.hp}% HP, and Rest mends both"
        return claim_on("heals", text, use, hp, status)
    if user.hp > _HEALTHY:
        hurt = min(scene.ours, key=lambda each: each.hp)
        text = f"{move.name} can be passed to {hurt}, which has {hurt.hp}% HP"
        is_for_another = move.name == "Wish" and hurt.hp <= _HEALTHY
        return claim_on("heals", text, use, _hp(scene, hurt)) if is_for_another else None
    text = f"{user} is down to {user.hp}% HP"
    outhealed = 1 / 3 if move.name == "Rest" else 1 / 2  # Rest must last three turns.
    if taken and taken.share < outhealed and scene.foe.can_move:
        text += f", and {move.name} heals more than it takes: {taken}"
        return claim_on("heals", text, use, hp, taken)
    return claim_on("heals", f"{text}, which {move.name} mends", use, hp)


def _protect(scene: Scene, user: Actor, move: Move) -> Claim | None:
    foe, use = scene.foe, Use(user, move)
    if user.field.last_move is move:  # Twice in a row, it may well fail.
        return None
    if user.field.wish and user.hp < 100:
        wish = scene.stood(user, "a Wish comes true this turn", wish=1)
        text = f"{move.name} keeps {user}, at {user.hp}% HP, safe until its Wish comes true"
        return claim_on("waits", text, use, wish, _hp(scene, user))
    if foe.seen.status in _DRAINING:
        status = _status(scene, foe)
        return claim_on("waits", f"{status.text}, and loses HP while {user} waits", use, status)
    for feared in (each for each in foe.usable if each.explodes or each.name == "Focus Punch"):
        if (strike := scene.strike(foe, feared, user)) and strike.is_dangerous:
            return claim_on(
                "waits", f"{move.name} guards against {feared.name}: {strike}", use, strike
            )
    is_worn = user.seen.is_hurt_by(scene.view.weather) or user.seen.status in _DRAINING
    if user.member.item == "Leftovers" and user.hp < 100 and not is_worn:
        text = f"{move.name} gives {user}, at {user.hp}% HP, a turn of Leftovers"
        return claim_on("waits", text, use, _hp(scene, user))
    return None


def _keep_off(scene: Scene, user: Actor, move: Move) -> Claim | None:
    """Substitute and Taunt, which both stop the foe's other moves."""
    foe, use = scene.foe, Use(user, move)
    stopped = (Purpose.STATUS, Purpose.LEECH_SEED)
    if move.name == "Taunt":
        moves = [each for each in foe.sure if not each.is_attack]
    else:
        moves = [each for each in foe.usable if purpose_of(each) in stopped or each.explodes]
        taken = scene.worst(foe, user)
        if taken and taken.fact.high * 4 < taken.fact.max_hp:
            text = f"A Substitute outlasts a hit: {taken}"
            return claim_on("shields", text, use, taken)
        if not foe.can_move:
            asleep = _status(scene, foe)
            return claim_on(
                "shields", f"{asleep.text}, so a Substitute is likely to stay up", use, asleep
            )
        if not moves:
            opening = f"{foe} may well switch out, which gives a free Substitute. "
            return grounds.threat(scene, user, foe, opening)
    if not moves:
        return None
    text = f"{move.name} stops {foe}'s {listed([each.name for each in moves])}"
    return claim_on("shields", text, use, *(Use(foe, each) for each in moves))


def _ailing(scene: Scene) -> list[Actor]:
    return [each for each in scene.ours if each.hp and each.seen.status is not Status.NONE]


def _hp(scene: Scene, actor: Actor) -> Stood:
    return scene.stood(actor, f"{actor} has {actor.hp}% HP", hp=actor.hp)


def _status(scene: Scene, actor: Actor, before: str = "", after: str = "") -> Stood:
    status = actor.seen.status.value
    return scene.stood(actor, f"{actor} is {before}{STATUSES[status]}{after}", status=status)


def _boosts(scene: Scene, actor: Actor) -> Stood:
    boosts = raised(actor.boosts)
    return scene.stood(actor, f"{actor} has {stages_text(boosts)}", **boosts)


def _substitute(scene: Scene, actor: Actor) -> Stood:
    return scene.stood(actor, f"{actor} has a Substitute", substitute=1)


def _spikes(scene: Scene, actor: Actor) -> Stood:
    layers = actor.field.spikes
    return scene.stood(actor, f"{actor}'s side has {layers_text(layers)}", spikes=layers)
