// The one door between the gate and its containers. It copies bytes and reads none of them.
//
// Inward, a published port leads to a container. Outward, the gate keeps a connection waiting on
// a published port, and the relay joins it to the next container that calls. So the gate listens
// on loopback only, and no container needs a route to the host.

const net = require("node:net");

const routes = JSON.parse(process.env.RELAY_ROUTES);
const key = Buffer.from(routes.key);
const SOCKET = { allowHalfOpen: true, noDelay: true };

function listen(port, accept) {
  const server = net.createServer(SOCKET, (socket) => accept(socket.on("error", () => {})));
  server.listen(port, routes.listen);
}

function join(one, other) {
  for (const [from, to] of [[one, other], [other, one]]) {
    from.on("error", () => to.destroy()).pipe(to);
  }
}

// Keeps `socket` in `line` until it is taken or its peer leaves.
function queue(line, socket) {
  const leave = () => line.delete(socket) && socket.destroy();
  line.add(socket.on("end", leave).on("close", leave));
}

function take(line) {
  const [first] = line;
  line.delete(first);
  return first;
}

for (const { port, to } of routes.inward) {
  const url = new URL(to);
  listen(port, (gate) => join(gate, net.connect({ ...SOCKET, host: url.hostname, port: url.port })));
}

for (const { port, dial } of routes.outward) {
  const [callers, spares] = [new Set(), new Set()];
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
      if (!given.equals(key)) return spare.destroy();
      queue(spares, spare);
      pair();
    });
  });
}
