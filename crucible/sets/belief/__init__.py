"""What each foe may be, given all that the battle has shown. `beliefs` is the way in.

A foe is taken to have a library set, each of whose moves, item and ability may have been replaced
by another that its species can have. So whatever is legal has some weight, until it is ruled out.

- `repertoire`: what a species plays, and all that it may.
- `prior`: its sets, weighed by the moves, item and ability shown. Battles share these.
- `clues`: the ranges that damage and the order of moves give its stats.
- `belief`: the Prior, weighed by those and by its partners.
- `drawing`: whole, legal sets from a Belief. `spreads` bends their EVs to fit the clues.
- `beliefs`: a Belief for each foe, kept up with a View. `unseen`: who may be yet to appear.
"""
