"""A View in words, for a Decider: the `state`, a `recap` of what happened, and its `offers`.

Every word comes from the dex. A View holds no nickname or Team name, so none reaches a prompt.
"""

LAYOUT = 1  # Raise it with any change in what a duel's Menu says.

INSTRUCTIONS = (
    "You are playing a Pokémon singles battle in Gen 3 OU. You are shown what you can see, what "
    "has happened since your last choice, and your options. Choose the one that is likeliest to "
    "win the battle. HP is a percentage. Damage is the percentage of the target's full HP that a "
    "hit takes on average, and assumes that the foe has a usual set. In Gen 3 a move's type makes "
    "it physical or special, and weather from an ability lasts until it is replaced. Only one "
    "Pokémon of a side can be put to sleep at a time."
)
