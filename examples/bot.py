"""A poke-env Player that always attacks as hard as it can. Duel it against `rules`:

crucible duel examples/bot.py:HardHitter rules examples/offence.txt examples/tss.txt --total 40
"""

from poke_env.player import Player


class HardHitter(Player):
    def choose_move(self, battle):
        if not battle.available_moves:
            return self.choose_random_move(battle)
        ours, theirs = battle.active_pokemon, battle.opponent_active_pokemon

        def force(move):
            same_type = 1.5 if move.type in ours.types else 1
            return move.base_power * move.accuracy * same_type * theirs.damage_multiplier(move)

        return self.create_order(max(battle.available_moves, key=force))
