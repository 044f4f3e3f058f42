"""A builder's quick questions, which the `calculator` answers with no battle and no Node.

- `calc`: what one set's attacks do to another. `calculation` is its result.
- `spread`: the fewest EVs that meet some goals. `wishes` reads goals as they are typed, and `aims`
  makes the calculator's from them. With no goals, `spread_uses` says what a set's EVs do. Its
  result is `spread_result`.
- `threats`: who on a Team answers each common set, by `counters`. Its result is in
  `threat_records`, `threat_outline` and `threat_results`.
- `naming`: the set that a user means, from a paste, a file or a few words. `shorthand` reads those
  words, as in "252+ Atk Choice Band Metagross". `used_sets`: the common ones.
"""
