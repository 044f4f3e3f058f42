"""One matchup's plan. The rules say which Pokémon could have each part, and why. Battles then say
which of those matters most."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from crucible.claims import facts
from crucible.claims.claim import Claim, Fact, claim
from crucible.counters import Matchup, Outcome
from crucible.counters.matchups import SHRUGGED_OFF
from crucible.dex.team import PokemonSet
from crucible.experiments.experiment import Experiment
from crucible.scouting import advice, attrition, cautions
from crucible.scouting.foes import Foe
from crucible.scouting.measuring import MeasuredTeam, telling
from crucible.scouting.records import FindingRow, PlanRow, Question
from crucible.scouting.rivals import Rival
from crucible.scouting.rolls import rolls
from crucible.scouting.sheet import (
    SWITCHES,
    Sheet,
    hardest_attack,
    holds_out,
    is_lopsided,
    sheet_of,
)
from crucible.scouting.stakes import Stake, stakes
from crucible.scouting.tables import damage_rows, speed_rows
from crucible.sets.matchups import boosting_move
from crucible.sets.roles import kind_of
from crucible.teamwork.facts import Clause, set_name
from crucible.teamwork.plan import plan_of
from crucible.teamwork.roles import is_threat, roles_of
from crucible.util.text import listed

_MOSTLY = 0.5  # The chance of one of their Teams, above which a lead may be chosen for it.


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
    grounds: list[Fact | None]  # The duel or the trap is first.


def plan(measured: MeasuredTeam, rival: Rival, experiment: Experiment) -> PlanRow:
    """With the battles that are left."""
    team, sheet = measured.team, sheet_of(measured.team, rival)
    ours = {member.species: member for member in team.members}
    theirs = {foe.species: foe for foe in sheet.foes}
    found = stakes(team, rival, [*theirs], experiment)

    wearing, closer = _way_to_win(sheet, found)
    kept = _answer("preserve", found, lambda name: _preserve(sheet, ours[name]))
    threat = _answer("threat", found, lambda name: _threat(sheet, theirs[name]))
    obstacle = closer.reason and _must_fall(sheet, ours[closer.reason.about["member"]])
    removal = obstacle and advice.removal(sheet, theirs[obstacle.about["foe"]])
    claims = [*_leads(sheet, measured, rival), wearing, attrition.spikes(sheet)]
    claims += [closer.reason, obstacle, removal]
    claims += [kept.reason, threat.reason]
    for foe in sheet.foes:
        claims += [*advice.against(sheet, foe), *attrition.against(sheet, foe)]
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
        claims=[*filter(None, (*claims, *rolls(sheet)))],
        foes=[foe.row() for foe in sheet.foes],
        damage=[*damage_rows(sheet)],
        speeds=speed_rows(sheet),
    )


def _leads(sheet: Sheet, measured: MeasuredTeam, rival: Rival) -> Iterator[Claim | None]:
    """Another is offered only against the Team that they mostly bring, and only if the battles
    have shown no lead to be better or worse than the Team's own."""
    lead = measured.team.members[0].species
    is_open = all(
        row.ci_low <= 0 <= row.ci_high and row.about == lead for row in measured.row.leads
    )
    for foe in (each for each in sheet.foes if each.species == rival.lead):
        yield advice.opening(sheet, foe)
        if is_open and rival.chance > _MOSTLY:
            yield advice.other_lead(sheet, foe)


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


def _way_to_win(sheet: Sheet, found: Sequence[Stake]) -> tuple[Claim | None, _Answer]:
    """How the Team wears a foe down, if it does, and who finishes.

    Walls and trappers can have large stakes, but it is a sweeper that finishes. One that sets up
    comes before one with a Choice Band. If none can here, a plain attacker may, unless the Team
    wins by wearing the foe down.
    """
    roles = roles_of(sheet.team, foes=[])
    steps = plan_of(sheet.team, roles, evidence=None)
    wearing = next((each for each in steps if each.kind in ("attrition", "softening")), None)

    sweepers = [role.member for role in roles if role.is_win_condition]
    ranks = [[*filter(boosting_move, sweepers)], sweepers]
    if not (wearing and wearing.kind == "attrition"):
        ranks.append([m for m in sheet.team.members if is_threat(m) and kind_of(m) != "wall"])
    reasons: dict[str, Claim] = {}
    for members in ranks:
        reasons = reasons or {m.species: why for m in members if (why := _win_condition(sheet, m))}
    return wearing, _answer("win condition", found, reasons.get)


