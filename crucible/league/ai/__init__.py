"""The cartridge's trainer AI, bugs and all, for the moves that these five trainers have.

`mind` makes each decision: by `retreating`, with a Full Restore, or by `scoring` its moves, whose
passes are in `bad_moves` and `viability`. `replacing` picks the next Pokémon. They all go by a
`situation`, and by the type `chart` as the cartridge reads it.
"""
