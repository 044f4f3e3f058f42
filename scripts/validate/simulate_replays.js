// Battles between players who choose at random, with what each really chose. Run by true_choices.py.
// Usage: node simulate_replays.js SHOWDOWN SEED FORMAT... It plays one battle for each FORMAT.
'use strict';
const { Battle, PRNG } = require(process.argv[2]);

const SWITCHES = 0.15; // The chance of each, where it is possible.
const CHANGES = 0.15;
const AIMS_AT_ALLY = 0.03;
const MOST_TURNS = 80;

const slotOf = (pokemon) => 'ab'[pokemon.position];
const isStanding = (pokemon) => pokemon && !pokemon.fainted;

function bench(side, taken, dice, isWanted = isStanding) {
  const free = side.pokemon.filter((each) => !each.isActive && isWanted(each) && !taken.has(each));
  const chosen = free.length ? dice.sample(free) : null;
  taken.add(chosen);
  return chosen;
}

function target(pokemon, aim, dice) {
  if (pokemon.side.active.length === 1 || !pokemon.battle.actions.targetTypeChoices(aim)) return null;
  const ally = pokemon.side.active.find((each) => each !== pokemon);
  if (aim === 'adjacentAlly') return ally;
  if (aim === 'adjacentAllyOrSelf') return dice.sample([pokemon, ally].filter(isStanding));
  if (aim !== 'adjacentFoe' && isStanding(ally) && dice.random() < AIMS_AT_ALLY) return ally;
  return dice.sample(pokemon.side.foe.active.filter(isStanding));
}

/** In Showdown's words, and as a record. One that has no choice has no record. */
function action(pokemon, offer, taken, dice) {
  if (!isStanding(pokemon) || pokemon.volatiles.commanding) return ['pass', null];
  if (pokemon.getLockedMove()) return ['move 1', null];
  const entrant = !pokemon.trapped && dice.random() < SWITCHES && bench(pokemon.side, taken, dice);
  if (entrant) return [`switch ${entrant.position + 1}`, { switch: entrant.species.baseSpecies }];

  const usable = offer.moves.filter((move) => !move.disabled && !pokemon.getMoveData(move.id)?.disabled);
  const move = usable.length ? dice.sample(usable) : offer.moves[0];
  const aimed = target(pokemon, move.target, dice);
  const possible = offer.canTerastallize ? 'terastallize' : offer.canMegaEvo ? 'mega' : '';
  const change = possible && !taken.has(possible) && dice.random() < CHANGES ? possible : '';
  taken.add(change);
  const words = `move ${offer.moves.indexOf(move) + 1} ${aimed ? pokemon.getLocOf(aimed) : ''} ${change}`;
  const at = aimed && { isFoe: aimed.side !== pokemon.side, slot: slotOf(aimed), isSelf: aimed === pokemon };
  return [words.replace(/ +/g, ' ').trim(), { move: pokemon.battle.dex.moves.get(move.id).name, at, change }];
}

function replacements(side, dice) {
  const taken = new Set();
  return side.active.map((pokemon, at) => {
    const revives = side.slotConditions[at].revivalblessing;
    const entrant = side.activeRequest.forceSwitch[at] && bench(side, taken, dice, (each) => each.fainted === !!revives);
    return entrant ? `switch ${entrant.position + 1}` : 'pass';
  });
}

function condition(pokemon) {
  const boosts = Object.fromEntries(Object.entries(pokemon.boosts).filter(([, stage]) => stage));
  return { hp: pokemon.hp / pokemon.maxhp, status: pokemon.status || null, boosts };
}

function play(formatid, seed) {
  const seeded = (part) => [seed % 65536, seed >> 16, part, 1].join(',');
  const dice = new PRNG(seeded(0));
  const players = { p1: { name: 'One', seed: seeded(1) }, p2: { name: 'Two', seed: seeded(2) } };
  const battle = new Battle({ formatid, seed: seeded(3), ...players });
  const truth = { format: formatid, choices: [], forced: 0 };
  while (!battle.ended) {
    const turn = battle.turn;
    const orders = battle.sides.filter((side) => side.requestState).map((side) => {
      if (side.requestState === 'teampreview') return [side, 'default'];
      if (side.requestState === 'switch') return (truth.forced++, [side, replacements(side, dice).join()]);
      const taken = new Set();
      const actions = side.active.map((each, at) => action(each, side.activeRequest.active[at], taken, dice));
      const acts = actions.map(([, record]) => record).filter(Boolean);
      truth.choices.push({ turn, side: side.id, acts, active: side.active.filter(isStanding).map(condition) });
      return [side, actions.map(([words]) => words).join()];
    });
    const isRefused = !orders.every(([side, words]) => battle.choose(side.id, words));
    if (!battle.ended && (isRefused || battle.turn > MOST_TURNS)) battle.tie();
  }
  return { ...truth, log: battle.log.join('\n') };
}

process.argv.slice(4).forEach((format, at) => {
  console.log(JSON.stringify(play(format, Number(process.argv[3]) * 10000 + at)));
});
