"""The Pilot `search`: it imagines what it cannot see, and plays its options out on the engine.

To follow a decision, read `lookahead` first. It rests on, in order:

- `world`: one whole battle that agrees with the View, with the rest drawn from the Belief.
- `viewpoint`: what each side knows of such a battle.
- `lines`: an option played out in it, with `net` choosing and judging.
- `mixing`: how often to take each of the best options, against a foe who may have read us.

`analysis` uses the same parts to give every option's chance of winning.
"""
