"""A review's Claims. Each fact must be true of the log, at the line that the Claim is about. Each
Claim must be about the choice, the swing or the play that it is filed under."""

import re
from collections.abc import Callable, Iterator

from crucible.dex.moves import move_named
from crucible.dex.species import SPECIES
from crucible.dex.team import PokemonSet
from crucible.engine.build import build_of
from scripts.validate.claims.checks import Checks, Json
from scripts.validate.claims.facts import FACTS, status_given
from scripts.validate.claims.logs import (
    STATS,
    Log,
    fault_in_happened,
    fault_in_stood,
    log_of,
    other,
)
from scripts.validate.claims.review_reasons import (
    SHELTERED,
    SWITCH_TO,
    fault_in_reason,
    half_truths,
    harder_moves,
    line_of_choice,
    owner_of,
    target_of,
    types_of,
)
from scripts.validate.claims.scenes import member_of

_FLAGGED = ("inaccuracy", "mistake", "blunder")
_DECIDED = 0.85
_WORTH_TELLING = 0.03
_HOLDERS = {"decisions": "claims", "turning_points": "causes", "swings": "causes"}
_HOLDERS |= {"stretches": "causes", "plays": "claim"}
_SET_UPS = {"Curse": {"atk": 1, "def": 1, "spe": -1}, "Belly Drum": {"atk": 6}}
_UNEVEN = ("Pursuit", "Flail", "Reversal", "Endeavor", "Super Fang", "Eruption", "Water Spout")
_DOUBTS = ("risks", "merits")  # These speak against the judge.
_SPECIES = re.compile("|".join(rf"\b{re.escape(each.name)}\b" for each in SPECIES.values()))

# Of a swing: the kinds whose first fact is of the side that it went badly for.
_SETBACKS = ("wasted", "faint", "trade")


class _Places:
    """The row that holds each Claim and fact of the latest result, by the object's id."""

    def __init__(self) -> None:
        self._result: Json | None = None
        self._rows: dict[int, tuple[str, Json]] = {}

    def of(self, part: Json, result: Json) -> tuple[str, Json, Json]:
        """The key that it is under, its row, and its game."""
        if result is not self._result:
            self._result, self._rows = result, {}
            for key, row, claim in _claims(result):
                self._rows |= {id(each): (key, row) for each in (claim, *claim["facts"])}
        key, row = self._rows[id(part)]
        return key, row, next(each for each in result["games"] if each["game"] == row["game"])


_PLACES = _Places()


def _claims(result: Json) -> Iterator[tuple[str, Json, Json]]:
    for key, field in _HOLDERS.items():
        for row in result.get(key, ()):
            held = row.get(field, [])
            yield from ((key, row, each) for each in (held if isinstance(held, list) else [held]))


def _in_its_log(check: Callable[[Json, Log], str]) -> Callable[[Json, Json], str]:
    return lambda fact, result: check(fact, log_of(_PLACES.of(fact, result)[2]["log"]))


def _fault_in_calculation(fact: Json, log: Log) -> str:
    """The calculator must be right, and must have been given the position that the log shows."""
    if fact["kind"] in ("inflicts", "shrugs_off"):
        healthy = {role: fact[role] | {"hp": None} for role in ("attacker", "defender")}
        given = status_given(fact | healthy, fact["move"])  # So that neither faints meanwhile.
        fault = "" if given == fact.get("status", "") else f"it gives the status {given or 'none'}"
    else:
        fault = FACTS[fact["kind"]](fact)
    return fault or next(_unlike(fact, log), "") or next(_belying(fact, log), "")


