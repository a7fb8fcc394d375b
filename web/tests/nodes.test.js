// Sound in from nodes, media elements and the microphone, and out through nodes.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertNear, startBrowser, startRig, tempFolder, toneFile } from "./rig.js";
import { test } from "./runner.js";

const tonePath = join(tempFolder(), "tone.wav");
writeFileSync(tonePath, toneFile(5));
const FAKE = "--use-fake-device-for-media-stream";
const { site, run } = await startRig(
    FAKE,
    "--use-fake-ui-for-media-stream",
    `--use-file-for-fake-audio-capture=${tonePath}`,
);

test("a bus goes out through a node after its fader, and comes back in as a voice", async () => {
    const levels = await run(async () => {
        const audio = await bellcote.open();
        const tap = audio.bus("master").addTap();
        const level = () => kit.hear(audio, 0.3).then(() => [tap.levels.rms, tap.levels.peak]);
        audio.play(kit.steady(audio), { loop: true });
        audio.bus("sfx").setVolume(0.5);
        const outlet = await audio.divertBus("sfx");
        const levels = [await level()];
        const voice = await audio.playNode(outlet.node.connect(new GainNode(audio.context, { gain: 0.5 })), {
            bus: "ui",
        });
        levels.push(await level());
        voice.stop();
        outlet.close();
        return [...levels, await level()];
    });
    assert.deepEqual(levels, [
        [0, 0],
        [0.125, 0.125],
        [0.25, 0.25],
    ]);
});

test("the game's own effect runs in the worklet with its values", async () => {
    site.files.set(
        "/scale.js",
        `registerBellcoteEffect("scale", ({ channels, values }) => {
        for (const samples of channels) samples.forEach((sample, i) => (samples[i] = sample * values[0])); });`,
    );
    const peak = await run(async () => {
        const audio = await bellcote.open();
        await audio.addEffectModule("scale.js");
        audio
            .bus("sfx")
            .addEffect({ type: "custom", processor: "scale" })
            .configure({ values: [0.25, 0, 0, 0] });
        const tap = audio.bus("master").addTap();
        audio.play(kit.steady(audio), { loop: true });
        await kit.hear(audio, 0.3);
        return tap.levels.peak;
    });
    assert.equal(peak, 0.125);
});

test("the microphone is measured but not heard, and takes its three switches", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const master = audio.bus("master").addTap();
        const microphone = await audio.openMicrophone({
            cancelEcho: false,
            suppressNoise: false,
            controlGain: false,
        });
        const [track] = microphone.stream.getTracks();
        const { echoCancellation, noiseSuppression, autoGainControl } = track.getSettings();
        await kit.until(() => microphone.tap.levels.rms > 0.34);
        const bins = microphone.tap.readSpectrum();
        const hz = (bins.indexOf(Math.max(...bins)) * 48000) / 2048;
        const heard = master.levels.maxPeak;
        microphone.setMuted(true);
        await kit.until(() => microphone.tap.levels.peak === 0);
        await audio.close();
        return { hz, rest: [echoCancellation, noiseSuppression, autoGainControl, heard, track.readyState] };
    });
    assertNear(result.hz, 1000, 24);
    assert.deepEqual(result.rest, [false, false, false, 0, "ended"]);
});

test("the output moves to a listed device and back, and an unknown one is refused", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const context = audio.context;
        // Ids are given out once the microphone is allowed.
        await audio.openMicrophone();
        const { id } = (await audio.listDevices()).filter(({ id }) => id !== "default")[0];
        await audio.setDevice(id);
        const { code } = await kit.failure(() => audio.setDevice("unplugged"));
        const hasMoved = context.sinkId === id;
        await audio.setDevice(null);
        return [hasMoved, code, context.sinkId, await audio.play(kit.steady(audio, 0.5, 0.25))?.ended];
    });
    assert.deepEqual(result, [true, "device", "", "finished"]);
});

test("a refused microphone says so", async () => {
    const page = await (await startBrowser(FAKE, "--use-fake-ui-for-media-stream=deny")).newPage();
    await page.goto(`${site.url}/blank.html`);
    const { code, message } = await page.evaluate(() =>
        kit.failure(async () => (await bellcote.open()).openMicrophone()),
    );
    assert.equal(code, "device");
    assert.match(message, /refused/);
});
