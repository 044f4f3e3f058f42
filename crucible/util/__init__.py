"""Plumbing that knows nothing of Pokémon.

- `files` writes safely. Its Store keeps finished work a line at a time.
- `text` makes anybody's text safe to print, and `notes` tells the user something during a run.
- `processes` starts workers, `http` downloads, and `user_code` imports a user's Python file.
- `compiled` lists the modules that mypyc compiles, and finds their build.
- `garbage` tunes Python's collector.
"""
