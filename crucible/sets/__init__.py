"""What people play, and what can be inferred or built from it. Nothing here plays a battle.

- `library`: each species' sets, habits and partners, and what is legal.
- `belief`: what a foe may be, given what it has shown. `profile`: a set as Pilots use it.
- `alternatives`: likely partners, and other choices for a part of a set. `edits` makes the changed
  Team, and says how it differs.
- `matchups`: who beats whom, by the `calculator`. `benchmarks`: spreads that change the answer.
- `roles`: the jobs that a set does, and a Team's Archetype.
- `dealer`: drawing a member, and dealing whole Teams.
- `odds`: arithmetic that is the same on every machine. `memo`: results that outlive a battle.

mypyc compiles `belief`, `profile`, `odds` and `memo`, which run during a turn.
"""
