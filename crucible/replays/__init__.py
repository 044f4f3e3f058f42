"""People's replays: where they come from, and what they tell of each side's Team.

- `inputs` reads what a user names, and passes over a game that was given twice. `sources` finds
  replays in files, folders and links, and `site` is the client for Showdown's.
- `legible` keeps the lines of a log that can be followed, and `game` reads those into turns.
- `shown` gathers what a log shows of each Pokémon.
- `inference` infers the rest of its set from the Belief, and says in words which is which.
"""
