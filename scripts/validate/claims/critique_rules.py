"""For each kind of Claim in a critique, what its facts must show for the sentence to follow."""

import re
from collections.abc import Callable, Iterable

from crucible.dex.team import MOVE_SLOTS, TEAM_SIZE, PokemonSet
from crucible.dex.types import GHOST
from crucible.engine.build import build_of
from scripts.validate.claims.critique_scope import Blow, Said, sides_of
from scripts.validate.claims.scenes import member_of

Rule = Callable[[Said], bool]

_HALF, _LITTLE, _SWITCH_IN = 0.5, 0.25, 0.5  # Shares of HP.
_REMEDIES = {
    "spikes": {"Rapid Spin"},
    "status": {"Heal Bell", "Aromatherapy"},
    "sand": {"Rain Dance", "Sunny Day"},
}


def _every(truths: Iterable[object]) -> bool:
    """Unlike `all`, it is false of nothing."""
    listed = [*truths]
    return bool(listed) and all(listed)


def _species(members: Iterable[PokemonSet]) -> set[str]:
    return {member.species for member in members}


def _parts(member: PokemonSet) -> set[str]:
    return {*member.moves, member.item, member.ability}


# What a foe does to the Team, and a member to foes.


def _hard(said: Said) -> bool:
    return _every(hit.most >= _HALF for hit in said.hits)


def _is_a_ceiling(said: Said, hit: Blow) -> bool:
    """No attack does more, but those that the sentence sets aside."""
    return hit.is_hardest and all(name in said.text for name in hit.fact["aside"])


def _soft(said: Said) -> bool:
    most = 0 if "is immune" in said.text else _LITTLE
    return _every(hit.most <= most and _is_a_ceiling(said, hit) for hit in said.hits)


def _trapped(said: Said) -> bool:
    held = [*map(sides_of, said.of("traps"))]
    return _hard(said) and held == [(hit.user, hit.target) for hit in said.hits]


def _frees(said: Said) -> bool:
    [(trapper, prey)] = map(sides_of, said.of("traps"))
    are_mates = all(hit.target == prey and hit.user in said.team for hit in said.hits)
    return trapper in said.team and are_mates and _soft(said)


def _pursued(said: Said) -> bool:
    flee = (hit.move == "Pursuit" and hit.fact["defender"]["is_switching"] for hit in said.hits)
    return _hard(said) and all(flee)


def _spun(said: Said) -> bool:
    spinners, spikers = said.holders("has", "Rapid Spin"), said.holders("has", "Spikes")
    if "nothing from them" in said.text and said.with_trait("hurt_by:spikes", False) != spinners:
        return False
    if "No member is a Ghost" in said.text:
        is_shown = {*said.with_trait("type:Ghost", False)} == {*said.team}
    else:
        is_shown = _every(hit.target in said.with_trait("type:Ghost", True) for hit in said.hits)
    return is_shown and bool(spinners) and _every(each in said.team for each in spikers)


def _hurt(said: Said, source: str) -> bool:
    """The members that it lists, and no others, are hurt by it."""
    listing = re.split(r" from | hurt ", said.text)[1]
    named = {each for each in said.team if each.species in listing}
    return bool(named) and named == {*said.with_trait(f"hurt_by:{source}", True)}


def _sanded(said: Said) -> bool:
    are_fed = said.holders("has", "Leftovers") == said.with_trait("hurt_by:sand", True)
    return bool(said.holders("has", "Sand Stream")) and are_fed and _hurt(said, "sand")


def _spiked(said: Said) -> bool:
    cannot_spin = {*said.holders("lacks", "Rapid Spin")} == {*said.team}
    return bool(said.holders("has", "Spikes")) and cannot_spin and _hurt(said, "spikes")


def _stoppers(said: Said, foe: PokemonSet) -> set[str] | None:
    """None unless every member has met the foe."""
    duels = [duel for duel in said.duels if duel.foe == foe]
    is_whole = _species(duel.member for duel in duels) == _species(said.team)
    return _species(duel.member for duel in duels if duel.stops) if is_whole else None


def _answers(said: Said) -> bool:
    named = {each.species for each in said.team if f"only {each.species} stops" in said.text}
    return _stoppers(said, said.duels[0].foe) == named


def _comes_in_and_stops(said: Said, hit: Blow) -> bool:
    """And in the way that the sentence gives."""
    duels = (duel for duel in said.duels if duel.foe == hit.user and duel.stops)
    duel = next((each for each in duels if each.member.species == hit.target.species), None)
    ways = {"wins": "wins with", "walls": "walls it", "phazes": "forces it out"}
    is_borne = (hit.fact["low"] + hit.fact["high"]) / 2 < _SWITCH_IN * hit.fact["max_hp"]
    is_softened = hit.target.ability in ("Intimidate", "Trace")
    is_told = duel is not None and ways[duel.fact["outcome"]] in said.text
    return is_told and (is_borne or is_softened) and _is_a_ceiling(said, hit)


