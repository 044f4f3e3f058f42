"""The Critic: why a Team loses, and what would help. Start at `critique`.

- A builder's knowledge, which the Designer shares: `sets` is what people play, `matchups` who beats
  whom, `roles` what each member is for, and `benchmarks` the spreads that matter.
- `team_stats` sums up the evidence, and `facts` puts it in sentences that can be cited.
- `threats`, `team_weaknesses` and `set_weaknesses` find what is wrong, each with its `fixes`.
  `model_advice` has a model add its own, from a `prompt`.
- `screening` picks the fixes that are worth `measuring`. Each has its own `opponents`.
- `lean` is the caveat on defensive play, and `results` is what `critique` returns.
"""
