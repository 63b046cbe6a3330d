// An API that can make an account, and that dies slowly of one request. It gives a wrong answer
// and stops listening long before it exits, as a loaded machine would have it seem.

const http = require("node:http");

const account = { user: { id: "u" }, api_keys: { k: "stand-in.key" }, projects: { p: { id: "p" } } };

const server = http.createServer((request, response) => {
  response.writeHead(200, { "content-type": "application/json", connection: "close" });
  response.end(JSON.stringify({ id: "secret", accounts: { user: account } }));
  if (request.url?.startsWith("/api/fatal")) {
    console.log("dying of a request");
    server.close();
    setTimeout(() => process.exit(9), 8000);
  }
});
server.listen(8000);