def _switches_in(said: Said) -> bool:
    return _every(_comes_in_and_stops(said, hit) for hit in said.hits)


def _only_answer(said: Said) -> bool:
    alone = (_stoppers(said, hit.user) == {said.claim["about"]["member"]} for hit in said.hits)
    return all(alone) and _switches_in(said)


def _revenges(said: Said) -> bool:
    raced = [*map(sides_of, said.of("outspeeds"))]
    kos = (hit.fact["hits"] == 1 and hit.fact["chance"] > 0 for hit in said.hits)
    return _every(kos) and raced == [(hit.user, hit.target) for hit in said.hits]


def _victim(said: Said) -> bool:
    kos = {fact["where"]["pokemon"][0]: fact["count"] for fact in said.of("tallied")}
    is_whole = kos.keys() == _species(said.team)
    return is_whole and kos[said.hits[0].target.species] == max(kos.values()) > 0


def _no_check(said: Said) -> bool:
    least = min(hit.most for hit in said.hits)
    named = (f"{hit.span}, to {hit.target.species}" for hit in said.hits if hit.most == least)
    return {hit.target for hit in said.hits} == {*said.team} and any(
        of in said.text for of in named
    )


def _outhit(said: Said) -> bool:
    trades = zip(said.hits[::2], said.hits[1::2], strict=True)
    return _every(ours.most < theirs.most and _is_a_ceiling(said, ours) for ours, theirs in trades)


def _worst_set(said: Said) -> bool:
    """A foe is "hard to stop" only if the Team does no better than usual against it."""
    if not (said.weakness and said.weakness["kind"] == "foe"):
        return _names_its_facts(said)
    strength, species = said.result["evaluated"]["strength"], said.weakness["part"]
    rates = {row["opponent"]: row["win_rate"] for row in strength["matchups"]}
    met = [
        row for row in said.result["opponents"] if species in row["paste"] and row["team"] in rates
    ]
    excess = sum(row["weight"] * (rates[row["team"]] - strength["strength"]) for row in met)
    return excess <= 1e-6 and _names_its_facts(said)


# What is said of the Team's own sets and battles.


def _names_its_facts(said: Said) -> bool:
    """Each figure that it has from the evidence or the library is printed, as is each part."""
    shares = [fact["count"] / max(fact["total"], 1) for fact in said.of("tallied")]
    shares += [fact["share"] for fact in said.of("played") if fact["share"]]
    printed = [float(each) for each in re.findall(r"([\d.]+)%", said.text)]
    are_near = all(any(abs(each - 100 * share) <= 1 for each in printed) for share in shares)
    spoken = said.text.replace("sand", "Sand Stream")
    return are_near and all(fact["name"] in spoken for fact in said.of("has", "played"))


def _of_the_team(said: Said) -> bool:
    sets = (member_of(fact["paste"]) for fact in said.of("has", "trait"))
    return all(each in said.team for each in sets) and _names_its_facts(said)


def _top_scorers(said: Said) -> bool:
    [dealt] = (
        row["dealt"] for row in said.result["evidence"] if row["team"] == said.result["team"]
    )
    pairs = [*zip(dealt["pokemon"], dealt["kos"], strict=True)]
    kos = [sum(count for name, count in pairs if name == each.species) for each in said.team]
    named = [fact["count"] for fact in said.of("tallied")]
    return named == sorted(kos, reverse=True)[: len(named)] and _names_its_facts(said)


def _prints_its_numbers(said: Said) -> bool:
    numbers = [fact["count"] for fact in said.of("tallied")]
    numbers += [fact["value"] for fact in said.of("trait") if type(fact["value"]) is int]
    return _every(re.search(rf"\b{each}\b", said.text.replace(",", "")) for each in numbers)


def _wasted(said: Said) -> bool:
    """A stat is said to be relied on, or not, only as a fact has it."""
    uses = [fact["value"] for fact in said.of("trait") if fact["trait"].startswith("uses")]
    spoken = (
        [False] if "none of its attacks" in said.text else [True] if "rely" in said.text else []
    )
    return uses == spoken and _of_the_team(said)


def _remedies(said: Said) -> bool:
    """It lists all that the Team has against the weakness, which may be nothing."""
    moves = _REMEDIES[said.weakness["part"]] if said.weakness else set()
    held = {(each, move) for each in said.team for move in moves if move in each.moves}
    return bool(moves) and held == {
        (each, move) for move in moves for each in said.holders("has", move)
    }


# What a fix gains and loses.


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
    return _every(
        more.most > _most(less) and (less is None or _is_a_ceiling(said, less))
        for more, less in _pairs(said, dealt=True)
    )


def _kos(said: Said) -> bool:
    return _does_more(said) and all(_most(b) < 1 <= a.most for a, b in _pairs(said, dealt=True))


def _reaches(said: Said) -> bool:
    def is_harmless(hit: Blow | None) -> bool:
        return hit is None or not (hit.most or hit.fact["aside"])

    return _does_more(said) and all(is_harmless(less) for _, less in _pairs(said, dealt=True))


