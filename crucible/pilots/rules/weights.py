"""What each consideration of `rules` counts for.

The unit is one healthy Pokémon of ordinary importance. The defaults were set by judgement, and are
version 1 of the Pilot, in which a consideration that it lacked has no weight. The Pilot of today
has the values in weights.json, which scripts/tune_rules.py finds by self-play.
"""

import json
from dataclasses import dataclass
from importlib.resources import files
from typing import Final


@dataclass(frozen=True, kw_only=True)
class Weights:
    # Material.
    alive: float = 0.3  # The part of a Pokémon's worth that it keeps at 1 HP.
    alive_if_fast: float = 0.0  # And more of it, for each 100 Speed above the ordinary.
    healer_curve: float = 0.7  # How much less a Pokémon that can heal minds its first wounds.
    wins_matchups: float = 0.45  # Worth gained by beating the other side's Pokémon one to one.
    only_check: float = 0.25  # Worth gained for each foe that no teammate beats.
    healer: float = 0.0  # Worth gained by being able to recover.
    sweeper: float = 0.0  # By being able to set up.
    boosted: float = 0.0  # For each stage of attack or Speed that it has.
    foe_worth: float = 1.0  # An ordinary foe's, where one of ours is 1.

    # Looking past this turn.
    winning_outlook: float = 0.5  # A fight that we would win counts for less: the foe can leave it.
    losing_outlook: float = 0.6
    revenge: float = 0.25  # Of the fight that follows our faint.
    ko: float = 0.0  # Beyond the foe's worth.
    faint: float = 0.0  # The free switch.
    overkill: float = 0.01
    futility: float = 0.0  # The share of a hit that is wasted on a foe who can heal it off.
    noise: float = 0.02

    # What the foe will do.
    foe_switches: float = 0.5  # The chance that a foe who is plainly losing leaves.
    plainly_losing: float = 0.6  # How bad its fight must be for that,
    at_ease: float = 0.15  # and how bad it can be without a thought of leaving.
    hurt_foe_leaves: float = 0.0  # How far a hurt foe leaves as readily as a healthy one.
    new_foe_stays: float = 0.0  # How much less readily a foe leaves if it has just come in,
    boosted_foe_stays: float = 0.0  # or if it has boosts to lose.
    stranger_edge: float = 0.1  # How well we expect to do against a switch-in not yet seen.
    foe_predicts: float = 0.2  # The chance that a foe aims at the Pokémon that we are switching to.
    foe_heals: float = 0.0  # The chance that a foe who needs to recover does, and does not attack.
    foe_counters: float = 0.0  # The chance that a foe who has Counter uses it.
    hidden_hit: float = 1.0  # The fear of a harder attack than the foe's likeliest.
    reads_leftovers: bool = False  # It notices when a hurt foe regains nothing.

    # Switching.
    switch_cost: float = 0.06
    switch_when_ahead: float = 0.0  # A gain, for each Pokémon that we are ahead by.
    switch_when_few: float = 0.0  # A further cost, for each of ours that has fainted.
    free_entry: float = 0.0  # Coming in on a foe that is asleep or frozen.
    sacrifice: float = 0.0  # The free switch that follows, if the one that comes in faints.
    hurt_entrant: float = 0.0  # Of the HP that it lacks: it is better used than saved.
    dithering: float = 0.05  # For each switch in a row, so that two Pilots do not dance for ever.
    double_switch: float = 0.15  # The cost of leaving on the turn after the foe has.
    entry_outlook: float = 1.0  # Of the fight that a switch sets up.
    replacement_outlook: float = 1.0
    boosts_left: float = 1.0  # Of what they are worth.
    pursued: float = 0.4  # The chance that a foe who has Pursuit uses it.
    status_on_entry: float = 0.0  # The chance that a foe who has a status move uses it.
    errand: float = 0.5  # Of laying, spinning or guarding Spikes, for the Pokémon that can.
    phazer_errand: float = 1.0

    # Status, for the rest of the battle.
    sleep: float = 0.4
    toxic: float = 0.25
    burn: float = 0.3
    paralysis: float = 0.22
    freeze: float = 0.55
    own_rest: float = 0.18
    confusion: float = 0.08
    leech_seed: float = 0.1
    side_effect: float = 1.0  # Of a status that an attack may give.

    # The field.
    spikes: float = 0.075  # The first layer, for each grounded foe.
    more_spikes: float = 0.0  # Each later layer, beyond its damage.
    spin: float = 0.8  # As a share of what the Spikes are worth to the foe.
    phaze: float = 0.0  # Beyond the boosts erased and the Spikes damage.
    shuffle: float = 1.0  # Of that damage.
    screen: float = 0.15
    weather: float = 0.2

    # The active Pokémon.
    offensive_boost: float = 0.17  # The first stage; later ones count for less.
    defensive_boost: float = 0.06
    speed_boost: float = 0.14
    outspeed: float = 0.0  # For each foe that a boost carries us past.
    set_up_when_behind: float = 0.0  # For each Pokémon that we are behind by.
    set_up: float = 0.0  # Beyond what the boosts are worth.
    recover: float = 0.0  # Beyond the HP, for each half of it that is restored.
    recover_in_vain: float = 0.0  # A cost, when the foe takes it back as fast.
    rest: float = 0.0
    baton_pass: float = 0.0
    substitute: float = 0.2
    pinch: float = 0.3  # Bringing a berry, Reversal or Endeavor into play.
    protect_cost: float = 0.035
    wish: float = 0.75  # As a share of the healing, which comes a turn late.
    wish_passed: float = 0.35
    taunt: float = 0.14
    encore: float = 0.25
    trap: float = 0.3
    take_item: float = 0.1
    counter: float = 0.7  # The chance that the foe attacks as Counter needs.
    counter_cost: float = 0.0
    locked_weak: float = 0.0  # A Choice Band attack, for the damage that it forgoes on later foes.
    locked_in: float = 0.05  # A Choice Band attack, for each foe that is immune to it.
    explosion_cost: float = 0.12
    explosion_when_fit: float = 0.0  # A further cost, at full health.
    explosion_to_win: float = 0.0  # When it would take the last foe.
    explosion_when_ahead: float = 0.0  # A gain, for each Pokémon that we are ahead by.


JUDGED: Final = Weights()
TUNED: Final = Weights(
    **json.loads(files("crucible.pilots.rules").joinpath("weights.json").read_bytes())
)
