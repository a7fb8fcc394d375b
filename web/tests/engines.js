// Runs a test in Chromium, Firefox and WebKit alike, each with a sound server of its own. BELL_ENGINES picks some.
//
// A driver's way to run a script counts as a gesture, so each page runs its function by itself, and speaks to the
// test through the server.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { BROWSERS } from "./browsers.js";
import { startServer } from "./rig.js";
import { test } from "./runner.js";
import { startSoundServer } from "./sound_server.js";

const NAMES = process.env.BELL_ENGINES?.split(/[ ,]+/) ?? Object.keys(BROWSERS);
for (const name of NAMES) assert.ok(name in BROWSERS, `BELL_ENGINES has "${name}", which is no engine`);

const scriptOf = (work, argument) => `import * as bellcote from "/web/dist/bellcote.js";
import * as kit from "/web/tests/kit.js";
Object.assign(window, { bellcote, kit });
const fail = (error) => kit.ask("fail", String(error) + "\\n" + error?.stack);
addEventListener("error", ({ error, message }) => fail(error ?? message));
addEventListener("unhandledrejection", ({ reason }) => fail(reason));
(async () => (${work})(${JSON.stringify(argument)}))().then((result) => kit.ask("end", result), fail);`;

let pageCount = 0;

async function runInPage(site, visit, work, argument, { calls, headers, isInsecure } = {}) {
    const path = `/page-${++pageCount}.html`;
    const html = `<!doctype html><meta charset="utf-8"><script type="module" src="${path}.js"></script>`;
    site.files.set(`${path}.js`, scriptOf(work, argument));
    site.hooks.set(path, (_, response) =>
        response.writeHead(200, { "Content-Type": "text/html", ...headers }).end(html),
    );
    const opening = visit((isInsecure ? "http://insecure.test" : site.url) + path);
    const result = new Promise((end, reject) => {
        const fail = (text) => reject(new Error(`in the page: ${text}`));
        const known = { ...calls, end, fail, click: async () => void (await (await opening).click()) };
        const answer = async (request, response) => {
            const [name, ...values] = await json(request);
            response.end(JSON.stringify((await known[name](...values)) ?? null));
        };
        site.hooks.set(`${path}.ask`, (request, response) => answer(request, response).catch(reject));
        opening.catch(reject);
    });
    try {
        return await result;
    } finally {
        await (await opening).close();
    }
}

/**
 * A server, and `testEach(title, work)`, which declares a test for each engine. `work` is given the engine's `name`,
 * its `sound` server, and `run(work, argument, options)`.
 *
 * `run` calls a function in a new page that has had no gesture, and gives its result by way of JSON. An error that
 * the page does not catch fails the test. There, `kit.click()` makes a real click, and `kit.ask(name, ...values)`
 * calls one of `options.calls`. The other options are the page's `headers`, and `isInsecure`.
 */
export async function startEngines() {
    const site = await startServer();
    const engines = new Map();
    async function start(name) {
        const sound = await startSoundServer();
        const visit = await BROWSERS[name](sound.env, new URL(site.url));
        return { name, sound, run: (...values) => runInPage(site, visit, ...values) };
    }
    function testEach(title, work) {
        for (const name of NAMES)
            test(`${name}: ${title}`, async (context) => {
                if (!engines.has(name)) engines.set(name, start(name));
                await work(await engines.get(name), context);
            });
    }
    return { site, testEach };
}
