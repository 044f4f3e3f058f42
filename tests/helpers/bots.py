"""poke-env Players, well and badly behaved. Workers import this, so it stays light."""

import asyncio
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

from poke_env.player import ForfeitBattleOrder, Player, SingleBattleOrder


class Attacker(Player):
    def choose_move(self, battle):
        if battle.available_moves:
            return self.create_order(battle.available_moves[0])
        return self.choose_default_move()


class Patient(Attacker):
    async def choose_move(self, battle):
        await asyncio.sleep(0.001)
        return super().choose_move(battle)


class Homebody(Attacker):
    """Names a format of its own, as bots written for one server do."""

    def __init__(self, **options):
        super().__init__(battle_format="gen9randombattle", **options)


class Picky(Attacker):
    def __init__(self, move, api_key=None):
        super().__init__()
        self.move = move

    def choose_move(self, battle):
        return SingleBattleOrder(f"/choose move {self.move}")


class Switcher(Player):
    def choose_move(self, battle):
        return self.create_order(battle.available_switches[0])


class Diarist(Attacker):
    """Writes a line in each battle: its process, side and lead, and a random number."""

    def __init__(self, diary, **options):
        super().__init__(**options)
        self.diary = Path(diary)

    def choose_move(self, battle):
        if battle.turn == 1 and not battle.force_switch:
            lead = battle.active_pokemon.species
            with self.diary.open("a") as file:
                print(os.getpid(), battle.player_role, lead, random.random(), file=file)
        return super().choose_move(battle)


class Raiser(Attacker):
    """Raises when it faces `at`, or always."""

    def __init__(self, at=None, **options):
        super().__init__(**options)
        self.at = at

    def choose_move(self, battle):
        if self.at in (None, battle.opponent_active_pokemon.species):
            raise RuntimeError("out of ideas")
        return super().choose_move(battle)


class Once(Attacker):
    """Misbehaves on the first choice that any copy of it makes, and leaves `mark` to say so."""

    def __init__(self, does, mark, **options):
        super().__init__(**options)
        self.does, self.mark = does, Path(mark)

    def choose_move(self, battle):
        if not self.mark.exists():
            self.mark.touch()
            getattr(self, self.does)()
        return super().choose_move(battle)

    def raises(self):
        raise RuntimeError("just this once")

    def exits(self):
        os._exit(3)

    def hangs(self):
        time.sleep(600)

    def hangs_with_a_child(self):
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        self.mark.write_text("stuck")
        self.hangs()


class Doomed(Attacker):
    """Its process dies the first `times` that it is built, and leaves a file in `marks`."""

    def __init__(self, death, times, marks, **options):
        super().__init__(**options)
        if len([*marks.glob("*.died")]) < times:
            (marks / f"{os.getpid()}.died").touch()
            if death == "killed":
                os.kill(os.getpid(), signal.SIGKILL)
            os._exit(3)


class Quitter(Player):
    def choose_move(self, battle):
        sys.exit("enough")


class Mute(Player):
    def choose_move(self, battle):
        return None


class NoPreview(Attacker):
    def teampreview(self, battle):
        return None


class Lost(Attacker):
    async def _create_battle(self, split_message):
        raise KeyError("no such species")


class Resigner(Player):
    def choose_move(self, battle):
        return ForfeitBattleOrder()


class Chatty(Attacker):
    def choose_move(self, battle):
        print("thinking aloud")
        return super().choose_move(battle)


class Stuck(Player):
    def choose_move(self, battle):
        time.sleep(600)
