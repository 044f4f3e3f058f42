"""The Pilot `search`: it imagines what it cannot see, and plays its options out on the engine.

To follow a decision, read `lookahead` first. It rests on, in order:

- `world`: one whole battle that agrees with the View, with the rest drawn from the Belief.
- `habits`, `lines`: the foe's likely choice, and a turn played in such a world.
- `survey`, `value`: a position as numbers, and the chance of winning from it, fitted to self-play.
"""
