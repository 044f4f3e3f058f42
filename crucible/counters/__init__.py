"""Who beats whom: a member against one foe's set. It needs no Node, and plays no whole battle.

    weather, boosts = weather_of(team), boosts_of(salamence)  # Sand; +1 Atk and +1 Spe.
    pair = matchup(swampert, salamence, boosts=boosts, weather=weather)

The foe is out already, with any `boosts`, and the member comes in, so only the member's Intimidate
counts. Both have full health. Each answer is worked out when it is first read, and is always the
same. Those that play the duel take a few milliseconds.

    pair.wins         It comes in for free, and KOs the foe in most duels.
    pair.answers      It wins, or walls the foe, or forces it out once it has boosted.
    pair.switches_in  It can come in on the foe's hardest attack.
    pair.revenges     With the foe at two thirds of its HP, it KOs first, or traps it and wins.
    pair.traps        The foe cannot leave. With `is_trapped`, the member cannot.
    pair.is_picked_off  It is trapped, and does not hold out from two thirds of its HP.
    pair.duel         Its `outcome`, in how many `times` of those `played`, and with what `moves`.
    pair.taken, pair.dealt, pair.revenge, pair.explosion  The Blows behind those, or None.
    pair.encounter    For the calculator. The foe is its attacker.

- `matchups`: those questions. Start here.
- `duels`: one on one, played out on the engine. `tactics`: how each side plays it.
"""

from crucible.counters.duels import Duel, Outcome
from crucible.counters.matchups import Blow, Matchup, answers_on, boosts_of, matchup, weather_of

__all__ = [
    "Blow",
    "Duel",
    "Matchup",
    "Outcome",
    "answers_on",
    "boosts_of",
    "matchup",
    "weather_of",
]
