"""Holding the engine against Showdown, in lock step.

- `lockstep` plays one battle on both, and finds the first difference.
- `snapshot` puts states and Views into words. `generated` makes Teams that use everything.
- `verify` runs many, and is what `crucible verify` calls.
"""
