"""Why one option beats another, in a player's words. Both are played out, and compared."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from crucible.dex.conditions import Status
from crucible.dex.moves import Move
from crucible.dex.view import SWITCH, Ask, View
from crucible.engine.state import Battle, Side
from crucible.models.menu import SWITCH_TO
from crucible.pilots.search.rollouts import MoveOrSwitch, Rollouts
from crucible.reviewer.known_teams import KnownTeam

_WORLDS = 64
_STEPS = 4
_MOST_REASONS = 2
_KO_NOW = "KOs now"

# What is measured: how large a difference in it is worth saying (below 0 if less is better), and
# how. `best` and `chosen` are the two options' figures, and `gap` lies between them.
_MEASURES = {
    _KO_NOW: (0.15, "KOs {name} at once {best:.0%} of the time, against {chosen:.0%}"),
    "faints": (
        -0.2,
        "keeps {name} alive: its chance of fainting soon drops from {chosen:.0%} to {best:.0%}",
    ),
    "KOs": (0.2, "lifts the chance of KOing {name} soon from {chosen:.0%} to {best:.0%}"),
    "status dealt": (0.35, "more often leaves a foe with a status condition"),
    "status taken": (-0.35, "more often keeps the Team free of status"),
    "Spikes laid": (0.4, "gets more Spikes down"),
    "Spikes faced": (-0.4, "leaves fewer Spikes on its own side"),
    "boosts": (0.9, "leaves the Team with more stat boosts"),
    "foe's boosts": (-0.7, "leaves the foe with fewer stat boosts"),
    "HP": (0.3, "saves {gap:.0%} of a health bar over the next few turns"),
    "foe's HP": (-0.3, "deals {gap:.0%} of a health bar more over the next few turns"),
}

_Figure = tuple[str, str]  # A measure, and the Pokémon that it is of, if any.
_Sequel = tuple[str, str]  # Our next turn's Pokémon, and its move unless it switches in.


@dataclass
class _Outlook:
    """Where an option leads, on average."""

    figures: dict[_Figure, float] = field(default_factory=lambda: defaultdict(float))
    sequels: Counter[tuple[MoveOrSwitch, _Sequel | None]] = field(
        default_factory=Counter
    )  # By reply.


def name_of(choice: MoveOrSwitch) -> str:
    if isinstance(choice, Move):
        return choice.name
    return SWITCH_TO + (choice.name if choice else "an unseen Pokémon")


def explain(view: View, team: KnownTeam, chosen: int, best: int) -> tuple[str, str]:
    """The reason for `best`, and the kind of fault that `chosen` was.

    The widest of many gaps owes something to luck, so other rollouts give the figures.
    """
    (first_worse, worse), (first_better, better) = _outlooks(view, chosen), _outlooks(view, best)
    foe, gaps = view.foe.active.species.name, _gaps(worse, better)
    clearest = _clearest(_gaps(first_worse, first_better), foe)
    said = [figure for figure in clearest if gaps.get(figure, 0) > 0]
    clauses = [
        _MEASURES[measure][1].format(
            name=name,
            best=(high := better.figures[measure, name]),
            chosen=(low := worse.figures[measure, name]),
            gap=abs(high - low),
        )
        for measure, name in said
    ]
    gains = ". It also ".join(clauses or ["leaves the better position"])
    reason = f"It {gains}.{_line(view, team, better)}"
    return reason, _fault(view, chosen, best, (_KO_NOW, foe) in said)


def _gaps(worse: _Outlook, better: _Outlook) -> dict[_Figure, float]:
    """In favour of `better`. One of 1 is just worth saying."""
    return {
        figure: (better.figures[figure] - worse.figures[figure]) / _MEASURES[figure[0]][0]
        for figure in sorted({*worse.figures, *better.figures})
    }


def _clearest(gaps: dict[_Figure, float], foe: str) -> list[_Figure]:
    ranked = sorted(gaps, key=lambda figure: -gaps[figure])
    clear = [figure for figure in ranked if gaps[figure] >= 1] or ranked[:1]
    if (_KO_NOW, foe) in clear:
        clear = [figure for figure in clear if figure != ("KOs", foe)]
    return clear[:_MOST_REASONS]


def _outlooks(view: View, action: int) -> tuple[_Outlook, _Outlook]:
    """Two, on different dice. The dice come from the View, so every option meets the same."""
    rollouts = Rollouts(view)
    rollouts.begin()
    return _outlook(view, action, rollouts), _outlook(view, action, rollouts)


def _outlook(view: View, action: int, rollouts: Rollouts) -> _Outlook:
    outlook = _Outlook()
    [played] = rollouts.play([action], _WORLDS, _STEPS, keep=True)
    for rollout in played:
        battle = rollout.end()
        if rollout.kos_at_once:
            outlook.figures[_KO_NOW, view.foe.active.species.name] += 1 / _WORLDS
        for figure, value in _figures(battle.sides[view.side], len(view.foe.team)):
            outlook.figures[figure] += value / _WORLDS
        outlook.sequels[rollout.reply, _sequel(battle, view)] += 1
    return outlook


def _figures(us: Side, foes_seen: int) -> Iterator[tuple[_Figure, float]]:
    for side, names in (
        (us, ("faints", "status taken", "Spikes faced", "boosts", "HP")),
        (us.foe, ("KOs", "status dealt", "Spikes laid", "foe's boosts", "foe's HP")),
    ):
        for member in side.team if side is us else side.team[:foes_seen]:
            yield (names[0], member.species.name), member.hp == 0
        ailing = (each.status is not Status.NONE and not each.resting for each in side.team)
        yield (names[1], ""), sum(ailing)
        yield (names[2], ""), float(side.spikes)
        yield (names[3], ""), float(max(side.active.boosts.total(), 0))
        yield (names[4], ""), sum(float(each.hp) / float(each.max_hp) for each in side.team)


def _sequel(battle: Battle, view: View) -> _Sequel | None:
    when, chronicle = (view.turn + 1, view.side), battle.chronicle
    acts = (act for act in chronicle.acts[-2 * _STEPS :] if (act.turn, act.side) == when)
    switches = (each for each in chronicle.switches if (each.turn, each.side) == when)
    sequels = [(act.user.species.name, act.move.name) for act in acts]
    return next(iter(sequels + [(each.entering.name, "") for each in switches]), None)


def _line(view: View, team: KnownTeam, outlook: _Outlook) -> str:
    replies = Counter[MoveOrSwitch]()
    for (reply, _), count in outlook.sequels.items():
        replies[reply] += count
    [(reply, _)] = replies.most_common(1)
    steps = []
    if view.ask is Ask.TURN and not view.foe.recharging:
        steps.append(f"the foe {_doing(reply)}")
    after = (ours for (theirs, ours), _ in outlook.sequels.most_common() if theirs is reply)
    if (sequel := next(after)) and team.surely_has(*sequel):
        species, move = sequel
        steps.append(f"next turn {species} {f'uses {move}' if move else 'switches in'}")
    return f" In the likeliest line, {', and '.join(steps)}." if steps else ""


def _doing(choice: MoveOrSwitch) -> str:
    if isinstance(choice, Move):
        return f"uses {choice.name}"
    return f"switches to {choice.name}" if choice else "switches to a new Pokémon"


def _fault(view: View, chosen: int, best: int, gets_a_ko: bool) -> str:
    if view.ask is not Ask.TURN:
        return "Sent in the wrong Pokémon"
    made, better = (
        view.me.active.moves[each] if each < SWITCH else None for each in (chosen, best)
    )
    if made and made.explodes:
        return "Exploded at the wrong time"
    if better and gets_a_ko:
        return "Passed up a KO"
    if made is None:
        return "Switched out instead of staying in" if better else "Switched to the wrong Pokémon"
    if better is None:
        return "Stayed in instead of switching out"
    if made.is_attack:
        return "Picked the wrong attack" if better.is_attack else "Attacked instead of supporting"
    return "Used support instead of attacking" if better.is_attack else "Picked the wrong support"
