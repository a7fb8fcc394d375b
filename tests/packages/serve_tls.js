// Serves one file over HTTPS on loopback, prints its port, and ends by itself within a minute.
// Usage: node serve_tls.js PEM FILE, where PEM has the key and the certificate.
import { readFileSync } from "node:fs";
import { createServer } from "node:https";

const [pem, file] = process.argv.slice(2).map((path) => readFileSync(path));
const server = createServer({ key: pem, cert: pem }, (_, response) => response.end(file));
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
setTimeout(() => process.exit(), 60_000);
