"""The fight over Spikes, as plays: what they cost a side, and who won it."""

from collections.abc import Iterator

from crucible.claims import facts
from crucible.claims.claim import Fact
from crucible.replays.game import Attempt
from crucible.reviewer.known_teams import KnownTeam
from crucible.reviewer.records import PlayRow
from crucible.reviewer.timeline import Timeline, happened, layers_text, over, play

_A_HEAVY_TOLL = 75  # HP, in hundredths of a Pokémon's.


def spikes_plays(timeline: Timeline) -> Iterator[PlayRow]:
    for side in (0, 1):
        if laid := _uses(timeline, side, "Spikes"):
            yield from filter(None, [_toll(timeline, laid), _last_spin(timeline, laid)])


def spikes_war(
    timeline: Timeline, turns: tuple[int, int], side: int, victim: str, team: KnownTeam
) -> Iterator[tuple[str, Fact, Fact]]:
    """What came of the fight over Spikes, in the turns that a spinner or a Spiker was out of it."""
    players, end = timeline.game.players, timeline.start_of(turns[1] + 1)
    spins, lays = (
        facts.has(team.member(victim), move) if team.surely_has(victim, move) else None
        for move in ("Rapid Spin", "Spikes")
    )
    if spins and (toll := timeline.wear(side, *turns)["Spikes"]):
        text = f"Spikes took {toll}% HP from {players[side]}'s Team by turn {turns[1]}"
        fact = over(turns, side, "worn", text, name="Spikes", amount=toll)
        yield f"Without its Rapid Spin, {text}.", spins, fact
    if lays and (layers := timeline.at(end, 1 - side).spikes) < timeline.at(end, side).spikes:
        text = f"{players[1 - side]}'s side had {layers_text(layers)} on turn {turns[1]}"
        yield (
            f"It was the Spiker, and {text}.",
            lays,
            timeline.stood(end, 1 - side, text, spikes=layers),
        )


def _uses(timeline: Timeline, side: int, move: str) -> list[tuple[int, Attempt]]:
    """Those that did not fail, with the turn of each."""
    attempts = ((turn.number, each) for turn in timeline.game.turns for each in turn.attempts)
    return [
        (n, each)
        for n, each in attempts
        if (each.side, each.used) == (side, move) and not each.failed
    ]


def _toll(timeline: Timeline, laid: list[tuple[int, Attempt]]) -> PlayRow | None:
    first, side, players = laid[0][0], laid[0][1].side, timeline.game.players
    turns = range(first, len(timeline.game.turns) + 1)
    tolls = {turn: timeline.wear(1 - side, turn, turn)["Spikes"] for turn in turns}
    if (toll := sum(tolls.values())) < _A_HEAVY_TOLL:
        return None
    last = max(turn for turn in turns if tolls[turn])
    ends = (timeline.start_of(turn + 1) for turn in range(first, last + 1))
    peak = max(ends, key=lambda line: timeline.at(line, 1 - side).spikes)
    layers = timeline.at(peak, 1 - side).spikes
    opening = f"{players[side]}'s {laid[0][1].user} began to lay Spikes"
    lay = f"{players[1 - side]}'s side had up to {layers_text(layers)}"
    cost = f"lost {toll}% HP to them in all"
    held = (
        happened(*laid[0], "used", opening),
        timeline.stood(peak, 1 - side, lay, spikes=layers),
        over((first, last), 1 - side, "worn", cost, name="Spikes", amount=toll),
    )
    return play("spikes", side, (first, last), f"{opening}. {lay}, and {cost}.", *held)


def _last_spin(timeline: Timeline, laid: list[tuple[int, Attempt]]) -> PlayRow | None:
    """One that came after the Spiker had fainted, and so settled the matter."""
    (_, last), game = laid[-1], timeline.game
    spiker, side = (last.side, last.user), 1 - last.side
    fell = next((turn.number for turn in game.turns if spiker in turn.faints), None)
    for turn, spin in _uses(timeline, side, "Rapid Spin"):
        end, layers = timeline.start_of(turn + 1), timeline.at(spin.at, side).spikes
        if fell and fell < turn and layers and not timeline.at(end, side).spikes:
            spun = f"{game.players[side]}'s {spin.user} spun away {layers_text(layers)}"
            gone = f"{last.user}, which laid them, had fainted on turn {fell}"
            held = (
                happened(turn, spin, "used", spun),
                timeline.stood(spin.at, side, layers_text(layers), spikes=layers),
                timeline.stood(end, side, layers_text(0), spikes=0),
                happened(*laid[-1], "used", f"{last.user} used Spikes"),
                over((fell, fell), last.side, "fainted", gone, species=last.user),
            )
            return play("spin", side, (turn, turn), f"{spun}. {gone}, and no more came.", *held)
    return None
