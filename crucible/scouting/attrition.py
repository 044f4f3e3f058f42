"""What wears each side down in one matchup: Spikes, Rapid Spin and sand."""

from collections.abc import Iterator

from crucible.claims import facts
from crucible.claims.claim import Claim, Fact, claim
from crucible.dex.team import PokemonSet
from crucible.scouting.advice import pursuit
from crucible.scouting.foes import Foe
from crucible.scouting.sheet import Attack, Sheet
from crucible.teamwork.facts import RAPID_SPIN, hit_with, hurt_by
from crucible.util.text import listed

_SAND = "Sand Stream"


def against(sheet: Sheet, foe: Foe) -> Iterator[Claim | None]:
    for member in sheet.team.members:
        yield _spin(sheet, member, foe)
        yield _spin_block(sheet, member, foe)
        if _layer(sheet) and foe.expects(RAPID_SPIN):
            yield pursuit(member, foe)
    yield _sand(sheet, foe)


def spikes(sheet: Sheet) -> Claim | None:
    """Only if they hurt half of the foes or more."""
    layer = _layer(sheet)
    hurt = {foe.species: fact for foe in sheet.foes if (fact := hurt_by(foe.member, "spikes"))}
    if layer is None or 2 * len(hurt) < len(sheet.foes):
        return None
    text = f"{layer.species}'s Spikes hurt their {listed([*hurt])}."
    held: list[Fact | None] = [facts.has(layer, "Spikes"), *hurt.values()]
    for foe in (each for each in sheet.foes if sheet.pair(layer, each).is_picked_off):
        text += f" Their {foe.species} traps {layer.species}, so lay them while you can."
        held.append(facts.traps(foe.member, layer))
    if spinners := [foe for foe in sheet.foes if foe.expects(RAPID_SPIN)]:
        can = "can" if all(RAPID_SPIN in foe.seen for foe in spinners) else "can probably"
        text += f" Their {listed([foe.species for foe in spinners])} {can} spin them away"
        held += (facts.has(foe.using(RAPID_SPIN), RAPID_SPIN) for foe in spinners)
        spins = {each.species: _blocked(sheet, each, spinners[0]) for each in sheet.team.members}
        blocks = {name: spin for name, spin in spins.items() if spin}
        text += f", unless your {listed([*blocks], 'or')} blocks that." if blocks else "."
        held += (spin.hit for spin in blocks.values())
    return claim("spikes", text, *held, member=layer.species)


def _layer(sheet: Sheet) -> PokemonSet | None:
    return next((each for each in sheet.team.members if "Spikes" in each.moves), None)


def _spin(sheet: Sheet, member: PokemonSet, foe: Foe) -> Claim | None:
    if RAPID_SPIN not in member.moves or not foe.expects("Spikes"):
        return None
    spins = {each.species: hit_with(member, RAPID_SPIN, each.member) for each in sheet.foes}
    blocked = {name: hit for name, hit in spins.items() if hit and not hit.high}
    text = f"{member.species} can clear its {foe.called('Spikes')} with {RAPID_SPIN}"
    if blocked:
        text += f", unless their {listed([*blocked], 'or')} blocks that"
    held = (
        facts.has(member, RAPID_SPIN),
        facts.has(foe.using("Spikes"), "Spikes"),
        *blocked.values(),
    )
    return claim("spin", f"{text}.", *held, member=member.species, foe=foe.species)


def _blocked(sheet: Sheet, member: PokemonSet, foe: Foe) -> Attack | None:
    """The foe's Rapid Spin, if it does nothing to that member."""
    spins = (each for each in sheet.attacks(member, foe) if each.move.name == RAPID_SPIN)
    return next((each for each in spins if not each.most), None)


def _spin_block(sheet: Sheet, member: PokemonSet, foe: Foe) -> Claim | None:
    if not (layer := _layer(sheet)) or not (spin := _blocked(sheet, member, foe)):
        return None
    text = f"{member.species} blocks its {foe.called(spin.hit.move)}, and keeps your Spikes down."
    held = [facts.has(layer, "Spikes"), spin.hit]
    if worst := sheet.worst(member, foe):
        text += f" It takes {worst.span} from its {foe.called(worst.hit.move)}."
        held.append(worst.hit)
    return claim("spin block", text, *held, member=member.species, foe=foe.species)


def _sand(sheet: Sheet, foe: Foe) -> Claim | None:
    """It is no news to a Team that brings its own."""
    members = sheet.team.members
    hurt = [each for each in members if each.item == "Leftovers" and hurt_by(each, "sand")]
    if not hurt or any(each.ability == _SAND for each in members):
        return None
    text = f"Its sand cancels the Leftovers of your {listed([each.species for each in hurt])}."
    held = [fact for one in hurt for fact in (facts.has(one, "Leftovers"), hurt_by(one, "sand"))]
    return claim("sand", text, facts.has(foe.member, _SAND), *held, foe=foe.species)
