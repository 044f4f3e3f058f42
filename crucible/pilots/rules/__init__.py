"""The Pilot `rules`: it scores each option one turn deep, by rules with tuned weights.

To follow a decision, read `chooser` first. It rests on, in order:

- `guess`: what a foe probably is, from a set library and what it has shown.
- `kit`, `profile`: what a Pokémon can do, and what it is apart from its health and boosts.
- `fight`, `prospect`: how two Pokémon would fare if both stayed in, and how they would at best.
- `board`: both Teams, how each Pokémon fares against each foe, and so what each is worth.
- `matchup`: two Pokémon as they stand, and the value of one turn between them.
- `attacks`, `support`, `switching`: the considerations. `weights`: what each counts for.
"""
