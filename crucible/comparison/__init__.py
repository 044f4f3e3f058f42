"""Is this variant better? `comparing` is `compare`.

- `trials` plays Teams against the same opponents with the same dice, and remembers the scores.
- `sequential` says when there are enough, and what they mean.
- `spreads` says what a change of stats does to Speed and KOs.
- `records` is the result file; `results` reads it.
"""
