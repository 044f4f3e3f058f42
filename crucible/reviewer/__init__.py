"""`review`: where a finished game was won and lost. Read `review` first. It goes in this order:

- `preparing` settles each side's `known_team`: one of the `pastes`, or a completion.
- `worker` judges one turn, from the `positions` that it rebuilds. `grading` grades each choice, on
  what its player knew, and `reasons` says why another was better. `luck` says what the dice gave.
- `story` picks the turning points and a player's habits. `results` is what is returned.
"""
