// Showdown's settings for a server that crucible owns. Launched by server.py.
//
// The server listens on a free loopback port, which it prints; answers only those who know this
// launch's secret; reaches out to nobody; writes no file; and exits when its parent does.
'use strict';
const crypto = require('node:crypto');
const net = require('node:net');
const commands = require('./commands');
const { cacheHandlerLookups } = require('./lookups');

const SECRET = digest(process.env.CRUCIBLE_SECRET);
const PARENT = process.ppid;

// The system closes stdin however the parent dies, unless a fork of the parent holds it open.
process.stdin.on('close', () => process.exit()).resume();
setInterval(() => process.ppid === PARENT || process.exit(), 1000);

net.Socket.prototype.connect = () => {
  throw new Error('This server makes no outbound connection.');
};

function digest(text) {
  return crypto.createHash('sha256').update(text).digest();
}

function knowsSecret(request) {
  const [, offered = ''] = request.url.split('?secret=');
  return crypto.timingSafeEqual(digest(offered), SECRET);
}

async function answer(request, response) {
  try {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const name = request.url.slice(1).split('?')[0];
    response.end(JSON.stringify(await commands[name](JSON.parse(Buffer.concat(chunks)))));
  } catch (error) {
    response.statusCode = 500;
    response.end(String(error.message));
  }
}

/** A turn is several messages from one room. Sent as one, they wake the Player's process once. */
function joinMessages(connection) {
  const write = connection.write.bind(connection);
  let pending = '';
  const flush = () => {
    if (pending) write(pending);
    pending = '';
  };
  connection.write = (message) => {
    const room = message.startsWith('>') ? message.slice(0, message.indexOf('\n') + 1) : '';
    if (room && pending.startsWith(room)) {
      pending += `\n${message.slice(room.length)}`;
    } else {
      flush();
      pending = message;
      setImmediate(flush);
    }
  };
}

function takeOver(server) {
  // Players' websockets go on to Showdown. Its web pages give way to our commands.
  const upgrades = server.listeners('upgrade');
  server.removeAllListeners('upgrade').removeAllListeners('request');
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy()); // Unheard, a caller's reset would end the server.
    if (!knowsSecret(request)) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    for (const upgrade of upgrades) upgrade.call(server, request, socket, head);
  });
  server.on('request', (request, response) => {
    if (knowsSecret(request)) return answer(request, response);
    response.statusCode = 403;
    response.end();
  });
}

function startuphook() {
  // noNetRequests misses the reverse DNS look-up that each connection starts.
  IPTools.lookup = async () => ({ dnsbl: null, host: 'localhost', shortHost: 'localhost', hostType: 'res' });
  // Battles need only the core commands. The plug-ins are chat games, slow to load.
  const load = Chat.loadPluginDirectory;
  Chat.loadPluginDirectory = (folder) => folder.endsWith('chat-commands') && load.call(Chat, folder);
  Chat.loadPlugins();
  // To greet a Player with the menu of formats, it would load the data of every one of them.
  Rooms.global.formatList = '|formats';
  cacheHandlerLookups(require(`${process.cwd()}/dist/sim/battle`).Battle);

  const { stream } = require(`${process.cwd()}/dist/server/sockets`).PM.masterWorker;
  const { server, onConnection } = stream;
  stream.onConnection = (connection) => {
    joinMessages(connection);
    onConnection.call(stream, connection);
  };
  takeOver(server);
  const announce = () => console.log(`crucible-port ${server.address().port}`);
  if (server.listening) announce();
  else server.once('listening', announce);
}

module.exports = {
  bindaddress: '127.0.0.1',
  port: 0,
  subprocesses: 0,
  startuphook,

  noNetRequests: true,
  nofswriting: true,
  repl: false,
  watchconfig: false,
  backdoor: false,
  consoleips: [],
  crashguard: false, // A server in an unknown state exits, and is replaced.

  // Whoever knows the secret may take any name and play at full speed.
  noguestsecurity: true,
  nothrottle: true,
  noipchecks: true,

  reportbattles: false,
  reportjoins: false,
  reportbattlejoins: false,
  wsdeflate: null,
};
