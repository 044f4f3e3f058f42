"""The cartridge's trainer AI, bugs and all, for the moves that these five trainers have.

`trainer` makes each decision: to switch, to use a Full Restore, or to attack. For that, `scoring`
makes four passes over the moves, of which the longest is in `viability`. All go by a `situation`.
"""
