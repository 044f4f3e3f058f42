"""A moment of a Game, rebuilt: as one player knew it, or with hindsight of both Teams."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from crucible.dex.species import species_named
from crucible.dex.view import Ask, View
from crucible.engine.build import build_of
from crucible.pilots.search.rollouts import Rollouts
from crucible.pilots.search.world import World
from crucible.protocol.events import Event
from crucible.protocol.spectator import follow
from crucible.protocol.view import ViewBuilder
from crucible.replays.game import Choice, read_game
from crucible.replays.inference import as_own
from crucible.replays.lasting import effects_after
from crucible.reviewer.known_teams import KnownTeam
from crucible.reviewer.scene import Scene
from crucible.reviewer.timeline import Timeline
from crucible.sets.belief.history import History

LOOKAHEAD = 6  # Steps. The network alone is slow to see a sweep coming.

_USES_OF_A_WORLD = 8  # With both Teams known, worlds differ only in such things as sleep.


@dataclass(frozen=True)
class Positions:
    events: Sequence[Event]
    teams: tuple[KnownTeam, KnownTeam]
    seed: int

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(read_game([*self.events]))

    def scene(self, view: View, choice: Choice) -> Scene:
        """As its player knew it. One that was KO'd by a move is replaced before the turn ends."""
        past = (each.kind for each in reversed(self.events[: choice.at]))
        mark = next((kind for kind in past if kind in ("turn", "upkeep")), "")
        is_turn_ending = choice.ask is Ask.REPLACEMENT and mark == "turn"
        return Scene.as_known(view, choice.at, self.teams[choice.side], is_turn_ending)

    def view(self, side: int, at: int, ask: Ask = Ask.TURN) -> View:
        """From that side's own Team and the first `at` events, and nothing else."""
        own = map(as_own, self.teams[side].members)
        builder = ViewBuilder(
            side, self.seed, {f"p{side + 1}: {each.species}": each for each in own}
        )
        deque(follow(self.events[:at], builder), maxlen=0)
        if ask is not Ask.TURN:
            builder.await_choice(may_move=False)
        self._add_lasting_effects(builder.view, at)
        World(builder.view, History()).work_out_request()
        return builder.view

    def hindsight(self, at: int) -> Rollouts:
        """Player 1's, as a turn begins. Each side in them still plays on what it has seen."""
        foes = self.teams[1]
        places = {species_named(name): place for place, name in enumerate(foes.order)}
        builds = sorted(
            map(build_of, foes.members), key=lambda each: places.get(each.pokemon.species, 6)
        )
        rollouts = Rollouts(self.view(0, at), _USES_OF_A_WORLD, builds)
        rollouts.begin()
        return rollouts

    def _add_lasting_effects(self, view: View, at: int) -> None:
        effects = effects_after(self.events[:at])
        own, foes = effects[view.side], self.teams[1 - view.side]
        view.me.lasting, view.foe.lasting = own, effects[1 - view.side]
        model = foes.member(own.transformed_into) if own.transformed_into else None
        own.lend_moves(view.me.active, build_of(model).moves if model else ())
