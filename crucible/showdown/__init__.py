"""The pinned Pokémon Showdown: installing it, running it, and asking it to rule.

- `install`: Node, and the install in the user's cache.
- `server`: a server of our own, and the commands that `commands.js` adds to it.
- `rerun.js`, `dice.js`, `snapshot.js`: playing an engine battle again, to check or to show it.
"""
