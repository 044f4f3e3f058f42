"""The Critic: why a Team loses, and what would help. `critiquing` is `critique`.

- A `dossier` has the evidence, and `facts` puts it in sentences that can be cited.
- `faults` finds what is wrong within a set, and `holes` what the whole Team lacks. Each gives a
  `suspect`, with fixes drawn from the set library by `repairs` and `recruits`.
- `adviser` has a model add its own, from a `prompt`, and checks its `proposals`.
- `screening` picks the fixes worth measuring, and `verdicts` ranks what the measuring shows.
- `lean` is the caveat on defensive play. `records` is the result file; `results` reads it.
"""
