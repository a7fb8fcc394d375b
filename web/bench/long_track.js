// Starts long music in Bellcote and in a media element. Usage: node long_track.js [--laps N] [--reply-ms MS] FILE...
//
// It prints how long the first sound takes on a page that has played nothing yet, decoder and all, and how much the
// page's process has grown some seconds later. It reads /proc, so it needs Linux. No driver is attached to the page,
// since one would keep a copy of every reply there.
import { execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { parseArgs } from "node:util";

const FLAGS = [
    ...["--headless", "--no-sandbox", "--disable-gpu", "--disable-audio-output", "--no-first-run"],
    ...["--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe"],
    "--autoplay-policy=no-user-gesture-required",
    ...["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
];
const TYPES = new Map([
    ["", "text/html"],
    [".js", "text/javascript"],
]);

// Each leaves the `node` that its sound comes out of, and a function to `start` it.
const PLAYERS = {
    Bellcote: `const audio = await (await import("/bellcote.js")).open();
        await audio.unlock();
        const node = await audio.node;
        const start = () => audio.music.play("track.bin");`,
    "<audio>": `const element = new Audio();
        const node = new AudioContext().createMediaElementSource(element);
        await node.context.resume();
        const start = () => Object.assign(element, { src: "track.bin" }).play();`,
};

const LAP = `const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const analyser = node.connect(new AnalyserNode(node.context));
    const samples = new Float32Array(analyser.fftSize);
    await sleep(2000);
    await fetch("/mark?0");
    const startMs = performance.now();
    start();
    while (analyser.getFloatTimeDomainData(samples), !samples.some(Boolean)) await sleep(2);
    const ms = performance.now() - startMs;
    await sleep(3000);
    await fetch("/mark?" + ms);`;

const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { laps: { type: "string", default: "5" }, "reply-ms": { type: "string", default: "0" } },
});
const marks = new EventEmitter();
let [track, page] = [Buffer.alloc(0), Buffer.alloc(0)];

const server = createServer((request, response) => {
    const [path, query] = (request.url ?? "").split("?");
    if (path === "/mark") return void marks.emit("mark", Number(query), response);
    const isOwn = /^\/[\w-]+\.(js|wasm)$/.test(path);
    const bytes = isOwn
        ? readFileSync(new URL(`../dist${path}`, import.meta.url))
        : path === "/track.bin"
          ? track
          : page;
    const [first, asked = Infinity] = request.headers.range?.match(/\d+/g)?.map(Number) ?? [];
    const last = Math.min(asked, bytes.length - 1);
    response.setHeader("Content-Type", TYPES.get(extname(path)) ?? "application/octet-stream");
    if (first !== undefined) response.setHeader("Content-Range", `bytes ${first}-${last}/${bytes.length}`);
    response.statusCode = first === undefined ? 200 : 206;
    setTimeout(() => response.end(bytes.subarray(first, last + 1)), Number(values["reply-ms"]));
}).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

/** The memory of its own that each page of a browser has, in megabytes. @param {number} group */
function megabytesOf(group) {
    const ids =
        String(execFileSync("pgrep", ["--pgroup", String(group), "--full", "type=renderer"])).match(/\d+/g) ??
        [];
    const kibibytes = (/** @type {string} */ id) =>
        Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
    return new Map(ids.map((id) => [id, kibibytes(id) * 1.024e-3]));
}

async function lap() {
    const profile = mkdtempSync(join(tmpdir(), "bellcote-"));
    const words = [...FLAGS, `--user-data-dir=${profile}`, `http://127.0.0.1:${port}/`];
    const browser = spawn(process.env.CHROMIUM ?? "chromium", words, {
        detached: true,
        stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    const group = Number(browser.pid);
    try {
        const [, response] = await once(marks, "mark");
        const before = megabytesOf(group);
        response.end();
        const [ms] = await once(marks, "mark");
        return [
            ms,
            Math.max(...[...megabytesOf(group)].map(([id, after]) => after - (before.get(id) ?? after))),
        ];
    } finally {
        process.kill(-group, "SIGKILL");
        await once(browser, "exit");
        rmSync(profile, { recursive: true, maxRetries: 5 });
    }
}

for (const path of positionals) {
    track = readFileSync(path);
    for (const [name, script] of Object.entries(PLAYERS)) {
        page = Buffer.from(`<script type="module">${script}${LAP}</script>`);
        /** @type {number[][]} */
        const laps = [];
        while (laps.length < Number(values.laps)) laps.push(await lap());
        const [ms, megabytes] = [0, 1].map(
            (i) => laps.map((one) => one[i]).sort((a, b) => a - b)[laps.length >> 1],
        );
        console.log(`${basename(path)}, ${name}: ${ms.toFixed(0)} ms, ${megabytes.toFixed(1)} MB`);
    }
}
server.close();
server.closeAllConnections();
