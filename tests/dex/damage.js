// Showdown's own stats and damage, for the cases on stdin: node damage.js SHOWDOWN_FOLDER
'use strict';
const { Battle } = require(`${process.argv[2]}/dist/sim/battle`);

/** Undoes whatever the leads' abilities did as they came in. */
function arrange(pokemon, { hp, status, boosts, flash_fire: flashFire }) {
  pokemon.ability = pokemon.battle.toID(pokemon.set.ability);
  Object.assign(pokemon, { hp, status });
  Object.assign(pokemon.boosts, boosts);
  if (flashFire) pokemon.addVolatile('flashfire');
}

function rolls(battle, user, target, critical) {
  const move = battle.dex.getActiveMove(user.moves[0]);
  battle.setActiveMove(move, user, target);
  battle.singleEvent('ModifyMove', move, null, user, target, move, move);
  battle.runEvent('ModifyMove', user, target, move, move);
  move.willCrit = critical;
  const lands = battle.runEvent('TryHit', target, user, move);
  return Array.from({ length: 16 }, (_, roll) => {
    battle.random = () => roll;
    return (lands && battle.actions.getDamage(user, target, move, true)) || 0;
  });
}

function answer({ sides, weather, screened, critical }) {
  const battle = new Battle({ formatid: 'gen3customgame', seed: '1,2,3,4' });
  sides.forEach(({ team }, index) => battle.setPlayer(`p${index + 1}`, { team }));
  const pair = battle.sides.map((side) => side.active[0]);
  const stats = pair.map((each) => [each.maxhp, ...Object.values(each.storedStats)]);
  pair.forEach((each, index) => arrange(each, sides[index]));
  battle.field.weather = battle.field.weatherState.id = weather;
  if (screened) ['reflect', 'lightscreen'].forEach((id) => battle.p2.addSideCondition(id, pair[1]));
  return { stats, rolls: rolls(battle, ...pair, critical) };
}

console.log(JSON.stringify(JSON.parse(require('fs').readFileSync(0, 'utf8')).map(answer)));
