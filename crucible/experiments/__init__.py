"""What all advice is made from. `critique`, `design` and `prepare` each propose some Teams, race
them, confirm the winners on fresh dice, and explain.

- `experiment` is the battle service: scores for Teams against opponents, within one budget.
- `race` chooses among Teams. `opponents` are those to choose against, and those to hold out.
- `confirm` measures variants against their base, and `spreads` says what their new stats change.
  `retest` does that again under another Pilot, for `--confirm-with`.
- `compare` is the plainest experiment, with nothing to race. It returns a `comparison`.
"""
