"""The Pilot `rules`: it scores each option one turn deep, by rules with tuned weights.

To follow a decision, read `chooser` first. It rests on, in order:

- `fight`: how two Pokémon would fare if both stayed in, and how they would at best.
- `board`: both Teams, how each Pokémon fares against each foe, and so what each is worth.
- `matchup`: two Pokémon as they stand, and the value of one turn between them.
- `position`: what boosts, Spikes and status are worth for the rest of the battle.
- `attacks`, `support`, `disruption`, `switching`: the considerations.
- `weights`: what each counts for.

What it takes a foe for comes from `sets.belief.guess`.
"""
