"""`play` and `play_on`: a person against one of our Pilots, on the engine.

- `starts`: the two functions, and where each begins. `game`: a game, a choice at a time.
- `screen`: all that its player is shown. `buttons`: the moves and switches, and why any is barred.
- `assumed`: the foe's likeliest set, and what our moves would do to it.
"""
