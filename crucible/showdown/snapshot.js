// A Showdown battle's state, in the words of evaluation/lockstep.py.
'use strict';

const turns = (state) => state.duration;
const flag = () => 1;
const move = (state) => state.move;
const VOLATILES = {
  substitute: (state) => Math.round(state.hp * 100),
  confusion: (state) => state.time, perishsong: turns,
  partiallytrapped: turns, lockon: turns, leechseed: flag, curse: flag, trapped: flag, ingrain: flag,
  focusenergy: flag, mudsport: flag, watersport: flag, flinch: flag, protect: flag, endure: flag,
  magiccoat: flag, snatch: flag, choicelock: move, mustrecharge: turns,
  stall: (state) => state.counter, furycutter: (state) => state.multiplier,
  stockpile: (state) => state.layers, disable: (state) => `${state.move}:${state.duration}`,
  encore: (state) => `${state.move}:${state.duration}`, taunt: turns, yawn: turns, attract: flag,
  torment: flag, imprison: flag, foresight: flag, nightmare: flag, minimize: flag, defensecurl: flag,
  charge: flag, rage: flag, destinybond: flag, grudge: flag, truant: flag, flashfire: flag,
};
const LOCKS = ['lockedmove', 'twoturnmove', 'rollout', 'iceball', 'uproar', 'bide'];

function volatiles(pokemon) {
  const words = [];
  for (const [id, state] of Object.entries(pokemon.volatiles)) {
    if (id in VOLATILES) words.push(`${id}=${VOLATILES[id](state)}`);
    if (LOCKS.includes(id)) words.push(`locked=${state.move ?? id}:${state.duration}`);
  }
  return words.sort().join(' ');
}

function condition(pokemon) {
  if (pokemon.fainted) return 'fainted';
  const count = { slp: pokemon.statusState.time, tox: pokemon.statusState.stage }[pokemon.status];
  const moves = pokemon.moveSlots.map((slot) => `${slot.id}:${slot.pp}`);
  return `hp=${pokemon.hp} status=${pokemon.status}${count ?? ''} item=${pokemon.item} ${moves.join(' ')}`;
}

function form(pokemon) {
  const { atk, def, spa, spd, spe } = pokemon.storedStats;
  return `${pokemon.types.join('/')} ${pokemon.ability} ${[atk, def, spa, spd, spe].join('/')}`;
}

function field(side) {
  const { spikes, reflect, lightscreen, mist, safeguard } = side.sideConditions;
  const { wish, futuremove } = side.slotConditions[0];
  const counts = [reflect, lightscreen, mist, safeguard, wish].map((state) => state?.duration ?? 0);
  return `spikes=${spikes?.layers ?? 0} turns=${counts} doom=${futuremove?.moveData.damage ?? 0}`;
}

/** The choices that Showdown would accept, whatever it has told the player. */
function legal(side, team) {
  const pokemon = side.active[0];
  if (!side.requestState) return '';
  const choices = [];
  if (side.requestState === 'move') {
    const moves = pokemon.getLockedMove() ? [] : pokemon.getMoves();
    moves.forEach((each, slot) => each.disabled || choices.push(`move${slot + 1}`));
    if (!choices.length) choices.push('move1');
    if (pokemon.trapped) return choices.join(' ');
  }
  team.forEach((each, place) => each.fainted || each === pokemon || choices.push(`switch${place + 1}`));
  return choices.join(' ');
}

/** `teams` holds each side's Pokémon in Team order, which Showdown does not keep. */
function snapshot(battle, teams) {
  const state = {};
  if (battle.ended) {
    state.winner = battle.winner || 'nobody';
    state['final HP'] = `${teams.flat().map((each) => each.hp)}`;
    return state;
  }
  const { weather, weatherState } = battle.field;
  state.turn = `${battle.turn}`;
  state.weather = `${weather}:${weatherState.duration ?? 0}`;
  for (const side of battle.sides) {
    const [pokemon, team] = [side.active[0], teams[side.n]];
    team.forEach((each, place) => { state[`${side.id} Pokémon ${place + 1}`] = condition(each); });
    state[`${side.id} active`] = `${team.indexOf(pokemon) + 1} ${form(pokemon)}`;
    state[`${side.id} boosts`] = `${Object.values(pokemon.boosts)}`;
    state[`${side.id} volatiles`] = volatiles(pokemon);
    state[`${side.id} side`] = field(side);
    state[`${side.id} choices`] = legal(side, team);
  }
  state.dice = `${battle.prng.state}`;
  return state;
}

module.exports = { snapshot };
