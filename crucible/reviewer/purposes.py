"""What a move is for: when Spikes, Roar or Recover has work to do, and when it fails."""

from dataclasses import replace

from crucible.claims import facts
from crucible.claims.claim import Claim, Fact
from crucible.counters import boosts_of
from crucible.dex.conditions import Status, Weather
from crucible.dex.moves import HIDDEN_POWER, Move
from crucible.dex.purpose import Purpose, purpose_of
from crucible.dex.stats import MAX_STAGE
from crucible.dex.types import DARK, GHOST, GRASS
from crucible.reviewer.actors import Actor
from crucible.reviewer.grounds import HARD, HEALTHY, SHRUGGED_OFF, claim_on, threat
from crucible.reviewer.scene import Scene, Use
from crucible.reviewer.timeline import MOST_LAYERS, layers_text, raised, stages_text
from crucible.util.text import listed

ERASERS = ("Roar", "Whirlwind", "Haze")

_SUBSTITUTE = 25  # HP, in hundredths.
_HEALS = (Purpose.RECOVER, Purpose.REST, Purpose.WISH, Purpose.PAIN_SPLIT)
_DRAINING = (Status.TOXIC, Status.POISON, Status.BURN)


def for_a_move(scene: Scene, move: Move) -> Claim | None:
    """The work that it would do for the Pokémon that is out."""
    if why_it_fails(scene, move) or scene.is_forestalled(scene.active, move, scene.foe):
        return None
    return work_of(scene, scene.active, move)


def has_other_work(scene: Scene, entering: Actor) -> bool:
    """Such as Spikes to lay, so that it is no fault if its attacks are weak."""
    return any(
        not why_it_fails(scene, move, entering) and work_of(scene, entering, move)
        for move in entering.moves
        if purpose_of(move) in (Purpose.SPIKES, Purpose.STATUS) or move.name == "Rapid Spin"
    )


def work_of(scene: Scene, user: Actor, move: Move) -> Claim | None:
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
            spikes = scene.spikes_under(foe)
            down = ("none are", "one layer is", "two layers are")[foe.field.spikes]
            text = f"{user} can lay Spikes: {down} down so far, and {count.text}"
            return claim_on("lays_spikes", text, use, spikes, count)
        case Purpose.PHAZE | Purpose.HAZE if boosts := raised(foe.boosts):
            text = f"{name} takes away {scene.name(foe)}'s {stages_text(boosts)}"
            return claim_on("erases", text, use, scene.boosts_of(foe))
        case Purpose.PHAZE if foe.has_substitute:
            text = f"{name} drives {foe} out from behind its Substitute"
            return claim_on("erases", text, use, scene.substitute_of(foe))
        case Purpose.PHAZE if foe.field.spikes:
            text = f"{name} drags a foe onto {layers_text(foe.field.spikes)}"
            return claim_on("shuffles", text, use, scene.spikes_under(foe))
        case Purpose.PHAZE | Purpose.HAZE if (boost := _set_up_move(foe)) and not foe.knows(
            *ERASERS
        ):
            text = f"If {scene.name(foe)} uses {boost.name}, {name} undoes that"
            return claim_on("erases", text, use, Use(foe, boost))
        case Purpose.PERISH_SONG if (boosts := raised(foe.boosts)) and not foe.field.perish_count:
            text = f"{name} makes {scene.name(foe)} leave with its {stages_text(boosts)}, or faint"
            is_heard = foe.member.ability != "Soundproof"
            return claim_on("erases", text, use, scene.boosts_of(foe)) if is_heard else None
        case Purpose.COUNTER | Purpose.DESTINY_BOND | Purpose.SCREEN:
            return _answer(scene, user, move)
        case Purpose.WEATHER if scene.view.weather is Weather.SAND and move.name != "Sandstorm":
            sand = scene.stood(user, "there is sand", weather=Weather.SAND.value)
            return claim_on("ends_sand", f"{name} ends the sand", use, sand)
        case Purpose.ATTACK if move.name == "Knock Off" and not foe.has_substitute:
            text = f"{name} takes away {scene.name(foe)}'s item"
            is_open = foe.member.item and foe.member.ability != "Sticky Hold"
            return claim_on("knocks_off", text, use) if is_open else None
        case Purpose.BATON_PASS if boosts := raised(user.boosts):
            text = f"{name} hands on its {stages_text(boosts)}"
            return claim_on("passes", text, use, scene.boosts_of(user))
        case Purpose.BATON_PASS if user.has_substitute:
            return claim_on(
                "passes", f"{name} hands on its Substitute", use, scene.substitute_of(user)
            )
        case Purpose.CURE_TEAM if ailing := ailing_in(scene):
            text = f"{name} cures {listed([*map(str, ailing)])}"
            return claim_on("cures", text, use, *(scene.status_of(each) for each in ailing))
        case Purpose.REFRESH | Purpose.SLEEP_TALK if user.seen.status is not Status.NONE:
            fact = scene.status_of(user)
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
                claim_on("spins", text, use, scene.spikes_under(user))
                if strike and strike.share
                else None
            )
    return None


