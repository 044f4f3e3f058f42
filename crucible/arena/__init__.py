"""Arenas: where a list of Battles is played.

- `battle`: what an arena is given and gives back. `pilots`: how a Pilot is named and built.
- `showdown`: the Showdown arena. It shares the Battles among `lanes`, each a server and a `worker`
  process, in which two Players sit at a `table`. `clock` says who is taking too long, and
  `imports` keeps a warm worker from playing stale code.
"""
