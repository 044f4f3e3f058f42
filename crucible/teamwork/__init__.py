"""How a Team works, as Claims. Critiques, designs and plans all explain a Team with these.

- `foes`: the common opposing Pokémon, with their sets. `facts`: what is said of a set or a Team.
- `roles`: each member's jobs, and the foes that it stops. `uses` says that in sentences, and `rows`
  stores and shows them. `plan`: how the Team wins.
- `dangers`: what a foe does to the Team. `checks`: what the Team still has against it.
"""
