"""What each foe may be, given all that the battle has shown. `belief` is the way in.

A foe is taken to have a library set, each of whose moves, item and ability may have been replaced
by another that its species can have. So whatever is legal has some weight, until it is ruled out.

- `repertoire`: what a species plays, and all that it may.
- `prior`: its sets, weighed by the moves, item and ability shown. Battles share these.
- `history`: what it has done. `clues`: the ranges that damage and move order give its stats.
- `belief`: the Prior, weighed by those and by its partners; and who may be yet to appear.
- `drawing`: whole, legal sets from a Belief, with their EVs bent to fit the clues.
- `guess`: the quicker and cruder inference that `rules` plays by.
"""
