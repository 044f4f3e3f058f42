"""The Pilot `rules`: a pure policy on a View, and the poke-env Player that feeds it.

To follow a decision, read `rules` first. It rests on, in order:

- `library`, `guess`: what a foe probably is, from the set library and what it has shown.
- `kit`, `profile`: what a Pokémon can do, and what it is apart from its health and boosts.
- `fight`, `prospect`: how two Pokémon would fare if both stayed in, and how they would at best.
- `board`: both Teams, how each Pokémon fares against each foe, and so what each is worth.
- `matchup`: two Pokémon as they stand, and the value of one turn between them.
- `attacks`, `support`, `switching`: the considerations. `weights`: what each counts for.

`memo` keeps Profiles and Prospects from one battle to the next.
`protocol` builds the View from Showdown's messages, and `player` joins that to poke-env.
"""
