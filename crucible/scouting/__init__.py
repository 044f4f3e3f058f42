"""`scout` and `prepare`: what an opponent brings, what to bring against it, and how to play that.

Read `scout` first. `merging` works out which games were played with one Team, `completing` makes
legal Teams of what they showed, and `habits` sets them beside the field's. It returns `results`.

Then read `prepare`. `rivals` are the Teams that may be met, `ranking` measures the user's against
them, and `plans` finds what matters in each matchup. Both make `findings`, within their `shares`
of the battles. It returns a `preparation`.
"""
