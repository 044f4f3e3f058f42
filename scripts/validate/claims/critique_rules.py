"""For each kind of Claim in a critique, what its facts must show for the sentence to follow."""

import re
from collections.abc import Callable, Iterable

from crucible.dex.conditions import Weather
from crucible.dex.team import MOVE_SLOTS, TEAM_SIZE, PokemonSet
from crucible.engine.build import build_of
from scripts.validate.claims.critique_scope import Blow, Said, sides_of
from scripts.validate.claims.scenes import member_of, move_in

Rule = Callable[[Said], bool]

HALF, _LITTLE, _BY_A_WALL, _SWITCH_IN = 0.5, 0.25, 0.4, 0.5  # Shares of HP.
HEALS_HALF = ("Recover", "Soft-Boiled", "Milk Drink", "Slack Off")
_NOTICEABLY = 0.03  # Below the Team's Strength.
_REMEDIES = {
    "spikes": {"Rapid Spin"},
    "status": {"Heal Bell", "Aromatherapy"},
    "sand": {"Rain Dance", "Sunny Day"},
}


def every(truths: Iterable[object]) -> bool:
    """Unlike `all`, it is false of nothing."""
    listed = [*truths]
    return bool(listed) and all(listed)


def species_of(members: Iterable[PokemonSet]) -> set[str]:
    return {member.species for member in members}


# What a foe does to the Team, and a member to foes.


def _hard(said: Said) -> bool:
    return every(hit.most >= HALF for hit in said.hits)


def is_a_ceiling(said: Said, hit: Blow) -> bool:
    """No attack does more, but those that the sentence sets aside."""
    return hit.is_hardest and all(name in said.text for name in hit.fact["aside"])


def _broken(said: Said) -> bool:
    """Half or more means on every roll."""
    is_sure = all(hit.least >= HALF for hit in said.hits)
    return _hard(said) and (is_sure or "about half" in said.text)


def is_soft(said: Said, little: float = _LITTLE) -> bool:
    most = 0 if "is immune" in said.text else little
    return every(hit.most <= most and is_a_ceiling(said, hit) for hit in said.hits)


def is_trapped(said: Said) -> bool:
    held = [*map(sides_of, said.of("traps"))]
    return _hard(said) and held == [(hit.user, hit.target) for hit in said.hits]


def _frees(said: Said) -> bool:
    [(trapper, prey)] = map(sides_of, said.of("traps"))
    are_mates = all(hit.target == prey and hit.user in said.team for hit in said.hits)
    return trapper in said.team and are_mates and is_soft(said, _BY_A_WALL)


def _traces(said: Said) -> bool:
    [tracer], [hit], [duel] = said.holders("has", "Trace"), said.hits, said.duels
    is_copied = tracer.species == hit.user.species and hit.user.ability == hit.target.ability
    is_beaten = duel.foe == hit.target and duel.fact["outcome"] == "wins"
    is_gone = not any(each.ability == "Trace" for each in said.fixed)
    return tracer in said.team and is_copied and is_beaten and is_gone and is_trapped(said)


def _outhealed(said: Said) -> bool:
    healers = [each for move in HEALS_HALF for each in said.holders("has", move)]
    are_ours = all(hit.user in said.team and hit.target in healers for hit in said.hits)
    return are_ours and is_soft(said, _BY_A_WALL) and names_its_facts(said)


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
        is_shown = every(hit.target in said.with_trait("type:Ghost", True) for hit in said.hits)
    return is_shown and bool(spinners) and every(each in said.team for each in spikers)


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
    is_whole = species_of(duel.member for duel in duels) == species_of(said.team)
    return species_of(duel.member for duel in duels if duel.stops) if is_whole else None


def _answers(said: Said) -> bool:
    named = {each.species for each in said.team if f"only {each.species} stops" in said.text}
    return _stoppers(said, said.duels[0].foe) == named


