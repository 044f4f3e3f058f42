"""What all advice is made from. `critique`, `design` and `prepare` each propose some Teams, race
them, confirm the winners on fresh dice, and explain.

- `experiment` is the battle service: scores for Teams against opponents, within one budget.
- `race` chooses among Teams. `opponents` are those to choose against, and those to hold out.
- `confirm` gives variants their verdicts against a base, and `retest` does so again under another
  Pilot, for `--confirm-with`. `spreads` says what a variant's new stats change.
- `model_use` is the language model that advice may ask, and `suggestions` are its changes.
- `compare` is the plainest experiment, with nothing to race. It returns a `comparison`, which
  is saved as `records` and says its `outline`.
"""
