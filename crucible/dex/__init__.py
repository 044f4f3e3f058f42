"""Gen 3's facts and arithmetic, and the types that every other layer speaks in.

- `types`, `species`, `moves`, `abilities`, `items`, `conditions`: the facts, from `gen3.json`.
- `stats`, `hidden_power`, `damage`: the formulas. `purpose`: what a move is for.
- `team`: a Team as its builder wrote it. `pokemon`: one in battle. `view`: what one side knows.
- `chronicle`: what each side has done. `witness`: what that rules out.

mypyc can compile all of it; docs/development.md says what that asks of the code.
"""