def _win_condition(sheet: Sheet, member: PokemonSet) -> Claim | None:
    """It must beat a third of them."""
    wins = [win for foe in sheet.foes if (win := _win_over(sheet, member, foe))]
    if 3 * len(wins) < len(sheet.foes):
        return None
    text = f"One on one, {set_name(member)} beats their {_told(wins)}."
    return claim("win condition", text, *_grounds(wins), member=member.species)


def _win_over(sheet: Sheet, member: PokemonSet, foe: Foe) -> _Win | None:
    """Whatever the foe is expected to have, and even if it comes in with Intimidate. A win that
    costs two thirds of its HP to one hit is no part of a sweep."""
    if sheet.crushing_reply(member, foe):
        return None
    if not all(each.wins and not each.is_picked_off for each in sheet.pairs(member, foe)):
        return None
    cowed = sheet.reversed(member, foe)
    if cowed.encounter.attacker.is_intimidated and cowed.duel.outcome is not Outcome.LOSES:
        return None
    win = _win(sheet.pair(member, foe), str)
    if win and (blast := sheet.spoiling_blast(member, foe)):
        return _Win(win.over, f"{win.how}, unless it explodes", [*win.grounds, blast.hit])
    return win


def _threat(sheet: Sheet, foe: Foe) -> Claim | None:
    """It must trap or beat a third of the Team, if need be after a turn of setting up."""
    prey = _prey(sheet, foe)
    trapped = {each.over for each in prey}
    beaten = [win for win in _victims(sheet, foe) if win.over not in trapped]
    swept = _swept(sheet, foe, besides={each.over for each in prey + beaten})
    if 3 * len(prey + beaten + swept) < len(sheet.team.members):
        return None
    said, held = [], _grounds(prey + beaten + swept)
    if prey:
        said.append(f"It traps your {_told(prey)}.")
    if beaten:
        said.append(f"One on one, it beats your {_told(beaten)}.")
    if swept and foe.set_up:
        also = "also " if said else ""
        said.append(f"After its {foe.called(foe.set_up)}, it {also}beats your {_told(swept)}.")
        held.append(facts.has(foe.using(foe.set_up), foe.set_up))
    return claim("threat", " ".join(said), *held, foe=foe.species)


def _swept(sheet: Sheet, foe: Foe, besides: set[str]) -> list[_Win]:
    others = (each for each in sheet.team.members if foe.set_up and each.species not in besides)
    pairs = (sheet.boosted(each, foe) for each in others if sheet.loses_to_a_boost(each, foe))
    return [win for pair in pairs if pair and (win := _win(pair, foe.called))]


def _prey(sheet: Sheet, foe: Foe) -> list[_Win]:
    prey = []
    for member in sheet.team.members:
        pair = sheet.pair(member, foe)
        if pair.is_picked_off and (worst := sheet.worst(member, foe)):
            when = "once weakened: " if pair.answers else ""
            how = f"{when}{foe.called(worst.hit.move)}, {worst.span}"
            prey.append(_Win(member.species, how, [facts.traps(foe.member, member), worst.hit]))
    return prey


def _victims(sheet: Sheet, foe: Foe) -> list[_Win]:
    pairs = (sheet.pair(member, foe) for member in sheet.team.members)
    lost = (pair for pair in pairs if pair.duel.outcome is Outcome.LOSES)
    return [win for pair in lost if (win := _win(pair, foe.called))]


def _win(pair: Matchup, called: Callable[[str], str]) -> _Win | None:
    """Of whichever side won. It counts only if that nearly always wins, and hit hard or set up,
    since the loser of a long stall would have switched out."""
    encounter = pair.encounter.reversed() if pair.wins else pair.encounter
    used = pair.duel.moves if pair.wins else pair.duel.foes_moves
    over, boost = encounter.defender.member.species, boosting_move(encounter.attacker.member)
    grounds: list[Fact | None] = [facts.duelled(pair)]
    if (attack := hardest_attack(encounter)) and attack.hit.low > SHRUGGED_OFF * attack.hit.max_hp:
        how = f"{called(attack.hit.move)}, {attack.span}"
        grounds.append(attack.hit)
        if full := attack.before_intimidate:  # It escapes that by coming in second.
            how = f"{called(full.move)}, {full.span}, or {attack.span}"
            grounds.append(full)
    elif boost in used:
        how = f"by setting up {called(boost)}"
    else:
        return None
    return _Win(over, how, grounds) if is_lopsided(pair) else None


