"""The Critic: why a Team loses, and what would help. Start at `critique`.

- `team_stats` sums up the evidence, and `facts` puts it in sentences that can be cited.
- `set_weaknesses` finds what is wrong within a set, and `team_weaknesses` what the Team lacks. Both
  draw their `fixes` from the set library. `model_advice` has a model add its own, from a `prompt`.
- `screening` picks the fixes that are worth measuring, and measures them.
- `lean` is the caveat on defensive play, and `results` is what `critique` returns.
"""
