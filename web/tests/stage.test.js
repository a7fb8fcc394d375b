// Plays that are sent early, engines that can have no sound, and surround engines on fewer speakers.
import assert from "node:assert/strict";
import { assertNear, startRig, toneFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig();
site.files.set("/tone.wav", toneFile(1));

test("whatever a task does straight after its plays sounds as it does when all is sent together", async () => {
    const differences = await run(async () => {
        const tasks = {
            gain: (audio) => audio.play("noise").setGain(0.25),
            rateAndPan: (audio) => [audio.play("noise")].map((voice) => [voice.setRate(2), voice.setPan(-1)]),
            follow: (audio) => audio.play("noise").follow({ position: { x: 9, y: 0, z: -3 } }),
            positions: (audio) => audio.setPositions([audio.play("noise")], [[-4, 0, 0]]),
            listener: (audio) => [
                audio.play("noise", { position: [1, 0, 0] }),
                audio.setListener({ position: [9, 0, 0] }),
            ],
            seek: (audio) => audio.play("noise").seek(0.02),
            effect: (audio) => audio.play("noise").addEffect({ type: "lowpass", frequencyHz: 500 }),
            pause: (audio) => [audio.play("noise", { gain: 0.1 }), audio.play("noise").pause()],
            tree: (audio) => audio.play("tree").setDial("level", 0.5),
            step: (audio) => audio.play("steps").setDial("ground", "grass"),
            dial: (audio) => [audio.dials.set("level", 0.25, 0), audio.play("tree")],
            many: (audio) =>
                Array.from({ length: 20 }, (_, i) => audio.play("noise", { gain: 0.05, rate: 1 + i / 20 })),
        };
        const samples = Float32Array.from({ length: 4800 }, (_, i) => 0.25 + 0.2 * Math.sin(i * i));
        async function prepare(options) {
            const audio = await bellcote.open({ ...options, limiter: "off" });
            const clip = audio.clips.fromPcm({ samples, sampleRate: 48000 }, { name: "noise" });
            audio.dials.declare("level", { value: 1 });
            const gain = {
                dial: "level",
                curve: [
                    [0, 0],
                    [1, 1],
                ],
            };
            audio.cues.declare("tree", {
                sound: {
                    layers: [
                        { clip, gain },
                        { clip, rate: 2 },
                    ],
                },
            });
            audio.dials.declare("ground", { states: ["stone", "grass"] });
            const grass = { when: "grass", clip, rate: 1.5 };
            const first = { switch: [{ when: "stone", clip }, grass], dial: "ground" };
            audio.cues.declare("steps", { sound: { sequence: [first, { clip, gain: 0.1 }], step: true } });
            audio.setListener({});
            await audio.flush();
            return audio;
        }
        // From its first sample on. A listener's glide is as long as the game's last frame, so it must not be heard.
        const soundOf = (output) => output.slice(output.findIndex(Boolean)).slice(0, 2000);
        async function playLive(task) {
            const audio = await prepare();
            const output = await kit.record(await audio.node);
            await kit.hear(audio, 0.05);
            const turns = kit.countMessages("turn");
            const startMs = performance.now();
            task(audio);
            const [wasQuick, wasSent] = [performance.now() - startMs < 5, turns.count > 0];
            await kit.until(() => soundOf(output).length === 2000);
            await audio.close();
            // The first run is slow, and a busy machine may come between two calls.
            return wasQuick ? wasSent && soundOf(output) : playLive(task);
        }
        const differences = {};
        for (const [name, task] of Object.entries(tasks)) {
            const offline = await prepare({ offline: true });
            offline.render(1280);
            task(offline);
            offline.update(0);
            const expected = soundOf(offline.render(4800).filter((_, i) => i % 2 === 0));
            const heard = await playLive(task);
            differences[name] = heard
                ? Math.max(...expected.map((sample, i) => Math.abs(sample - heard[i])))
                : "unsent";
        }
        return differences;
    });
    assert.deepEqual(
        Object.entries(differences).filter(([, difference]) => difference !== 0),
        [],
    );
});

test("500 plays in a task take a few messages, and no event fires and no clock moves inside them", async () => {
    const { turnCount, rest } = await run(async () => {
        const audio = await bellcote.open();
        const clip = kit.steady(audio, 0.001);
        await kit.hear(audio, 0.1);
        let updateCount = 0;
        audio.on("update", () => updateCount++);
        const turns = kit.countMessages("turn");
        const { frame, time } = audio;
        for (let i = 0; i < 500; i++) audio.play(clip).setGain(0.5);
        const rest = [updateCount, audio.frame - frame, audio.time - time, audio.status.playingCount];
        return { turnCount: turns.count, rest };
    });
    assert.ok(turnCount > 0 && turnCount <= 48, `${turnCount}`);
    assert.deepEqual(rest, [0, 0, 0, 500]);
});

test("whatever a page lacks, its engine runs silently and says why", async () => {
    const faults = {
        "no Web Audio":
            "for (const name of Object.getOwnPropertyNames(window)) if (/Audio|Node$/.test(name) && name !== 'Node') delete window[name]",
        "no AudioWorklet": "delete window.AudioWorkletNode",
        "could not be made: too many": "window.AudioContext = function () { throw new Error('too many'); }",
        "AudioWorklet failed: blocked":
            "AudioWorklet.prototype.addModule = () => Promise.reject(new Error('blocked'))",
        "AudioWorklet failed: no node":
            "window.AudioWorkletNode = function () { throw new Error('no node'); }",
    };
    for (const [reason, fault] of Object.entries(faults)) {
        const [messages, ...rest] = await run(async (fault) => {
            eval(fault);
            const audio = await bellcote.open();
            const messages = [audio.status.lastError?.message, audio.deviceError?.message];
            audio.on("error", ({ message }) => messages.push(message));
            const tap = audio.bus("master").addTap();
            const voice = audio.play(kit.steady(audio, 0.5, 0.1));
            const rest = [
                audio.status.deviceState,
                voice.explain().reason,
                await voice.ended,
                tap.levels.maxPeak,
            ];
            messages.push((await kit.failure(() => audio.setDevice(null))).message);
            await audio.setSuspended(true);
            rest.push(audio.status.deviceState);
            await audio.close();
            return [messages, ...rest];
        }, fault);
        assert.deepEqual(
            messages.map((message) => message.includes(reason)),
            [true, true, true, true],
            reason,
        );
        assert.deepEqual(rest, ["missing", "no_device", "finished", 0.5, "suspended"]);
    }
});

test("a surround engine folds down for a borrowed context's speakers, through any destination", async () => {
    const frames = await run(async () => {
        const cases = [
            [2, (context) => context.destination],
            [2, (context) => new GainNode(context)],
            [1, (context) => new GainNode(context)],
            [6, (context) => new GainNode(context)],
            [8, (context) => new GainNode(context, { channelCount: 2, channelCountMode: "explicit" })],
        ];
        const frames = [];
        for (const [speakerCount, makeDestination] of cases) {
            const context = new OfflineAudioContext(speakerCount, 4800, 48000);
            const destination = makeDestination(context);
            if (destination !== context.destination) destination.connect(context.destination);
            const audio = await bellcote.open({ context, destination, channelCount: 8 });
            audio.play(kit.steady(audio));
            await audio.flush();
            const buffer = await context.startRendering();
            frames.push(Array.from({ length: speakerCount }, (_, c) => buffer.getChannelData(c)[4000]));
        }
        return frames;
    });
    const side = 0.5 * Math.SQRT1_2;
    const expected = [
        [side, side],
        [side, side],
        [0.5],
        [0, 0, 0.5, 0, 0, 0],
        [side, side, 0, 0, 0, 0, 0, 0],
    ].flat();
    assert.equal(frames.flat().length, expected.length);
    frames.flat().forEach((sample, i) => assertNear(sample, expected[i], 1e-6));
});

test("a surround engine follows its speakers when the device changes", async () => {
    const counts = await run(async () => {
        // A browser with no sound card has only stereo devices.
        const device = { maxChannelCount: 8, channelCount: 2 };
        for (const name of Object.keys(device))
            Object.defineProperty(AudioDestinationNode.prototype, name, {
                get: () => device[name],
                set(count) {
                    device[name] = count;
                },
            });
        const audio = await bellcote.open({ channelCount: 8 });
        const output = await kit.record(await audio.node);
        audio.play(kit.steady(audio), { loop: true });
        const counts = [];
        for (const count of [8, 2, 6]) {
            device.maxChannelCount = count;
            audio.context.dispatchEvent(new Event("sinkchange"));
            await kit.hear(audio, 0.2);
            counts.push([device.channelCount, Number(output.at(-1).toFixed(4))]);
        }
        return counts;
    });
    assert.deepEqual(counts, [
        [8, 0],
        [2, 0.3536],
        [6, 0],
    ]);
});

test("stopVoices ends a node's voice, unless that is permanent, and leaves an outlet open", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const { node } = await audio.divertBus("sfx");
        const voices = [
            await audio.playNode(node, { bus: "ui", permanent: true }),
            await audio.playNode(node, { bus: "ui" }),
        ];
        audio.bus("master").stopVoices();
        await voices[1].ended;
        const tap = audio.bus("master").addTap();
        audio.play(kit.steady(audio), { loop: true });
        await kit.hear(audio, 0.3);
        return [voices[0].isAlive, tap.levels.peak];
    });
    assert.deepEqual(result, [true, 0.5]);
});
