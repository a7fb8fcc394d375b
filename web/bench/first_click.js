// Races Bellcote against howler.js from a page's first click to its sound, on a slow link. Usage: node first_click.js
//
// Each page loads one sound, says so, and is clicked at once. An analyser listens at the context's destination.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { launchChromium } from "../tools/chromium.js";

const REPLY_MS = 200;
const LAP_COUNT = 9;
const SOUND = "/tests/data/audio-files/gapless/loop.ogg";
const ROOT = new URL("../..", import.meta.url);

// Runs before the player's script.
function listen() {
    let clickMs = 0;
    addEventListener("pointerdown", () => (clickMs = performance.now()), { capture: true });
    const { connect } = AudioNode.prototype;
    /** @this {AudioNode} @param {AudioNode} to */
    function connectAndListen(to) {
        if (to instanceof AudioDestinationNode) {
            const analyser = new AnalyserNode(to.context, { fftSize: 32768 });
            const samples = new Float32Array(analyser.fftSize);
            Reflect.apply(connect, this, [analyser]);
            const timer = setInterval(() => {
                analyser.getFloatTimeDomainData(samples);
                if (!samples.some(Boolean)) return;
                clearInterval(timer);
                console.log(performance.now() - clickMs);
            }, 2);
        }
        return Reflect.apply(connect, this, [to]);
    }
    Object.assign(AudioNode.prototype, { connect: connectAndListen });
}

const PLAYERS = {
    Bellcote: `import { open } from "/web/dist/bellcote.js";
        const audio = await open();
        const clip = await audio.load("${SOUND}");
        onclick = () => audio.play(clip);
        console.log("loaded");`,
    "howler.js": `const script = document.head.appendChild(document.createElement("script"));
        await new Promise((onload) => Object.assign(script, { onload, src: "/node_modules/howler/dist/howler.core.min.js" }));
        const howl = new Howl({ src: "${SOUND}", onload: () => console.log("loaded") });
        onclick = () => howl.play();`,
};

const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
    const script = Object.entries(PLAYERS).find(([name]) => name === searchParams.get("player"))?.[1];
    const file = new URL(`.${pathname}`, ROOT);
    const page = script && `<script>(${listen})()</script><script type="module">${script}</script>`;
    const body = page ?? (extname(pathname) && existsSync(file) ? readFileSync(file) : undefined);
    const type = page
        ? "text/html"
        : extname(pathname) === ".js"
          ? "text/javascript"
          : "application/octet-stream";
    const headers = { "Content-Type": type, "Cache-Control": "no-store" };
    setTimeout(() => response.writeHead(body ? 200 : 404, headers).end(body), REPLY_MS);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const browser = await launchChromium("--autoplay-policy=document-user-activation-required");
try {
    const results = Object.keys(PLAYERS).map((name) => ({ name, laps: /** @type {number[]} */ ([]) }));
    for (let lap = 0; lap < LAP_COUNT; lap++) {
        for (const { name, laps } of results) {
            const page = await browser.newPage();
            const nextLine = () => page.waitForEvent("console", (message) => message.type() === "log");
            await Promise.all([nextLine(), page.goto(`http://127.0.0.1:${port}/?player=${name}`)]);
            const [line] = await Promise.all([nextLine(), page.mouse.click(10, 10)]);
            laps.push(Number(line.text()));
            await page.close();
        }
    }
    for (const { name, laps } of results) {
        const sorted = laps.sort((a, b) => a - b).map(Math.round);
        console.log(
            `${name.padEnd(10)} ${sorted[LAP_COUNT >> 1]} ms, from ${sorted[0]} to ${sorted[LAP_COUNT - 1]}`,
        );
    }
} finally {
    await browser.close();
    server.close();
}
