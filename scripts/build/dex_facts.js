// Prints Gen 3's facts as the given Showdown install holds them. Run by dex.py.
'use strict';
const dex = require(process.argv[2]).Dex.mod('gen3');

const inGen3 = (entry) => entry.exists && entry.gen <= 3 && !entry.isNonstandard;
const pick = (entry, keys) =>
  Object.fromEntries(keys.filter((key) => entry[key]).map((key) => [key, entry[key]]));
const table = (entries, row) =>
  Object.fromEntries(entries.map((entry) => [entry.name, row(entry)]));
const inOrder = (entries) => entries.filter(inGen3).sort((a, b) => a.num - b.num);

const MOVE_KEYS = [
  'type', 'category', 'basePower', 'accuracy', 'pp', 'noPPBoosts', 'priority', 'critRatio', 'target',
  'status', 'volatileStatus', 'boosts', 'self', 'secondary', 'drain', 'recoil', 'heal', 'multihit',
  'damage', 'ohko', 'selfdestruct', 'weather',
];
const MOVE_FLAGS = [
  'protect', 'metronome', 'contact', 'noassist', 'nosleeptalk', 'minimize', 'snatch',
  'bypasssub', 'charge', 'failencore', 'reflectable', 'failmimic', 'nosketch', 'sound',
  'recharge', 'defrost',
];
const types = dex.types.all().filter(inGen3);
const gainsFlinch = (move) => {
  const copy = { id: move.id };
  dex.items.get('kingsrock').onModifyMove(copy);
  return Boolean(copy.secondaries);
};
const takers = (type, code) =>
  types.filter((target) => target.damageTaken[type.name] === code).map((target) => target.name);

console.log(JSON.stringify({
  types: table(types, (type) => ({
    strong: takers(type, 1), weak: takers(type, 2), useless: takers(type, 3), hiddenPowerIVs: type.HPivs,
  })),
  natures: table(dex.natures.all(), (nature) => pick(nature, ['plus', 'minus'])),
  species: table(inOrder([...dex.species.all()]), (species) => ({
    ...pick(species, ['types', 'baseStats', 'weighthg', 'gender', 'maxHP', 'cosmeticFormes']),
    abilities: Object.values(species.abilities),
  })),
  moves: table(inOrder(dex.moves.all().filter((move) => !move.placeholderFor)), (move) => ({
    ...pick(move, MOVE_KEYS),
    flags: [...MOVE_FLAGS.filter((flag) => move.flags[flag]), ...(gainsFlinch(move) ? ['kingsrock'] : [])],
  })),
  abilities: table(inOrder([...dex.abilities.all()]), () => ({})),
  items: table(inOrder([...dex.items.all()]), () => ({})),
}));
