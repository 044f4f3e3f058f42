// Turns a second of Showdown's simulator alone, under random play. Run by engine.py.
'use strict';
const { Battle } = require(process.argv[2]);

const seconds = Number(process.argv[3]);
const teams = process.argv.slice(4);
const pick = (options) => options[Math.floor(Math.random() * options.length)];

/** As the engine's RandomSeat: any legal move, or one time in five any legal switch. */
function choice(side) {
  const active = side.active[0];
  const switches = side.pokemon.flatMap((each, at) => (at && !each.fainted ? [`switch ${at + 1}`] : []));
  if (side.requestState === 'switch') return pick(switches);
  if (switches.length && !active.trapped && Math.random() < 0.2) return pick(switches);
  const moves = side.activeRequest.active[0].moves.flatMap((move, at) => (move.disabled ? [] : [`move ${at + 1}`]));
  return pick(moves);
}

function play(duration) {
  const started = performance.now();
  let turns = 0;
  while (performance.now() - started < duration * 1000) {
    const battle = new Battle({ formatid: 'gen3ou', p1: { team: pick(teams) }, p2: { team: pick(teams) } });
    while (!battle.ended) {
      for (const side of battle.sides.filter((each) => each.requestState)) battle.choose(side.id, choice(side));
    }
    turns += battle.turn;
    battle.destroy();
  }
  return (turns * 1000) / (performance.now() - started);
}

play(seconds); // For the JIT.
console.log(play(seconds));
