"""`review`: where a finished game was won and lost. Read `review` first. It goes in this order:

- `known_teams` settles each side's Team: the player's paste, or one inferred from the log.
- `grading` judges one turn, from the `positions` that it rebuilds. It grades each choice on what
  its player knew, and `reasons` says why another was better. `luck` says what the dice gave.
- `story` picks the turning points and a player's habits. `results` is what is returned.
"""