def _belying(fact: Json, log: Log) -> Iterator[str]:
    """Each time that the log's same attack, in the same position, did another amount."""
    if "high" not in fact or fact["move"] in _UNEVEN:
        return
    attacker, defender, names = (
        fact["attacker"],
        fact["defender"],
        (owner_of(fact), target_of(fact)),
    )
    stages = {key: attacker["boosts"].get(key, 0) for key in ("atk", "spa")}
    stages["atk"] -= attacker["is_intimidated"]
    low, high = (100 * fact[end] / fact["max_hp"] for end in ("low", "high"))
    for at, dealt in log.plain_hits(fact["side"], fact["move"]):
        sides = log.states[at][fact["side"]], log.states[at][other(fact["side"])]
        user, target = (side.of(side.active) for side in sides)
        weathers = {log.weathers[at], fact["weather"]}
        is_like = (
            tuple(side.active for side in sides) == names
            and user["status"] == attacker["status"]
            and all(user.get(key, 0) == stage for key, stage in stages.items())
            and all(target.get(key, 0) == defender["boosts"].get(key, 0) for key in ("def", "spd"))
            and all(bool(target.get(key)) == defender[key] for key in ("reflect", "light_screen"))
            and (len(weathers) == 1 or weathers == {"", "sandstorm"})
        )
        is_more = dealt > high + 1 or dealt == 100 > high
        if is_like and (is_more or (dealt < low - 1 and dealt != target["hp"])):
            yield f"on turn {log.lines[at].turn} it did {dealt}%"


def _unlike(fact: Json, log: Log) -> Iterator[str]:
    sides, arriving = log.states[fact["line"]], []
    for role, name in (("attacker", fact["side"]), ("defender", other(fact["side"]))):
        standing, side = fact[role], sides[name]
        member = member_of(standing["paste"])
        state, is_out = side.of(member.species), side.active == member.species
        following = log.lines[min(fact["line"], len(log.lines) - 1)]
        if (following.kind, following.side, following.source) == ("switch", name, "Baton Pass"):
            state |= side.own
        gains = _gains(fact["after"]) if role == "attacker" and "after" in fact else {}
        stages = {key: max(min(int(state.get(key, 0)) + gains.get(key, 0), 6), -6) for key in STATS}
        wanted = {
            "boosts": {key: stage for key, stage in stages.items() if stage},
            "status": state["status"],
            "spikes": 0 if is_out else state.get("spikes", 0),
            "reflect": bool(state.get("reflect")),
            "light_screen": bool(state.get("light_screen")),
        }
        full, hp = build_of(member).stats.hp, float(state["hp"])
        if role == "defender" and log.is_replacing_in_a_turn(fact["line"]):
            hp = _after_the_turn(hp, member, wanted, fact["weather"])
            wanted["spikes"] = 0
            is_sapped = is_out and (state.get("seeded") or state["status"] == "tox")
            if fact["kind"] == "knockout" and (is_sapped or state.get("wish")):
                yield f"the end of the turn changes {member.species}'s HP"
        if abs(standing["hp"] - full * hp / 100) > (1 if hp == state["hp"] else 3) + full / 100:
            yield f"{member.species} had {hp:.0f}% HP"
        for key in (key for key, value in wanted.items() if standing[key] != value):
            yield f"{member.species}'s {key} was {wanted[key]}"
        if fact["kind"] == "knockout" and role == "defender" and state.get("substitute"):
            yield f"{member.species} had a Substitute"
        arriving.append("" if is_out else member.ability)
    if fact["attacker"]["is_intimidated"] and arriving[1] != "Intimidate":
        yield "nothing intimidates it"
    if fact["weather"] != (
        "sandstorm" if "Sand Stream" in arriving else log.weathers[fact["line"]]
    ):
        yield "the weather was otherwise"


def _after_the_turn(hp: float, member: PokemonSet, state: Json, weather: str) -> float:
    """In hundredths, after Spikes, the weather, Leftovers and a status."""
    types = types_of(member.species)
    if "Flying" not in types and member.ability != "Levitate":
        hp -= (0, 100 / 8, 100 / 6, 100 / 4)[state["spikes"]]
    is_veiled = (weather, member.ability) == ("sandstorm", "Sand Veil")
    if weather in SHELTERED and not (types & SHELTERED[weather] or is_veiled):
        hp -= 100 / 16
    hp = min(hp + 100 / 16 * (member.item == "Leftovers"), 100)
    return max(hp - {"brn": 100 / 8, "psn": 100 / 8, "tox": 100 / 16}.get(state["status"], 0), 0)


def _gains(name: str) -> dict[str, int]:
    boosts = move_named(name).boosts
    stages = boosts.attack, boosts.defense, boosts.sp_attack, boosts.sp_defense, boosts.speed
    return _SET_UPS.get(name, dict(zip(STATS, stages, strict=True)))


