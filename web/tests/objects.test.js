// Assigning to the API's objects, and following the game's. An offline engine needs no browser for these.
import assert from "node:assert/strict";
import { open } from "../dist/node.js";
import { mix, steady } from "./kit.js";
import { assertNear } from "./rig.js";
import { test } from "./runner.js";

// A function that is made so is not strict, like a plain script.
const assign = new Function("object", "name", "value", "object[name] = value;");

test("assigning a setting is heard, and reads back", async () => {
    for (const [find, name, value, level] of [
        [(audio) => audio, "muted", true, 0],
        [(audio) => audio, "volume", 0.5, 0.25],
        [(audio) => audio, "sfxVolume", 0.5, 0.25],
        [(audio) => audio.bus("sfx"), "volume", 0.25, 0.125],
        [(audio) => audio.bus("sfx"), "userVolume", 0.25, 0.125],
        [(audio) => audio.bus("sfx"), "muted", true, 0],
        [(audio) => audio.bus("sfx"), "paused", true, 0],
        [(audio) => audio.voices[0], "gain", 0.25, 0.125],
    ]) {
        const audio = await open({ offline: true });
        audio.play(steady(audio), { loop: true });
        assert.deepEqual(mix(audio), [0.5, 0.5]);
        assign(find(audio), name, value);
        assert.deepEqual([find(audio)[name], ...mix(audio)], [value, level, level], name);
        assert.throws(() => assign(find(audio), name, "loud"), { code: "argument" });
    }
});

test("every other assignment to every object works, or throws and names a call", async () => {
    const audio = await open({ offline: true });
    const voice = audio.play(steady(audio), { loop: true });
    const bus = audio.bus("sfx");
    const sections = Object.values(audio).filter((part) => part !== audio.core);
    const objects = [
        ...[audio, voice, bus, ...sections, audio.music.channel("other"), audio.clips.createPushQueue()],
        ...[
            voice.info.clip,
            bus.addTap(),
            bus.addEffect({ type: "lowpass" }),
            audio.snapshots.create({ name: "a" }),
        ],
        await audio.loadBank({ version: 1 }),
    ];
    assert.ok(sections.length >= 10);
    for (const object of objects) {
        const names = ["volume", "onended", ...Object.keys(object)];
        for (let owner = object; (owner = Object.getPrototypeOf(owner));)
            for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(owner)))
                if (get && name !== "__proto__") names.push(name);
        for (const name of names.filter((one) => one !== "core" && one !== "serial"))
            assert.throws(() => assign(object, name, Symbol()), { code: "argument" }, name);
    }
    assert.throws(() => assign(voice, "volume", 0.5), /"volume" cannot be assigned: call setGain\(\)/);
    assert.throws(() => assign(voice, "position", [1, 0, 0]), /call setPosition\(\)/);
    assert.throws(() => assign(bus, "effects", []), /call setEffects\(\)/);
    assert.throws(() => assign(audio.dials, "rpm", 3000), /its calls are .*set\(\)/);
    assert.throws(() => assign(audio.music, "volume", 0.5), /setVolume\(\).* on a bus/);
    assert.throws(() => assign(voice, "onended", null), /engine's on\(\)/);
    assign(audio, "play", () => "a test's spy");
    assert.equal(audio.play("jump"), "a test's spy");
});

const at = (x, y, z) => ({ matrixWorld: { elements: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1] } });

test("a mesh's cone points along its +Z, a camera's along its -Z, and a point leaves the cone alone", async () => {
    const audio = await open({ offline: true });
    const profile = { coneInnerDegrees: 90, coneOuterDegrees: 180, coneOuterGain: 0 };
    const isHeard = (target, direction) => {
        const voice = audio.play(steady(audio), {
            loop: true,
            profile,
            source: { direction },
            panning: "equal_power",
        });
        voice.follow(target);
        const [level] = mix(audio);
        voice.stop(0);
        return level > 0.3 ? true : level === 0 ? false : level;
    };
    assert.equal(isHeard(at(0, 0, -1)), true);
    assert.equal(isHeard(at(0, 0, 1)), false);
    assert.equal(isHeard({ ...at(0, 0, 1), isCamera: true }), true);
    assert.equal(isHeard([0, 0, 1], [0, 0, 1]), false);
});

const FRAME_SECONDS = 1 / 150;

/** The pitch, as a ratio, in each frame of a second in which a voice or the listener is at `placeAt` its time. */
async function pitches(who, placeAt, onFrame) {
    const audio = await open({ offline: true });
    const samples = Float32Array.from({ length: 48000 }, (_, i) => Math.sin((i * Math.PI) / 24));
    const profile = { dopplerFactor: 1, speedOfSound: 340 };
    const play = { loop: true, position: [0, 0, 0], profile, panning: "equal_power" };
    const voice = audio.play(audio.clips.fromPcm({ samples, sampleRate: 48000 }), play);
    const mesh = at(0, 0, placeAt(0));
    const follower = who === "voice" ? voice : audio;
    follower.follow(mesh);
    return Array.from({ length: 150 }, (_, frame) => {
        mesh.matrixWorld.elements[14] = placeAt((frame + 1) * FRAME_SECONDS);
        onFrame?.(frame, follower);
        audio.update(FRAME_SECONDS);
        const left = audio.render(320).filter((_, i) => i % 2 === 0);
        const rises = [...left.keys()].flatMap((i) =>
            left[i] < 0 && left[i + 1] >= 0 ? i + left[i] / (left[i] - left[i + 1]) : [],
        );
        return (48 * (rises.length - 1)) / (rises.at(-1) - rises[0]);
    });
}

const assertAll = (ratios, expected, tolerance = 0.001) =>
    ratios.forEach((ratio) => assertNear(ratio, expected, tolerance));

test("a voice and the listener get Doppler from how they are seen to move", async () => {
    const nearing = (seconds) => 60 - 34 * seconds;
    assertAll((await pitches("voice", nearing)).slice(30), 340 / (340 - 34));
    assertAll((await pitches("listener", nearing)).slice(30), (340 + 34) / 340);
    // The game's ticks are fewer than the frames, and out of step with them.
    const ticking = (seconds) => nearing(Math.floor(seconds * 60) / 60);
    assertAll((await pitches("voice", ticking)).slice(50), 340 / (340 - 34), 0.006);
});

test("a teleport does not chirp, and Doppler ends with the motion or the following", async () => {
    for (const who of ["voice", "listener"]) {
        assertAll(
            (await pitches(who, (seconds) => (seconds === 0 ? 0 : seconds < 0.5 ? 20 : 19))).slice(3),
            1,
        );
        const wrapping = await pitches(who, (seconds) => 60 - 34 * (seconds % 0.6));
        assertAll(wrapping.slice(30), wrapping[30]);
        assertAll((await pitches(who, (seconds) => 60 - 34 * Math.min(seconds, 0.5))).slice(100), 1);
        const left = await pitches(
            who,
            (seconds) => 60 - 34 * seconds,
            (frame, one) => frame === 75 && one.follow(null),
        );
        assertAll(left.slice(100), 1);
    }
});
