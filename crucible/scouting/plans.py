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
    Sheet,
    damage_rows,
    hardest,
    sheet_of,
    speed_rows,
    stops,
)
from crucible.scouting.stakes import Stake, stakes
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
    how: str
    duel: Fact
    hit: Fact | None


def plan(measured: MeasuredTeam, rival: Rival, experiment: Experiment) -> PlanRow:
    """With the battles that are left."""
    team, sheet = measured.team, sheet_of(measured.team, rival)
    ours = {member.species: member for member in team.members}
    theirs = {foe.species: foe for foe in sheet.foes}
    found = stakes(team, rival, [*theirs], experiment)

    closer = _answer("win condition", found, lambda name: _win_condition(sheet, ours[name]))
    kept = _answer("preserve", found, lambda name: _preserve(sheet, ours[name]))
    threat = _answer("threat", found, lambda name: _threat(sheet, theirs[name]))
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
    question: Question, found: Sequence[Stake], reason_for: Callable[[str], Claim | None]
) -> _Answer:
    """Of the Pokémon that have a reason, the one with the largest stake. If no stake stands out,
    their order is mostly luck, so it is the one whose reason has the most facts."""
    own = [each for each in found if each.finding.question == question]
    reasoned = [(each, why) for each in own if (why := reason_for(each.finding.pokemon))]
    if not reasoned:
        return _Answer([each.finding for each in own], None)
    fullest = max(reasoned, key=lambda pair: len(pair[1].facts))
    best, reason = next((pair for pair in reasoned if pair[0].stood_out), fullest)
    return _Answer([best.finding, *(each.finding for each in own if each is not best)], reason)


def _win_condition(sheet: Sheet, member: PokemonSet) -> Claim | None:
    wins = []
    for foe in sheet.foes:
        if all(each.wins and not each.is_picked_off for each in sheet.pairs(member, foe)):
            wins += _win(sheet.pair(member, foe), str)
    return _beats("win condition", wins, len(sheet.foes), member=member.species)


def _threat(sheet: Sheet, foe: Foe) -> Claim | None:
    return _beats("threat", _victims(sheet, foe), len(sheet.team.members), foe=foe.species)


def _victims(sheet: Sheet, foe: Foe) -> list[_Win]:
    pairs = (sheet.pair(member, foe) for member in sheet.team.members)
    lost = (pair for pair in pairs if pair.duel.outcome is Outcome.LOSES)
    return [win for pair in lost for win in _win(pair, foe.called)]


def _win(pair: Matchup, called: Callable[[str], str]) -> list[_Win]:
    """Of whichever side won. It counts only if that hit hard or set up, since the loser of a long
    stall would have switched out."""
    encounter = pair.encounter.reversed() if pair.wins else pair.encounter
    used = pair.duel.moves if pair.wins else pair.duel.foes_moves
    over, boost = encounter.defender.member.species, boosting_move(encounter.attacker.member)
    if (attack := hardest(encounter)) and attack.hit.low > SHRUGGED_OFF * attack.hit.max_hp:
        how = f"{called(attack.hit.move)}, {attack.hit.span}"
        return [_Win(over, how, facts.duelled(pair), attack.hit)]
    if boost in used:
        return [_Win(over, f"by setting up {called(boost)}", facts.duelled(pair), None)]
    return []


def _beats(kind: str, wins: Sequence[_Win], of: int, **about: str) -> Claim | None:
    """It must beat a third of them."""
    if 3 * len(wins) < of:
        return None
    who = f"{about['member']} beats their" if "member" in about else "it beats your"
    names = listed([f"{win.over} ({win.how})" for win in wins])
    held = [fact for win in wins for fact in (win.duel, win.hit) if fact]
    return claim(kind, f"One on one, {who} {names}.", *held, **about)


def _must_fall(sheet: Sheet, closer: PokemonSet) -> Claim | None:
    """A foe that traps the win condition, or else the one that switches into it most easily."""
    for foe in sheet.foes:
        if trap := advice.trapped(sheet, closer, foe):
            return trap.model_copy(update={"kind": "must fall"})
    stoppers = []
    for foe in sheet.foes:
        pair = sheet.reversed(closer, foe)
        is_a_stopper = pair.switches_in and stops(pair) and not sheet.pair(closer, foe).wins
        if is_a_stopper and (attack := hardest(pair.encounter)):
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
        if victims := [win for win in _victims(sheet, foe) if win.over != member.species]:
            text += f" That {foe.species} beats your {listed([win.over for win in victims])}."
            held += (win.duel for win in victims)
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
            hits = [a.hit for a in sheet.attacks(member, foe) if not a.most]
            immune = f", and takes nothing from {listed([hit.move for hit in hits])}"
            return f"{text}{immune if hits else ''}.", [*hits, facts.duelled(duel)]
        text += f", whose {foe.called(worst.hit.move)} does {worst.hit.span} to it."
        return text, [worst.hit, facts.duelled(duel)]
    if (trap := advice.trap(sheet, member, foe)) and (dealt := sheet.dealt(member, foe)):
        text = f"It traps their {foe.species}, and {dealt.hit.move} does {dealt.hit.span}."
        return text, [*trap.facts]
    return None
