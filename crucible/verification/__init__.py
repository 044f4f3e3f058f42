"""Holding the engine against Showdown, in lock step.

- `lockstep` plays one battle on both, and finds the first difference.
- `snapshot` puts states and Views into words. `generated` makes Teams that use everything.
- `banned` lets in the Teams that OU does not.

`evaluation.verifying` runs many battles, and is what `crucible verify` calls.
"""
