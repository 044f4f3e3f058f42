"""The Designer: evolving Teams that hold up against opponents they never met.

`design` tells the whole story. `plan` shares out the battles. `constraints` limit what is built.

- Propose: `breeding` makes Candidates, and `proposals` adds the Critic's and a model's.
- Race: `evolution` plays a generation, guided by a `forecast`, and keeps the best by `fitness`.
  `stages` renews the opponents as the generations go, and ends with a playoff.
- Confirm and explain: `finish` measures the winners afresh, and `results` is what `design` returns.
  It is saved as `records`, and says its `outline`.
"""
