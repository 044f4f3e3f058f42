// Plays a battle that the engine has played: the same Teams, dice and choices.
'use strict';
const { Battle, extractChannelMessages } = require(`${process.cwd()}/dist/sim/battle`);
const { SharedDice } = require('./dice');
const { snapshot } = require('./snapshot');

const SWITCH = 4; // As in dex/view.py.

/** Ties in place of starting the next turn, so that nobody is asked for a choice too many. */
function capTurns(battle, turnCap) {
  const endTurn = battle.endTurn.bind(battle);
  battle.endTurn = () => {
    battle.capped = battle.turn >= turnCap;
    return battle.capped ? battle.tie() : endTurn();
  };
}

function choose(side, team, action) {
  const choice = action < SWITCH ? `move ${action + 1}` : `switch ${team[action - SWITCH].position + 1}`;
  return side.battle.choose(side.id, choice);
}

/**
 * `steps` has both sides' actions at each point of choice, -1 for a side that is not asked.
 * The answer has a report from each point: the state, and what each side and a spectator were told.
 */
function rerun({ format, teams, dice, steps, turn_cap: turnCap }) {
  const prng = new SharedDice(dice);
  const battle = new Battle({ formatid: format, prng });
  prng.attach(battle);
  capTurns(battle, turnCap);
  teams.forEach((team, index) => battle.setPlayer(`p${index + 1}`, { name: `p${index + 1}`, team }));
  const members = battle.sides.map((side) => [...side.pokemon]);

  const reports = [];
  let heard = 0;
  const report = () => {
    const told = extractChannelMessages(battle.log.slice(heard).join('\n'), [0, 1, 2]);
    heard = battle.log.length;
    const requests = battle.sides.map((side) => JSON.stringify(side.activeRequest));
    reports.push({ state: snapshot(battle, members), told: [told[1], told[2], told[0]], requests });
  };
  report();
  for (const actions of steps) {
    const asked = battle.sides.filter((side) => side.requestState);
    const fits = !battle.ended && battle.sides.every((side) => asked.includes(side) === (actions[side.n] >= 0));
    if (!fits || !asked.every((side) => choose(side, members[side.n], actions[side.n]))) break;
    report();
  }
  battle.destroy();
  return reports;
}

module.exports = { capTurns, rerun };
