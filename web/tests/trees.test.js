// Cues that are trees, and dials for each voice.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertNear, COMMAND, startRig, tempFolder, wavFile } from "./rig.js";
import { execute, test } from "./runner.js";

const { site, run } = await startRig();
const FILES = {
    "intro.wav": wavFile(1000, () => 4096),
    "loop.wav": wavFile(6000, () => 8192),
    "tail.wav": wavFile(2000, () => 2048),
    "long.wav": wavFile(96000, () => 12288),
    "saw.wav": wavFile(30000, (frame) => (frame % 100) * 200 - 10000, 1, 44100),
};
for (const [name, file] of Object.entries(FILES)) site.files.set(`/${name}`, file);

test("layers keep their delays and gains to the sample, and end as one voice", async () => {
    const { runs, ends, count } = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const intro = await audio.load("intro.wav");
        await audio.load("tail.wav", { name: "tail" });
        const layers = [{ clip: intro }, { clip: "tail", delaySeconds: 0.05, gain: 0.5, count: 2 }];
        audio.cues.declare("shot", { sound: { layers } });
        const voice = audio.play("shot");
        const [ended, count] = [voice?.ended, audio.voices.length];
        return { runs: kit.levels(audio, 0.4), ends: await ended, count };
    });
    assert.deepEqual(runs.slice(0, 3), [
        [0.125, 1000],
        [0, 1400],
        [0.03125, 4000],
    ]);
    assert.deepEqual([runs.length, ends, count], [4, "finished", 1]);
});

test("a random follows its weights, and a range is drawn at each play", async () => {
    const levels = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const [high, low] = [kit.steady(audio, 0.5, 0.01), kit.steady(audio, -0.5, 0.01)];
        const random = [{ clip: high, weight: 3 }, { clip: low }];
        audio.cues.declare("shot", { sound: { random, gain: { random: [0.4, 0.6] } } });
        return Array.from({ length: 400 }, () => (audio.play("shot"), kit.levels(audio, 1 / 15)[0][0]));
    });
    assertNear(levels.filter((level) => level > 0).length, 300, 30);
    const gains = levels.map((level) => 2 * Math.abs(level));
    assertNear(Math.min(...gains), 0.405, 0.005);
    assertNear(Math.max(...gains), 0.595, 0.005);
});

test("a release lets a loop finish its pass, and the tail follows with no gap", async () => {
    const [now, later, afterwards] = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const [intro, loop, tail] = await Promise.all(
            ["intro", "loop", "tail"].map((name) => audio.load(`${name}.wav`)),
        );
        const sequence = [{ clip: intro }, { clip: loop, loop: true }, { clip: tail }];
        audio.cues.declare("gun", { sound: { sequence } });
        const first = audio.play("gun");
        const now = kit.levels(audio, 0.2);
        first?.release();
        kit.levels(audio, 0.4, now);
        audio.play("gun")?.releaseAt(audio.frame + 20000);
        const later = kit.levels(audio, 0.8);
        return [now, later, [first?.release(), first?.setDial("x", 1), first?.getDial("x")]];
    });
    const passes = (count) => [
        [0.125, 1000],
        [0.25, 6000 * count],
        [0.0625, 2000],
    ];
    assert.deepEqual(now.slice(0, -1), passes(2));
    assert.deepEqual(later.slice(0, -1), passes(4));
    assert.deepEqual(afterwards, [false, false, null]);
});

test("each voice and entity has its own dials, over the global ones", async () => {
    const heard = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        audio.dials.declare("rpm", { value: 1000 });
        const curve = [
            [0, 0],
            [8000, 1],
        ];
        audio.cues.declare("car", {
            sound: { clip: kit.steady(audio), loop: true, gain: { dial: "rpm", curve } },
        });
        const [left, right] = [{ pan: -1, dials: { rpm: 4000 } }, { pan: 1 }].map((options) =>
            audio.play("car", options),
        );
        const hear = () => (kit.mix(audio), kit.mix(audio), [...kit.mix(audio), left?.getDial("rpm")]);
        const heard = [hear()];
        audio.dials.set("rpm", 2000);
        left?.setDial("rpm", 8000, 0.05);
        heard.push(hear());
        left?.clearDial("rpm");
        heard.push(hear());
        for (const voice of [left, right]) voice?.stop();
        for (const rpm of [6000, 800]) {
            audio.entities.attach(1, { cue: "car", spatial: false, playing: true, play: { dials: { rpm } } });
            heard.push(hear()[0]);
        }
        return heard;
    });
    assert.deepEqual(heard, [[0.25, 0.0625, 4000], [0.5, 0.125, 8000], [0.125, 0.125, 2000], 0.375, 0.05]);
});

