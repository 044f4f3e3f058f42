"""Sentences that say why. Battles say how much; a reason must rest on the rules of the game.

- `claim`: a sentence with the facts behind it. If one of them fails, there is no sentence.
- `facts`: what the game and the library say of sets: damage, KOs, Speed, traps, duels and usage.

Results store their Claims whole, so `scripts/validate/claims` can check a file against the engine.
"""
