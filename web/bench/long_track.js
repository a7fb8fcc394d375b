// Starts long music in Bellcote and in a media element. Usage: node long_track.js [--reply-ms MS] FILE...
//
// It prints how long the first sound takes on a page that has played nothing yet, decoder and all, and how much the
// page's process has grown some seconds later. It reads /proc, so it needs Linux.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { launchChromium } from "../tools/chromium.js";

const LAP_COUNT = 5;
const PLAYING_MS = 3000;
const TYPES = new Map([
    ["", "text/html"],
    [".js", "text/javascript"],
]);

// Each gets ready, and leaves a function that starts the track and gives the node that it comes out of.
const PLAYERS = {
    Bellcote: `const audio = await (await import("/bellcote.js")).open();
        await audio.unlock();
        const node = await audio.node;
        window.start = () => (audio.music.play("track.bin"), node);`,
    "<audio>": `const element = new Audio();
        const node = new AudioContext().createMediaElementSource(element);
        await node.context.resume();
        window.start = () => (Object.assign(element, { src: "track.bin" }).play(), node);`,
};

const TIME_START = `const startMs = performance.now();
    const node = start();
    const analyser = node.connect(new AnalyserNode(node.context));
    const samples = new Float32Array(analyser.fftSize);
    while (analyser.getFloatTimeDomainData(samples), !samples.some(Boolean))
        await new Promise((resolve) => setTimeout(resolve, 2));
    return performance.now() - startMs;`;

const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { "reply-ms": { type: "string", default: "0" } },
});
let track = Buffer.alloc(0);

const server = createServer((request, response) => {
    const path = request.url ?? "";
    const isOwn = /^\/[\w-]+\.(js|wasm)$/.test(path);
    const bytes = isOwn
        ? readFileSync(new URL(`../dist${path}`, import.meta.url))
        : extname(path)
          ? track
          : Buffer.alloc(0);
    const [first, asked = Infinity] = request.headers.range?.match(/\d+/g)?.map(Number) ?? [];
    const last = Math.min(asked, bytes.length - 1);
    response.setHeader("Content-Type", TYPES.get(extname(path)) ?? "application/octet-stream");
    if (first !== undefined) response.setHeader("Content-Range", `bytes ${first}-${last}/${bytes.length}`);
    response.statusCode = first === undefined ? 200 : 206;
    setTimeout(() => response.end(bytes.subarray(first, last + 1)), Number(values["reply-ms"]));
}).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const browser = await launchChromium("--autoplay-policy=no-user-gesture-required");
const system = await browser.newBrowserCDPSession();

/** The memory of their own that the browser's pages have, in megabytes. */
async function pagesMegabytes() {
    const { processInfo } = await system.send("SystemInfo.getProcessInfo");
    const texts = processInfo.flatMap(({ type, id }) =>
        type === "renderer" ? readFileSync(`/proc/${id}/status`, "utf8") : [],
    );
    return texts.reduce((sum, text) => sum + Number(/RssAnon:\s*(\d+)/.exec(text)?.[1]) * 1.024e-3, 0);
}

/** @param {string} script */
async function lap(script) {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${port}/`);
    await page.evaluate(`(async () => { ${script} })()`);
    await sleep(1000);
    const before = await pagesMegabytes();
    const ms = Number(await page.evaluate(`(async () => { ${TIME_START} })()`));
    await sleep(PLAYING_MS);
    const megabytes = (await pagesMegabytes()) - before;
    await page.close();
    return [ms, megabytes];
}

try {
    for (const path of positionals) {
        track = readFileSync(path);
        for (const [name, script] of Object.entries(PLAYERS)) {
            /** @type {number[][]} */
            const laps = [];
            while (laps.length < LAP_COUNT) laps.push(await lap(script));
            const [ms, megabytes] = [0, 1].map(
                (i) => laps.map((one) => one[i]).sort((a, b) => a - b)[LAP_COUNT >> 1],
            );
            console.log(`${basename(path)}, ${name}: ${ms.toFixed(0)} ms, ${megabytes.toFixed(1)} MB`);
        }
    }
} finally {
    await browser.close();
    server.close();
    server.closeAllConnections();
}
