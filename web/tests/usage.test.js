// A game's use of what a browser does its own way: fetching, bytes, and listening to the microphone.
import assert from "node:assert/strict";
import { startRig, toneFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream");
site.files.set("/tone.wav", toneFile(1)).set("/flaky.wav", toneFile(1));

test("loads that race for a URL share one fetch and one clip", async () => {
    site.requests.length = 0;
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const [first, [second]] = await Promise.all([
            audio.load("tone.wav"),
            audio.clips.loadAll(["tone.wav"]),
        ]);
        return [first === second, first === (await audio.load("tone.wav")), first.seconds];
    });
    assert.deepEqual(result, [true, true, 1]);
    assert.equal(site.requests.filter(({ path }) => path === "/tone.wav").length, 1);
});

test("a fetch that failed can be tried again", async () => {
    site.hooks.set("/flaky.wav", (_, response) => {
        response.writeHead(404).end();
        return site.hooks.delete("/flaky.wav");
    });
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const { code } = await kit.failure(() => audio.load("flaky.wav"));
        return [code, (await audio.load("flaky.wav")).seconds];
    });
    assert.deepEqual(result, ["not_found", 1]);
});

test("bytes and dropped files go by a name, stay the game's own, and can all be let go", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const bytes = await (await fetch("tone.wav")).arrayBuffer();
        await audio.load(bytes, { name: "packed" });
        await audio.load(new File([bytes], "song.wav"), { name: "dropped" });
        const clips = audio.clips.list().map(({ info }) => `${info.name} ${info.frameCount}`);
        for (const clip of audio.clips.list()) clip.release();
        return [bytes.byteLength, clips.sort(), audio.clips.list().length];
    });
    assert.deepEqual(result, [toneFile(1).length, ["dropped 48000", "packed 48000"], 0]);
});

test("the engine's panning and a voice's own can be read back", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const voice = audio.play(kit.steady(audio), { position: [1, 0, 0], panning: audio.panning });
        audio.setPanning("equal_power");
        return [audio.panning, voice?.info?.panning];
    });
    assert.deepEqual(result, ["equal_power", "hrtf"]);
});

test("a microphone is set for speech, is heard on the bus it is given, and is released", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const [heard, other] = ["voice", "sfx"].map((name) => audio.bus(name).addTap());
        const microphone = await audio.openMicrophone({ bus: "voice" });
        const [track] = microphone.stream.getTracks();
        const { echoCancellation, noiseSuppression, autoGainControl } = track.getSettings();
        await kit.until(() => heard.levels.maxPeak > 0.01);
        microphone.setMuted(true);
        const states = [track.readyState];
        microphone.close();
        states.push(track.readyState);
        return [echoCancellation, noiseSuppression, autoGainControl, other.levels.maxPeak, states];
    });
    assert.deepEqual(result, [true, true, true, 0, ["live", "ended"]]);
});

test("thousands of clips play, live and offline, and effects keep to their budget", async () => {
    const result = await run(async () => {
        const results = [];
        for (const offline of [false, true]) {
            const audio = await bellcote.open({ offline, maxEffectBytes: 500_000 });
            const sfx = audio.bus("sfx");
            const tap = sfx.addTap();
            const pass = () => (offline ? (audio.update(0.1), audio.render(4800)) : kit.hear(audio, 0.1));
            audio.play(kit.steady(audio, 0.25), { loop: true });
            await pass();
            const lines = Array.from({ length: 5000 }, (_, i) => kit.steady(audio, (i + 1) / 10000, 0.001));
            audio.play(lines[4999], { loop: true });
            await pass();
            await pass();
            sfx.addEffect({ type: "delay" });
            const { code } = await kit.failure(() => sfx.addEffect({ type: "delay" }));
            results.push([tap.levels.maxPeak, code, Math.round(audio.status.effectBytes / 10000)]);
        }
        return results;
    });
    assert.deepEqual(result, Array(2).fill([0.75, "limit", 38]));
});
