// A loopback server and a real Chromium, for the package's tests.
import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../tools/chromium.js";
import { closeAtEnd } from "./runner.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const COMMAND = join(process.env.BELL_BUILD ?? join(ROOT, "build"), "bellcote");

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script type="module">
import * as bellcote from "/web/dist/bellcote.js";
import * as kit from "/web/tests/kit.js";
Object.assign(window, { bellcote, kit });
</script>`;

/** Serves `files`, and behind them a folder, with Range requests. */
export async function startServer(folder = ROOT) {
    const site = {
        url: "",
        files: new Map([["/blank.html", PAGE]]),
        /** Each answers the requests for a path in the server's place, if it returns true. */
        hooks: new Map(),
        requests: [],
        cacheControl: "no-store",
    };
    const server = createServer((request, response) => {
        const path = decodeURIComponent(new URL(request.url ?? "", site.url).pathname);
        site.requests.push({ path, range: request.headers.range });
        if (site.hooks.get(path)?.(request, response)) return;
        const file =
            site.files.get(path) ??
            (existsSync(join(folder, path)) ? readFileSync(join(folder, path)) : undefined);
        if (file === undefined) return void response.writeHead(404).end();
        const bytes = typeof file === "string" ? Buffer.from(file) : file;
        const headers = {
            "Content-Type": TYPES[extname(path)] ?? "application/octet-stream",
            "Cache-Control": site.cacheControl,
            "Access-Control-Allow-Origin": "*",
        };
        const range = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? "");
        if (!range) return void response.writeHead(200, headers).end(bytes);
        const first = Number(range[1]);
        const last = Math.min(Number(range[2] || Infinity), bytes.length - 1);
        response.writeHead(206, { ...headers, "Content-Range": `bytes ${first}-${last}/${bytes.length}` });
        response.end(bytes.subarray(first, last + 1));
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
    site.url = `http://127.0.0.1:${server.address().port}`;
    closeAtEnd(() => {
        server.close();
        server.closeAllConnections();
    });
    return site;
}

// Runs in a page, before its scripts. It tells of each of the module's functions when that first returns, and when
// it first returns 0, which is BELL_OK. It speaks through the console, because an exposed function's reply would
// count as the player's gesture.
function watchCalls() {
    const { Instance } = WebAssembly;
    const told = new Set();
    WebAssembly.Instance = function (module, imports) {
        const exports = { ...new Instance(module, imports).exports };
        for (const [name, call] of Object.entries(exports)) {
            if (typeof call !== "function") continue;
            exports[name] = (...values) => {
                const result = call(...values);
                const line = `${name} ${result === 0 ? "zero" : "other"}\n`;
                if (!told.has(line)) console.debug(`called ${line}`);
                told.add(line);
                if (result === 0 || result === undefined) exports[name] = call;
                return result;
            };
        }
        return { exports };
    };
}

export async function startBrowser(...flags) {
    const browser = await launchChromium(...flags);
    closeAtEnd(() => browser.close());
    return {
        async newPage(options) {
            const page = await browser.newPage(options);
            // A wait ends on its condition, so a long limit costs nothing, and a busy machine needs it.
            page.setDefaultTimeout(90_000);
            const log = process.env.BELL_CALL_LOG; // For coverage.test.js.
            if (log) {
                page.on("console", (message) =>
                    appendFileSync(log, message.text().match(/(?<=^called ).*\n/)?.[0] ?? ""),
                );
                await page.addInitScript(watchCalls);
            }
            return page;
        },
    };
}

/**
 * A server and a browser, and `run`, which calls a function in a new page. That counts as a gesture. An error
 * that the page does not catch fails the test.
 */
export async function startRig(...flags) {
    const [site, browser] = await Promise.all([startServer(), startBrowser(...flags)]);
    async function run(work, argument) {
        const page = await browser.newPage();
        const errors = [];
        page.on("pageerror", (error) => errors.push(error));
        try {
            await page.goto(`${site.url}/blank.html`);
            const result = await page.evaluate(work, argument);
            assert.deepEqual(errors, []);
            return result;
        } finally {
            await page.close();
        }
    }
    return { site, browser, run };
}

/** A 16-bit WAV file. */
export function wavFile(frameCount, sampleAt, channelCount = 1, rate = 48000) {
    const file = Buffer.alloc(44 + 2 * frameCount * channelCount);
    file.write("RIFF....WAVEfmt ....................data");
    const words = {
        4: file.length - 8,
        16: 16,
        20: 1 | (channelCount << 16),
        24: rate,
        28: 2 * rate * channelCount,
    };
    for (const [at, word] of Object.entries({
        ...words,
        32: (2 * channelCount) | (16 << 16),
        40: file.length - 44,
    }))
        file.writeUInt32LE(word, Number(at));
    const samples = new Int16Array(file.buffer, file.byteOffset + 44, frameCount * channelCount);
    for (let i = 0; i < samples.length; i++)
        samples[i] = sampleAt(Math.floor(i / channelCount), i % channelCount);
    return file;
}

/** A sine of 1 kHz at half scale. */
export const toneFile = (seconds) =>
    wavFile(48000 * seconds, (frame) => 16384 * Math.sin((frame * Math.PI) / 24));

export function assertNear(actual, expected, tolerance) {
    assert.ok(
        Math.abs(actual - expected) <= tolerance,
        `${actual} is not within ${tolerance} of ${expected}`,
    );
}

/** A folder that goes when the process ends. */
export function tempFolder() {
    const folder = mkdtempSync(join(tmpdir(), "bellcote-"));
    process.on("exit", () => rmSync(folder, { recursive: true, maxRetries: 5 }));
    return folder;
}
