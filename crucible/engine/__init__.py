"""Gen 3 singles, as the pinned Showdown plays it. It does no I/O, and mypyc compiles it.

Start at `turn`, which plays a turn on the `state`. From there:

- `hindrances`: what stops a move. `using`: using one, by its `effect`.
- `accuracy`, `power`, `hits`: whether an attack lands, how hard, and what follows.
- `moves`: each move that is more than its row in the dex, grouped by mechanic.
- `health`, `status`, `boosts`, `weather`, `abilities`, `items`, `switching`: those mechanics.
- `residual`: the end of the turn, in order.
- `choices`: what a side may do. `sight`: what it may know. `dice`: every roll.
- `ledger`: who did what to whom, which is the evidence. `cues`: what came of each move.
- `telling` writes Showdown's lines in a `log`, if there is one. `requests` are Showdown's too.
"""
