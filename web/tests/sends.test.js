// Sends from a voice, the list of every voice, and a duck by its depth.
import assert from "node:assert/strict";
import { startRig } from "./rig.js";
import { test } from "./runner.js";

const { run } = await startRig();

test("a voice has its cue's sends and its play's, until they are replaced", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        audio.buses.create("hall");
        audio.cues.declare("hum", { takes: [kit.steady(audio)], sends: [{ to: "ui", gain: 0.25 }] });
        const voice = audio.cues.play("hum", { loop: true, sends: [{ to: "hall", preFader: true }] });
        const [sends, sent] = [voice?.sends, kit.mix(audio)[0]];
        voice?.setSends([]);
        return { sends, ratio: sent / kit.mix(audio)[0] };
    });
    assert.deepEqual(result, {
        sends: [
            { to: "hall", gain: 1, preFader: true },
            { to: "ui", gain: 0.25, preFader: false },
        ],
        ratio: 2.25,
    });
});

test("every voice is listed, with its cue and its key", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const clip = kit.steady(audio);
        audio.cues.declare("hum", { takes: [clip], bus: "ui" });
        audio.cues.play("hum", { loop: true, key: "fan", paused: true });
        for (let i = 0; i < 3000; i++) audio.play(clip, { loop: true, gain: 0 });
        kit.mix(audio);
        const menu = audio.bus("ui").voices.map(({ cue, key, info }) => [cue, key, info?.state]);
        return { count: audio.voices.length, menu, plain: [audio.voices[1].cue, audio.voices[1].key] };
    });
    assert.deepEqual(result, { count: 3001, menu: [["hum", "fan", "paused"]], plain: [null, null] });
});

test("a duck takes off its depth under a quiet sound", async () => {
    const ratio = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const clip = kit.steady(audio);
        audio.bus("music").addEffect({ type: "duck", sideChain: "voice", depthDb: 20, attackSeconds: 0 });
        audio.play(clip, { loop: true, bus: "music" });
        const [open] = kit.mix(audio);
        audio.play(clip, { loop: true, bus: "voice", gain: 0.005 });
        return kit.mix(audio)[0] / open;
    });
    assert.ok(Math.abs(ratio - 0.105) < 1e-3, `${ratio}`);
});
