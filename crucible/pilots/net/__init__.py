"""The Pilot `net`: a small network, trained by self-play, that chooses with no look-ahead.

To follow a decision, read `chooser` first. It rests on, in order:

- `inputs`: a View as a row of numbers, laid out as `layout` says. `pokemon` and `moves` write
  their own parts of it.
- `situation`: what those are worked out from, with each foe as the Belief has it.
- `fights`: how a Pokémon would fare against each foe. `traits`: what it or a move is, in numbers.
- `network`: the network itself, on onnxruntime, with its weights in `weights.npz`.
- `fitted`: the numbers, here and in other packages, that change with those weights.

No input names a species or a move: each says what it does, so new Teams are no surprise.
"""
