"""Why a member is on the Team: its jobs, whom it traps for whom, stops, and KOs."""

from collections.abc import Iterator, Sequence
from functools import partial

from crucible.calculator.fresh import built, hardest
from crucible.claims.claim import Claim, Fact, claim
from crucible.claims.facts import duelled, has, knocks_out, outspeeds, traps
from crucible.counters import weather_of
from crucible.dex.team import PokemonSet, Team
from crucible.sets.matchups import boosting_move
from crucible.sets.roles import SPINBLOCKING, TRAPPING, Job, is_support, kind_of
from crucible.teamwork.facts import (
    PURSUIT,
    BestHit,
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

_MOST_FOES = 3  # In one sentence.
_THREATENING = 0.6  # Of a foe's HP, on the highest roll: a sure 2HKO.
_MENACING = 0.7  # Health bars, over the Team, beyond what each member shrugs off.
_ENOUGH = 2  # Sentences about foes, for one member.
_SHRUGGED_OFF = 0.36  # Of its HP, for a switch-in that is worth naming.


def uses_of(role: Role, roles: Sequence[Role]) -> list[Claim]:
    """Its jobs, and then the most particular things that it does to common foes."""
    special = [*filter(None, [*_trapping(role, roles), _pursuit(role), _sole_answer(role)])]
    usual = (_switch_ins, _revenge) if kind_of(role.member) == "wall" else (_revenge, _switch_ins)
    for find in usual:
        if len(special) < _ENOUGH and (found := find(role)):
            special.append(found)
    return [*filter(None, [_jobs(role)]), *special]


def kind_name(member: PokemonSet) -> str:
    kind = kind_of(member)
    if kind == "wall":
        return "Wall"
    return "Support" if is_support(member) else f"{kind.capitalize()} attacker"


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
    return claim("jobs", text, *(fact for _, fact in deeds), member=member.species)


def freed(trapper: Role, mates: Sequence[PokemonSet]) -> tuple[PokemonSet, Blows] | None:
    """The commonest of its prey that would wall some of those mates, with their hardest hits."""
    for prey in trapper.prey:
        walled = [each for each in mates if 0 < hardest(each, prey) <= WALLED]
        if blows := {each.species: fact for each in walled[:2] if (fact := best_hit(each, prey))}:
            return prey, blows
    return None


def _trapping(role: Role, roles: Sequence[Role]) -> Iterator[Claim | None]:
    """Whom it traps, and for whom: the sweepers that its prey would wall, or other attackers."""
    member = role.member
    blows = [(foe, fact) for foe in role.prey if (fact := best_hit(member, foe))]
    named = [prey_text(foe, member, fact) for foe, fact in blows]
    text = f"It traps {listed(named)}."
    facts = [*(traps(member, foe) for foe, _ in blows), *(fact for _, fact in blows)]
    yield claim("traps", text, *facts, member=member.species)

    mates = [each.member for each in roles if each is not role]
    if found := freed(role, [*filter(sweeps, mates)]) or freed(role, [*filter(is_threat, mates)]):
        prey, walled = found
        figures = "; ".join(map(ceiling, walled.values()))
        text = f"So it is there for {listed([*walled])}, whom {prey.species} walls ({figures})."
        yield claim("frees", text, traps(member, prey), *walled.values(), member=member.species)


def _pursuit(role: Role) -> Claim | None:
    def caught(foe: PokemonSet) -> bool:
        return share_of(hit_with(role.member, PURSUIT, foe)) >= HARD

    if PURSUIT not in role.member.moves:
        return None
    prey = [*filter(None, (foe.usually(caught) for foe in role.foes))][:_MOST_FOES]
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
            own = duels[role.team.members.index(member)]
            words.append(f"{set_name(foe)} ({how_it_stops(blow, own)})")
            facts += [blow, *duels]
    text = f"One on one, no other member stops {listed(words, 'or')}."
    return claim("only_answer", text, *facts, member=member.species)


def _switch_ins(role: Role) -> Claim | None:
    weather, member = weather_of(role.team), role.member
    told = {member.species, *(foe.species for foe in role.only_answer_to)}
    words, facts = [], list[Fact | None]()

    def is_safe(foe: PokemonSet) -> bool:
        return hardest(foe, member) <= _SHRUGGED_OFF

    menaces = (each for each in role.foes if each.usually(partial(_menaces, team=role.team), 0.5))
    for each in menaces:
        if each.species in told or each.punishes(member) or not each.usually(is_safe):
            continue
        sets = each.commonest(DUELLED_SETS).hardest_first(member)
        foe = sets.usually(lambda foe: is_safe(foe) and stops(member, foe, weather))
        if foe and (blow := best_hit(foe, member)):
            duel = duelled(at_its_worst(member, foe, weather))
            words.append(f"{set_name(foe)} ({how_it_stops(blow, duel)})")
            facts += [blow, duel]
        if len(words) == _MOST_FOES:
            break
    text = f"It switches into {listed(words)}."
    return claim("switches_in", text, *facts, member=member.species)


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

    words, facts = list[str](), list[Fact | None]()
    told = {member.species, *(foe.species for foe in role.prey)}
    foes = [foe for foe in role.foes if foe.species not in told]
    for foe in filter(None, (each.usually(falls_first) for each in foes)):
        blow, encounter = best_hit(member, foe), facing(member, foe)
        move = blow and move_called(member, blow.move)
        if len(words) < _MOST_FOES and move and (ko := knocks_out(encounter, move, at_least=0.5)):
            words.append(f"{foe.species} ({figure(ko)})")
            facts += [outspeeds(encounter), ko]
    if len(words) > 1:
        text = f"It outspeeds and can KO {listed(words)}."
        return claim("revenges", text, *facts, member=member.species)
    hurt = (each.usually(lambda foe: hardest(member, foe) >= _THREATENING) for each in foes)
    blows = [(foe, best_hit(member, foe)) for foe in [*filter(None, hurt)][:_MOST_FOES]]
    hard = [(foe, fact) for foe, fact in blows if fact and share_of(fact) >= HARD]
    text = f"It threatens {listed([f'{foe.species} ({figure(fact)})' for foe, fact in hard])}."
    return claim("threatens", text, *(fact for _, fact in hard), member=member.species)
