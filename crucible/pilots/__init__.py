"""Our own Pilots. Each is a pure function of a View, and `registry` lists them by name.

- `net`, `rules`, `search`: one package for each Pilot.
- `library`: the sets that a foe may have. `history`: what the Chronicle says of each Pokémon.
- `memo` keeps what was worked out from one battle to the next.
- `protocol` and `locks` build the View from Showdown's messages, and `player` joins that to
  poke-env.
"""
