"""Why a member is on the Team: its jobs, whom it traps for whom, stops, and KOs."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from crucible.calculator.fresh import built, hardest, hits
from crucible.claims.claim import Claim, Fact, claim
from crucible.claims.facts import duelled, has, knocks_out, outspeeds, traps
from crucible.counters import matchup, weather_of
from crucible.dex.damage import is_rolled
from crucible.dex.team import PokemonSet, Team
from crucible.sets.matchups import boosting_move, resistance
from crucible.sets.roles import SPINBLOCKING, TRAPPING, Job, is_support, kind_of
from crucible.teamwork.facts import (
    MOST_NAMED,
    PURSUIT,
    BestHit,
    attacker_name,
    best_hit,
    ceiling,
    facing,
    figure,
    hit_with,
    how_it_stops,
    move_called,
    set_name,
    share_of,
    trait,
)
from crucible.teamwork.roles import (
    DUELLED_SETS,
    HARD,
    USUAL_KO,
    WALLED,
    Role,
    at_its_worst,
    is_there_to_spin,
    is_threat,
    prey_text,
    stops,
    sweeps,
)
from crucible.util.text import listed

Blows = dict[str, BestHit]  # By the species that strikes.

_ARENA_TRAP = "Arena Trap"
_THREATENING = 0.6  # Of a foe's HP, on the highest roll: a sure 2HKO.
_MENACING = 0.7  # Health bars, over the Team, beyond what each member shrugs off.
_BY_A_WALL = 0.4  # Of its HP: seldom a 3HKO, after Leftovers.
_MUCH = 1.4  # Times the damage.
_ENOUGH = 2  # Sentences about foes, for one member.
_SHRUGGED_OFF = 0.36  # Of a member's HP.


def uses_of(role: Role, roles: Sequence[Role]) -> list[Claim]:
    """Its jobs, and then the most particular things that it does to common foes."""
    holds = [*_trapping(role, roles), tracing(role, "It"), _pursuit(role)]
    special = [*filter(None, [*holds, _sole_answer(role)])]
    usual = [_switch_ins, _revenge] if kind_of(role.member) == "wall" else [_revenge, _switch_ins]
    found = filter(None, (find(role) for find in usual))
    others = itertools.islice(found, max(_ENOUGH - len(special), 0))
    return [*filter(None, [_jobs(role), *special, _other_sets(role), *others])]


def kind_name(member: PokemonSet) -> str:
    """Whatever its EVs, it is mixed if it has an attack of its own type on the other side."""
    kind = kind_of(member)
    if kind == "wall":
        return "Wall"
    own = (of.move for of in hits(member, member) if built(member).pokemon.has_type(of.move.type))
    if any(move.special != (kind == "special") for move in own):
        kind = "mixed"
    only_attacks = all(move.is_attack for move in built(member).moves)
    return "Support" if is_support(member) and not only_attacks else f"{kind.capitalize()} attacker"


def deed_of(job: Job, member: PokemonSet) -> tuple[str, Fact | None]:
    """Such as "phazes with Roar", with the move, ability or type that lets it."""
    if job is SPINBLOCKING:
        return job.deed, trait(member, "type:Ghost", True)
    name = next(each for each in (*job.abilities, *job.moves) if has(member, each))
    return job.deed.format(name), has(member, name)


def _jobs(role: Role) -> Claim | None:
    member = role.member
    deeds = [deed_of(job, member) for job in role.jobs]
    if role.is_win_condition:
        name = boosting_move(member) or member.item
        deeds.insert(0, (f"is a win condition ({name})", has(member, name)))
    text = f"It {listed([deed for deed, _ in deeds])}."
    facts = [fact for _, fact in deeds]
    if "Baton Pass" in role.job_names and (boost := boosting_move(member)):
        text += f" It can pass {boost} to a teammate."
        facts.append(has(member, boost))
    return claim("jobs", text, *facts, member=member.species)


def tracing(role: Role, subject: str) -> Claim | None:
    """Porygon2 turns Dugtrio's ability on it."""
    member = role.member

    def is_caught(foe: PokemonSet) -> bool:
        return foe.ability == _ARENA_TRAP and matchup(member, foe).wins

    if member.ability != "Trace":
        return None
    foe = next(
        filter(None, (of.commonest(DUELLED_SETS).usually(is_caught) for of in role.foes)), None
    )
    traced = replace(member, ability=_ARENA_TRAP)
    if not (foe and (blow := best_hit(traced, foe)) and share_of(blow) >= HARD):
        return None
    text = f"{subject} Traces {_ARENA_TRAP} to trap and beat {foe.species} ({figure(blow)})."
    facts = has(member, "Trace"), traps(traced, foe), blow, duelled(matchup(member, foe))
    return claim("traces", text, *facts, member=member.species)


