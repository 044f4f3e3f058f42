"""What an opposing Pokémon does to a Team: whom it traps, walls or breaks, and what it undoes."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from crucible.calculator.fresh import hardest
from crucible.claims.claim import Claim, claim
from crucible.claims.facts import Hit, duelled, has, lacks, traps
from crucible.counters import answers_on, boosts_of, matchup, weather_of
from crucible.dex.team import PokemonSet
from crucible.sets.matchups import boosting_move
from crucible.sets.roles import SPINBLOCKING, TRAPPING
from crucible.teamwork.checks import lesser_checks, of_another_set
from crucible.teamwork.facts import (
    HALF_HEALS,
    PURSUIT,
    RAPID_SPIN,
    attacker_name,
    best_hit,
    ceiling,
    figure,
    hit_with,
    hurt_by,
    set_name,
    share_of,
    spelt_out,
    trait,
)
from crucible.teamwork.foes import Foe
from crucible.teamwork.roles import (
    DUELLED_SETS,
    HARD,
    WALLED,
    Role,
    at_its_worst,
    is_prey,
    is_reliable,
    is_threat,
    prey_text,
)
from crucible.util.text import listed

Danger = Callable[[Sequence[Role], PokemonSet], Claim | None]

_BROKEN = 3  # Members that a foe must hit hard, to be said to break the Team.
_MOST_MEMBERS = 4  # In one sentence.
_OUTHEALED = 0.4  # Of its HP: it heals that, with turns to spare.


def dangers(
    roles: Sequence[Role], foe: Foe, kinds: Sequence[Danger] = (), most: int | None = None
) -> Iterator[Claim]:
    """Each that half of its sets pose, shown on the commonest. The most particular come first.

    That few members stop it is never said without what the others can do, which is not counted.
    """
    for danger, member, found in itertools.islice(_posed(roles, foe, kinds or _DANGERS), most):
        yield found
        if danger is unanswered:
            team = roles[0].team
            if len(foe.sets) > 1:
                yield from filter(None, [spelt_out("That set is", member)])
            yield from lesser_checks(team, member)
            if not answers_on(team, member, boosts=boosts_of(member)):
                yield from filter(None, [of_another_set(team, foe)])


def _posed(
    roles: Sequence[Role], foe: Foe, kinds: Sequence[Danger]
) -> Iterator[tuple[Danger, PokemonSet, Claim]]:
    for danger in kinds:
        sets = foe.commonest(DUELLED_SETS) if danger in (trapping, unanswered) else foe
        found = {member: danger(roles, member) for member in sets.sets}
        if (member := sets.usually(found.get, share=0.5)) and (said := found[member]):
            yield danger, member, said
            if danger is unanswered:  # It is of one set, so the rest keep to that.
                foe = Foe.of(member)


def trapping(roles: Sequence[Role], foe: PokemonSet) -> Claim | None:
    if foe.ability not in TRAPPING:
        return None
    prey = [role.member for role in roles if is_prey(role.member, foe)]
    blows = [(member, fact) for member in prey if (fact := best_hit(foe, member))]
    named = [prey_text(member, foe, fact) for member, fact in blows]
    text = f"{attacker_name(foe)} traps {listed(named)}."
    held = [traps(foe, member) for member, _ in blows]
    return claim("trapped", text, *held, *(fact for _, fact in blows), foe=foe.species)


def pursuing(roles: Sequence[Role], foe: PokemonSet, *, is_sure: bool = False) -> Claim | None:
    """The members that it may take half from, or with `is_sure`, that it does on every roll."""
    blows = {role.member: fact for role in roles if (fact := hit_with(foe, PURSUIT, role.member))}
    caught = {
        member: fact
        for member, fact in blows.items()
        if (fact.low if is_sure else fact.high) >= HARD * fact.max_hp
    }
    spans = listed([f"{fact.span} to {member.species}" for member, fact in caught.items()])
    text = f"On a switch out, {foe.species}'s Pursuit does {spans}."
    passes = {each.species: move for each in caught if (move := has(each, "Baton Pass"))}
    if passes:
        text += f" {listed([*passes])} can escape it with Baton Pass."
    return claim("pursued", text, *caught.values(), *passes.values(), foe=foe.species)


def spinning(roles: Sequence[Role], foe: PokemonSet) -> Claim | None:
    spiker = next((role.member for role in roles if "Spikes" in role.job_names), None)
    if spiker is None or RAPID_SPIN not in foe.moves:
        return None
    facts = [has(foe, RAPID_SPIN), has(spiker, "Spikes")]
    text = f"{foe.species} spins away {spiker.species}'s Spikes"
    if floating := hurt_by(foe, "spikes", False):
        text += ", and takes nothing from them"
    blocker = next((role.member for role in roles if SPINBLOCKING in role.jobs), None)
    if blocker is None:
        solid = [trait(role.member, "type:Ghost", False) for role in roles]
        text += ". No member is a Ghost, to block that."
        return claim("spun", text, *facts, *filter(None, [floating]), *solid, foe=foe.species)
    blow = best_hit(foe, blocker)
    if blow is None or share_of(blow) < WALLED:
        return None
    text += f". {blocker.species} can block that, but takes {blow.span} from its {blow.move}."
    ghost = trait(blocker, "type:Ghost", True)
    return claim("spun", text, *facts, *filter(None, [floating]), ghost, blow, foe=foe.species)


def blocking(roles: Sequence[Role], foe: PokemonSet) -> Claim | None:
    spinner = next((role.member for role in roles if "spinning" in role.job_names), None)
    blow = hit_with(spinner, RAPID_SPIN, foe) if spinner else None
    if spinner is None or blow is None or blow.high:
        return None
    text = f"{foe.species} is a Ghost, so it blocks {spinner.species}'s Rapid Spin."
    return claim("spinblocked", text, blow, trait(foe, "type:Ghost", True), foe=foe.species)


def sand(roles: Sequence[Role], foe: PokemonSet) -> Claim | None:
    """Only for a Team that has not chosen to live with it."""
    if foe.ability != "Sand Stream" or any("sand" in role.job_names for role in roles):
        return None
    members = (role.member for role in roles)
    hurt = [each for each in members if hurt_by(each, "sand") and each.item == "Leftovers"]
    if len(hurt) < 2:
        return None
    names = listed([member.species for member in hurt])
    text = f"{foe.species}'s sand takes 1/16 a turn from {names}, which cancels their Leftovers."
    facts = [fact for each in hurt for fact in (hurt_by(each, "sand"), has(each, "Leftovers"))]
    return claim("sanded", text, has(foe, "Sand Stream"), *facts, foe=foe.species)


def spikes(roles: Sequence[Role], foe: PokemonSet, fewest: int = 0) -> Claim | None:
    """If they hurt most of the members, or else so many."""
    members = [role.member for role in roles]
    grounded = [member for member in members if hurt_by(member, "spikes")]
    if "Spikes" not in foe.moves or len(grounded) < (fewest or len(members) // 2 + 1):
        return None
    names = listed([member.species for member in grounded])
    text = f"{foe.species}'s Spikes hurt {names}, and no member has Rapid Spin."
    hurt = [hurt_by(each, "spikes") for each in grounded]
    no_spin = [lacks(member, RAPID_SPIN) for member in members]
    return claim("spiked", text, has(foe, "Spikes"), *hurt, *no_spin, foe=foe.species)


def unanswered(roles: Sequence[Role], foe: PokemonSet) -> Claim | None:
    """A threat that one member stops at most."""
    if not is_threat(foe):
        return None
    team = roles[0].team
    pairs = [at_its_worst(member, foe, weather_of(team)) for member in team.members]
    holders = [pair.member.species for pair in pairs if pair.answers]
    if len(holders) > 1 or any(pair.answers and not is_reliable(pair) for pair in pairs):
        return None
    who = f"only {holders[0]}" if holders else "no member"
    when = " once it has boosted" if pairs[0].boosts else ""
    text = f"One on one, {who} stops {set_name(foe)}{when}."
    return claim("answers", text, *map(duelled, pairs), foe=foe.species)


def breaking(roles: Sequence[Role], foe: PokemonSet) -> Claim | None:
    members = sorted((role.member for role in roles), key=lambda each: -hardest(foe, each))
    hurt = [member for member in members if hardest(foe, member) >= HARD]
    if foe.ability in TRAPPING or len(hurt) < min(_BROKEN, len(members)):
        return None
    blows = [(each, best_hit(foe, each)) for each in hurt[:_MOST_MEMBERS]]
    hard = [(each, fact) for each, fact in blows if fact and share_of(fact) >= HARD]
    sure = [(each, fact) for each, fact in hard if fact.low >= HARD * fact.max_hp]
    amount, named = ("half or more", sure) if sure else ("about half", hard)
    text = f"{attacker_name(foe)} does {amount} to your {_each(named)}."
    return claim("broken", text, *(fact for _, fact in named), foe=foe.species)


def walling(roles: Sequence[Role], foe: PokemonSet) -> Claim | None:
    """It takes little from half of the Team or from a win condition, or nothing from a member."""
    soft = [role for role in roles if hardest(role.member, foe) <= WALLED]
    soft = [
        role for role in soft if role.member.species != foe.species and best_hit(role.member, foe)
    ]
    if 2 * len(soft) < len(roles):
        soft = [role for role in soft if role.is_win_condition or not hardest(role.member, foe)]
    blows = [(role.member, best_hit(role.member, foe)) for role in soft[:_MOST_MEMBERS]]
    weak = [(each, fact) for each, fact in blows if fact and share_of(fact) <= WALLED]
    named = [
        f"{each.species} ({ceiling(fact)}{', with no boost' if boosting_move(each) else ''})"
        for each, fact in weak
    ]
    text = f"{foe.species} takes little from your {listed(named)}."
    if not any(fact.high or fact.aside for _, fact in weak):
        names = listed([member.species for member, _ in weak])
        text = f"{foe.species} is immune to every attack of your {names}."
    return claim("walled", text, *(fact for _, fact in weak), foe=foe.species)


def outhealing(roles: Sequence[Role], foe: PokemonSet) -> Claim | None:
    """The members that cannot boost past its healing or beat it otherwise, the strongest first."""
    heal = next((move for move in foe.moves if move in HALF_HEALS), None)
    if heal is None:
        return None
    weather = weather_of(roles[0].team)
    members = (role.member for role in roles if not boosting_move(role.member))
    members = (each for each in members if not matchup(each, foe, weather=weather).wins)
    blows = [(each, fact) for each in members if (fact := best_hit(each, foe))]
    weak = [(each, fact) for each, fact in blows if share_of(fact) <= _OUTHEALED]
    if len(weak) < 2:
        return None
    weak = sorted(weak, key=lambda pair: -share_of(pair[1]))[:_MOST_MEMBERS]
    named = listed([f"{each.species} ({ceiling(fact)})" for each, fact in weak])
    text = f"{foe.species}'s {heal} heals more than it takes from your {named}."
    return claim("outhealed", text, has(foe, heal), *(fact for _, fact in weak), foe=foe.species)


def _each(blows: Sequence[tuple[PokemonSet, Hit]]) -> str:
    return listed([f"{member.species} ({figure(fact)})" for member, fact in blows])


_DANGERS = (trapping, pursuing, spinning, sand, spikes, unanswered, breaking, walling, blocking)