def _stops_as_told(said: Said, hit: Blow) -> bool:
    """The target of the hit stops its user, in the way that the sentence gives."""
    duels = (duel for duel in said.duels if duel.foe == hit.user and duel.stops)
    duel = next((each for each in duels if each.member.species == hit.target.species), None)
    ways = {"wins": "wins with", "walls": "walls it", "phazes": "forces it out"}
    if duel is None or ways[duel.fact["outcome"]] not in said.text:
        return False
    stat = "spa" if move_in(hit.fact, hit.move).special else "atk"
    if (
        hit.most
        and stat in duel.fact["attacker"]["boosts"]
        and f"unboosted {hit.move}" not in said.text
    ):
        return False
    names = "|".join(map(re.escape, hit.species))
    is_said_harmless = re.search(rf"({names}) \([^()]*{hit.move}[^()]*cannot hit it", said.text)
    return is_a_ceiling(said, hit) and not (is_said_harmless and duel.can_hit)


def _comes_in_and_stops(said: Said, hit: Blow) -> bool:
    is_borne = (hit.least + hit.most) / 2 < _SWITCH_IN
    is_softened = hit.target.ability in ("Intimidate", "Trace")
    return (is_borne or is_softened) and _stops_as_told(said, hit)


def _checks(said: Said) -> bool:
    """One that often fails is given with its count."""
    counts = (duel.tally in said.text for duel in said.duels if not duel.is_reliable)
    is_early = "Until it has boosted" in said.text
    are_meant = not (is_early and any(duel.fact["attacker"]["boosts"] for duel in said.duels))
    are_ours = (hit.target in said.team and _stops_as_told(said, hit) for hit in said.hits)
    return all(counts) and are_meant and every(are_ours)


def _ends_in(outcome: str) -> Rule:
    def rule(said: Said) -> bool:
        ours = said.text.partition(" your ")[2]
        named = {each.species for each in said.team if each.species in ours}
        are_counted = "duels" not in said.text or all(of.tally in said.text for of in said.duels)
        is_whole = named == species_of(duel.member for duel in said.duels) and are_counted
        return is_whole and every(duel.fact["outcome"] == outcome for duel in said.duels)

    return rule


def _explodes(said: Said) -> bool:
    return every(
        hit.user in said.team and hit.move in ("Explosion", "Self-Destruct") and hit.most >= 1
        for hit in said.hits
    )


def switches_in(said: Said) -> bool:
    return every(_comes_in_and_stops(said, hit) for hit in said.hits)


def _only_answer(said: Said) -> bool:
    alone = (_stoppers(said, hit.user) == {said.claim["about"]["member"]} for hit in said.hits)
    return all(alone) and switches_in(said)


def _revenges(said: Said) -> bool:
    raced = [*map(sides_of, said.of("outspeeds"))]
    kos = (hit.fact["hits"] == 1 and hit.fact["chance"] > 0 for hit in said.hits)
    return every(kos) and raced == [(hit.user, hit.target) for hit in said.hits]


def _victim(said: Said) -> bool:
    kos = {fact["where"]["pokemon"][0]: fact["count"] for fact in said.of("tallied")}
    is_whole = kos.keys() == species_of(said.team)
    return is_whole and kos[said.hits[0].target.species] == max(kos.values()) > 0


def _no_check(said: Said) -> bool:
    least = min(hit.most for hit in said.hits)
    named = (f"{hit.span}, to {hit.target.species}" for hit in said.hits if hit.most == least)
    return {hit.target for hit in said.hits} == {*said.team} and any(
        of in said.text for of in named
    )


def _outhit(said: Said) -> bool:
    trades = zip(said.hits[::2], said.hits[1::2], strict=True)
    return every(ours.most < theirs.most and is_a_ceiling(said, ours) for ours, theirs in trades)


def _worst_set(said: Said) -> bool:
    """A foe is "a hard matchup" only if the Team does worse than usual against it."""
    if not (said.weakness and said.weakness["kind"] == "foe"):
        return names_its_facts(said)
    strength, species = said.result["evaluated"]["strength"], said.weakness["part"]
    rates = {row["opponent"]: row["win_rate"] for row in strength["matchups"]}
    met = [
        row for row in said.result["opponents"] if species in row["paste"] and row["team"] in rates
    ]
    excess = sum(row["weight"] * (rates[row["team"]] - strength["strength"]) for row in met)
    margin = _NOTICEABLY if "hard matchup" in said.weakness["title"] else 0
    return excess + margin * sum(row["weight"] for row in met) <= 1e-6 and names_its_facts(said)


# What is said of the Team's own sets and battles.