def _told(wins: Sequence[_Win]) -> str:
    return listed([f"{win.over} ({win.how})" for win in wins])


def _grounds(wins: Sequence[_Win]) -> list[Fact | None]:
    return [fact for win in wins for fact in win.grounds]


def _must_fall(sheet: Sheet, closer: PokemonSet) -> Claim | None:
    """A foe that traps the win condition, or else the one that switches into it most easily."""
    for foe in sheet.foes:
        if trap := advice.trapped(sheet, closer, foe):
            return trap.model_copy(update={"kind": "must fall"})
    stoppers = []
    for foe in sheet.foes:
        pair = sheet.reversed(closer, foe)
        is_a_stopper = pair.switches_in and holds_out(pair) and not sheet.pair(closer, foe).wins
        if is_a_stopper and (attack := hardest_attack(pair.encounter)):
            stoppers.append((foe, pair, attack))
    if not stoppers:
        return None
    foe, pair, attack = min(stoppers, key=lambda each: each[2].most)
    does, grounds = advice.deed(pair, "your", foe.called)
    taken = f"{attack.span} from your {closer.species}'s {attack.hit.move}"
    text, held = f"It takes {taken}, and one on one it {does}.", [attack.hit, *grounds]
    return claim("must fall", text, *held, member=closer.species, foe=foe.species)


def _preserve(sheet: Sheet, member: PokemonSet) -> Claim | None:
    """For a threat that it is the best switch-in to, or a foe that it traps. Most of the others
    must be unable to stop that foe, and the one that the fewest can stop is named."""
    others = [each for each in sheet.team.members if each != member]

    def helpers(foe: Foe) -> int:
        return sum(sheet.answers(each, foe) for each in others)

    for foe in sorted((f for f in sheet.foes if 2 * helpers(f) < len(others)), key=helpers):
        if not (job := _as_a_switch_in(sheet, member, foe) or _as_a_trapper(sheet, member, foe)):
            continue
        text, held = job
        if victims := [win for win in _victims(sheet, foe) if win.over != member.species]:
            text += f" That {foe.species} beats your {listed([win.over for win in victims])}."
            held += (win.grounds[0] for win in victims)
        for trapper in (each for each in sheet.foes if sheet.pair(member, each).is_picked_off):
            text += f" Keep it away from their {trapper.species}, which traps it."
            held.append(facts.traps(trapper.member, member))
        return claim("preserve", text, *held, member=member.species, foe=foe.species)
    return None


def _as_a_switch_in(sheet: Sheet, member: PokemonSet, foe: Foe) -> Clause | None:
    """To a threat. One that may fall to it, or that a pivot spares, need not be kept for it."""
    kind = next((each.kind for each in sheet.least_hurt(foe)[:1] if each.member == member), None)
    if kind not in SWITCHES or sheet.loses_to_a_boost(member, foe) or not _threat(sheet, foe):
        return None
    if sheet.may_be_crushed(member, foe) or sheet.may_be_blown_up(member, foe):
        return None
    part = "switch-in" if kind == "switch in" else "risky switch-in"
    text = f"It is your {part} to their {foe.species}"
    duel = facts.duelled(sheet.pair(member, foe))
    if not (worst := sheet.worst(member, foe)):
        hits = [each.hit for each in sheet.attacks(member, foe) if not each.most]
        immune = f", and takes nothing from {listed([hit.move for hit in hits])}"
        return f"{text}{immune if hits else ''}.", [*hits, duel]
    text += f", whose {foe.called(worst.hit.move)} does {worst.span}."
    held: list[Fact | None] = [worst.hit, duel]
    for caution, grounds in cautions.boost(sheet, member, foe):
        text, held = f"{text} {caution}", held + grounds
    return text, held


def _as_a_trapper(sheet: Sheet, member: PokemonSet, foe: Foe) -> Clause | None:
    if not (dealt := sheet.trapping_hit(member, foe)):
        return None
    text = f"It traps their {foe.species}, and {dealt.hit.move} does {dealt.hit.span}."
    return text, [facts.traps(member, foe.member), dealt.hit]
