"""How a Team works, as Claims. The Critic and the Designer both explain a Team with these.

- `foes`: the common opposing Pokémon, with their sets. `facts`: what is said of a set or a Team.
- `roles`: what each member is for. `plan`: how the Team wins. `dangers`: what a foe does to it.
- `rows`: the roles, as a result stores and shows them.
"""
