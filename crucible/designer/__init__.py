"""The Designer: evolving Teams that hold up against opponents they never met. Start at `design`.

- `plan` shares out the battles. `constraints` say what may be built.
- `mutations` make each `candidate` from the `set_pool`, which may draw on usage statistics.
  `proposals` adds the Critic's and a model's.
- `evolution` plays them, guided by a `forecast`, and keeps the best by `fitness`.
- `finish` measures the winners afresh, and `results` is what `design` returns.
- `stages` renews the opponents as the search goes, with `counters` built to beat its leaders.
"""
