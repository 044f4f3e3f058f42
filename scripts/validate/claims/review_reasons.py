"""The reason for a reviewed choice: it must favour the better option, and hide nothing that would
undo it."""

from collections.abc import Iterator

from crucible.dex.moves import move_named
from crucible.dex.species import species_named
from scripts.validate.claims.checks import Json
from scripts.validate.claims.facts import damage_range, span_of
from scripts.validate.claims.logs import Log, other
from scripts.validate.claims.scenes import member_of, move_in

SWITCH_TO = "Switch to "
_UNRELIABLE = ("Focus Punch", "Fake Out", "Beat Up", "Solar Beam")
_ABOUT_AS_HARD = 1.1
_MUCH_HARDER = 0.18  # Of full HP.
SHELTERED = {"sandstorm": {"Rock", "Ground", "Steel"}, "hail": {"Ice"}}

# Of a choice, by the kind of Claim: whose its first fact must be.
_BEST_ATTACK = {"knocks_out", "hits", "breaks", "catches", "pursues", "surer", "chips"}
_BEST_USES = {"afflicts", "sets_up", "heals", "lays_spikes", "erases", "shuffles", "passes"}
_BEST_USES |= {"cures", "waits", "shields", "seeds", "spins", "ends_sand", "knocks_off"}
_CHOSEN_IS_HIT = {"takes_more", "spares", "in_danger", "is_trapped", "needed", "free_hit"}
_CHOSEN_IS_HIT |= {"dodges", "keeps"}
_CHOSEN_HITS = {"is_weak", "is_walled"}
_PLAIN = {"fails", "needless", "costs_hp", "is_undone", "is_broken", "gives_turns", "cannot_move"}
_PLAIN |= {"pays_spikes", "gives_up", "is_pursued", "explodes", "unfocused", "is_bonded", "sheds"}
_PLAIN |= {"is_wished", "is_unhurried", "ails", "is_blocked"}


def fault_in_reason(claim: Json, row: Json) -> str:
    kind, facts = claim["kind"], claim["facts"]
    first, hits = facts[0], [fact for fact in facts if "high" in fact]
    chosen, best = (
        each.removeprefix(SWITCH_TO) if each.startswith(SWITCH_TO) else row["pokemon"]
        for each in (row["chosen"], row["best"])
    )
    is_switch = row["best"].startswith(SWITCH_TO)
    if kind in _BEST_ATTACK:
        follows = first["move"].startswith(row["best"]) and owner_of(first) == best
        follows &= kind != "knocks_out" or (first["hits"] == 1 and first["chance"] > 0)
        same = [each for each in hits[1:] if each["defender"] == first["defender"]]
        follows &= all(_harm(each) < _harm(first) for each in same)
    elif kind in _BEST_USES:
        follows = owner_of(first) == best and (is_switch or first["name"] == row["best"])
    elif kind == "brings_sand":
        is_sheltered = types_of(row["facing"]) & SHELTERED["sandstorm"]
        is_new = facts[1]["state"]["weather"] != "sandstorm"
        follows = (
            (owner_of(first), first["name"]) == (best, "Sand Stream")
            and is_new
            and not is_sheltered
        )
    elif kind in ("threatens", "traps"):
        follows = owner_of(first) == best and hits[0]["side"] == row["side"]
    elif kind == "outhits":
        follows = (owner_of(first), owner_of(hits[1])) == (best, chosen)
        follows &= target_of(hits[1]) == target_of(first)
        follows &= _harm(hits[1]) < _harm(first)
    elif kind == "revenges":
        follows = hits[0]["side"] == row["side"] and hits[0]["hits"] == 1
        follows &= owner_of(hits[0]) != best and target_of(hits[0]) == row["facing"]
        follows &= target_of(hits[-1]) == best and hits[-1]["hits"] == 1
    elif kind == "answers":
        follows = owner_of(first) == target_of(hits[0]) == best and _is_met(first["name"], hits[0])
        follows &= is_switch or first["name"] == row["best"]
    elif kind == "burns":
        attacks = [
            move_in({"attacker": each}, each["name"]) for each in facts if _is_own(each, row)
        ]
        follows = target_of(next(each for each in facts if each["kind"] == "inflicts")) == chosen
        follows &= [each.special for each in attacks] == [False, True]
    elif kind == "was_hit":
        follows = first["side"] != row["side"] and first["target"] == chosen
    elif kind in ("walls", "blocks_spin"):
        follows = target_of(first) == best and _is_soft(first)
    elif kind in ("hit_before", "was_weak"):
        is_telling = 2 * first["amount"] >= facts[1]["state"]["hp"]
        follows = (first["side"], first["target"]) == (row["side"], row["facing"])
        follows &= first["turn"] <= row["turn"] and is_telling == (kind == "hit_before")
        follows &= first["name"] == row["best"] if is_telling else first["species"] == chosen
    elif kind == "merits":
        follows = owner_of(first) == chosen and hits[0]["side"] == row["side"]
    elif kind == "intimidates":
        follows = target_of(first) == best and first["attacker"]["is_intimidated"]
        follows &= first["kind"] == "hit" and not move_in(first, first["move"]).special
    elif kind == "risks":
        follows = target_of(first) == best and first["side"] != row["side"] and first["chance"] > 0
    elif kind in _CHOSEN_IS_HIT:
        follows = target_of(first) == chosen and hits[0]["side"] != row["side"]
        if kind == "takes_more":
            follows &= all(
                target_of(each) == best and _harm(each) < _harm(first) for each in hits[1:]
            )
        elif kind == "dodges":
            follows &= {*map(target_of, hits[1:])} == {best} and _harm(hits[1]) < _harm(first)
        elif kind == "keeps" and len(hits) == 1:
            job = next(each for each in facts if _is_own(each, row))
            follows &= owner_of(job) == chosen and job["name"] in ("Spikes", "Rapid Spin")
        elif kind == "keeps":
            own, others = hits[-2:]
            if own["side"] == row["side"]:
                follows &= (owner_of(own), owner_of(others)) == (chosen, best)
            else:
                own, others = others, own
                follows &= (target_of(others), target_of(own)) == (chosen, best)
            follows &= _harm(others)[1] < _harm(own)[1]
    elif kind in _CHOSEN_HITS:
        follows = owner_of(first) == chosen and _is_soft(first)
    else:
        return "" if kind in _PLAIN else f"nothing checks a reason of kind {kind}"
    return "" if follows else f"it does not favour {row['best']} over {row['chosen']}"


