"""Our own Pilots. Each is a pure function of a View, and `registry` lists them by name.

- `net`, `rules`, `search`: one package for each Pilot. What they take a foe for comes from `sets`.
- `player` makes each Pilot a poke-env Player.
"""
