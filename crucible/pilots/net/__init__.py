"""The Pilot `net`: a small network, trained by self-play, that chooses with no look-ahead.

To follow a decision, read `chooser` first. It rests on, in order:

- `inputs`: a View as a row of numbers, laid out as `layout` says. Its parts are written by
  `pokemon`, `moves` and `field`, from what `situation` has worked out.
- `board`: both Teams, with the foes as the Belief has them.
- `member`: what `situation` keeps for each Pokémon. `fights`: how it would fare against each foe.
- `traits`: what a move or a Pokémon is, in numbers.
- `truth`: the inputs that only the critic gets, which know both Teams.
- `network`: the network itself, on onnxruntime, with its weights in `weights.npz`.

No input names a species or a move: each says what it does, so new Teams are no surprise.
"""
