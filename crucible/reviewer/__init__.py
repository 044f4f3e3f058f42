"""`review`: where a finished game was won and lost. Read `review` first. It goes in this order:

- `inputs` finds the replays, and `game` reads each into turns.
- `preparing` settles each side's `known_team`: one of the `pastes`, or what `inferences` describes.
- `worker` judges one turn, from the `positions` that it rebuilds. `grading` grades each choice, on
  what its player knew, and `reasons` says why another was better. `luck` says what the dice gave.
- `story` picks the turning points and a player's habits. `results` is what is returned.
"""