test("a switch goes by a state, of the dial or of the voice", async () => {
    const heard = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const states = ["stone", "grass", "snow"];
        audio.dials.declare("surface", { states, state: "grass" });
        const children = states.map((when, i) => ({
            when,
            clip: kit.steady(audio, (i + 1) / 10),
            loop: true,
        }));
        audio.cues.declare("roll", { sound: { dial: "surface", switch: children, crossfadeSeconds: 0.02 } });
        const hear = () => (kit.mix(audio), kit.mix(audio), kit.mix(audio)[0]);
        const voice = audio.play("roll");
        const heard = [hear()];
        audio.dials.set("surface", "stone");
        heard.push(hear());
        voice?.setDial("surface", "snow");
        heard.push(hear());
        voice?.stop();
        audio.play("roll", { dials: { surface: "grass", unset: undefined } });
        return [...heard, hear()];
    });
    assert.deepEqual(heard, [0.2, 0.1, 0.3, 0.2]);
});

test("curves have their shapes, and move sends and effects", async () => {
    const heard = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const clip = kit.steady(audio, 0.25);
        audio.dials.declare("x", { value: 0.25 });
        audio.dials.declare("swell", { source: "envelope", attackSeconds: 0.01, sustain: 0.5 });
        const rise = (shape, own, dial = "x") => ({
            dial,
            shape,
            curve: [
                [0, 0, own],
                [1, 1],
            ],
        });
        return [
            { gain: rise("equal_power") },
            { gain: rise("equal_power", "smooth") },
            { gain: rise("linear", undefined, "swell") },
            { sends: [{ to: "music" }, { to: "ui", gain: rise() }] },
            { effects: [{ type: "gain" }, { type: "gain", gain: rise() }] },
            { effects: [{ type: "lowshelf", frequencyHz: { random: [500, 900] }, gainDb: rise() }] },
        ].map((settings) => {
            audio.cues.declare("hum", { sound: { clip, loop: true, ...settings } });
            const voice = audio.play("hum");
            const level = (kit.mix(audio), kit.mix(audio), kit.mix(audio)[0]);
            voice?.stop();
            kit.levels(audio, 1);
            return 4 * level;
        });
    });
    const expected = [Math.sin(Math.PI / 8), 3 / 16 - 2 / 64, 0.5, 2.25, 0.25, 10 ** (0.25 / 20)];
    expected.forEach((level, i) => assertNear(heard[i], level, 5e-4));
});

test("a wrong tree is refused by its place, and the old cue stays", async () => {
    const { failures, level } = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const clip = kit.steady(audio);
        audio.dials.declare("surface", { states: ["grass"] });
        audio.cues.declare("x", { sound: { clip } });
        const nest = (depth, wrap) => Array.from({ length: depth }).reduce(wrap, { clip });
        audio.cues.declare("deepest", { sound: nest(31, (node) => ({ layers: [node] })) });
        const ring = { layers: [] };
        ring.layers.push(ring, ring);
        const calls = [
            ring,
            nest(100_000, (node) => ({ scatter: node })),
            nest(31, (node) => ({ random: [node, node] })),
            { layers: [{ clip }, { clip, delay: 1 }] },
            { layers: [{ clip, gain: "loud" }] },
            { scatter: { file: "a.wav" } },
            { clip, cue: "y" },
            { clip, nodes: [] },
            { sequence: { clip } },
            { sequence: [null] },
            { clip, gain: [0.4, 0.6] },
            { clip, gain: { random: [1] } },
            { clip, gain: { random: [0, undefined] } },
            { clip, rate: { dial: "x", curve: [[0, 1, "round"]] } },
            { clip, effects: [{ type: "lowpass", frequency: { random: [100, 200] } }] },
            { layers: [{ clip, gain: { random: [2, 1] } }] },
            { cue: "x" },
        ].map((sound) => () => audio.cues.declare("x", { sound }));
        calls.push(
            () => audio.play("x", { dials: { surface: true } }),
            () => audio.play("x", { dials: { surface: "gras" } }),
            () => audio.play("x", { dials: [] }),
        );
        const failures = [];
        for (const call of calls) failures.push(await kit.failure(call));
        audio.play("x");
        return { failures, level: kit.mix(audio)[0] };
    });
    const expected = [
        /^limit: the tree is too deep: the limit is 32 /,
        /^limit: the tree is too deep/,
        /^limit: the tree is too large: the limit is 262144 /,
        /no option "delay" in sound.layers\[1\].*"delaySeconds"/,
        /sound.layers\[0\].gain is "loud", but must be a number/,
        /sound.scatter does not say what to play.*clips.request/,
        /sound has both clip and cue/,
        /no option "nodes" in sound/,
        /sound.sequence is an object, but must be an array/,
        /sound.sequence\[0\] is null, but must be an object/,
        /sound.gain is an array, but must be a number, {random} or {dial, curve}/,
        /sound.gain.random must be \[low, high\]/,
        /sound.gain.high is null/,
        /sound.rate.curve\[0\].shape cannot be "round".*equal_power/,
        /no option "frequency" in sound.effects\[0\].*"frequencyHz"/,
        /sound.layers\[0\]: gain: a random range runs from 2 down to 1/,
        /"x".*(cycle|itself)/,
        /the dial "surface" is true, but must be a number or string/,
        /^not_found: .*"gras".*"grass"/,
        /dials is an array, but must be an object/,
    ];
    failures.forEach(({ code, message, hint }, i) =>
        assert.match(`${code}: ${message} ${hint}`, expected[i]),
    );
    assert.equal(level, 0.5);
});

