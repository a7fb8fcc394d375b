// The packed tarball, installed in an empty project.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, createServer } from "vite";
import { ROOT, startBrowser, startServer, tempFolder, toneFile } from "./rig.js";
import { closeAtEnd, execute, test } from "./runner.js";

const folder = tempFolder();
const inProject = (program, ...words) => execute(program, words, folder);
const write = (name, content) => writeFileSync(join(folder, name), content);

write("package.json", '{"type": "module"}');
inProject(
    "npm",
    "install",
    "--offline",
    "--no-audit",
    `./${inProject("npm", "pack", "--silent", join(ROOT, "web"))}`,
);
mkdirSync(join(folder, "public"));
write("public/tone.wav", toneFile(0.25));
write("tone.wav", toneFile(0.25));

// A stream needs every file of the package. Vite 6 builds for browsers that have no top-level await.
const GAME = `void (async () => { const audio = await open();
const tone = await audio.load("tone.wav", { stream: true });
const tap = audio.bus("master").addTap();
onclick = async () => (document.title = [await audio.play(tone)?.ended, tap.levels.maxPeak].join());
document.title = "loaded"; })();`;
write("game.ts", `import { open } from "bellcote";\n${GAME}`);
write("index.html", '<script type="module" src="game.ts"></script>');

const browser = await startBrowser();

async function assertSounds(url) {
    const page = await browser.newPage();
    page.on("pageerror", (error) => void page.evaluate((text) => (document.title = text), error.message));
    await page.goto(url);
    await page.waitForFunction(() => document.title);
    assert.equal(await page.title(), "loaded");
    await page.mouse.click(10, 10);
    await page.waitForFunction(() => document.title !== "loaded");
    assert.equal(await page.title(), "finished,0.5");
    await page.close();
}

test("it sounds from a plain script tag, from the page's origin and from another", async () => {
    const [site, other] = [await startServer(folder), await startServer(folder)];
    for (const origin of ["", other.url]) {
        site.files.set(
            "/plain.html",
            `<script type="module">import { open } from "${origin}/node_modules/bellcote/dist/bellcote.js";${GAME}</script>`,
        );
        await assertSounds(`${site.url}/plain.html`);
    }
});

test("it sounds from Vite's build and from its server, with no configuration", async () => {
    await build({ root: folder, logLevel: "error" });
    await assertSounds(`${(await startServer(join(folder, "dist"))).url}/index.html`);
    const server = await createServer({
        root: folder,
        logLevel: "error",
        server: { host: "127.0.0.1", port: 0 },
    });
    closeAtEnd(() => server.close());
    await server.listen();
    await assertSounds(server.resolvedUrls?.local[0] ?? "");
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
    write(
        "wrong.ts",
        'import { open } from "bellcote";\n// @ts-expect-error\n(await open()).play("a", { panning: "left" });',
    );
    write("tree.ts", TREE);
    const flags = "--strict --noEmit --target es2022 --module nodenext".split(" ");
    assert.equal(
        inProject(join(ROOT, "node_modules/.bin/tsc"), ...flags, "game.ts", "wrong.ts", "tree.ts"),
        "",
    );
});
