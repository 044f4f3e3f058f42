"""Making up sets and Teams like those that people build. Showdown has yet to rule on them.

- `pool` draws one member to suit its teammates, or one part of a set. The Designer's changes and
  `net`'s training Teams come from it.
- `dealing` deals whole Teams that are together a fair sample, as `g4` is. It draws them from a
  `metagame`, which `fitting` learns from Teams or usage statistics.
"""
