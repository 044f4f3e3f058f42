"""People's replays: where they come from, and what they tell of each side's Team.

- `inputs` reads what a user names. `sources` finds replays in files, folders and links, and `site`
  is the client for Showdown's. `copies` finds a game that was given twice.
- `legible` keeps the lines of a log that can be followed, and `game` reads those into turns.
- `shown` gathers what a log shows of each Pokémon.
- `completion` infers the rest of its set, from the Belief. `wording` says which is which.
"""
