// Serves the playground until it is interrupted. Usage: node serve.js [PORT]
import { serveSite } from "../tools/site.js";

const { url } = await serveSite("playground", process.argv[2] ? Number(process.argv[2]) : undefined);
console.log(`The playground is at ${url}\nPress Ctrl+C to stop.`);
