"""Dealing Teams like those that people build. `g4` was made by it.

- `metagame` is the model: which sets are played, what goes with what, and who leads.
- `traits` describes a set to it, and `fitting` learns it from Teams or usage statistics.
- `dealing` draws Teams from it, and `copies` keeps them from copying a real one.
- `gauntlet` is the way in.
"""
