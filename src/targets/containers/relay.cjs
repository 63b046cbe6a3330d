// The one door between the gate and its containers. It copies bytes and reads none of them.
//
// Inward, a published port leads to a container. Outward, the gate keeps a connection waiting on
// a published port, and the relay joins it to the next container that calls. So the gate listens
// on loopback only, and no container needs a route to the host.

const net = require("node:net");

/**
 * @typedef {object} Routes
 * @property {string} listen
 * @property {string} key
 * @property {{port: number, to: string}[]} inward
 * @property {{port: number, dial: number}[]} outward
 */

/** @type {Routes} */
const routes = JSON.parse(process.env.RELAY_ROUTES ?? "");
const key = Buffer.from(routes.key);
const SOCKET = { allowHalfOpen: true, noDelay: true };

/**
 * @param {number} port
 * @param {(socket: net.Socket) => void} accept
 */
function listen(port, accept) {
  const server = net.createServer(SOCKET, (socket) => {
    socket.on("error", () => socket.destroy());
    accept(socket);
  });
  server.listen(port, routes.listen);
}

/**
 * @param {net.Socket} one
 * @param {net.Socket} other
 */
function join(one, other) {
  one.on("error", () => other.destroy()).pipe(other);
  other.on("error", () => one.destroy()).pipe(one);
}

/**
 * Keeps `socket` in `line` until it is taken or its peer leaves.
 * @param {Set<net.Socket>} line
 * @param {net.Socket} socket
 */
function queue(line, socket) {
  const leave = () => {
    if (line.delete(socket)) socket.destroy();
  };
  line.add(socket.on("end", leave).on("close", leave));
}

/** @param {Set<net.Socket>} line */
function take(line) {
  const [first] = line;
  line.delete(first);
  return first;
}

for (const { port, to } of routes.inward) {
  const url = new URL(to);
  const container = { ...SOCKET, host: url.hostname, port: Number(url.port) };
  listen(port, (gate) => join(gate, net.connect(container)));
}

for (const { port, dial } of routes.outward) {
  /** @type {Set<net.Socket>} */
  const callers = new Set();
  /** @type {Set<net.Socket>} */
  const spares = new Set();
  const pair = () => {
    while (callers.size > 0 && spares.size > 0) {
      const spare = take(spares);
      spare.write("!");
      join(take(callers), spare);
    }
  };
  listen(port, (caller) => {
    queue(callers, caller);
    pair();
  });
  // Whoever waits here is handed the containers' traffic, so it must first show the key.
  listen(dial, (spare) => {
    spare.on("readable", function check() {
      const given = spare.read(key.length);
      if (given === null) return;
      spare.off("readable", check);
      if (!given.equals(key)) {
        spare.destroy();
        return;
      }
      queue(spares, spare);
      pair();
    });
  });
}
