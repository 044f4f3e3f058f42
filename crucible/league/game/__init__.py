"""Emerald's league on our engine: what the cartridge adds to the rules that Showdown plays.

- `parties` has the two sides, and `cartridge` sets them on the engine.
- `bag` has the items, and `actions` all that the player may do.
- `narration` says what happened, in the `phrases`.
"""
