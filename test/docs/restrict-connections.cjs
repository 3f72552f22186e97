// Preloaded into each process that runs an example. Exits before a TCP connection is opened to anything but a port of
// 127.0.0.1 that is listed in ALLOWED_PORTS. It does not throw, because the example could catch the error.
const { writeSync } = require('node:fs');
const { Socket } = require('node:net');

const allowedAddresses = (process.env.ALLOWED_PORTS?.split(',') ?? []).map((port) => `127.0.0.1:${port}`);
const connect = Socket.prototype.connect;

Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const { host, port, path } = typeof first === 'object' ? first : { port: first, host: second };
  const address = `${typeof host === 'string' ? host : 'localhost'}:${port}`;
  if (!path && !allowedAddresses.includes(address)) {
    writeSync(2, `Refused a connection to ${address}, which is not a server of this test.\n`);
    process.exit(1);
  }
  return connect.apply(this, args);
};
