"""Making what is shipped.

- `hook` and `mypyc_setup`: the compiled wheel. They run as files, before anything is installed.
- `dex`: Gen 3's facts, from Showdown.
- `library`, then `habits`, `usage`, `metagame` and `g4`: what people play, from their Teams.
- `lean`: whether a Pilot favours a style. `picture`: the README's picture of the app.
"""
