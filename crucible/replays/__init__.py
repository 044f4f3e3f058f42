"""People's replays: where they come from, and what they tell of each side's Team.

- `sources` finds them in files, folders and links, and `site` is the client for Showdown's.
- `shown` gathers what a log shows of each Pokémon.
- `completion` infers the rest of its set, with EVs from `spreads`.
"""