def why_it_fails(scene: Scene, move: Move, user: Actor | None = None) -> Fact | None:
    user, foe = user or scene.active, scene.foe
    match purpose_of(move):
        case Purpose.STATUS | Purpose.LEECH_SEED if foe.has_substitute:
            return scene.substitute_of(foe)
        case Purpose.STATUS if foe.seen.status is not Status.NONE:
            return scene.status_of(foe, "already ")
        case Purpose.STATUS:
            sleepers = (each for each in scene.foes if each.seen.status is Status.SLEEP)
            sleeper = next((each for each in sleepers if not each.seen.resting), None)
            if move.status is Status.SLEEP and sleeper:
                return scene.status_of(sleeper, "already ", " (Sleep Clause)")
            fact = scene.ailing(user, move, foe)
            return fact if fact and fact.kind == "shrugs_off" else None
        case Purpose.LEECH_SEED if foe.field.seeded:
            return scene.stood(foe, f"{foe} is already seeded", seeded=1)
        case Purpose.LEECH_SEED if foe.seen.has_type(GRASS) and not foe.is_altered:
            return scene.stood(foe, f"{foe} is a Grass type", type="Grass")
        case Purpose.SPIKES if foe.field.spikes == MOST_LAYERS:
            return scene.spikes_under(foe)
        case Purpose.PHAZE if sum(each.hp == 0 for each in foe.field.team) == foe.field.size - 1:
            return scene.stood(foe, f"{foe} is the foe's last Pokémon", left=1)
        case Purpose.WISH if user.field.wish:
            return scene.stood(user, "a Wish is already on its way", wish=1)
        case Purpose.SUBSTITUTE if user.has_substitute:
            return scene.substitute_of(user)
        case Purpose.SUBSTITUTE if user.hp < _SUBSTITUTE:
            return scene.hp_of(user)
    return None


def ailing_in(scene: Scene) -> list[Actor]:
    return [each for each in scene.ours if each.hp and each.seen.status is not Status.NONE]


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
        asleep = scene.status_of(foe)
        parts.append((f"{user} has time for {move.name}: {asleep.text}", asleep))
    elif taken and not taken.is_wearing:
        text = f"{scene.name(foe)}'s {Use(foe, taken.move)} does {taken.amount} to it"
        parts.append((f"{user} has time for {move.name}: {text}", taken))
    if now and then and then.toll > now.toll and (then.is_dangerous or then.share >= HARD):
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
    if foe.can_move and (foe.knows(*ERASERS) or (taken and taken.share + cost >= taken.hp_left)):
        return True
    trappers = (each for each in scene.foes if facts.traps(each.member, user.member))
    strikes = (scene.hardest(each, user) for each in trappers if not scene.outspeeds(user, each))
    return any(each and each.is_dangerous for each in strikes)


def _set_up_move(foe: Actor) -> Move | None:
    moves = foe.usable if foe.can_move else ()
    return next((move for move in moves if purpose_of(move) is Purpose.SET_UP), None)


