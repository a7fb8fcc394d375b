// Whatever a call is given, it works or fails with a BellcoteError.
import assert from "node:assert/strict";
import { startRig, toneFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream");
site.files.set("/tone.wav", toneFile(1));

test("no method or setter lets any other error through, whatever it is given", async () => {
    const { faults, callCount } = await run(async () => {
        const audio = await bellcote.open({ autoUpdate: false });
        audio.on("error", () => undefined);
        await audio.unlock();
        const clip = kit.steady(audio);
        const things = [
            ...[audio, audio.clips, audio.cues, audio.buses, audio.snapshots, audio.music, audio.dials],
            ...[audio.regions, audio.footsteps, audio.entities, audio.clips.createPushQueue()],
            ...[
                audio.play(clip, { loop: true }),
                audio.bus("ui").addTap(),
                audio.bus("ui").addEffect({ type: "lowpass" }),
            ],
            ...[audio.buses.create("spare"), audio.playMedia("tone.wav"), await audio.openMicrophone()],
            ...[await audio.loadBank({ version: 1 }), kit.steady(audio)],
        ];
        const junk = [undefined, null, 2, -1e30, "http://", true, {}, [null], { matrixWorld: 1 }, 1n];
        // These take nothing and end their object, or are not public.
        const skipped = /^(constructor|close|remove|release|unload|stop|fadeOut)$/;
        const faults = new Set();
        let callCount = 0;
        for (const thing of things)
            for (
                let kind = Object.getPrototypeOf(thing);
                kind !== Object.prototype;
                kind = Object.getPrototypeOf(kind)
            )
                for (const [name, { value, set }] of Object.entries(Object.getOwnPropertyDescriptors(kind))) {
                    const method = value ?? set;
                    if (!method || skipped.test(name) || name === "setSuspended") continue;
                    for (const values of [
                        ...junk.map((one) => [one, one, one]),
                        ...junk.map((one) => ["tone.wav", one, one]),
                        ...junk.map((one) => [clip, one]),
                    ])
                        try {
                            callCount++;
                            await method.apply(thing, values);
                        } catch (error) {
                            if (!(error instanceof bellcote.BellcoteError))
                                faults.add(`${things.indexOf(thing)} ${name}: ${error}`);
                        }
                }
        return { faults: [...faults], callCount };
    });
    assert.deepEqual(faults, []);
    assert.ok(callCount > 4000, `${callCount}`);
});

test("a value of the wrong type is refused by name, also where JavaScript reads it", async () => {
    const outcomes = await run(async () => {
        const audio = await bellcote.open();
        const any = (value) => value;
        const { open, serve, renderScene } = bellcote;
        const { music, clips, cues } = audio;
        const bus = audio.bus("ui");
        const bank = await audio.loadBank({ version: 1 });
        const calls = [
            ["options", () => open(any(2))],
            ["context", () => open({ context: any({}) })],
            ["autoUpdate", () => open({ autoUpdate: any("no") })],
            ["offline", () => open({ offline: any(1) })],
            ["port", () => open({ port: any({}) })],
            ["serve", () => open({ port: new MessageChannel().port1, pauseInBackground: true })],
            [
                "channelCount",
                () => clips.fromPcm({ samples: new Float32Array(4), sampleRate: 48000, channelCount: 0 }),
            ],
            ["audioSession", () => open({ audioSession: any("loud") })],
            ["destination", () => open({ destination: audio.context.destination })],
            ["pauseInBackground", () => serve({ pauseInBackground: any("yes") })],
            ["onProblem", () => renderScene({}, { onProblem: any(1) })],
            ["options", () => audio.load("tone.wav", any("stream"))],
            ["sources", () => clips.loadAll(any("tone.wav"))],
            ["folder", () => clips.openPack(any(undefined))],
            ["frameCount", () => clips.decode("tone.wav", { frameCount: any("1") })],
            ["JSON", () => audio.loadBank(any(2))],
            ["JSON", () => bank.reload(any(0))],
            ["options", () => music.play("theme", any(2))],
            ["track", () => music.play(any(2))],
            ["gian", () => music.play("theme.ogg", any({ gian: 1 }))],
            ["route", () => music.play("theme.ogg", { route: any("fast") })],
            ["options", () => music.playStinger("theme", any(2))],
            ["name", () => music.channel(any(2))],
            ["loop", () => audio.playMedia("theme.ogg", { loop: any("no") })],
            ["url", () => audio.playMedia(any(undefined))],
            ["gain", () => audio.playMedia("theme.ogg", { gain: any("1") })],
            ["cues", () => cues.declareAll(any(2))],
            ["options", () => cues.loadTakes(any(2))],
            ["regions", () => audio.regions.declareAll(any(true))],
            ["components", () => audio.entities.load(1, any(2))],
            ["finder", () => audio.footsteps.setFinder(any("grass"))],
            ["changes", () => bus.addTap().configure(any(2))],
            ["changes", () => bus.addEffect({ type: "lowpass" }).configure(any(2))],
            ["followed", () => audio.follow(any(undefined))],
            ["suspended", () => audio.setSuspended(any("no"))],
            ["kind", () => audio.listDevices(any("speakers"))],
            ["id", () => audio.setDevice(any(1))],
            ["suppressNoise", () => audio.openMicrophone({ suppressNoise: any("no") })],
            ["node", () => audio.playNode(any({}))],
        ];
        const outcomes = [];
        for (const [word, call] of calls) outcomes.push({ word, ...(await kit.failure(call)) });
        return outcomes;
    });
    assert.deepEqual(
        outcomes.filter(({ word, code, message }) => code !== "argument" || !message.includes(word)),
        [],
    );
});

test("the last error is the game's own, never one of waiting or of a question", async () => {
    const codes = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        await audio.load("tone.wav", null);
        await audio.loadBank({ version: 1, cues: { a: { file: "tone.wav?2" } } });
        await audio.cues.declareFile("b", "tone.wav?3");
        audio.setListener(null);
        const answers = [audio.voice("nobody"), audio.listener, audio.status.lastError];
        await kit.failure(() => audio.bus("sfz"));
        await audio.cues.declareFile("c", "tone.wav?4");
        return [...answers, audio.status.lastError?.message.includes("sfz")];
    });
    assert.deepEqual(codes, [null, null, null, true]);
});
