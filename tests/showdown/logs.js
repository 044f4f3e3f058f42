// Prints the logs of a few seeded battles: node logs.js SHOWDOWN FORMAT [LOOKUPS.js]
'use strict';
const [showdown, formatid, lookups] = process.argv.slice(2);
const { Battle } = require(showdown);

if (lookups) require(lookups).cacheHandlerLookups(Battle);
for (let number = 0; number < 6; number++) {
  const player = (side) => ({ seed: `${side},2,3,${number}` });
  const battle = new Battle({ formatid, seed: `1,2,3,${number}`, p1: player(1), p2: player(2) });
  while (!battle.ended && battle.turn < 40) battle.makeChoices();
  console.log(battle.log.filter((line) => !line.startsWith('|t:|')).join('\n'));
}
