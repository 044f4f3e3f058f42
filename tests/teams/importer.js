// Showdown's own importer, as an oracle. Run in Showdown's folder, with a JSON list of pastes and
// packed Teams on stdin. It answers with each one's sets, and with its own export and packed form.
'use strict';
const { Teams } = require(`${process.cwd()}/dist/sim/teams`);

const texts = JSON.parse(require('fs').readFileSync(0, 'utf8'));
const answers = texts.map((text) => {
  const sets = Teams.import(text);
  return { sets, export: Teams.export(sets), packed: Teams.pack(sets) };
});
process.stdout.write(JSON.stringify(answers));
