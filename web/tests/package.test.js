// The packed tarball, installed in an empty project. bundlers.test.js tries the tools that need installing.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build as esbuild } from "esbuild";
import { build, createServer } from "vite";
import { assertHeard, makeProject } from "./project.js";
import { ROOT, startBrowser, startServer } from "./rig.js";
import { closeAtEnd, test } from "./runner.js";

const { folder, run, write } = makeProject();
const dist = join(folder, "node_modules/bellcote/dist");
write({ "index.html": '<script type="module" src="main.js"></script>' });
const [browser, site, cdn] = await Promise.all([
    startBrowser(),
    startServer(join(folder, "public")),
    startServer(dist),
]);

const hear = (path) => assertHeard(browser, site.url + path);

/** A page with no bundler and no inline script, which takes the package from `from`. */
function plainPage(from, policy, options) {
    const game = readFileSync(join(folder, "game.js"), "utf8").replace('"bellcote"', `"${from}/bellcote.js"`);
    site.files.set("/plain.js", `${game}\nstart(${JSON.stringify(options)});`);
    site.files.set(
        "/plain.html",
        `<meta http-equiv="Content-Security-Policy" content="${policy}">
        <script type="module" src="plain.js" nonce="once"></script>`,
    );
    return "/plain.html";
}

cpSync(dist, join(folder, "public/copy"), { recursive: true });

test("it sounds from a plain script, under the content security policies that the manual gives", async () => {
    await hear(plainPage("/copy", "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"));
    await hear(plainPage("/copy", "script-src 'nonce-once' 'strict-dynamic' 'wasm-unsafe-eval'"));
    const both = `'self' ${cdn.url}`;
    const policy = `default-src ${both}; script-src ${both} 'wasm-unsafe-eval'; worker-src ${both} blob:`;
    await hear(plainPage(cdn.url, policy));
});

test("it sounds from Vite 6's build and from its server, with no configuration", async () => {
    await build({ root: folder, logLevel: "error" });
    const countIn = (path) => readdirSync(path).filter((name) => name.endsWith(".wasm")).length;
    assert.equal(countIn(join(folder, "dist/assets")), countIn(dist), "a module has been inlined");
    await assertHeard(browser, `${(await startServer(join(folder, "dist"))).url}/index.html`);
    const server = await createServer({
        root: folder,
        logLevel: "error",
        server: { host: "127.0.0.1", port: 0 },
    });
    closeAtEnd(() => server.close());
    await server.listen();
    await assertHeard(browser, server.resolvedUrls?.local[0] ?? "");
});

test("it sounds with its files inlined as data: URLs", async () => {
    await build({
        root: folder,
        logLevel: "error",
        build: { outDir: "inlined", assetsInlineLimit: Infinity },
    });
    assert.deepEqual(
        readdirSync(join(folder, "inlined/assets")).filter((name) =>
            /^(feeder|worklet|bellcote-pcm)/.test(name),
        ),
        [],
    );
    await assertHeard(browser, `${(await startServer(join(folder, "inlined"))).url}/index.html`);
});

async function esbuildPage(format, call) {
    const { outputFiles, warnings } = await esbuild({
        stdin: { contents: `import { start } from "./game.js";\n${call};`, resolveDir: folder },
        bundle: true,
        write: false,
        format,
    });
    assert.deepEqual(warnings, []);
    site.files.set("/bundle.js", outputFiles[0].text);
    site.files.set(
        "/bundle.html",
        `<script src="bundle.js" type="${format === "esm" ? "module" : ""}"></script>`,
    );
    return "/bundle.html";
}

test("from esbuild it asks for filesUrl, and sounds with it", async () => {
    for (const [format, filesUrl] of [
        ["esm", cdn.url],
        ["iife", "copy/"],
    ]) {
        const page = await browser.newPage();
        await page.goto(site.url + (await esbuildPage(format, "window.start = start")));
        const hint = await page.evaluate(() => window.start().catch((error) => error.hint));
        assert.match(hint, /node_modules\/bellcote\/dist.*filesUrl/);
        await page.close();
        await hear(await esbuildPage(format, `start({ filesUrl: "${filesUrl}" })`));
    }
});

test("serve and renderScene take filesUrl too, and one that fails is forgotten", async () => {
    const page = await browser.newPage();
    site.files.set("/empty.html", "");
    await page.goto(`${site.url}/empty.html`);
    site.requests.length = cdn.requests.length = 0;
    const result = await page.evaluate(async (filesUrl) => {
        const { open, renderScene, serve } = await import("/copy/bellcote.js");
        const scene = { version: 1, seconds: 0.5 };
        const { code } = await renderScene(scene, { filesUrl: "nowhere" }).catch((error) => error);
        const { samples } = await renderScene(scene);
        await (await open({ port: serve({ filesUrl }).port })).flush();
        return [code, samples.length];
    }, cdn.url);
    await page.close();
    assert.deepEqual(result, ["network", 48000]);
    const hasServed = ({ requests }, wanted) => requests.some(({ path }) => path === wanted);
    assert.ok(hasServed(site, "/nowhere/bellcote.wasm") && hasServed(site, "/copy/bellcote-scenes.wasm"));
    assert.ok(hasServed(cdn, "/worklet.js") && !hasServed(site, "/copy/worklet.js"));
});

const TREE = `import { open, type SoundNode } from "bellcote";
const audio = await open();
audio.cues.declare("shot", { sound: { layers: [
    { random: [{ clip: await audio.load("a.wav"), weight: 3 }, { cue: "snap" }], avoidRepeats: 1 },
    { clip: "tail", delaySeconds: 0.05, gain: { random: [0.4, 0.6] },
      sends: [{ to: "ui", gain: { random: [0, 1] } }],
      effects: [{ type: "lowpass", frequencyHz: { dial: "rpm", curve: [[0, 90, "step"], [1, 900]] } }] },
] } });
audio.play("shot", { dials: { rpm: 2400, surface: "grass" } })?.setDial("surface", "snow");
// @ts-expect-error
export const both: SoundNode = { clip: "a", layers: [] };
// @ts-expect-error
export const neither: SoundNode = { gain: 1 };
// @ts-expect-error
export const misnamed: SoundNode = { scatter: { clip: "a", delay: 1 } };
// @ts-expect-error
export const noCurve: SoundNode = { clip: "a", gain: { dial: "rpm" } };`;

test("its types hold under strict TypeScript, and refuse a wrong option", () => {
    write({
        "wrong.ts":
            'import { open } from "bellcote";\n// @ts-expect-error\n(await open()).play("a", { panning: "left" });',
        "tree.ts": TREE,
    });
    const flags = "--strict --noEmit --target es2022 --module nodenext".split(" ");
    assert.equal(run(join(ROOT, "node_modules/.bin/tsc"), ...flags, "wrong.ts", "tree.ts"), "");
});
