"""Measuring Teams and Pilots.

- `ranking` is `evaluate`, `duels` is `duel`, and `verifying` is `verify`.
- They check their `options`, admit their `entries`, lay out a `schedule` and `run` it.
- `standings` turns Outcomes into Strengths, and `precision` says when there are enough.
- `gathering` adds up the `evidence`.
- `records` and `evidence_records` are the result file, made of `rows`; `results` reads it.
"""
