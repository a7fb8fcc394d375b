// Music in Chromium, Firefox and WebKit, with the autoplay policies that players have.
import assert from "node:assert/strict";
import { startEngines } from "./engines.js";
import { wavFile } from "./rig.js";

const { site, testEach } = await startEngines();

// More of each element's route than there are spare elements.
const ROUTES = "graph element graph graph element element exact graph element graph exact element".split(" ");
const levelOf = (index) => (index + 1) / 16;
for (const index of ROUTES.keys())
    site.files.set(
        `/level-${index}.wav`,
        wavFile(48000 * 10, () => 32768 * levelOf(index)),
    );

testEach("one click is enough for any number of changes between any routes", async ({ run, sound }) => {
    const stop = await sound.record();
    const started = await run(async (routes) => {
        const audio = await bellcote.open();
        const { music } = audio;
        const started = [];
        audio.on("music_started", () => started.push(music.playing));
        for (const [index, route] of routes.entries()) {
            music.play(`/level-${index}.wav`, { route, crossfadeSeconds: 0.05 });
            if (index === 0) await kit.click();
            await kit.until(() => started.length > index);
            await kit.until(() => music.info.positionSeconds > 0.4);
        }
        await kit.hear(audio, 0.3);
        return started;
    }, ROUTES);
    assert.deepEqual(
        started,
        ROUTES.map((_, index) => `/level-${index}.wav`),
    );
    // Each level that reaches the speakers for 20 ms, in the order in which they first do.
    const [samples] = await stop();
    const heard = new Set();
    for (let at = 0; at + 960 <= samples.length; at += 960) {
        const level = Math.round(samples[at] * 16) / 16;
        if (level && samples.subarray(at, at + 960).every((one) => Math.abs(one - level) < 1e-3))
            heard.add(level);
    }
    assert.deepEqual(
        [...heard],
        ROUTES.map((_, index) => levelOf(index)),
    );
});
