// Streams, pushed clips and large loads, in real time.
import assert from "node:assert/strict";
import { startRig, wavFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig();
// Each sample tells its frame, and none is 0.
const count = (frame) => 1 + (frame % 30011);
const counting = wavFile(48000 * 4, count);
site.files.set("/count.wav", counting);

function assertCounts(samples, frameCount) {
    const heard = samples.filter((sample) => sample !== 0);
    assert.equal(heard.length, frameCount);
    assert.equal(
        heard.findIndex((sample, frame) => sample * 32768 !== count(frame)),
        -1,
    );
}

test("a stream goes on by Range, sample for sample, while the game stalls for longer than its buffer", async () => {
    site.files.set("/long.wav", wavFile(48000 * 6.5, count));
    const { samples, stalledFrames } = await run(async () => {
        const audio = await bellcote.open();
        const samples = await kit.record(await audio.node);
        const voice = audio.play(await audio.load("long.wav", { stream: true }));
        await kit.until(() => voice?.info?.positionSeconds);
        const { context } = audio;
        const stallEnd = context.currentTime + 5.5;
        while (context.currentTime < stallEnd);
        await voice?.ended;
        const end = context.currentTime;
        await kit.until(() => samples.firstFrame + samples.length > end * 48000);
        const stalledFrames = samples.slice(0, stallEnd * 48000 - samples.firstFrame).filter(Boolean).length;
        return { samples, stalledFrames };
    });
    assertCounts(samples, 48000 * 6.5);
    // The worklet holds at most 27 windows of 8192 frames at this rate.
    assert.ok(stalledFrames > 27 * 8192, `${stalledFrames}`);
    assert.ok(site.requests.filter(({ path }) => path === "/long.wav").every(({ range }) => range));
});

test("a stream and an encoded clip play past their heads in the very task that starts them", async () => {
    site.files.set("/short.wav", wavFile(48000, count));
    for (const options of [{ stream: true }, { storage: "encoded" }]) {
        const samples = await run(async (options) => {
            const audio = await bellcote.open();
            const samples = await kit.record(await audio.node);
            const clip = await audio.load("short.wav", options);
            await kit.hear(audio, 0.1);
            const { context } = audio;
            const stallEnd = context.currentTime + 2.5;
            audio.play(clip);
            while (context.currentTime < stallEnd);
            await kit.until(() => samples.firstFrame + samples.length > stallEnd * 48000);
            return samples.slice(0, stallEnd * 48000 - samples.firstFrame);
        }, options);
        assertCounts(samples, 48000);
    }
});

test("pushed samples reach the worklet in order, round the ring", async () => {
    const { samples, playedFrames, isAlive } = await run(async () => {
        // It stops for each write, so a slow page cannot starve the queue.
        const context = new OfflineAudioContext(2, 60000, 48000);
        const audio = await bellcote.open({ context, autoUpdate: false });
        const queue = audio.clips.createPushQueue({ capacitySeconds: 0.3 });
        const voice = audio.play(queue.clip);
        let first = 0;
        async function fill() {
            await audio.flush();
            for (; first < 48000 && queue.info.freeFrames >= 4800; first += 4800)
                queue.write(
                    Float32Array.from({ length: 4800 }, (_, i) => (1 + ((first + i) % 30011)) / 32768),
                );
            if (first === 48000) queue.end();
            await audio.flush();
        }
        await fill();
        for (let tenth = 1; tenth < 10; tenth++)
            void context
                .suspend(tenth / 10)
                .then(fill)
                .finally(() => context.resume());
        const afterwards = context.suspend(1.2);
        const rendering = context.startRendering();
        await afterwards;
        await audio.flush();
        await audio.flush();
        const ending = { playedFrames: queue.info.playedFrames, isAlive: voice.isAlive };
        await context.resume();
        return { samples: [...(await rendering).getChannelData(0)], ...ending };
    });
    assertCounts(samples, 48000);
    assert.deepEqual([playedFrames, isAlive], [48000, false]);
});

test("while a 90 MB clip and others load, no block waits for more than one piece, and none is missing", async () => {
    const frameCount = 11_500_000;
    site.files.set("/huge.wav", wavFile(frameCount, count, 2)).set("/bed.wav", wavFile(30011, count));
    const result = await run(async (frameCount) => {
        const context = new AudioContext({ sampleRate: 48000 });
        await context.audioWorklet.addModule("/web/tests/intake_spy.js");
        const audio = await bellcote.open({ context });
        const node = await audio.node;
        let most = { received: 0, copied: 0 };
        node.port.onmessage = ({ data }) => (most = data);
        const samples = await kit.record(node);
        const bed = audio.play(await audio.load("bed.wav"), { loop: true });
        await kit.until(() => samples.at(-1));
        await audio.flush();

        const bytes = await (await fetch("count.wav")).arrayBuffer();
        const loading = audio.load("huge.wav", { storage: "float" });
        await kit.until(() => most.received >= 256 * 1024);
        // They cross while it does, and it holds up neither them nor the packet that brings them.
        await audio.clips.loadAll([bytes, bytes, bytes]);
        await audio.flush();
        const stateMeanwhile = audio.clips.get("huge.wav").info.state;
        const clip = await loading;
        await audio.flush();
        const heard = samples.slice(samples.findIndex(Boolean));
        const firstBreak = heard.findIndex((sample, frame) => sample * 32768 !== 1 + (frame % 30011));

        bed?.stop(0);
        await audio.play(clip, { offsetSeconds: (frameCount - 4800) / 48000 })?.ended;
        await kit.until(() => samples.at(-1) === 0);
        const last = samples.filter(Boolean).at(-1);
        return {
            most,
            stateMeanwhile,
            firstBreak,
            heardCount: heard.length,
            byteCount: clip.info.byteCount,
            last,
        };
    }, frameCount);
    assert.equal(result.byteCount, 92_000_000);
    // A piece takes about a tenth of a block's time. The rest is for packets and reports.
    for (const byteCount of Object.values(result.most))
        assert.ok(byteCount >= 256 * 1024 && byteCount <= 320 * 1024, JSON.stringify(result));
    assert.ok(result.heardCount >= (128 * result.byteCount) / (256 * 1024));
    assert.deepEqual([result.firstBreak, result.stateMeanwhile], [-1, "loading"]);
    assert.equal(result.last, count(frameCount - 1) / 32768);
});

test("what was loaded before the first gesture holds up no sound, and later loads cross in pieces", async () => {
    const counts = await run(async () => {
        const pieces = kit.countMessages("piece");
        const audio = await bellcote.open();
        const tap = audio.bus("master").addTap();
        await audio.load("count.wav");
        audio.play(kit.steady(audio, 0.5, 60), { offsetSeconds: 59, loop: true });
        await kit.until(() => tap.levels.peak === 0.5);
        const beforeSound = pieces.count;
        kit.steady(audio, 0.5, 4);
        await audio.flush();
        return [beforeSound, pieces.count];
    });
    assert.deepEqual(counts, [0, 3]);
});
