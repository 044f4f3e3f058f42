"""Measuring Teams and Pilots: `evaluate`, `duel`, `verify` and `compare`, each in its own module.

- For `evaluate`: `standings` turns Outcomes into Strengths, and `collector` adds up the `evidence`.
  `field` gives a round robin its equilibrium.
- For `duel`: `decider_duel` asks the models that play. For `verify`: `lockstep` plays one battle.
- For `compare`: `trials` plays variants on shared dice, `spreads` says what new stats change, and
  `confirm` tests a conclusion again under another Pilot.
- `results` and `comparison` are what they return. `doctor` checks the installation.
"""