def harder_moves(claim: Json, row: Json, log: Log) -> Iterator[str]:
    """Whatever the foe had shown that does more to the better option than the Claim admits."""
    if claim["kind"] not in ("takes_more", "walls", "intimidates"):
        return
    hit = [fact for fact in claim["facts"] if "high" in fact][-1]
    foe = member_of(hit["attacker"]["paste"])
    if foe.item == "Choice Band":  # It may be locked in.
        return
    for name in sorted(log.moves_of(hit["side"], foe.species, line_of_choice(row, log))):
        move = move_named(name)
        is_plain = (
            move.power > 1 and not move.explodes and name not in (*_UNRELIABLE, "Hidden Power")
        )
        if is_plain and sum(damage_range(hit, name)) > _ABOUT_AS_HARD * (hit["low"] + hit["high"]):
            yield f"{name} does more to {target_of(hit)}"
    for name in foe.moves:  # Of the very set that the figures are for.
        move = move_in(hit, name)
        if move.power > 1 and not move.explodes and name not in _UNRELIABLE:
            more = (sum(damage_range(hit, name)) - hit["low"] - hit["high"]) / 2
            if more > _MUCH_HARDER * hit["max_hp"]:
                yield f"its set's {name} does much more to {target_of(hit)}"


def half_truths(claim: Json, row: Json, log: Log) -> Iterator[str]:
    """What a reason leaves out, and that would undo it."""
    kind, text, first = claim["kind"], claim["text"], claim["facts"][0]
    for hit in (fact for fact in claim["facts"] if "high" in fact):
        is_slighted = kind == "walls" or f"only {span_of(hit)} to {target_of(hit)}" in text
        if is_slighted and hit["low"] + hit["high"] >= hit["defender"]["hp"]:
            yield f"two such hits take all that {target_of(hit)} has left"
    if kind == "fails" and "attacker" in first and "leaves" not in text:
        yield "it may have been meant for a foe that comes in"
    if kind == "is_weak" and row["chosen"].startswith(SWITCH_TO):
        layers = log.states[first["line"]][other(row["side"])].around.get("spikes", 0)
        if layers < 3 and "Spikes" in log.moves_of(row["side"], owner_of(first)):
            yield f"{owner_of(first)} had Spikes to lay"
        has_power = "Hidden Power" in log.moves_of(row["side"], owner_of(first))
        for name in member_of(first["attacker"]["paste"]).moves if has_power else ():
            if name.startswith("Hidden Power") and damage_range(first, name)[0] > first["high"]:
                yield f"{owner_of(first)}'s Hidden Power does more"


def line_of_choice(row: Json, log: Log) -> int:
    """Where its turn begins, or for a choice in the middle of one, where it was carried out."""
    lines = [(at, line) for at, line in enumerate(log.lines) if line.turn == row["turn"]]
    if row["asked"] == "turn":
        return lines[0][0]
    return max(at for at, line in lines if (line.kind, line.side) == ("switch", row["side"]))


def owner_of(fact: Json) -> str:
    return member_of(fact.get("attacker", fact)["paste"]).species


def target_of(fact: Json) -> str:
    return member_of(fact["defender"]["paste"]).species


def types_of(name: str) -> set[str]:
    species = species_named(name)
    return {species.type1.name, species.type2.name}


def _is_own(fact: Json, row: Json) -> bool:
    return bool(fact["kind"] == "has" and fact["side"] == row["side"])


def _is_met(answer: str, hit: Json) -> bool:
    """Whether that move halves, returns or punishes the hit."""
    is_special, kos = move_in(hit, hit["move"]).special, hit.get("hits") == 1
    is_countered = not is_special or hit["move"].startswith("Hidden Power")
    return {
        "Reflect": not is_special,
        "Light Screen": is_special,
        "Counter": is_countered and not kos,
        "Mirror Coat": not is_countered and not kos,
        "Destiny Bond": kos,
    }.get(answer, False)


def _is_soft(hit: Json) -> bool:
    """Under a third on a middling roll. Some moves strike two to five times."""
    return bool((hit["low"] + hit["high"]) / 2 < hit["max_hp"] / 3)


def _harm(hit: Json) -> tuple[float, float]:
    return hit["chance"] if hit.get("hits") == 1 else 0, hit["high"] / hit["max_hp"]