test("a bank's tree has files and streams, and its loop follows a reload", async () => {
    const { runs, before, after, isAlive } = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const sequence = [{ file: "intro.wav" }, { file: "long.wav", stream: true }, { file: "tail.wav" }];
        const bankWith = (gain) => ({
            version: 1,
            cues: { story: { sound: { sequence } }, hum: { sound: { file: "loop.wav", loop: true, gain } } },
        });
        const bank = await audio.loadBank(bankWith(1));
        const story = audio.play("story");
        const runs = [];
        while (story?.isAlive) {
            await audio.flush();
            kit.levels(audio, 1 / 15, runs);
        }
        const hum = audio.play("hum");
        const [before] = kit.mix(audio);
        await bank.reload(bankWith(0.5));
        kit.mix(audio);
        return { runs, before, after: kit.mix(audio)[0], isAlive: hum?.isAlive };
    });
    assert.deepEqual(
        runs.filter(([level]) => level),
        [
            [0.125, 1000],
            [0.375, 96000],
            [0.0625, 2000],
        ],
    );
    assert.deepEqual([before, after, isAlive], [0.25, 0.125, true]);
});

test("in the worklet, a tree with a stream keeps its timing through a stall of the page", async () => {
    const runs = await run(async () => {
        const context = new AudioContext({ sampleRate: 48000 });
        const destination = new GainNode(context);
        const audio = await bellcote.open({ context, destination });
        const samples = await kit.record(destination);
        const [intro, loop] = [await audio.load("intro.wav"), await audio.load("loop.wav")];
        const long = await audio.load("long.wav", { stream: true });
        const sequence = [{ clip: loop, count: 4 }, { clip: intro }, { clip: long, endSeconds: 0.5 }];
        audio.cues.declare("story", { sound: { sequence } });
        await audio.unlock();
        const ended = audio.play("story")?.ended;
        await kit.until(() => samples.some((sample) => sample));
        for (const end = performance.now() + 700; performance.now() < end;);
        await ended;
        await kit.until(() => samples.at(-1) === 0);
        return [0.25, 0.125, 0.375].map((level) => samples.filter((sample) => sample === level).length);
    });
    assert.deepEqual(runs, [24000, 1000, 24000]);
});

const SCENE = {
    version: 1,
    seconds: 2,
    clips: { saw: { file: "saw.wav" } },
    buses: { world: { parent: "sfx", effects: [{ type: "delay", wet: 0.3, dry: 1 }] }, hall: {} },
    dials: { rpm: { value: 800, ease: 0.1 }, wobble: { source: "lfo", frequency: 5 } },
    cues: {
        engine: {
            bus: "world",
            sound: {
                clip: "saw",
                loop: true,
                rate: {
                    dial: "rpm",
                    curve: [
                        [800, 1],
                        [4000, 2],
                    ],
                },
                lowpass: {
                    dial: "wobble",
                    curve: [
                        [-1, 500],
                        [1, 4000],
                    ],
                    shape: "geometric",
                },
                sends: [{ to: "hall", gain: { random: [0.1, 0.3] } }],
            },
        },
        gun: {
            bus: "world",
            sound: {
                sequence: [
                    { file: "intro.wav" },
                    { random: [{ clip: "saw", end: 0.05, weight: 3 }, { file: "tail.wav" }], loop: true },
                    { file: "saw.wav", stream: true, fade_out: 0.2 },
                ],
            },
        },
        birds: {
            sound: {
                scatter: { clip: "saw", end: 0.1, detune: { random: [0, 1200] } },
                interval: { random: [0.05, 0.2] },
                distance: { random: [2, 8] },
            },
        },
    },
    timeline: [
        { at: 0, play: "engine", key: "car", dials: { rpm: 2400 }, position: [2, 0, -1] },
        { at: 0, play: "engine", gain: 0.3 },
        { at: 0, play: "birds" },
        { at: 0.1, play: "gun", key: "gun" },
        { at: 0.3, set: "car", dials: { rpm: 3600 } },
        { at: 0.5, set_bus: "world", paused: true },
        { at: 0.7, set_bus: "world", paused: false, rate: 0.5 },
        { at: 1, release: "gun" },
    ],
};

test("a scene of trees and dials, on a bus that pauses and slows, has the native bits", async () => {
    const folder = tempFolder();
    for (const [name, file] of Object.entries({ ...FILES, "scene.json": JSON.stringify(SCENE) }))
        writeFileSync(join(folder, name), file);
    execute(COMMAND, ["render", "scene.json", "-o", "out.wav"], folder);
    const file = readFileSync(join(folder, "out.wav"));
    const samples = file.subarray(file.indexOf("data") + 8).subarray(0, 8 * 48000 * SCENE.seconds);
    assert.ok(new Set(samples).size === 256);
    for (const hasSimd of [true, false]) {
        const hash = await run(
            async ({ scene, hasSimd }) => {
                WebAssembly.validate = () => hasSimd;
                return kit.hash((await bellcote.renderScene(scene)).samples);
            },
            { scene: SCENE, hasSimd },
        );
        assert.equal(hash, createHash("sha256").update(samples).digest("hex"));
    }
});
