"""The cartridge's trainer AI, bugs and all, for the moves that these five trainers have.

`trainer` makes each decision: by `switching`, with a Full Restore, or by `scoring` its moves, whose
passes are in `bad_moves` and `viability`. They all go by a `situation`, and by the type `chart` as
the cartridge reads it.
"""
