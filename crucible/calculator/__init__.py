"""The damage calculator: what one set's attacks do to another. It plays no battle.

- `encounter`: two sets face to face, with all that bears on their damage. Start here.
- `damage`: what a move does in one use. `knockouts`: the chance that repeating it KOs.
- `lines`: all that, as the line that players paste.
- `goals`: what a spread is to survive, outspeed or KO. `spreads`: the fewest EVs that do it.
- `fresh`: damage between sets at full health, fast enough for a whole library.

The formula is the dex's, and what happens between hits is the engine's own end of turn.
"""
