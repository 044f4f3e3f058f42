"""`review`: where a finished game was won and lost. Read `review` first. It goes in this order:

- `game` reads the log into turns, and `teams` settles what each side brought.
- `worker` judges one turn, from the `positions` that it rebuilds. `grading` grades each choice, on
  what its player knew, and `reasons` says why another was better. `luck` says what the dice gave.
- `story` picks the turning points and a player's habits. `results` is what is returned.
"""
