"""Showdown's log, read once into `events`, and all that is made from those.

- `view` builds one side's View, with `locks` for moves of several turns.
- `spectator` gives that View from a replay.
- `ledger` adds up who did what to whom, which is the evidence.
- `narrator` tells a battle in English, from the `phrases`.
- `replay` reads a saved battle, and `viewer` writes one as a page for Showdown's viewer.
"""
