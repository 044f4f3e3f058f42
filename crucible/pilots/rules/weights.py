"""What each consideration of `rules` counts for.

The unit is one healthy Pokémon of ordinary importance. weights.json has the values of today's
Pilot, which scripts/train/tune_rules.py finds by self-play. weights-v1.json has those of
`rules-v1`, which were set by judgement: a consideration that it lacked has no weight there.
"""

import json
from dataclasses import dataclass
from importlib.resources import files
from typing import Final


@dataclass(frozen=True, kw_only=True)
class Weights:
    # Material.
    alive: float  # The part of a Pokémon's worth that it keeps at 1 HP.
    alive_if_fast: float  # And more of it, for each 100 Speed above the ordinary.
    healer_curve: float  # How much less a Pokémon that can heal minds its first wounds.
    wins_matchups: float  # Worth gained by beating the other side's Pokémon one to one.
    only_check: float  # Worth gained for each foe that no teammate beats.
    healer: float  # Worth gained by being able to recover.
    sweeper: float  # By being able to set up.
    boosted: float  # For each stage of attack or Speed that it has.
    foe_worth: float  # An ordinary foe's, where one of ours is 1.

    # Looking past this turn.
    winning_outlook: float  # A fight that we would win counts for less: the foe can leave it.
    losing_outlook: float
    revenge: float  # Of the fight that follows our faint.
    ko: float  # Beyond the foe's worth.
    faint: float  # The free switch.
    overkill: float
    futility: float  # The share of a hit that is wasted on a foe who can heal it off.
    noise: float

    # What the foe will do.
    foe_switches: float  # The chance that a foe who is plainly losing leaves.
    plainly_losing: float  # How bad its fight must be for that,
    at_ease: float  # and how bad it can be without a thought of leaving.
    hurt_foe_leaves: float  # How far a hurt foe leaves as readily as a healthy one.
    new_foe_stays: float  # How much less readily a foe leaves if it has just come in,
    boosted_foe_stays: float  # or if it has boosts to lose.
    stranger_edge: float  # How well we expect to do against a switch-in not yet seen.
    foe_predicts: float  # The chance that a foe aims at the Pokémon that we are switching to.
    foe_heals: float  # The chance that a foe who needs to recover does, and does not attack.
    foe_counters: float  # The chance that a foe who has Counter uses it.
    hidden_hit: float  # The fear of a harder attack than the foe's likeliest.
    reads_leftovers: bool  # It notices when a hurt foe regains nothing.

    # Switching.
    switch_cost: float
    switch_when_ahead: float  # A gain, for each Pokémon that we are ahead by.
    switch_when_few: float  # A further cost, for each of ours that has fainted.
    free_entry: float  # Coming in on a foe that is asleep or frozen.
    sacrifice: float  # The free switch that follows, if the one that comes in faints.
    hurt_entrant: float  # Of the HP that it lacks: it is better used than saved.
    dithering: float  # For each switch in a row, so that two Pilots do not dance for ever.
    double_switch: float  # The cost of leaving on the turn after the foe has.
    entry_outlook: float  # Of the fight that a switch sets up.
    replacement_outlook: float
    boosts_left: float  # Of what they are worth.
    pursued: float  # The chance that a foe who has Pursuit uses it.
    status_on_entry: float  # The chance that a foe who has a status move uses it.
    errand: float  # Of laying, spinning or guarding Spikes, for the Pokémon that can.
    phazer_errand: float

    # Status, for the rest of the battle.
    sleep: float
    toxic: float
    burn: float
    paralysis: float
    freeze: float
    own_rest: float
    confusion: float
    leech_seed: float
    side_effect: float  # Of a status that an attack may give.

    # The field.
    spikes: float  # The first layer, for each grounded foe.
    more_spikes: float  # Each later layer, beyond its damage.
    spin: float  # As a share of what the Spikes are worth to the foe.
    phaze: float  # Beyond the boosts erased and the Spikes damage.
    shuffle: float  # Of that damage.
    screen: float
    weather: float

    # The active Pokémon.
    offensive_boost: float  # The first stage; later ones count for less.
    defensive_boost: float
    speed_boost: float
    outspeed: float  # For each foe that a boost carries us past.
    set_up_when_behind: float  # For each Pokémon that we are behind by.
    set_up: float  # Beyond what the boosts are worth.
    recover: float  # Beyond the HP, for each half of it that is restored.
    recover_in_vain: float  # A cost, when the foe takes it back as fast.
    rest: float
    baton_pass: float
    substitute: float
    pinch: float  # Bringing a berry, Reversal or Endeavor into play.
    protect_cost: float
    wish: float  # As a share of the healing, which comes a turn late.
    wish_passed: float
    taunt: float
    encore: float
    trap: float
    take_item: float
    counter: float  # The chance that the foe attacks as Counter needs.
    counter_cost: float
    locked_weak: float  # A Choice Band attack, for the damage that it forgoes on later foes.
    locked_in: float  # A Choice Band attack, for each foe that is immune to it.
    explosion_cost: float
    explosion_when_fit: float  # A further cost, at full health.
    explosion_to_win: float  # When it would take the last foe.
    explosion_when_ahead: float  # A gain, for each Pokémon that we are ahead by.


def _read(name: str) -> Weights:
    return Weights(**json.loads(files("crucible.pilots.rules").joinpath(name).read_bytes()))


TUNED: Final = _read("weights.json")
V1: Final = _read("weights-v1.json")
