// An API that is healthy and can make an account, unless FAULT is no-accounts.
//
// It dies slowly of one request: it gives a wrong answer and stops listening long before it exits,
// as a loaded machine would have it seem.

const http = require("node:http");

const account = { user: { id: "u" }, api_keys: { k: "stand-in.key" }, projects: { p: { id: "p" } } };

const server = http.createServer((request, response) => {
  const refuses = process.env.FAULT === "no-accounts" && request.method === "POST";
  response.writeHead(refuses ? 404 : 200, { "content-type": "application/json", connection: "close" });
  response.end(JSON.stringify({ id: "secret", accounts: { user: account } }));
  if (request.url?.startsWith("/api/fatal")) {
    console.log("dying of a request");
    server.close();
    setTimeout(() => process.exit(9), 8000);
  }
});
server.listen(8000);
