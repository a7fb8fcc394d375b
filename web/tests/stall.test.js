// Streams outlast a stall in every engine. In some, a Worker's reads and messages wait for the page's thread.
import assert from "node:assert/strict";
import { startEngines } from "./engines.js";
import { wavFile } from "./rig.js";

const { site, testEach } = await startEngines();
// Each is a steady level, so a gap in either shows in their sum.
site.files.set(
    "/fast.wav",
    wavFile(96000 * 40, () => 8192, 2, 96000),
);
site.files.set(
    "/encoded.wav",
    wavFile(48000 * 8, () => 4096, 2),
);

testEach("a 96 kHz stream and an encoded clip outlast 3 s with no page and no network", async ({ run }) => {
    let held;
    site.hooks.set("/fast.wav", (_, response) => held?.push(response));
    const calls = {
        stallNetwork: () => void (held = []),
        mendNetwork() {
            for (const response of held) response.writeHead(503).end();
            held = undefined;
        },
    };
    const result = await run(
        async () => {
            const audio = await bellcote.open();
            const clips = [
                await audio.load("/fast.wav", { stream: true }),
                await audio.load("/encoded.wav", { storage: "encoded" }),
            ];
            await kit.click(() => audio.unlock());
            const samples = await kit.record(await audio.node);
            const voices = clips.map((clip) => audio.play(clip, { loop: true }));
            await kit.until(() => voices.every((voice) => voice?.info?.positionSeconds > 2));
            const first = samples.length;
            await kit.ask("stallNetwork");
            for (const endMs = performance.now() + 3000; performance.now() < endMs;);
            await kit.ask("mendNetwork");
            await kit.until(() => samples.length > first + 5 * 48000);
            const worst = samples
                .slice(first)
                .reduce((most, one) => Math.max(most, Math.abs(one - 0.375)), 0);
            return { worst, underrunCount: audio.streamTotals.underrunCount };
        },
        undefined,
        { calls },
    );
    assert.equal(result.underrunCount, 0);
    assert.ok(result.worst < 1e-4, `${result.worst}`);
});