def _fault_in_claim(claim: Json, result: Json) -> str:
    key, row, game = _PLACES.of(claim, result)
    log = log_of(game["log"])
    faults = [*_unsupported(claim, row, game), *_unknown_moves(claim, key, row, game)]
    lines = {fact["line"] for fact in claim["facts"] if "line" in fact}
    turns = range(row["turn"], int(row.get("last_turn") or row["turn"]) + 1 + (key != "decisions"))
    if key != "plays" and any(log.lines[line - 1].turn not in turns for line in lines):
        faults.append("it is of another turn")
    if key == "decisions":
        faults += [fault_in_reason(claim, row), *harder_moves(claim, row, log)]
        faults += half_truths(claim, row, log)
    elif key != "plays":
        faults.append(_fault_in_cause(claim, key, row, result))
    if key in ("turning_points", "plays") and _was_decided(row["turn"], game, result):
        faults.append("the game was already decided")
    return next(filter(None, faults), "")


def _unsupported(claim: Json, row: Json, game: Json) -> Iterator[str]:
    """Whatever its words name or count that none of its facts does."""
    text, facts = claim["text"], claim["facts"]
    for name in game["players"]:
        text = text.replace(name, "")
    fields = str([{key: value for key, value in fact.items() if key != "text"} for fact in facts])
    log = log_of(game["log"])
    lines = [fact["line"] for fact in facts if "line" in fact]
    out = [side.active for line in lines for side in log.states[line].values()]
    known = f"{fields} {out} {row.get('pokemon')} {row.get('facing')}"
    yield from (f"no fact names {name}" for name in _SPECIES.findall(text) if name not in known)
    figures = {figure for fact in facts for figure in _figures(fact)}
    if claim["kind"] == "needed":
        figures.add(40)
    for figure in re.findall(r"(?<![-\d.])([\d.]+)%", text) if claim["kind"] != "luck" else ():
        if all(abs(float(figure) - each) > 1 for each in figures):
            yield f"no fact gives {figure}%"
    for said, hits in ((r", a KO", 1), (r", a 2HKO", 2)):
        if said in text and not any(f.get("hits") == hits and f["chance"] for f in facts):
            yield f"no fact gives{said[1:]}"


def _figures(fact: Json) -> Iterator[float]:
    """The percentages that it can stand behind."""
    yield from (100 * fact[key] for key in ("share", "chance") if key in fact)
    yield from (abs(fact[key]) for key in ("amount", "accuracy") if key in fact)
    yield from (value for key, value in fact.get("state", {}).items() if key == "hp")
    if "high" in fact:
        target, full = fact["defender"], fact["max_hp"]
        toll = full // {1: 8, 2: 6, 3: 4}[target["spikes"]] if target["spikes"] else 0
        yield from (100 * each / full for each in (fact["high"], target["hp"], target["hp"] - toll))


def _unknown_moves(claim: Json, key: str, row: Json, game: Json) -> Iterator[str]:
    """A move must be in the paste, have been shown, or be marked as a guess that could be right."""
    log = log_of(game["log"])
    guessed = {(f["species"], f["name"]) for f in claim["facts"] if f["kind"] == "played"}
    for fact in claim["facts"]:
        if "side" not in fact or (
            not ("attacker" in fact and "move" in fact) and fact["kind"] != "has"
        ):
            continue
        side, name, species = fact["side"], fact.get("move") or fact["name"], owner_of(fact)
        if game["team"] and side == game["side"]:
            continue
        is_hidden = key == "decisions" and side != row["side"]  # The chooser had no hindsight.
        shown = log.moves_of(side, species, line_of_choice(row, log) if is_hidden else None)
        plain = "Hidden Power" if name.startswith("Hidden Power") else name
        if plain not in shown and (species, name) not in guessed:
            yield f"{species} had not shown {name}"


