"""The Designer: evolving Teams that hold up on opponents they never met. `designing` is `design`.

- A `plan` shares out the battles and holds opponents back. `constraints` say what may be built.
- `breeding` makes a `candidate` by `mutations` from the `stock`, which may draw on `usage`.
  `proposing` adds those of the Critic and of a model.
- `search` races them, guided by a `forecast`, and keeps each of the `styles`' best by `fitness`.
- `finish` measures the winners afresh, and the `studio` runs all of this in turn.
- `account` fills in the `records` of the result file; `results` reads it.
"""
