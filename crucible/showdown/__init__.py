"""The pinned Pokémon Showdown: installing it, running it, and asking it to rule.

- `install`: Node, and the install in the user's cache.
- `server`: a server of our own, and the commands that `config.js` adds to it.
- `sets`: sets as Showdown's JSON. `replay`: a battle as a page that its viewer opens.
"""
