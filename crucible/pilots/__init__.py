"""Our own Pilots. Each is a pure function of a View, and `registry` lists them by name.

- `net`, `rules`, `search`: one package for each Pilot.
- `library`: the sets that a foe may have. `belief` weighs those by what a battle shows.
- `history`: what the Chronicle says of each Pokémon. `memo` keeps sums from battle to battle.
- `odds`: arithmetic on chances that is the same on every machine.
- `player` makes each Pilot a poke-env Player.
"""
