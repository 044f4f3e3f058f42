"""The Pilot `search`: it imagines what it cannot see, and plays its options out on the engine.

To follow a decision, read `lookahead` first. It rests on, in order:

- `world`: one whole battle that agrees with the View, with the rest drawn from the Belief.
- `rollouts`: options played out in such battles, with `net` choosing and judging.

`analysis` uses the same parts to give every option's chance of winning.
"""
