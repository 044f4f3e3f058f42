"""`review`: where a finished game was won and lost. Read `review` first. It goes in this order:

- `known_teams` settles each side's Team: the player's paste, or one inferred from the log.
- `grading` judges one turn, from the `positions` that it rebuilds. It grades each choice on what
  its player knew, and `luck` says what the dice gave.
- `reasons` says why another option was better. It picks among `grounds`: the `advantages` of that
  option, and the `objections` to the choice, with its `dangers`. `purposes` says what a move is
  for. All are true of a `scene`, which sets up the known `actors` for the calculator.
- `story` picks the turning points and the slow stretches, and `causes` says what made each. `plays`
  finds the traps, freezes and sweeps, and `spikes` the fight over Spikes. All read the log
  through a `timeline`.
- `players` gives a player's record and habits over several games.
- `records` is what is saved, and `results` what is returned. `outline` and `telling` say it.
"""
