// Takes and banks from the maps of import.meta.glob, in a real build that hashes some files and inlines others.
import assert from "node:assert/strict";
import { join } from "node:path";
import { build } from "vite";
import { open } from "../dist/node.js";
import { mix } from "./kit.js";
import { makeProject } from "./project.js";
import { startBrowser, startServer, wavFile } from "./rig.js";
import { test } from "./runner.js";

/** Under 4 KB, Vite inlines it. */
const steadyFile = (level, frameCount = 1000) => wavFile(frameCount, () => 32768 * level);

const { folder, write } = makeProject();
write({
    "sounds/hit_1.wav": steadyFile(0.125),
    "sounds/hit_2.wav": steadyFile(0.25, 4000),
    "sounds/music/é theme.wav": steadyFile(0.5, 4000),
    "sounds/bank.json": JSON.stringify({
        version: 1,
        cues: { small: { file: "hit_1.wav" }, large: { file: "music/../hit_2.wav" } },
        tracks: { theme: { file: "music/é theme.wav" } },
    }),
    "index.html": `<meta http-equiv="Content-Security-Policy" content="connect-src 'self'">
        <script type="module" src="maps.js"></script>`,
    "maps.js": `import { open } from "bellcote";
        Object.assign(window, { open, maps: [
            import.meta.glob("./sounds/**"),
            import.meta.glob("./sounds/**", { eager: true }),
            import.meta.glob("./sounds/**", { query: "?url", import: "default" }),
            import.meta.glob("./sounds/**", { query: "?url", import: "default", eager: true }),
        ] });`,
});
await build({ root: folder, logLevel: "error" });
const [browser, site] = await Promise.all([startBrowser(), startServer(join(folder, "dist"))]);

test("takes and a bank are found by the keys of every form of map", async () => {
    const page = await browser.newPage();
    await page.goto(`${site.url}/index.html`);
    const [urls, results] = await page.evaluate(async () => {
        async function levelsOf(files) {
            const audio = await window.open({ offline: true });
            const levelOf = (play) => (play(), audio.update(1), audio.render(9600)[1000]);
            audio.cues.declare("hit", { recipe: { layers: [{ wave: "sine" }] } });
            audio.cues.loadTakes({ files });
            await Promise.all(audio.clips.list().map((clip) => clip.loaded));
            const takes = [0, 1].map(() => levelOf(() => audio.play("hit"))).sort();
            await audio.close();

            const other = await window.open({ offline: true });
            other.addFiles(files);
            await other.loadBank("sounds/bank.json");
            const bank = ["small", "large"].map(
                (cue) => (other.play(cue), other.update(1), other.render(9600)[1000]),
            );
            other.music.play("theme", { fadeInSeconds: 0 });
            other.update(1);
            return [takes, bank, other.render(9600)[2000]];
        }
        return [Object.values(window.maps[3]), await Promise.all(window.maps.map(levelsOf))];
    });
    await page.close();
    assert.match(urls.join(" "), /data:audio.* \/assets\/hit_2-.{8}\.wav/);
    assert.deepEqual(results, Array(4).fill([[0.125, 0.25], [0.125, 0.25], 0.5]));
});

const dataUrl = (level) => `data:audio/wav;base64,${steadyFile(level, 9600).toString("base64")}`;

async function withCue() {
    const audio = await open({ offline: true });
    audio.cues.declare("hit", { recipe: { layers: [{ wave: "sine" }] } });
    return audio;
}

test("a second map with the same keys gives its own sounds", async () => {
    const audio = await withCue();
    for (const level of [0.25, 0.5, 0.25]) {
        audio.cues.loadTakes({ files: { "./sounds/hit.wav": dataUrl(level) } });
        await Promise.all(audio.clips.list().map((clip) => clip.loaded));
        audio.play("hit");
        assert.deepEqual(mix(audio), [level, level]);
        audio.update(1);
        audio.render(48000);
    }
});

test("files that match nothing do not pass in silence", async () => {
    const audio = await withCue();
    for (const files of [["/assets/hit-B3xk9Qaz.wav"], [dataUrl(0.5)], { "./music.wav": dataUrl(0.5) }])
        assert.throws(() => audio.cues.loadTakes({ files }), {
            code: "not_found",
            hint: /import\.meta\.glob/,
        });
    assert.throws(() => audio.cues.loadTakes({ files: { "hit.wav": 3 } }), /3 for "hit.wav", and no URL/);
    assert.throws(() => audio.addFiles({}), /no files/);
    assert.throws(() => audio.cues.loadTakes({ files: {} }), /no files/);
});
