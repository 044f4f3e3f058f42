"""What every kind of result is made of.

- `records`: a result file's envelope and rows. `battles`: the fields of one that played battles.
- `result`: a result as a user gets it, with its tables. `loading`: the list of kinds, and `load`.
- `outline`: the blocks that a result says itself in, with `charts` among them, within `limits`.
- `words`: figures as words. `wording`: names, for a terminal or for the app.

A small kind has its record, outline and tables in one file, beside the function that makes it.
A large one has three, as here: `records`, which `outline` imports, and `results`, which uses both.
"""
