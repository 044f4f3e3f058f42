"""What every kind of result shares.

- `records`: the envelope of a result file. `battles`: the fields of one that played battles.
- `result`: a result as a notebook gets it, which can be saved and drawn.
- `loading`: the list of kinds, and `load`.

A kind's own fields and tables are beside the function that makes it.
"""
