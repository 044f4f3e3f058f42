"""The Pilot `rules`: a pure policy on a View, and the poke-env Player that feeds it.

To follow a decision, read `rules` first. It rests on, in order:

- `library`, `guess`: what a foe probably is, from the set library and what it has shown.
- `board`: both Teams, how each Pokémon fares against each foe, and so what each is worth.
- `fight`, `matchup`: how two Pokémon would fare if both stayed in, and the value of one turn.
- `attacks`, `support`, `switching`: the considerations. `weights`: what each counts for.

`protocol` builds the View from Showdown's messages, and `player` joins that to poke-env.
"""
