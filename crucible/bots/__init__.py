"""The engine as a library, for those who write bots. None of it needs Node.

- `battle`: a `Battle` to step, copy and pickle, and each side's `View` of it.
- `seen`: the parts of a View. `guessing`: a battle from one.
- `origins`: how a Battle began, from which its log and its pickle are made.
- `inside`: a Battle that shows its steps and its state, for `practice`.
- `spares`: the engine's battles, used again.
- `pilots`: ours, as functions of a View.
- `environments`: PettingZoo's and Gymnasium's.
- `server`: a stand-in for a Showdown server, for poke-env's own Players and environments.
- `arguments`: the sides, Teams and seeds that all these are given.
"""
