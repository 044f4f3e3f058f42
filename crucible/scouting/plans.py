"""One matchup's plan. The rules say which Pokémon could have each part, and why. Battles then say
which of those matters most."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from crucible.claims import facts
from crucible.claims.claim import Claim, Fact, claim
from crucible.counters import Matchup, Outcome
from crucible.counters.matchups import SHRUGGED_OFF
from crucible.dex.team import PokemonSet
from crucible.experiments.experiment import Experiment
from crucible.scouting import advice
from crucible.scouting.foes import Foe
from crucible.scouting.measuring import MeasuredTeam, telling
from crucible.scouting.records import FindingRow, PlanRow, Question
from crucible.scouting.rivals import Rival
from crucible.scouting.sheet import (
    SWITCHES,
    Attack,
    Sheet,
    damage_rows,
    hardest,
    sheet_of,
    speed_rows,
)
from crucible.scouting.stakes import stakes
from crucible.sets.matchups import boosting_move
from crucible.util.text import listed


class _Answer(NamedTuple):
    findings: list[FindingRow]  # That of the Pokémon with the reason comes first.
    reason: Claim | None

    def clear(self, role: str) -> str | None:
        """The Pokémon that its reason names in that role, if its effect is clear of zero."""
        return self.reason.about[role] if self.reason and self.findings[0].ci_low > 0 else None


class _Win(NamedTuple):
    """One on one, over the Pokémon that is named."""

    over: str
    pair: Matchup
    attack: Attack | None  # The winner's hardest.
    boost: str  # The move that it set up with, if it did.


def plan(measured: MeasuredTeam, rival: Rival, experiment: Experiment) -> PlanRow:
    """With the battles that are left."""
    team, sheet = measured.team, sheet_of(measured.team, rival)
    ours = {member.species: member for member in team.members}
    theirs = {foe.species: foe for foe in sheet.foes}
    findings = stakes(team, rival, [*theirs], experiment)

    closer = _answer("win condition", findings, lambda name: _win_condition(sheet, ours[name]))
    kept = _answer("preserve", findings, lambda name: _preserve(sheet, ours[name]))
    threat = _answer("threat", findings, lambda name: _threat(sheet, theirs[name]))
    obstacle = closer.reason and _must_fall(sheet, ours[closer.reason.about["member"]])
    opening = advice.opening(sheet, theirs[rival.lead]) if rival.lead in theirs else None
    claims = [opening, advice.spikes(sheet), closer.reason, obstacle, kept.reason, threat.reason]
    claims += (each for foe in sheet.foes for each in advice.against(sheet, foe))
    return PlanRow(
        team=team.name,
        opponent=rival.name,
        lead=team.members[0].species,
        win_condition=closer.clear("member"),
        must_fall=obstacle.about["foe"] if obstacle and closer.clear("member") else None,
        preserve=kept.clear("member"),
        preserve_for=kept.clear("foe"),
        threat=threat.clear("foe"),
        findings=[*closer.findings, *kept.findings, *threat.findings],
        telling=[*telling(rival.name, measured.played[rival.name], experiment.settings)],
        claims=[*filter(None, (*claims, *advice.rolls(sheet)))],
        foes=[foe.row() for foe in sheet.foes],
        damage=[*damage_rows(sheet)],
        speeds=speed_rows(sheet),
    )


def _answer(
    question: Question, findings: Sequence[FindingRow], reason_for: Callable[[str], Claim | None]
) -> _Answer:
    rows = [row for row in findings if row.question == question]
    for row in rows:
        if reason := reason_for(row.pokemon):
            return _Answer([row, *(each for each in rows if each is not row)], reason)
    return _Answer(rows, None)


def _win_condition(sheet: Sheet, member: PokemonSet) -> Claim | None:
    wins = []
    for foe in sheet.foes:
        if all(each.wins and not each.is_picked_off for each in sheet.pairs(member, foe)):
            pair = sheet.pair(member, foe)
            boost = _boost_among(pair.duel.moves, member)
            wins.append(_Win(foe.species, pair, sheet.dealt(member, foe), boost))
    return _beats("win condition", wins, len(sheet.foes), str, member=member.species)


def _threat(sheet: Sheet, foe: Foe) -> Claim | None:
    wins = []
    for member in sheet.team.members:
        if (pair := sheet.pair(member, foe)).duel.outcome is Outcome.LOSES:
            boost = _boost_among(pair.duel.foes_moves, foe.member)
            wins.append(_Win(member.species, pair, hardest(pair.encounter), boost))
    return _beats("threat", wins, len(sheet.team.members), foe.called, foe=foe.species)


def _boost_among(used: Sequence[str], member: PokemonSet) -> str:
    return boosting_move(member) if boosting_move(member) in used else ""


def _beats(
    kind: str, wins: Sequence[_Win], of: int, called: Callable[[str], str], **about: str
) -> Claim | None:
    """It must beat a third of them. What was measured is its attacks, so a win counts only if they
    hit hard, or it boosts them."""
    names, held = list[str](), list[Fact]()
    for over, pair, attack, boost in wins:
        if attack and attack.hit.low > SHRUGGED_OFF * attack.hit.max_hp:
            names.append(f"{over} ({called(attack.hit.move)}, {attack.hit.span})")
            held += [facts.duelled(pair), attack.hit]
        elif boost:
            names.append(f"{over} (by setting up {called(boost)})")
            held.append(facts.duelled(pair))
    if 3 * len(names) < of:
        return None
    who = f"{about['member']} beats their" if "member" in about else "it beats your"
    return claim(kind, f"One on one, {who} {listed(names)}.", *held, **about)


def _must_fall(sheet: Sheet, closer: PokemonSet) -> Claim | None:
    """A foe that traps the win condition, or else the one that switches into it most easily."""
    for foe in sheet.foes:
        if trap := advice.trapped(sheet, closer, foe):
            return trap.model_copy(update={"kind": "must fall"})
    stoppers = []
    for foe in sheet.foes:
        pair = sheet.reversed(closer, foe)
        stops = pair.switches_in and pair.answers and not sheet.pair(closer, foe).wins
        if stops and (attack := hardest(pair.encounter)):
            stoppers.append((foe, pair, attack))
    if not stoppers:
        return None
    foe, pair, attack = min(stoppers, key=lambda each: each[2].most)
    text = (
        f"It takes {attack.hit.span} from your {closer.species}'s {attack.hit.move}, and one on "
        f"one it {advice.deed(pair, foe.called)}."
    )
    held = attack.hit, facts.duelled(pair)
    return claim("must fall", text, *held, member=closer.species, foe=foe.species)


def _preserve(sheet: Sheet, member: PokemonSet) -> Claim | None:
    """For a threat that it is the first switch-in to, or a foe that it traps. Most of the others
    must be unable to stop that foe, and the one that the fewest can stop is named."""
    others = [each for each in sheet.team.members if each != member]

    def helpers(foe: Foe) -> int:
        return sum(sheet.answers(each, foe) for each in others)

    for foe in sorted((f for f in sheet.foes if 2 * helpers(f) < len(others)), key=helpers):
        if not (job := _job(sheet, member, foe)):
            continue
        text, held = job
        pairs = (sheet.pair(each, foe) for each in others)
        if beaten := [pair for pair in pairs if pair.duel.outcome is Outcome.LOSES]:
            text += f" That {foe.species} beats your {listed([p.member.species for p in beaten])}."
            held += map(facts.duelled, beaten)
        for trapper in (each for each in sheet.foes if sheet.pair(member, each).is_picked_off):
            text += f" Keep it away from their {trapper.species}, which traps it."
            held.append(facts.traps(trapper.member, member))
        return claim("preserve", text, *held, member=member.species, foe=foe.species)
    return None


def _job(sheet: Sheet, member: PokemonSet, foe: Foe) -> tuple[str, list[Fact | None]] | None:
    first = sheet.entries[foe.species][:1]
    if any(each.kind in SWITCHES and each.member == member for each in first) and _threat(
        sheet, foe
    ):
        text, duel = f"It is your switch-in to their {foe.species}", sheet.pair(member, foe)
        if not (worst := sheet.worst(member, foe)):
            return f"{text}.", [facts.duelled(duel)]
        text += f", whose {foe.called(worst.hit.move)} does {worst.hit.span} to it."
        return text, [worst.hit, facts.duelled(duel)]
    if (trap := advice.trap(sheet, member, foe)) and (dealt := sheet.dealt(member, foe)):
        text = f"It traps their {foe.species}, and {dealt.hit.move} does {dealt.hit.span}."
        return text, [*trap.facts]
    return None