def names_its_facts(said: Said) -> bool:
    """Each figure that it has from the evidence or the library is printed, as is each part."""
    shares = [fact["count"] / max(fact["total"], 1) for fact in said.of("tallied")]
    shares += [fact["share"] for fact in said.of("played") if fact["share"]]
    printed = [float(each) for each in re.findall(r"([\d.]+)%", said.text)]
    are_near = all(any(abs(each - 100 * share) <= 1 for each in printed) for share in shares)
    spoken = said.text.replace("sand", "Sand Stream")
    return are_near and all(fact["name"] in spoken for fact in said.of("has", "played"))


def _of_the_team(said: Said) -> bool:
    sets = (member_of(fact["paste"]) for fact in said.of("has", "trait"))
    return all(each in said.team for each in sets) and names_its_facts(said)


def _top_scorers(said: Said) -> bool:
    [dealt] = (
        row["dealt"] for row in said.result["evidence"] if row["team"] == said.result["team"]
    )
    pairs = [*zip(dealt["pokemon"], dealt["kos"], strict=True)]
    kos = [sum(count for name, count in pairs if name == each.species) for each in said.team]
    named = [fact["count"] for fact in said.of("tallied")]
    return named == sorted(kos, reverse=True)[: len(named)] and names_its_facts(said)


def _prints_its_numbers(said: Said) -> bool:
    numbers = [fact["count"] for fact in said.of("tallied")]
    numbers += [fact["value"] for fact in said.of("trait") if type(fact["value"]) is int]
    return every(re.search(rf"\b{each}\b", said.text.replace(",", "")) for each in numbers)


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


def _is_hurt_by(source: str, member: PokemonSet) -> bool:
    pokemon = build_of(member).pokemon
    if source == "sand":
        return pokemon.is_hurt_by(Weather.SAND)
    return source != "spikes" or pokemon.is_grounded()


def _borne(said: Said) -> bool:
    """Sand and Spikes are borne only by the members that they hurt."""
    source = said.weakness["part"] if said.weakness else ""
    sets = [member_of(fact["paste"]) for fact in said.of("has")]
    hurt = {each for each in said.team if _is_hurt_by(source, each)}
    named = {each for each in hurt if each.species in said.text or "their Leftovers" in said.text}
    return named == {*sets} and _of_the_team(said)


_RULES: dict[str, Rule] = {  # By kinds, with spaces between.
    "threatens": _hard,
    "broken": _broken,
    "checks checks_unboosted": _checks,
    "toss_up": _ends_in("toss-up"),
    "forces_out": _ends_in("is phazed"),
    "explodes": _explodes,
    "walled": is_soft,
    "trapped traps": is_trapped,
    "frees": _frees,
    "traces": _traces,
    "outhealed": _outhealed,
    "pursued pursues": _pursued,
    "spun": _spun,
    "spinblocked": lambda said: every(hit[2:5] == ("Rapid Spin", "0%", 0) for hit in said.hits),
    "sanded": _sanded,
    "spiked": _spiked,
    "exposed": lambda said: _hurt(said, "sand" if said.text.startswith("Sand") else "spikes"),
    "answers": _answers,
    "only_answer": _only_answer,
    "switches_in": switches_in,
    "revenges": _revenges,
    "victim": _victim,
    "type_hits other_sets": lambda said: every(hit.target in said.team for hit in said.hits),
    "feeble": lambda said: every(hit.user in said.team for hit in said.hits),
    "checks_take": lambda said: every(is_a_ceiling(said, hit) for hit in said.hits),
    "no_check": _no_check,
    "outhit": _outhit,
    "set": _worst_set,
    "attrition softening win_condition jobs share usual unusual": _of_the_team,
    "top_scorers": _top_scorers,
    "picked growth": _prints_its_numbers,
    "evs": lambda said: _prints_its_numbers(said) and _wasted(said),
    "nature idle_item": _wasted,
    "no_item": lambda said: every(each in said.team for each in said.with_trait("item", "")),
    "slots": lambda said: every(fact["value"] < MOVE_SLOTS for fact in said.of("trait")),
    "size": lambda said: len(said.team) < TEAM_SIZE,
    "only_remedy no_remedy": _remedies,
    "cancelled self_help": _borne,
}
RULES = {kind: rule for kinds, rule in _RULES.items() for kind in kinds.split()}
