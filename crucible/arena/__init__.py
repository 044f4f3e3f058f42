"""Arenas: where a list of battles is played. `arenas` says which of the two plays them.

- `battle`: what an arena is given, and what it gives back. `tally`: the evidence in that.
- `pilots`: how a Pilot is named and loaded. `bot_code` finds the source of a user's bot.
- `engine` shares the battles among `engine_worker` processes, which play each as a `bout`.
- `players` shares those of poke-env Players among the workers of the `showdown_pool`. Each has a
  `player_worker` process with a `player_pair`, who meet at one of the `hosts`: the worker's own
  server, or the engine. A `clock` says who is taking too long.
- `cluster` sends them to Dask workers, which use either arena.
"""
