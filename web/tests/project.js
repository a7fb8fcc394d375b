// A game's own project, with the packed tarball installed and a small game that must be heard.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, tempFolder, toneFile } from "./rig.js";
import { execute } from "./runner.js";

// The track is a sine of 440 Hz and the cue one of 1 kHz. Between them they need a file of each kind that the
// package has. It has no top-level await, which not every bundler builds by default.
const GAME = `import { open } from "bellcote";

export async function start(options) {
    const audio = await open(options);
    audio.on("error", (error) => console.error(error.message));
    await audio.loadBank("/sounds/bank.json");
    // An offline engine decodes with a part of the script that is imported late.
    await (await open({ offline: true })).load("/sounds/hum.wav");
    const taps = ["music", "sfx"].map((bus) => audio.bus(bus).addTap({ windowFrames: 2048 }));
    const pitchOf = (bins) => (Math.max(...bins) > -30 ? (bins.indexOf(Math.max(...bins)) * 48000) / 2048 : 0);
    onclick = () => {
        audio.music.play("theme");
        audio.play("hum", { loop: true });
        setInterval(() => {
            const pitches = taps.map((tap) => Math.round(pitchOf(tap.readSpectrum()) / 20) * 20);
            if (pitches.join() === "440,1000") console.info("heard");
        }, 50);
    };
    console.info("loaded");
}`;

const SOUNDS = {
    "bank.json": JSON.stringify({
        version: 1,
        cues: { hum: { file: "hum.wav" } },
        tracks: { theme: { file: "theme.ogg" } },
    }),
    "hum.wav": toneFile(0.25),
    "theme.ogg": readFileSync(join(ROOT, "tests/data/audio-files/vorbis/layout_mono.ogg")),
};

export const NPM_FLAGS = ["--prefer-offline", "--no-audit", "--no-fund", "--no-update-notifier"];

/** Its sounds are in public/sounds. `files` come first, and may hold a package.json and its lock. */
export function makeProject(files = { "package.json": '{"type": "module"}' }) {
    const folder = tempFolder();
    const project = {
        folder,
        run: (program, ...words) => execute(program, words, folder),
        write(contents) {
            for (const [name, content] of Object.entries(contents)) {
                mkdirSync(dirname(join(folder, name)), { recursive: true });
                writeFileSync(join(folder, name), content);
            }
        },
    };
    project.write({ ...files, "game.js": GAME, "main.js": 'import { start } from "./game.js";\nstart();' });
    for (const [name, content] of Object.entries(SOUNDS))
        project.write({ [`public/sounds/${name}`]: content });
    const tarball = project.run("npm", "pack", "--silent", join(ROOT, "web"));
    project.run("npm", "install", "--ignore-scripts", ...NPM_FLAGS, `./${tarball}`);
    return project;
}

/** Opens the game and clicks. It must be heard, from a Worker's stream, with no error. */
export async function assertHeard(browser, url) {
    const page = await browser.newPage();
    const heard = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("nothing was heard")), 150_000).unref();
        page.on("pageerror", reject);
        page.on("console", (message) => {
            const { url: source } = message.location();
            if (message.type() === "error" && !source.endsWith("favicon.ico"))
                reject(new Error(`${source}: ${message.text()}`));
            if (message.text() === "loaded") page.mouse.click(10, 10).catch(reject);
            if (message.text() === "heard") resolve();
        });
    });
    try {
        await Promise.all([heard, page.goto(url)]);
        assert.notEqual(page.workers().length, 0);
    } finally {
        await page.close();
    }
}
