// Showdown's own defaults, for the benchmark's stock server. It differs only in being kept on
// loopback, and from calling out or writing into the shared install.
'use strict';
module.exports = {
  bindaddress: '127.0.0.1',
  noNetRequests: true,
  nofswriting: true,
  repl: false,
  watchconfig: false,
  startuphook() {
    IPTools.lookup = async () => ({ dnsbl: null, host: 'localhost', shortHost: 'localhost', hostType: 'res' });
  },
};
