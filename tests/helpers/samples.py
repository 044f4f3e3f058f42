"""A small result of each kind, and ways to edit one as its file could be."""

import copy
import functools
import json
from html.parser import HTMLParser
from pathlib import Path

import crucible
from crucible.models import ScriptedModel
from helpers.paths import EXAMPLES, FIXTURES

KINDS = ["gauntlet", "alone", "round-robin", "duel", "verification", "comparison", "critique"]
KINDS += ["design", "scenarios", "answers", "ranking", "league", "study", "probe", "review"]
KINDS += ["scouting", "preparation", "plans", "drawn", "calculation"]
KINDS += ["spread", "threats"]
MARKUP = "\"'></pre></title></style><img src=x onerror=ran=1><script>ran=1</script>{{7*7}}&amp;"

_TSS, _OFFENCE = ((EXAMPLES / f"{name}.txt").read_text("utf-8") for name in ("tss", "offence"))
_QUICK = {"arena": "engine", "pilot": "rules", "concurrency": 1}
_NOT_FREE_TEXT = {"kind", "mode", "ending", "result", "verdict", "found_by", "proposed_by"}
_NOT_FREE_TEXT |= {"before", "after", "attacker", "source", "finding"}
_NOT_FREE_TEXT |= {"phase", "origin", "bin", "outcome", "measure", "side", "winner", "grade"}
_NOT_FREE_TEXT |= {"asked", "habit", "question"}


def sample(kind):
    """The fields of its file."""
    return copy.deepcopy(_fields(kind))


@functools.cache
def _fields(kind):
    """With the middle of each log cut out, which would be most of a page's weight."""
    fields = _result(kind).to_dict()
    for row in fields.get("evidence", []):
        for battle in row["telling"]:
            lines = battle["log"].split("\n")
            battle["log"] = "\n".join(lines[:60] + lines[-5:])
    return fields


@functools.cache
def _result(kind):
    match kind:
        case "gauntlet":
            return crucible.evaluate({"tss": _TSS, "offence": _OFFENCE}, battles=2, **_QUICK)
        case "alone":
            return crucible.evaluate({"tss": _TSS}, battles=2, **_QUICK)
        case "drawn":
            return crucible.evaluate({"tss": _TSS}, gauntlet="g4", battles=1, **_QUICK)
        case "round-robin":
            teams = {"tss": _TSS, "offence": _OFFENCE}
            return crucible.evaluate(teams, mode="round-robin", battles=4, **_QUICK)
        case "comparison":
            fast = _TSS.replace("176 HP / 156 Atk / 176 Spe", "252 Atk / 252 Spe")
            options = {"max_battles": 128, "confirm_with": "rules-v1", "confirm_battles": 64}
            options |= _QUICK
            return crucible.compare({"tss": _TSS}, {"fast": fast}, **options)
        case "plans":
            options = {"against": {"offence": _OFFENCE}, "max_battles": 46, **_QUICK}
            return crucible.prepare({"tss": _TSS}, **options)
        case "critique":
            model = ScriptedModel([{"weaknesses": [_claim("pace"), _claim("no such fact")]}])
            options = {"model": model, "cache": False, "max_battles": 2000}
            return crucible.critique(_result("alone"), gauntlet="g1", **options, **_QUICK)
    return crucible.load(FIXTURES / f"{kind}-v1.json")


def _claim(fact):
    spinner = {"replaces": "Gengar", "species": "Starmie", "item": "Leftovers"}
    spinner |= {"ability": "Natural Cure", "nature": "Timid", "evs": "252 SpA / 252 Spe"}
    spinner |= {"moves": ["Surf", "Thunderbolt", "Ice Beam", "Rapid Spin"]}
    return {
        "title": f"Nothing spins, says {fact}",
        "pokemon": "Gengar",
        "mechanism": "Spikes <b>stay</b> up.",
        "archetypes": ["TSS"],
        "evidence": [fact],
        "fixes": [{"sets": [spinner], "lead": ""}],
    }


def with_suffix(value, suffix, key=""):
    """The same fields, with `suffix` after every text that anybody could have written."""
    if isinstance(value, dict):
        return {name: with_suffix(each, suffix, name) for name, each in value.items()}
    if isinstance(value, list):
        return [with_suffix(each, suffix, key) for each in value]
    if key == "log" and "\n" in value:
        return value.replace("a: ", f"a: {suffix}", 9) + f"\n{suffix}"
    return value + suffix if isinstance(value, str) and key not in _NOT_FREE_TEXT else value


def with_an_idle_move():
    """An evaluation in which the lead never used Spikes."""
    fields = sample("alone")
    uses = fields["evidence"][0]["uses"]
    uses["uses"][uses["move"].index("Spikes")] = 0
    return fields


def crowded(count, with_evidence=0):
    """An evaluation of that many Teams."""
    fields = sample("gauntlet")
    for key in ("teams", "strength", "evidence"):
        fields[key] = [fields[key][0] | {"team": f"Team {n + 1}"} for n in range(count)]
    return fields | {"evidence": fields["evidence"][:with_evidence]}


def evolved(count):
    """A design of that many generations, with an ancestor of its best Team in each."""
    fields = sample("design")
    row, step = fields["generations"][0], fields["teams"][0]["lineage"][0]
    fields["generations"] = [
        row | {"generation": n, "best_fitness": 0.6 + 0.3 * n / count, "mean_fitness": 0.5}
        for n in range(count)
    ]
    fields["teams"][0]["lineage"] = [
        step | {"generation": n, "how": f"<{n}>"} for n in range(count)
    ]
    return fields


def loaded(fields, folder):
    path = folder / "result.json"
    path.write_text(json.dumps(fields), encoding="utf-8")
    return crucible.load(path)


def page_of(fields, folder):
    path = folder / "page.html"
    loaded(fields, folder).report(path)
    return path


class Document(HTMLParser):
    """What a page says, and the elements and attributes that it is made of."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self._parts = [], set(), []
        self.feed(source.read_text("utf-8") if isinstance(source, Path) else source)
        self.text = " ".join("".join(self._parts).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}
        if tag in ("td", "th", "dd", "li"):
            self._parts.append(" ")

    def handle_data(self, data):
        if self.cdata_elem not in ("style", "script"):
            self._parts.append(data)