def freed(trapper: Role, mates: Sequence[PokemonSet]) -> tuple[PokemonSet, Blows] | None:
    """The commonest of its prey that would wall some of those mates, with their hardest hits."""
    for prey in trapper.prey:
        if blows := _walled_by(prey, mates):
            return prey, blows
    return None


def _walled_by(foe: PokemonSet, attackers: Sequence[PokemonSet]) -> Blows:
    """A wall holds out against more than another foe does, unless the attacker can boost.
    Nobody brings a trapper to win a mirror."""
    blows = {}
    for each in (each for each in attackers if each.species != foe.species):
        most = _BY_A_WALL if kind_of(foe) == "wall" and not boosting_move(each) else WALLED
        if (fact := best_hit(each, foe)) and 0 < share_of(fact) <= most:
            blows[each.species] = fact
    return blows


def _trapping(role: Role, roles: Sequence[Role]) -> Iterator[Claim | None]:
    """Whom it traps, and for whom: the sweepers that its prey would wall, or other attackers."""
    member = role.member
    blows = [(foe, fact) for foe in role.prey if (fact := best_hit(member, foe))]
    named = [prey_text(foe, member, fact) for foe, fact in blows]
    text = f"It traps {listed(named)}."
    facts = [*(traps(member, foe) for foe, _ in blows), *(fact for _, fact in blows)]
    yield claim("traps", text, *facts, member=member.species)

    mates = [each.member for each in roles if each is not role]
    sweepers, attackers = [*filter(sweeps, mates)], [*filter(is_threat, mates)]
    if found := freed(role, sweepers) or freed(role, attackers):
        prey, walled = found
        walled |= _walled_by(prey, attackers)
        names = listed([f"{name} ({ceiling(fact)})" for name, fact in walled.items()])
        text = f"So it is there for {names}, whom {prey.species} walls."
        yield claim("frees", text, traps(member, prey), *walled.values(), member=member.species)


def _pursuit(role: Role) -> Claim | None:
    def caught(foe: PokemonSet) -> bool:
        return share_of(hit_with(role.member, PURSUIT, foe)) >= HARD

    if PURSUIT not in role.member.moves:
        return None
    prey = [*filter(None, (foe.usually(caught) for foe in role.foes))][:MOST_NAMED]
    blows = [(foe, fact) for foe in prey if (fact := hit_with(role.member, PURSUIT, foe))]
    spans = listed([f"{foe.species} ({fact.span})" for foe, fact in blows])
    text = f"Its Pursuit catches {spans} switching out."
    return claim("pursues", text, *(fact for _, fact in blows), member=role.member.species)


def _sole_answer(role: Role) -> Claim | None:
    weather, member = weather_of(role.team), role.member
    words, facts = [], list[Fact | None]()
    for foe in role.only_answer_to:
        if blow := best_hit(foe, member):
            duels = [duelled(at_its_worst(each, foe, weather)) for each in role.team.members]
            own = at_its_worst(member, foe, weather)
            words.append(f"{set_name(foe)} ({how_it_stops(blow, own)})")
            facts += [blow, *duels]
    text = f"One on one, no other member stops {listed(words, 'or')}."
    return claim("only_answer", text, *facts, member=member.species)


def _switch_ins(role: Role) -> Claim | None:
    weather, member = weather_of(role.team), role.member
    words, facts = [], list[Fact]()
    for foe in itertools.islice(_safe_against(role), MOST_NAMED):
        if blow := best_hit(foe, member):
            pair = at_its_worst(member, foe, weather)
            words.append(f"{set_name(foe)} ({how_it_stops(blow, pair)})")
            facts += [blow, duelled(pair)]
    text = f"It switches into {listed(words)}."
    return claim("switches_in", text, *facts, member=member.species)


