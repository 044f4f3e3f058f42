"""The same as `critique_rules`, for what a fix is said to gain and lose."""

from crucible.dex.moves import move_named
from crucible.dex.stats import STAT_IDS
from crucible.dex.team import PokemonSet
from crucible.dex.types import GHOST
from crucible.engine.build import build_of
from scripts.validate.claims.critique_rules import (
    HALF,
    HEALS_HALF,
    Rule,
    every,
    is_a_ceiling,
    is_soft,
    is_trapped,
    names_its_facts,
    species_of,
    switches_in,
)
from scripts.validate.claims.critique_scope import Blow, Said, sides_of
from scripts.validate.claims.scenes import member_of


def _parts(member: PokemonSet) -> set[str]:
    return {*member.moves, member.item, member.ability}


def _pairs(said: Said, *, dealt: bool) -> list[tuple[Blow, Blow | None]]:
    """Against each foe, the hit by or on the better Team's set, and then the worse one's."""
    pairs: list[tuple[Blow, Blow | None]] = []
    facts = said.facts
    hits = iter(said.hits)
    for second in facts[1::2]:
        pairs.append((next(hits), None if second["kind"] == "trait" else next(hits)))

    def is_placed(first: Blow, second: Blow | None) -> bool:
        ours, foe = (0, 1) if dealt else (1, 0)
        is_alike = second is None or (second[ours] in said.worse and second[foe] == first[foe])
        return first[ours] in said.better and is_alike

    return pairs if all(is_placed(*pair) for pair in pairs) else []


def _most(hit: Blow | None) -> float:
    return hit.most if hit else 0.0


def _does_more(said: Said) -> bool:
    return every(
        more.most > _most(less) and (less is None or is_a_ceiling(said, less))
        for more, less in _pairs(said, dealt=True)
    )


def _kos(said: Said) -> bool:
    return _does_more(said) and all(_most(b) < 1 <= a.most for a, b in _pairs(said, dealt=True))


def _reaches(said: Said) -> bool:
    def is_harmless(hit: Blow | None) -> bool:
        return hit is None or not (hit.most or hit.fact["aside"])

    return _does_more(said) and all(is_harmless(less) for _, less in _pairs(said, dealt=True))


def _takes_less(said: Said) -> bool:
    """A hit that may not be the foe's hardest is said to be of one type."""
    return every(
        less.most < _most(more) and (less.is_hardest or " attack of " in said.text)
        for less, more in _pairs(said, dealt=False)
    )


def _is_faster(said: Said) -> bool:
    races = zip(said.of("outspeeds"), said.of("trait"), strict=True)
    return every(
        sides_of(race)[0] in said.better
        and member_of(slow["paste"]) in said.worse
        and slow["value"] <= race["other_speed"]
        and f"to its {race['other_speed']};" in said.text
        for race, slow in races
    )


def _is_freer(said: Said) -> bool:
    free = [member_of(fact["paste"]) for fact in said.of("trait") if not fact["value"]]
    are_held = all(hit.target in said.worse for hit in said.hits)
    return is_trapped(said) and are_held and every(each in said.better for each in free)


def _stops_more(said: Said) -> bool:
    duels = zip(said.duels[::2], said.duels[1::2], strict=True)
    return switches_in(said) and all(
        held.foe == lost.foe
        and held.member.species in species_of(said.better)
        and lost.member.species in species_of(said.worse)
        and not lost.stops
        for held, lost in duels
    )


def _routs(said: Said) -> bool:
    duels = zip(said.duels[::2], said.duels[1::2], strict=True)
    return switches_in(said) and all(
        held.foe == lost.foe
        and held.member.species in species_of(said.better)
        and lost.member.species in species_of(said.worse)
        and held.fact["outcome"] != lost.fact["outcome"] == "walls"
        for held, lost in duels
    )


def _takes_over(said: Said) -> bool:
    return switches_in(said) and all(hit.target in said.fixed for hit in said.hits)


def _part(said: Said) -> str:
    return str(said.of("lacks")[0]["name"])


def _is_the_means(said: Said) -> bool:
    is_used = all(_part(said) in held.fact["moves"] for held in said.duels[::2])
    return is_used and _stops_more(said) and _has_more(said)


def _has_targets(said: Said) -> bool:
    stricken = [(*sides_of(fact), fact["move"]) for fact in said.of("inflicts")]
    are_stricken = stricken == [(hit.user, hit.target, _part(said)) for hit in said.hits]
    return are_stricken and is_soft(said, HALF) and _has_more(said)


def _outheals(said: Said) -> bool:
    are_healed = (
        hit.target in said.better and hit.most < HALF and is_a_ceiling(said, hit)
        for hit in said.hits
    )
    return _part(said) in HEALS_HALF and every(are_healed) and _has_more(said)


