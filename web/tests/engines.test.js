// What must hold in Chromium, Firefox and WebKit alike, with real autoplay policies and a real sound server.
import assert from "node:assert/strict";
import { startEngines } from "./engines.js";
import { assertNear, toneFile } from "./rig.js";

const { site, testEach } = await startEngines();
site.files.set("/tone.wav", toneFile(1));

const peakOf = (samples) => samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);

testEach(
    "nothing sounds before a click, and the click's own sound reaches the speakers",
    async ({ run, sound }) => {
        const stop = await sound.record();
        const result = await run(async () => {
            const audio = await bellcote.open();
            const clip = await audio.load("/tone.wav");
            const early = [audio.play(clip), audio.lastDrop];
            await kit.sleep(300);
            early.push(audio.ready, audio.context.state);
            return [...early, await kit.click(() => audio.play(clip)?.ended), audio.ready];
        });
        assert.deepEqual(result, [null, "locked", false, "suspended", "finished", true]);
        for (const channel of await stop()) assertNear(peakOf(channel), 0.5, 1e-3);
    },
);