def _safe_against(role: Role) -> Iterator[PokemonSet]:
    """Of each menace that it usually stops, the hardest-hitting common set that it does. One is
    left out if its name would take in a common set that hits much harder, and is not stopped."""
    weather, member = weather_of(role.team), role.member
    told = {member.species, *(foe.species for foe in role.only_answer_to)}
    is_safe = partial(_takes_well, member)

    def is_stopped(foe: PokemonSet) -> bool:
        return is_safe(foe) and stops(member, foe, weather)

    menaces = (each for each in role.foes if each.usually(partial(_menaces, team=role.team), 0.5))
    for each in menaces:
        if each.species in told or each.punishes(member) or not each.usually(is_safe):
            continue
        if usual := each.commonest(DUELLED_SETS).hardest_first(member).usually(is_stopped):
            worst = each.worst_for(member)
            is_named_apart = set_name(usual) not in (each.species, set_name(worst))
            if is_stopped(worst):
                yield worst
            elif is_named_apart or not _is_much_harder(worst, usual, member):
                yield usual


def _takes_well(member: PokemonSet, foe: PokemonSet) -> bool:
    """Nobody switches into an attack that it is weak to, unless that does little."""
    blow = next(iter(hits(foe, member)), None)
    is_weak = blow and is_rolled(blow.move) and resistance(member, blow.move.type.name) < 0
    return hardest(foe, member) <= (WALLED if is_weak else _BY_A_WALL)


def _is_much_harder(foe: PokemonSet, usual: PokemonSet, member: PokemonSet) -> bool:
    return hardest(foe, member) >= max(_MUCH * hardest(usual, member), WALLED)


def _other_sets(role: Role) -> Claim | None:
    """Of the species that only it stops, common sets that hit it much harder."""
    member, foes = role.member, {foe.species: foe for foe in role.foes}
    words, facts = [], []
    for usual in role.only_answer_to:
        worst = foes[usual.species].worst_for(member)
        if _is_much_harder(worst, usual, member) and (blow := best_hit(worst, member)):
            words.append(f"{attacker_name(worst)} ({figure(blow)})")
            facts.append(blow)
    others = "other common sets" if words[1:] else "another common set"
    text = f"But it takes more from {others}: {listed(words)}."
    return claim("other_sets", text, *facts, member=member.species)


def _menaces(foe: PokemonSet, team: Team) -> bool:
    """It sweeps, or hits enough members hard that a switch-in is worth naming."""
    if foe.ability in TRAPPING or is_there_to_spin(foe):
        return False
    excess = (min(hardest(foe, member), 1) - _SHRUGGED_OFF for member in team.members)
    return sweeps(foe) or sum(max(each, 0) for each in excess) >= _MENACING


def _revenge(role: Role) -> Claim | None:
    """Whom it outspeeds and KOs, or else whom it hits hardest."""
    member = role.member

    def falls_first(foe: PokemonSet) -> bool:
        return (
            built(member).stats.speed > built(foe).stats.speed and hardest(member, foe) >= USUAL_KO
        )

    def is_threatened(foe: PokemonSet) -> bool:
        """Not one that traps it, and so comes in only when that suits."""
        return hardest(member, foe) >= _THREATENING and not traps(foe, member)

    words, facts = list[str](), list[Fact | None]()
    told = {member.species, *(foe.species for foe in role.prey)}
    foes = [foe for foe in role.foes if foe.species not in told]
    for foe in filter(None, (each.usually(falls_first) for each in foes)):
        blow, encounter = best_hit(member, foe), facing(member, foe)
        move = blow and move_called(member, blow.move)
        if len(words) < MOST_NAMED and move and (ko := knocks_out(encounter, move, at_least=0.5)):
            words.append(f"{foe.species} ({figure(ko)})")
            facts += [outspeeds(encounter), ko]
    if len(words) > 1:
        text = f"It outspeeds and can KO {listed(words)}."
        return claim("revenges", text, *facts, member=member.species)
    hurt = (each.usually(is_threatened) for each in foes)
    blows = [(foe, best_hit(member, foe)) for foe in [*filter(None, hurt)][:MOST_NAMED]]
    hard = [(foe, fact) for foe, fact in blows if fact and share_of(fact) >= HARD]
    text = f"It threatens {listed([f'{foe.species} ({figure(fact)})' for foe, fact in hard])}."
    return claim("threatens", text, *(fact for _, fact in hard), member=member.species)
