"""How a Team wins: what wears the foe down, and who finishes."""

from collections.abc import Iterator, Sequence

from crucible.claims.claim import Claim, Fact, claim
from crucible.claims.facts import has, traps
from crucible.dex.team import PokemonSet, Team
from crucible.evaluation.evidence import EvidenceRow
from crucible.results.words import whole_percent
from crucible.sets.matchups import boosting_move
from crucible.sets.roles import BALANCE_WALLS, SPINBLOCKING, kind_of, style_of
from crucible.teamwork.facts import Clause, ceiling, tallied, trait
from crucible.teamwork.roles import Role
from crucible.teamwork.uses import freed
from crucible.util.text import listed

_INDIRECT = ("spikes", "sand", "status", "leech_seed")
_WEARING = ("Toxic", "Will-O-Wisp", "Leech Seed")


def plan_of(team: Team, roles: Sequence[Role], evidence: EvidenceRow | None) -> list[Claim]:
    """With `evidence`, each sentence also says how much of the work was done that way."""
    wearing = _wearing(roles, evidence)
    if wearing and wearing.kind == "attrition":
        steps = [wearing, _finishing(roles, evidence, "It can also win with"), *_clearing(roles)]
    else:
        finishing = _finishing(roles, evidence) or _trading(team, evidence)
        steps = [finishing, *_clearing(roles), wearing]
    return [*filter(None, steps)]


def plan_text(team: Team, plan: Sequence[Claim]) -> str:
    return " ".join([f"{style_of(team)}.", *(each.text for each in plan)])


def _wearing(roles: Sequence[Role], evidence: EvidenceRow | None) -> Claim | None:
    """A Team of walls with Spikes wins by these. For any other Team they only help."""
    spikers = _doing(roles, "Spikes")
    is_bulky = sum(kind_of(role.member) == "wall" for role in roles) >= BALANCE_WALLS
    closers = [role for role in roles if role.is_win_condition]
    is_the_plan = is_bulky and (bool(spikers) or not closers)
    clauses = [*_wearing_clauses(roles)]
    if not (clauses and (spikers or is_the_plan)):
        return None
    opening = "It wins by wearing the foe down" if is_the_plan else "It softens the foe first"
    text = f"{opening}: {'; '.join(words for words, _ in clauses)}."
    facts = [fact for _, own in clauses for fact in own]
    if evidence:
        indirect = tallied(evidence, "dealt", "damage", {"source": _INDIRECT})
        text += f" Such indirect damage is {whole_percent(indirect.share)} of all that it deals."
        facts.append(indirect)
    return claim("attrition" if is_the_plan else "softening", text, *facts)


def _wearing_clauses(roles: Sequence[Role]) -> Iterator[Clause]:
    if spikers := _doing(roles, "Spikes"):
        yield f"{spikers[0].species} lays Spikes", [has(spikers[0], "Spikes")]
        if phazers := _doing(roles, "phazing"):
            names, facts = _moves(phazers, ("Roar", "Whirlwind"))
            yield f"{names} {'drags' if len(facts) == 1 else 'drag'} foes onto them", facts
        for ghost in _doing(roles, SPINBLOCKING.name)[:1]:
            yield f"{ghost.species} blocks Rapid Spin", [trait(ghost, "type:Ghost", True)]
    for starter in _doing(roles, "sand")[:1]:
        words = f"{starter.species}'s sand cancels the Leftovers of all but Rock, Ground and Steel"
        yield words, [has(starter, "Sand Stream")]
    users = {move: [of.member for of in roles if move in of.member.moves] for move in _WEARING}
    named = [f"{move} ({listed([of.species for of in own])})" for move, own in users.items() if own]
    if named:
        facts = [has(member, move) for move, own in users.items() for member in own]
        yield f"{listed(named)} {'chip' if named[1:] else 'chips'} away each turn", facts


def _finishing(
    roles: Sequence[Role], evidence: EvidenceRow | None, opening: str = "It means to win with"
) -> Claim | None:
    closers = [role.member for role in roles if role.is_win_condition]
    if not closers:
        return None
    means = [boosting_move(member) or member.item for member in closers]
    pairs = [*zip(closers, means, strict=True)]
    text = f"{opening} {listed([f'{name} {member.species}' for member, name in pairs])}"
    facts: list[Fact | None] = [has(member, name) for member, name in pairs]
    if evidence:
        kos = tallied(evidence, "dealt", "kos", {"pokemon": [each.species for each in closers]})
        verb = "scores" if len(closers) == 1 else "score"
        text += f", which {verb} {whole_percent(kos.share)} of its KOs"
        facts.append(kos)
    return claim("win_condition", f"{text}.", *facts)


def _clearing(roles: Sequence[Role]) -> Iterator[Claim | None]:
    """A trapper that removes what walls a win condition."""
    closers = [role.member for role in roles if role.is_win_condition]
    for role in roles:
        if found := freed(role, [each for each in closers if each != role.member]):
            (prey, blows), name = found, role.member.species
            walled = listed([f"{each} ({ceiling(fact)})" for each, fact in blows.items()])
            text = f"{name} clears the way by trapping {prey.species}, which walls {walled}."
            yield claim("frees", text, traps(role.member, prey), *blows.values(), member=name)


def _trading(team: Team, evidence: EvidenceRow | None) -> Claim | None:
    if evidence is None:
        return None
    own = {
        member.species: tallied(evidence, "dealt", "kos", {"pokemon": [member.species]})
        for member in team.members
    }
    best = sorted(own, key=lambda name: -own[name].count)[:2]
    if not own[best[-1]].count:
        return None
    shares = listed([f"{name} ({whole_percent(own[name].share)})" for name in best])
    return claim("top_scorers", f"Its KOs come most from {shares}.", *map(own.get, best))


def _doing(roles: Sequence[Role], job: str) -> list[PokemonSet]:
    return [role.member for role in roles if job in role.job_names]


def _moves(members: Sequence[PokemonSet], moves: Sequence[str]) -> Clause:
    """Such as "Suicune's Roar and Skarmory's Whirlwind"."""
    pairs = [(member, move) for move in moves for member in members if move in member.moves]
    names = listed([f"{member.species}'s {move}" for member, move in pairs])
    return names, [has(member, move) for member, move in pairs]
