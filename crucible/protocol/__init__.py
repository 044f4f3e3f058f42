"""Showdown's log, read once into `events`, and all that is made from those.

- `view` builds one side's View, with `locks` for moves of several turns.
- `spectator` gives that View from a replay, and says which moves are a Pokémon's own.
- `ledger` adds up who did what to whom, which is the evidence.
- `narrator` tells a battle in English, from the `phrases`.
- `room` has the engine answer a player as a Showdown server would.
- `replay` reads a saved battle, and writes a log as Showdown's pages hold it.
"""
