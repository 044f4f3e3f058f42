"""Arenas: where a list of Battles is played. Each has `prepare` and `play`.

- `battle`: what an arena is given and gives back. `pilots`: how a Pilot is named and built.
- `showdown` shares the Battles among `lanes`, each a server and a `worker` process, in which two
  Players sit at a `table`. `clock` says who is taking too long.
- `engine` shares them among `engine_worker` processes, which play each as a `bout`.
- A Decider stays in the parent. Its `relay` turns the View into a `question`, with a `briefing`;
  on the engine that needs a `relayed_bout`. `sorting` tells a user's Decider from their Player.
- `tally`: the evidence that either gathers.
- `child` and `pool`: the processes of both. `arenas` has the two by name.
- `cluster` sends Battles to Dask workers, where `remote` plays them, with a user's `bot_code`.
"""
