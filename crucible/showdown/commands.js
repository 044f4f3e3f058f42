// What crucible asks of its server. Each command takes JSON and answers with JSON.
'use strict';
const { TeamValidator } = require(`${process.cwd()}/dist/sim/team-validator`);
const { Rulesets } = require(`${process.cwd()}/dist/data/rulesets`);
const { narrowMoveSearch } = require('./lookups');
const { capTurns, rerun } = require('./rerun');

narrowMoveSearch(Rulesets.accuracytrapclause);

const names = (entries) => entries.map((entry) => entry.name);

/** Every format in which two players bring Teams to a single battle. */
exports.formats = () =>
  Dex.formats.all()
    .filter((format) => format.effectType === 'Format' && !format.team && format.playerCount === 2)
    .filter((format) => !format.ruleset.some((rule) => /^best ?of/i.test(rule)))
    .map((format) => format.id);

/** The names that exist in a format's generation, for suggesting spellings. */
exports.names = ({ format }) => {
  const dex = Dex.forFormat(format);
  const inGeneration = (table) => names(table.all().filter((entry) => entry.gen <= dex.gen));
  return {
    species: inGeneration(dex.species),
    moves: inGeneration(dex.moves),
    items: inGeneration(dex.items),
    abilities: inGeneration(dex.abilities),
    natures: names(dex.natures.all()),
  };
};

/** The moves that a species can have in a format, each taken alone. */
exports.learnset = ({ format, species }) => {
  const validator = TeamValidator.get(format);
  const { dex } = validator;
  const moves = dex.moves.all().filter((move) => move.gen <= dex.gen && !move.isNonstandard && !/^Hidden Power ./.test(move.name));
  const allowed = moves.filter((move) => !validator.ruleTable.isBanned(`move:${move.id}`));
  return names(allowed.filter((move) => !validator.checkCanLearn(move, dex.species.get(species))));
};

/** Showdown's ruling on each Team. Its validator also completes the sets, as it does on a ladder. */
exports.validate = ({ format, teams }) =>
  teams.map((sets) => {
    try {
      const validator = TeamValidator.get(format);
      const problems = validator.validateTeam(sets) ?? [];
      // It leaves a move as it was typed, even as "EQ".
      for (const set of sets) set.moves = set.moves.map((move) => validator.dex.moves.get(move).name);
      return { problems, sets };
    } catch (error) {
      return { problems: [`Showdown's validator crashed on this Team: ${error.message}`], sets: [] };
    }
  });

/** Plays two logged-in users against each other, and answers when the battle is over. */
exports.battle = ({ format, seed, players, turn_cap: turnCap, keep_log: keepLog }) =>
  new Promise((resolve, reject) => {
    const room = Rooms.createBattle({
      format,
      seed,
      players: players.map(({ name, team }) => ({ user: Users.getExact(name), team })),
    });
    const game = room.battle;
    const receive = game.receive.bind(game);
    const battle = game.stream.battle;
    capTurns(battle, turnCap);

    game.receive = (lines) => {
      if (lines[0] === 'error') return reject(new Error(`The simulator crashed: ${lines[1]}`));
      receive(lines);
      if (lines[0] !== 'end') return;
      resolve({
        winner: players.findIndex(({ name }) => name === battle.winner),
        turns: battle.turn,
        capped: Boolean(battle.capped),
        forfeited: game.endType === 'forfeit',
        log: keepLog ? room.getLog(-1) : '',
      });
      // A finished room would otherwise linger, with its whole log, for ten minutes.
      setImmediate(() => room.destroy());
    };
  });

exports.rerun = rerun;