def _fault_in_cause(claim: Json, key: str, row: Json, result: Json) -> str:
    """It must have gone the way that the chance did."""
    kind, first = claim["kind"], claim["facts"][0]
    rose = "p1" if row["after"] > row["before"] else "p2"
    gainer = other(row["side"]) if key == "stretches" else rose
    if kind == "luck":
        roll = next(e for e in result["luck"] if e["game"] == row["game"] and e["fact"] == first)
        helped = roll["side"] if roll["gain"] > 0 else other(roll["side"])
        worth = re.search(r"worth (\d+) points", claim["text"])
        was, now = map(int, ("0", worth[1]) if worth else re.findall(r"(\d+)%", claim["text"])[-2:])
        if abs(now - was - 100 * abs(roll["gain"])) > 1.01:
            return "the roll was worth another amount"
    elif kind == "spikes":
        was, now = (each["state"]["spikes"] for each in claim["facts"])
        helped = first["side"] if now < was else other(first["side"])
    elif kind == "hit":  # A soft one is to the credit of the Pokémon that came in on it.
        helped = other(first["side"]) if "only" in claim["text"] else first["side"]
    else:
        side = next(each["side"] for each in claim["facts"] if "side" in each)
        helped = other(side) if kind in (*_SETBACKS, "walls") else side
    return "" if helped == gainer else "it helped the other side"


def _was_decided(turn: int, game: Json, result: Json) -> bool:
    later = [
        each["win_chance"]
        for each in result["turns"]
        if each["game"] == game["game"] and each["turn"] >= turn
    ]
    for roll in result.get("luck", ()):
        is_told = abs(roll["gain"]) >= _WORTH_TELLING and roll["after"] is not None
        is_told = is_told and not (roll["fact"] and roll["fact"]["what"] == "dealt")
        if is_told and roll["game"] == game["game"] and roll["turn"] >= turn:
            ends = roll["after"] - roll["gain"], roll["after"]
            later += (each if roll["side"] == "p1" else 1 - each for each in ends)
    if game["ending"] == "played":
        later.append({"p1": 1.0, "p2": 0.0}.get(game["winner"], 0.5))
    return bool(later) and (min(later) >= _DECIDED or 1 - max(later) >= _DECIDED)


def _faults_in_rows(result: Json) -> Iterator[str]:
    """In what a review says with no Claim: when a game was decided, and whom a choice faced."""
    for game in result["games"]:
        log = log_of(game["log"])
        if game["decided"] and not _was_decided(game["decided"], game, result):
            yield f"the game was still open on or after turn {game['decided']}"
        for row in (row for row in result["decisions"] if row["game"] == game["game"]):
            if "met" not in row:
                continue
            foe, line = other(row["side"]), line_of_choice(row, log)
            can_meet = not row["chosen"].startswith((SWITCH_TO, "Pursuit"))
            if row["met"] != (log.switched_to(line, foe) if can_meet else ""):
                yield f"on turn {row['turn']}, {row['chosen']} met another foe"
            state = log.states[_line_of_entry(row, log)][foe]
            if row["facing"] and not state.hp.get(row["facing"]):
                yield f"on turn {row['turn']}, {row['facing']} had fainted"


def _line_of_entry(row: Json, log: Log) -> int:
    """Of the Pokémon that was sent in. For a choice that begins a turn, where that begins."""
    if row["asked"] == "turn":
        return line_of_choice(row, log)
    entry = row["turn"], "switch", row["side"], row["chosen"].removeprefix(SWITCH_TO)
    return max(at for at, e in enumerate(log.lines) if (e.turn, e.kind, e.side, e.name) == entry)


def _reasoned(result: Json) -> Iterator[bool]:
    for row in result["decisions"]:
        if row["grade"] in _FLAGGED:
            reasons = (each for each in row.get("claims", ()) if each["kind"] not in _DOUBTS)
            yield any(each["facts"] and each["text"] in row["reason"] for each in reasons)


REVIEWS = Checks(
    facts={
        "stood": _in_its_log(fault_in_stood),
        "happened": _in_its_log(fault_in_happened),
        **dict.fromkeys(
            ("hit", "knockout", "outspeeds", "inflicts", "shrugs_off"),
            _in_its_log(_fault_in_calculation),
        ),
        "priority": lambda fact, _: "" if move_named(fact["move"]).priority > 0 else "it has none",
        "accuracy": lambda fact, _: (
            "" if move_named(fact["move"]).accuracy == fact["accuracy"] else "it has another"
        ),
    },
    claim=_fault_in_claim,
    reasoned=_reasoned,
    whole=_faults_in_rows,
)
