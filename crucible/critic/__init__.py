"""The Critic: why a Team loses, and what would help. `critique` tells the whole story.

- Observe: `subject` is the Team with its evaluation, and `team_stats` sums up the evidence.
  `facts` puts that in sentences which can be cited.
- Propose: `threats`, `team_weaknesses` and `set_weaknesses` each find weaknesses, with `fixes`.
  `proposals` lists those finders. `model_advice` has a model add its own, from a `prompt`.
- Race: `choosing` picks the fixes that are worth measuring, and the one to recommend.
- Explain: `relief` measures which harm a fix lessens, and `findings` files it by that. `effects`
  says what each of its `changes` does and loses, from the `contrasts` between two sets and the uses
  of their `parts`. `hard_foes` are whom to watch.
- Show: `records` is the file, `outline` and `fix_outline` the words, and `results` the tables.
"""
