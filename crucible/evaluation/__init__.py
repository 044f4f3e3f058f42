"""Measuring Teams and Pilots.

- `ranking` is `evaluate`, `duels` is `duel`, and `verifying` is `verify`.
- They check their `options`, admit their `entries`, lay out a `schedule` and `run` it.
- The `host` has them played, here or on a cluster, and keeps a `checkpoint` to resume from.
- `seating` turns names into Pilots. In a duel, the `counsel` asks the Deciders among them, and
  keeps each one's `conduct`.
- `standings` turns Outcomes into Strengths, and `precision` says when there are enough.
- `gathering` adds up the `evidence`.
- `records` and `evidence_records` are the result file, made of `rows`; `opening` reads it.
- `results` are what a notebook gets, and `result` is what those of every kind share.
"""
