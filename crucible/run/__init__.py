"""One run: a call of `evaluate`, `design` or any other function that may take a while.

- `options` and `shared_options` declare every option of those functions and their commands, in the
  way that `keywords` sets out. `checks` checks and reads their values.
- `handle`: the user's hold on a run, for its progress and notes and to cancel it.
- `run`: a run as the library sees it. Its `checkpoint` keeps finished work, so that it can go on.
- `entries`: the Teams and the Pilot that the user named, made ready for battle.
- `schedule`: which battles are played, and with which dice. `runner` plays them, and
  charges them to a `budget`.
"""
