"""Time and memory. Run these on an idle machine.

- `engine`, `search`, `calc`, `threats` and `app`: how fast each is. `speed`: battles on Showdown.
- `memory`: through one long run. `scale`: as a run grows.
- `stock_recipe` and `peer_engine`: the yardsticks.
"""