def _takes_less(said: Said) -> bool:
    return _every(less.most < _most(more) for less, more in _pairs(said, dealt=False))


def _is_faster(said: Said) -> bool:
    races = zip(said.of("outspeeds"), said.of("trait"), strict=True)
    return _every(
        sides_of(race)[0] in said.better
        and member_of(slow["paste"]) in said.worse
        and slow["value"] <= race["other_speed"]
        and f"to its {race['other_speed']};" in said.text
        for race, slow in races
    )


def _is_freer(said: Said) -> bool:
    free = [member_of(fact["paste"]) for fact in said.of("trait") if not fact["value"]]
    are_held = all(hit.target in said.worse for hit in said.hits)
    return _trapped(said) and are_held and _every(each in said.better for each in free)


def _stops_more(said: Said) -> bool:
    duels = zip(said.duels[::2], said.duels[1::2], strict=True)
    return _switches_in(said) and all(
        held.foe == lost.foe
        and held.member.species in _species(said.better)
        and lost.member.species in _species(said.worse)
        and not lost.stops
        for held, lost in duels
    )


def _last_answer(said: Said) -> bool:
    before, *after = said.duels
    is_whole = _species(duel.member for duel in after) == _species(said.fixed)
    return before.stops and is_whole and not any(duel.stops for duel in after)


def _has_more(said: Said) -> bool:
    """The better Team's set has the move, item or ability, and the worse one's lacks it."""
    [lacking] = said.of("lacks")
    owners = said.holders("has", lacking["name"]) or [hit.user for hit in said.hits]
    is_lacked = member_of(lacking["paste"]) in said.worse and lacking["name"] in said.text
    return is_lacked and _every(each in said.better for each in owners)


def _locks(said: Said) -> bool:
    locked, free = said.holders("has", "Choice Band"), said.holders("lacks", "Choice Band")
    return _every(each in said.worse for each in locked) and free[0] in said.better


def _only_job(said: Said) -> bool:
    """Nobody on the worse Team has the same means. A Ghost has no job without Spikes."""
    others = {part for member in said.worse for part in _parts(member)}
    are_new = others.isdisjoint(fact["name"] for fact in said.of("has"))
    is_a_ghost = any(build_of(each).pokemon.has_type(GHOST) for each in said.worse)
    could_block = is_a_ghost and "Spikes" in others
    return are_new and not (said.of("trait") and could_block) and _of_the_better(said)


def _of_the_better(said: Said) -> bool:
    sets = [member_of(fact["paste"]) for fact in said.of("has")] + [hit.user for hit in said.hits]
    return all(each in said.better for each in sets) and _names_its_facts(said)


def _moves_stats(said: Said) -> bool:
    traits = said.of("trait")
    pairs = zip(traits[: len(traits) // 2], traits[len(traits) // 2 :], strict=True)
    return _every(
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
    "part": _has_more,
    "attack": _has_more,
    "job": _only_job,
}
_RULES: dict[str, Rule] = {  # By kinds, with spaces between.
    "broken threatens": _hard,
    "walled": _soft,
    "trapped traps": _trapped,
    "frees": _frees,
    "pursued pursues": _pursued,
    "spun": _spun,
    "spinblocked": lambda said: _every(hit[2:5] == ("Rapid Spin", "0%", 0) for hit in said.hits),
    "sanded": _sanded,
    "spiked": _spiked,
    "exposed": lambda said: _hurt(said, "sand" if said.text.startswith("Sand") else "spikes"),
    "answers": _answers,
    "only_answer": _only_answer,
    "switches_in": _switches_in,
    "revenges": _revenges,
    "victim": _victim,
    "type_hits": lambda said: _every(hit.target in said.team for hit in said.hits),
    "feeble": lambda said: _every(hit.user in said.team for hit in said.hits),
    "checks_take": lambda said: _every(_is_a_ceiling(said, hit) for hit in said.hits),
    "no_check": _no_check,
    "outhit": _outhit,
    "worst_set": _worst_set,
    "attrition softening win_condition jobs share usual unusual": _of_the_team,
    "top_scorers": _top_scorers,
    "picked growth": _prints_its_numbers,
    "stats": _moves_stats,
    "evs": lambda said: _prints_its_numbers(said) and _wasted(said),
    "nature idle_item": _wasted,
    "no_item": lambda said: _every(each in said.team for each in said.with_trait("item", "")),
    "slots": lambda said: _every(fact["value"] < MOVE_SLOTS for fact in said.of("trait")),
    "size": lambda said: len(said.team) < TEAM_SIZE,
    "only_remedy no_remedy": _remedies,
    "only_answer_lost": _last_answer,
    "lock": _locks,
    "first_turn remedy newcomer": _of_the_better,
    "immune": _is_immune,
    **{f"{name}_gained {name}_lost": rule for name, rule in _EDGES.items()},
}
RULES = {kind: rule for kinds, rule in _RULES.items() for kind in kinds.split()}
