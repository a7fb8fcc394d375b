// A plain static server, with no Range requests and no header but the type, and pages whose speakers are recorded.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { ROOT, startBrowser } from "../../web/tests/rig.js";
import { closeAtEnd } from "../../web/tests/runner.js";

export const BUILD = process.env.BELL_BUILD ?? join(ROOT, "build/emscripten");

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** Serves `files`, and behind them the first of the folders that has a path. */
async function startServer(folders) {
    const site = { url: "", files: new Map(), requests: [] };
    const server = createServer((request, response) => {
        const path = decodeURIComponent(new URL(request.url, site.url).pathname);
        site.requests.push(path);
        const found = folders.map((folder) => join(folder, path)).find(existsSync);
        const file = site.files.get(path) ?? (found && readFileSync(found));
        if (typeof file === "function") return file(response);
        const type = TYPES[extname(path)] ?? "application/octet-stream";
        response.writeHead(file ? 200 : 404, { "Content-Type": type }).end(file);
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    site.url = `http://127.0.0.1:${server.address().port}`;
    closeAtEnd(() => {
        server.close();
        server.closeAllConnections();
    });
    return site;
}

// Runs in a page, before its scripts. `heard` gets every sample of the first channel that reaches a context's
// destination. The recorder is ready before the game's own worklet is, and so misses nothing.
function recordSpeakers() {
    const script = `registerProcessor("recorder", class extends AudioWorkletProcessor {
        process([[samples]]) { this.port.postMessage(samples ?? new Float32Array(128)); return true; } });`;
    const heard = (window.heard = []);
    const { connect } = AudioNode.prototype;
    const { addModule } = AudioWorklet.prototype;
    let recording = Promise.resolve();
    AudioWorklet.prototype.addModule = function (url) {
        return addModule.call(this, url).then(() => recording);
    };
    AudioNode.prototype.connect = function (target) {
        const { context } = this;
        if (target === context.destination) {
            window.speakers = context;
            const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
            recording = addModule.call(context.audioWorklet, url).then(() => {
                const recorder = new AudioWorkletNode(context, "recorder", { numberOfOutputs: 0 });
                recorder.port.onmessage = ({ data }) => heard.push(...data);
                connect.call(this, recorder);
            });
        }
        return connect.call(this, target);
    };
}

/** `visit` opens a page, gives it to `work`, and fails if it has thrown or printed an error. */
export async function startRig(folders, ...flags) {
    const [site, browser] = await Promise.all([startServer(folders), startBrowser(...flags)]);
    async function visit(path, work) {
        const page = await browser.newPage();
        const errors = [];
        const thrown = new Promise((_, reject) => page.on("pageerror", reject));
        page.on("console", (message) => {
            const isFromPage = !/^Failed to load resource|autoplay|GL Driver|WebGL/i.test(message.text());
            if (/error|warning/.test(message.type()) && isFromPage) errors.push(message.text());
        });
        thrown.catch(() => undefined);
        const session = await page.context().newCDPSession(page);
        // Unlike page.evaluate, it does not count as the player's gesture.
        async function run(call, argument) {
            const expression = `(${call})(${JSON.stringify(argument)})`;
            const settings = { expression, awaitPromise: true, returnByValue: true };
            const { result, exceptionDetails } = await session.send("Runtime.evaluate", settings);
            if (exceptionDetails)
                throw new Error([exceptionDetails.exception.description, ...errors].join("\n"));
            return result.value;
        }
        try {
            await page.addInitScript(recordSpeakers);
            await page.goto(site.url + path);
            await run(async () => void (window.kit = await import("/tests/emscripten/kit.js")));
            await Promise.race([work(run, page), thrown]);
            assert.deepEqual(errors, []);
        } finally {
            await page.close();
        }
    }
    return { site, visit };
}
