// The ids of Showdown's singles and doubles formats. Run by dex.py.
'use strict';
const { Dex } = require(process.argv[2]);

const isPlayed = (format) => format.effectType === 'Format' && ['singles', 'doubles'].includes(format.gameType);
console.log(Dex.formats.all().filter(isPlayed).map((format) => format.id).join('\n'));
