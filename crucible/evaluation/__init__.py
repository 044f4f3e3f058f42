"""Measuring Teams and Pilots.

- `ranking` is `evaluate`, `duels` is `duel`, and `verifying` is `verify`.
- They check their `options`, admit their `entries`, lay out a `schedule` and `run` it.
- `standings` turns Outcomes into Strengths, and `precision` says when there are enough.
- `records` is the result file; `results` reads it.
"""
