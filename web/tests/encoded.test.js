// Encoded clips, and the heads of streams.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { startRig, wavFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig();
site.files.set(
    "/speech.opus",
    readFileSync(new URL("../../tests/data/long-audio/speech.opus", import.meta.url)),
);
// Eight bits, so that it is smaller than its samples. The module decodes it, and not the browser.
const bytes = wavFile(48000, (frame) => ((1 + (frame % 101)) << 8) | (1 + (frame % 89)));
bytes.writeUInt32LE(48000, 28);
bytes.writeUInt32LE(1 | (8 << 16), 32);
site.files.set("/bytes.wav", bytes);

test("an encoded clip has the bits of the decoded one, live and from its first frame", async () => {
    for (const file of ["speech.opus", "bytes.wav"]) {
        const { info, expected, heard, underrunCount } = await run(async (file) => {
            const audio = await bellcote.open();
            const samples = await kit.record(await audio.node);
            const expected = [...(await audio.load(file)).read()];
            const source = file.endsWith("wav") ? await (await fetch(file)).arrayBuffer() : file;
            const clip = await audio.load(source, { storage: "encoded" });
            await kit.hear(audio, 0.1);
            const startFrame = audio.frame + 24000;
            await audio.play(clip, { startFrame, gain: 0.5 })?.ended;
            await kit.hear(audio, 0.3);
            const first = samples.findIndex(Boolean) - expected.findIndex(Boolean);
            const heard = samples.slice(first, first + expected.length).map((sample) => 2 * sample);
            return { info: clip.info, expected, heard, underrunCount: audio.streamTotals.underrunCount };
        }, file);
        assert.equal(info.storage, "encoded");
        assert.ok(info.byteCount < 2 * info.frameCount);
        assert.equal(underrunCount, 0);
        assert.equal(
            expected.findIndex((sample, frame) => sample !== heard[frame]),
            -1,
        );
    }
});

test("a head is heard before the feeder has had a turn", async () => {
    const hashes = await run(async () => {
        const hashes = [];
        for (const options of [{}, { storage: "encoded" }, { stream: true, headSeconds: 0.5 }]) {
            // It renders as fast as it can, so nothing that is asked for comes in time.
            const context = new OfflineAudioContext(2, 14400, 48000);
            const audio = await bellcote.open({ context, autoUpdate: false });
            audio.play(await audio.load("speech.opus", options));
            await audio.flush();
            const samples = (await context.startRendering()).getChannelData(0);
            hashes.push(samples.some(Boolean) && (await kit.hash(samples)));
        }
        return hashes;
    });
    assert.ok(hashes[0]);
    assert.deepEqual(hashes, [hashes[0], hashes[0], hashes[0]]);
});

test("an offline engine renders a bank the same when it is encoded", async () => {
    for (const storage of ["auto", "encoded"])
        site.files.set(
            `/${storage}.json`,
            JSON.stringify({
                version: 1,
                storage,
                clips: { a: { file: "speech.opus" }, b: { file: "bytes.wav" } },
            }),
        );
    const [decoded, encoded] = await run(async () => {
        const results = [];
        for (const storage of ["auto", "encoded"]) {
            const audio = await bellcote.open({ offline: true });
            await audio.loadBank(`${storage}.json`);
            for (const name of "ab") audio.play(name, { rate: 1.5, gain: 0.25 });
            audio.update(0);
            const storages = audio.clips.list().map((clip) => clip.info.storage);
            results.push({ storages, hash: await kit.hash(audio.render(96000)) });
        }
        return results;
    });
    assert.deepEqual(decoded.storages, ["int16", "int16"]);
    assert.deepEqual(encoded.storages, ["encoded", "encoded"]);
    assert.equal(encoded.hash, decoded.hash);
});