def _answer(scene: Scene, user: Actor, move: Move) -> Claim | None:
    """A move that is for the foe's hardest attack: to return it, to halve it or to punish it."""
    foe, use = scene.foe, Use(user, move)
    if not (taken := scene.hardest(foe, user)) or not taken.share or not foe.can_move:
        return None
    if move.name == "Destiny Bond":
        text = f"{move.name} takes the foe along, if it attacks for the KO: {taken}"
        first = scene.outspeeds(user, foe) if taken.ko and taken.move.priority <= 0 else None
        return claim_on("answers", text, use, taken, first)
    if purpose_of(move) is Purpose.SCREEN:
        is_up = user.field.reflect if move.name == "Reflect" else user.field.light_screen
        is_met = taken.move.special == (move.name == "Light Screen") and taken.move.power > 1
        text = f"{move.name} halves such attacks as this for five turns: {taken}"
        return claim_on("answers", text, use, taken) if is_met and not is_up else None
    # Counter takes any Hidden Power for a physical attack.
    is_special = taken.move.special and taken.move.plain is not HIDDEN_POWER
    is_untouched = foe.seen.has_type(DARK if move.name == "Mirror Coat" else GHOST)
    if is_special != (move.name == "Mirror Coat") or taken.ko or is_untouched:
        return None
    text = f"{user}'s {move.name} returns twice what it takes: {taken}"
    return None if user.has_substitute else claim_on("answers", text, use, taken)


def _heal(scene: Scene, user: Actor, move: Move) -> Claim | None:
    use, hp, taken = Use(user, move), scene.hp_of(user), scene.worst(scene.foe, user)
    if user.seen.status in _DRAINING and move.name == "Rest":
        status = scene.status_of(user)
        text = f"{status.text}, at {user.hp}% HP, and Rest mends both"
        return claim_on("heals", text, use, hp, status)
    is_hit_first = scene.foe.can_move and scene.outspeeds(scene.foe, user)
    if user.hp > HEALTHY and purpose_of(move) is Purpose.RECOVER and taken and is_hit_first:
        text = f"{move.name} comes after the foe's attack, and heals it off: {taken}"
        is_mended = SHRUGGED_OFF < taken.share < 1 / 2
        return claim_on("heals", text, use, taken, is_hit_first) if is_mended else None
    if user.hp > HEALTHY:
        hurt = min(scene.ours, key=lambda each: each.hp)
        text = f"{move.name} can be passed to {hurt}, which has {hurt.hp}% HP"
        is_for_another = move.name == "Wish" and hurt.hp <= HEALTHY
        return claim_on("heals", text, use, scene.hp_of(hurt)) if is_for_another else None
    text = f"{user} is down to {user.hp}% HP"
    outhealed = 1 / 3 if move.name == "Rest" else 1 / 2  # Rest must last three turns.
    if taken and taken.share < outhealed and scene.foe.can_move:
        text += f", and {move.name} heals more than it takes: {taken}"
        return claim_on("heals", text, use, hp, taken)
    return claim_on("heals", f"{text}, which {move.name} mends", use, hp)


def _protect(scene: Scene, user: Actor, move: Move) -> Claim | None:
    foe, use = scene.foe, Use(user, move)
    if user.would_protect_again(move):
        return None
    if user.field.wish and user.hp < 100:
        wish = scene.stood(user, "a Wish comes true this turn", wish=1)
        text = f"{move.name} keeps {user}, at {user.hp}% HP, safe until its Wish comes true"
        return claim_on("waits", text, use, wish, scene.hp_of(user))
    if foe.seen.status in _DRAINING:
        status = scene.status_of(foe)
        return claim_on(
            "waits",
            f"{status.text}, and loses HP while {user} waits behind {move.name}",
            use,
            status,
        )
    for feared in (each for each in foe.usable if each.explodes or each.name == "Focus Punch"):
        if (strike := scene.strike(foe, feared, user)) and strike.is_dangerous:
            return claim_on(
                "waits", f"{move.name} guards against {feared.name}: {strike}", use, strike
            )
    is_worn = user.seen.is_hurt_by(scene.view.weather) or user.seen.status in _DRAINING
    if user.member.item == "Leftovers" and user.hp < 100 and not is_worn:
        text = f"{move.name} gives {user}, at {user.hp}% HP, a turn of Leftovers"
        return claim_on("waits", text, use, scene.hp_of(user))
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
            asleep = scene.status_of(foe)
            return claim_on(
                "shields", f"{asleep.text}, so a Substitute is likely to stay up", use, asleep
            )
        if not moves:
            opening = f"{foe} may well switch out, which gives a free Substitute. "
            return threat(scene, user, foe, opening)
    if not moves:
        return None
    text = f"{move.name} stops {foe}'s {listed([each.name for each in moves])}"
    return claim_on("shields", text, use, *(Use(foe, each) for each in moves))