def _boosts(said: Said) -> bool:
    share = 1 if "OHKO" in said.text else HALF
    pairs = zip(said.hits[::2], said.hits[1::2], strict=True)
    return _has_more(said) and every(
        after[:3] == before[:3]
        and before.most < share <= after.least
        and after.fact["attacker"]["boosts"] == _stages_from(_part(said))
        for after, before in pairs
    )


def _overtakes(said: Said) -> bool:
    races = said.of("outspeeds")
    return _has_more(said) and every(
        sides_of(after) == sides_of(before)[::-1]
        and after["attacker"]["boosts"] == _stages_from(_part(said))
        and f"{after['speed']} Speed to its {after['other_speed']}" in said.text
        for after, before in zip(races[::2], races[1::2], strict=True)
    )


def _stages_from(move: str) -> dict[str, int]:
    by_effect = {"Curse": {"atk": 1, "def": 1, "spe": -1}, "Belly Drum": {"atk": 6}}
    gives = move_named(move).boosts
    stages = (gives.attack, gives.defense, gives.sp_attack, gives.sp_defense, gives.speed)
    listed = {stat: stage for stat, stage in zip(STAT_IDS[1:], stages, strict=True) if stage}
    return by_effect.get(move, listed)


def _last_answer(said: Said) -> bool:
    before, *after = said.duels
    is_whole = species_of(duel.member for duel in after) == species_of(said.fixed)
    return before.stops and is_whole and not any(duel.stops for duel in after)


def _has_more(said: Said) -> bool:
    """The better Team's set has the move, item or ability, and the worse one's lacks it."""
    [lacking] = said.of("lacks")
    owners = said.holders("has", lacking["name"]) or [hit.user for hit in said.hits]
    is_lacked = member_of(lacking["paste"]) in said.worse and lacking["name"] in said.text
    return is_lacked and every(each in said.better for each in owners)


def _locks(said: Said) -> bool:
    locked, free = said.holders("has", "Choice Band"), said.holders("lacks", "Choice Band")
    return every(each in said.worse for each in locked) and free[0] in said.better


def _only_job(said: Said) -> bool:
    """Nobody on the worse Team has the same means. A Ghost has no job without Spikes."""
    others = {part for member in said.worse for part in _parts(member)}
    are_new = others.isdisjoint(fact["name"] for fact in said.of("has"))
    is_a_ghost = any(build_of(each).pokemon.has_type(GHOST) for each in said.worse)
    could_block = is_a_ghost and "Spikes" in others
    return are_new and not (said.of("trait") and could_block) and _of_the_better(said)


def _of_the_better(said: Said) -> bool:
    sets = [member_of(fact["paste"]) for fact in said.of("has")] + [hit.user for hit in said.hits]
    return all(each in said.better for each in sets) and names_its_facts(said)


def _moves_stats(said: Said) -> bool:
    traits = said.of("trait")
    pairs = zip(traits[: len(traits) // 2], traits[len(traits) // 2 :], strict=True)
    return every(
        member_of(old["paste"]) in said.team
        and member_of(new["paste"]) in said.fixed
        and (new["value"] > old["value"]) == (said.better is said.fixed) == ("raises" in said.text)
        and f"from {old['value']} to {new['value']}" in said.text
        for old, new in pairs
    )


def _is_immune(said: Said) -> bool:
    spared, hurt = said.of("trait")
    is_placed = member_of(spared["paste"]) in said.fixed and member_of(hurt["paste"]) in said.team
    return is_placed and (spared["value"], hurt["value"]) == (False, True)


_EDGES: dict[str, Rule] = {
    "reach": _reaches,
    "ko": _kos,
    "damage": _does_more,
    "bulk": _takes_less,
    "speed": _is_faster,
    "freedom": _is_freer,
    "answer": _stops_more,
    "rout": _routs,
    "part": _has_more,
    "means": _is_the_means,
    "status": _has_targets,
    "healing": _outheals,
    "boost": _boosts,
    "pace": _overtakes,
    "attack": _has_more,
    "job": _only_job,
}
_RULES: dict[str, Rule] = {  # By kinds, with spaces between.
    "takes_over": _takes_over,
    "stats": _moves_stats,
    "only_answer_lost": _last_answer,
    "lock": _locks,
    "first_turn remedy newcomer": _of_the_better,
    "immune": _is_immune,
    **{f"{name}_gained {name}_lost": rule for name, rule in _EDGES.items()},
}
FIX_RULES = {kind: rule for kinds, rule in _RULES.items() for kind in kinds.split()}
