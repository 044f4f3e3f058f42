"""Measuring Teams and Pilots.

- `ranking` is `evaluate`, and `duels` is `duel`.
- Both check their `options`, admit their `entries`, lay out a `schedule` and `run` it.
- `standings` turns Outcomes into Strengths. `records` is the result file; `results` reads it.
"""
