// Prints what a set may have in Gen 3 OU, as the given Showdown install rules. Run by dex.py.
// A clash is a smallest group of moves, items and abilities that are legal apart and not together.
'use strict';
const { TeamValidator } = require(process.argv[2]);
const validator = new TeamValidator('gen3ou@@@+Uber');
const dex = validator.dex;
// A species that is banned, or whose only ability is, may still be met in an old replay.
const lenient = new TeamValidator('gen3ou@@@+Uber,+Sand Veil,+Soundproof');

const inGen3 = (entry) => entry.exists && entry.gen <= 3 && !entry.isNonstandard;
const inOrder = (entries) => entries.filter(inGen3).sort((a, b) => a.num - b.num);
const names = (entries) => entries.map((entry) => entry.name);
const MOVES = names(inOrder(dex.moves.all().filter((move) => !move.placeholderFor)));
const ITEMS = names(inOrder([...dex.items.all()]));
const TRAPS = ['Block', 'Mean Look', 'Spider Web', 'Arena Trap', 'Magnet Pull', 'Shadow Tag'];

const abilitiesOf = (species) => Object.values(species.abilities);
const judgeOf = (species) =>
  abilitiesOf(species).every((name) => validator.ruleTable.isBanned(`ability:${dex.toID(name)}`)) ? lenient : validator;
const isLegalAs = (species, traits, ability, nature) => !judgeOf(species).validateTeam([{
  species: species.name,
  ability,
  nature,
  item: traits.find((name) => ITEMS.includes(name)) || '',
  moves: traits.filter((name) => MOVES.includes(name)),
  evs: { hp: 252, atk: 252, def: 4, spa: 0, spd: 0, spe: 0 },
}]);
function isLegal(species, traits, nature = 'Adamant') {
  const named = abilitiesOf(species).filter((name) => traits.includes(name));
  const tried = named.length ? named : abilitiesOf(species);
  return named.length < 2 && tried.some((ability) => isLegalAs(species, traits, ability, nature));
}

function* groupsOf(traits, size) {
  if (!size) return yield [];
  for (const [at, first] of traits.entries()) {
    for (const rest of groupsOf(traits.slice(at + 1), size - 1)) yield [first, ...rest];
  }
}
const holds = (group, clashes) => clashes.some((clash) => clash.every((name) => group.includes(name)));
const count = (group, kind) => group.filter((name) => kind.includes(name)).length;

// Adds those of `groups` that are new clashes to `found`. The smaller must come first.
function collect(species, groups, found, known = []) {
  for (const group of groups) {
    const fits = count(group, ITEMS) < 2 && count(group, abilitiesOf(species)) < 2
      && count(group, MOVES) > 0 && count(group, MOVES) < 5 && new Set(group).size === group.length;
    if (fits && !holds(group, found) && !holds(group, known) && !isLegal(species, group)) found.push(group);
  }
  return found;
}
const pairs = (firsts, seconds) => firsts.flatMap((first) => seconds.map((second) => [first, second]));

// The format's clauses, found on Smeargle, which learns everything.
const smeargle = dex.species.get('Smeargle');
const items = ITEMS.filter((item) => isLegal(smeargle, ['Tackle', item]));
const sketched = [...MOVES.filter((move) => isLegal(smeargle, [move])), ...items];
const anchors = ['Baton Pass', ...TRAPS].filter((name) => sketched.includes(name));
const clauses = collect(smeargle, pairs(anchors, sketched), []);
const passing = (groups) => [...groups].map((group) => ['Baton Pass', ...group]);
const boosts = collect(smeargle, passing(pairs(['Swords Dance'], sketched)), [], clauses).map((clash) => clash[2]);
collect(smeargle, passing(groupsOf(['Swords Dance', ...boosts], 2)), clauses);

const isTaughtTo = (stages, move) =>
  stages.some(({ learnset }) => (learnset[dex.toID(move)] || []).some((source) => /^3[LMT]/.test(source)));

function rowOf(species) {
  const pool = dex.species.getMovePool(species.id);
  const isTaught = (move) => isTaughtTo(dex.species.getFullLearnset(species.id).slice(0, 1), move);
  // An event's move that needs a particular nature is left out.
  const moves = MOVES.filter((move) => (pool.has(dex.toID(move)) || species === smeargle)
    && isLegal(species, [move]) && (isTaught(move) || isLegal(species, [move], 'Timid')));
  const abilities = abilitiesOf(species).filter((name) => moves.some((move) => isLegal(species, [move, name])));
  // Only a move from an egg, an event or an earlier stage can be kept from another.
  const scarce = species === smeargle ? [] : moves.filter((move) => !isTaught(move));
  const clashes = [];
  collect(species, pairs(abilities.filter((name) => TRAPS.includes(name)), moves), clashes, clauses);
  collect(species, pairs(abilities, moves.filter((move) => move === 'Baton Pass')), clashes, clauses);
  collect(species, groupsOf([...scarce, ...abilities], 2), clashes, clauses);
  const inherited = scarce.filter((move) => !isTaughtTo(dex.species.getFullLearnset(species.id), move));
  for (const size of [3, 4]) collect(species, groupsOf(inherited, size), clashes, clauses);
  return { moves, abilities, clashes };
}

// A Learnset is a number with a bit for each move, in the order of gen3.json.
const packed = (moves) => moves.reduce((bits, move) => bits | (1n << BigInt(MOVES.indexOf(move))), 0n).toString(16);
const rows = inOrder([...dex.species.all()]).map((species) => [species.name, rowOf(species)]);
console.log(JSON.stringify({
  format: { items, clashes: clauses },
  species: Object.fromEntries(rows.map(([name, row]) => [name, { ...row, moves: packed(row.moves) }])),
}));
