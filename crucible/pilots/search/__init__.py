"""The Pilot `search`: it imagines what it cannot see, and plays its options out on the engine.

To follow a decision, read `lookahead` first. It rests on, in order:

- `clues`, `belief`: which sets fit all that a foe has done, and who may be on the foe's bench.
- `world`: one whole battle that agrees with the View, with the rest drawn from those beliefs.
- `habits`, `lines`: the foe's likely choice, and a turn played in such a world.
- `survey`, `value`: a position as numbers, and the chance of winning from it, fitted to self-play.
"""
