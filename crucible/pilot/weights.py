"""What each consideration of `rules` counts for.

The unit is one healthy Pokémon of ordinary importance. Any change here changes how the Pilot
plays, and so must raise `rules.VERSION`.
"""

from typing import Final

# Material.
ALIVE: Final = 0.3  # The part of a Pokémon's worth that it keeps at 1 HP.
HEALER_CURVE: Final = 0.7  # How much less a Pokémon that can heal minds its first wounds.
WINS_MATCHUPS: Final = 0.45  # Worth gained by beating the other side's Pokémon one to one.
ONLY_CHECK: Final = 0.25  # Worth gained for each foe that no teammate beats.

# Looking past this turn.
WINNING_OUTLOOK: Final = 0.5  # A fight that we would win counts for less: the foe can leave it.
LOSING_OUTLOOK: Final = 0.6
REVENGE: Final = 0.25  # Of the fight that follows a faint, on either side.
FOE_SWITCHES: Final = 0.5  # The chance that a foe who is plainly losing leaves.
FOE_PREDICTS: Final = 0.2  # The chance that a foe aims at the Pokémon that we are switching to.
SWITCH_COST: Final = 0.06
DITHERING: Final = 0.05  # For each switch in a row, so that two Pilots do not dance for ever.
NOISE: Final = 0.02

# Status, for the rest of the battle.
SLEEP: Final = 0.4
TOXIC: Final = 0.25
BURN: Final = 0.3
PARALYSIS: Final = 0.22
FREEZE: Final = 0.55
OWN_REST: Final = 0.18
CONFUSION: Final = 0.08
LEECH_SEED: Final = 0.1

# The field.
SPIKES: Final = 0.075  # The first layer, for each grounded foe.
SPIN: Final = 0.8  # As a share of what the Spikes are worth to the foe.
SCREEN: Final = 0.15
WEATHER: Final = 0.2

# The active Pokémon.
OFFENSIVE_BOOST: Final = 0.17  # The first stage; later ones count for less.
DEFENSIVE_BOOST: Final = 0.06
SPEED_BOOST: Final = 0.14
SUBSTITUTE: Final = 0.2
PINCH: Final = 0.3  # Bringing a berry, Reversal or Endeavor into play.
PROTECT_COST: Final = 0.035
WISH: Final = 0.75  # As a share of the healing, which comes a turn late.
TAUNT: Final = 0.14
ENCORE: Final = 0.25
TRAP: Final = 0.3
TAKE_ITEM: Final = 0.1
LOCKED_IN: Final = 0.05  # A Choice Band attack, for each foe that is immune to it.
EXPLOSION_COST: Final = 0.12
