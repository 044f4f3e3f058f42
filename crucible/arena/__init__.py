"""Arenas: where a list of battles is played. `arenas` has the two by name.

- `battle`: what an arena is given, and what it gives back. `tally`: the evidence in that.
- `pilots`: how a Pilot is named and loaded. `bot_code` finds the source of a user's bot.
- `engine` shares the battles among `engine_worker` processes, which play each as a `bout`.
- `showdown` shares them among the workers of the `showdown_pool`. Each has a server, and a
  `showdown_child` process with two `showdown_players`. A `clock` says who is taking too long.
- `cluster` sends them to Dask workers, which use either arena.
"""
