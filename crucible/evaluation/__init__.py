"""Measuring Teams and Pilots: `evaluate`, `duel` and `verify`, each in its own module.

- For `evaluate`: `standings` turns Outcomes into Strengths, and `collector` adds up the `evidence`.
- For `verify`: `lockstep` plays one battle.
- `results`, `duel_results` and `verify_results` are what they return. An evaluation is saved as
  `records`, and says its `outline`, with an `evidence_outline` for each Team.
- `deal` makes a Gauntlet like `g4`, and `doctor` checks the installation.
"""
