// What must hold in Chromium, Firefox and WebKit alike, with real autoplay policies and a real sound server.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { startEngines } from "./engines.js";
import { assertNear, toneFile, wavFile } from "./rig.js";

const { site, testEach } = await startEngines();
site.files.set("/tone.wav", toneFile(1));
site.files.set("/long.wav", toneFile(60));
const rampAt = (frame) => 1 + (frame % 30011);
site.files.set("/ramp.wav", wavFile(3 * 48000, rampAt));

const peakOf = (samples) => samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);

/** The peak of a tone, without the few samples that overshoot where a busy machine has made a gap. */
function levelOf(samples) {
    const sizes = samples.map(Math.abs).filter((size) => size > 0.01);
    return sizes.sort()[Math.floor(0.995 * sizes.length)];
}

let firstHash;
testEach(
    "an offline mix has the same bits as in the other engines, in the worklet and out of it",
    async ({ run }) => {
        const [own, borrowed] = await run(async () => {
            const play = async (audio) => {
                audio.setListener({});
                audio.bus("sfx").addEffect({ type: "reverb" });
                audio.play(await audio.load("/ramp.wav"), { rate: 1.37, position: [1, 0.5, -2] });
                audio.play(await audio.load("/tone.wav"), {
                    detuneCents: -250,
                    pan: -0.3,
                    fadeInSeconds: 0.1,
                });
                await audio.flush();
                return audio;
            };
            const own = (await play(await bellcote.open({ offline: true }))).render(9600);
            const context = new OfflineAudioContext(2, 9600, 48000);
            await play(await bellcote.open({ context, autoUpdate: false }));
            const buffer = await context.startRendering();
            const channels = [buffer.getChannelData(0), buffer.getChannelData(1)];
            return [[...own], [...own.map((_, i) => channels[i % 2][i >> 1])]];
        });
        assert.ok(peakOf(own) > 0.2);
        assert.deepEqual(borrowed, own);
        const hash = createHash("sha256").update(Float32Array.from(own)).digest("hex");
        assert.equal(hash, (firstHash ??= hash));
    },
);

testEach(
    "nothing sounds before a click, and the click's own sound is heard with no further fetch",
    async ({ name, run, sound }) => {
        const stop = await sound.record();
        const headers = {
            "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
        };
        // Firefox has no context before the click, and so only its cache can hold the worklet.
        site.cacheControl = name === "firefox" ? "max-age=5" : "no-store";
        const fetched = () =>
            site.requests
                .splice(0)
                .map(({ path }) => path)
                .filter((path) => !/\.(ask|ico)$/.test(path));
        const result = await run(
            async () => {
                const audio = await bellcote.open();
                const clip = await audio.load("/tone.wav");
                const early = [audio.play(clip) === null, audio.lastDrop];
                await kit.sleep(300);
                early.push(audio.ready, audio.status.deviceState);
                await kit.ask("fetched");
                const reason = await kit.click(() => audio.play(clip)?.ended);
                return [
                    ...early,
                    reason,
                    audio.status.deviceState,
                    audio.context.sampleRate,
                    await kit.ask("fetched"),
                ];
            },
            null,
            { headers, calls: { fetched } },
        );
        site.cacheControl = "no-store";
        assert.deepEqual(result, [true, "locked", false, "closed", "finished", "running", 48000, []]);
        for (const channel of await stop()) assertNear(levelOf(channel), 0.5, 1e-3);
    },
);

testEach("a stream waits for the click, and then gives every sample of its file", async ({ run }) => {
    const [state, samples] = await run(async () => {
        const audio = await bellcote.open();
        const output = await kit.record(await audio.node);
        const voice = audio.play(await audio.load("/ramp.wav", { stream: true }));
        const { state } = voice.info;
        await kit.click();
        await voice.ended;
        await kit.until(() => output.at(-1) === 0);
        return [state, output.filter(Boolean).map((sample) => sample * 32768)];
    });
    assert.equal(state, "waiting");
    // Its ends are faded, and so is any gap that a busy machine makes. No frame is lost in one.
    assertNear(samples.length, 3 * 48000, 16);
    const first = samples.findIndex(
        (sample, i) => sample > 2000 && samples[i + 1] === sample + 1 && Number.isInteger(sample),
    );
    const offset = samples[first] - 1 - first;
    assert.ok(samples.filter((sample, i) => sample === rampAt(i + offset)).length > 0.9 * samples.length);
});

testEach(
    "a suspended engine says so and holds its clock through a click, and then goes on",
    async ({ run }) => {
        const result = await run(async () => {
            const audio = await bellcote.open();
            const states = [];
            audio.on("device_changed", () => states.push(audio.status.deviceState));
            await kit.click();
            await kit.hear(audio, 0.1);
            await audio.setSuspended(true);
            await kit.hear(audio, 0);
            const { frame } = audio;
            await kit.click();
            await kit.hear(audio, 0);
            const lost = audio.frame - frame;
            await kit.click(() => audio.setSuspended(false).catch(() => undefined));
            await kit.hear(audio, 0.1);
            return [lost, states[0], states[1], states.at(-1)];
        });
        assert.deepEqual(result, [0, "running", "suspended", "running"]);
    },
);

testEach("the centre of 7.1 reaches stereo speakers", async ({ run, sound }) => {
    const stop = await sound.record();
    await run(async () => {
        const audio = await bellcote.open({ channelCount: 8 });
        const clip = await audio.load("/tone.wav");
        await kit.click(() => audio.play(clip).ended);
    });
    for (const channel of await stop()) assertNear(levelOf(channel), 0.5 * Math.SQRT1_2, 1e-3);
});

testEach("an insecure page runs silently in real time, fires its events and says why", async ({ run }) => {
    const result = await run(
        async () => {
            const audio = await bellcote.open();
            const { deviceState } = audio.status;
            const told = new Promise((resolve) =>
                audio.on("device_changed", ({ error }) => resolve(error.message)),
            );
            await audio.loadBank({ version: 1, tracks: { theme: { file: "/long.wav", bpm: 480 } } });
            const beats = [];
            audio.on("beat", ({ beat }) => beats.push(beat));
            const clip = await audio.load("/tone.wav", { stream: true });
            const startMs = performance.now();
            audio.music.play("theme");
            const reason = await audio.play(clip).ended;
            const isOnTime = performance.now() - startMs > 980;
            await kit.until(() => beats.length > 4);
            const calls = [
                () => audio.context,
                () => audio.node,
                () => audio.openMicrophone(),
                () => audio.divertBus("sfx"),
            ];
            const refusals = await Promise.all(calls.map(kit.failure));
            const hints = new Set(refusals.map(({ code, hint }) => `${code}: ${hint}`));
            return [
                deviceState,
                await told,
                reason,
                isOnTime,
                audio.ready,
                await audio.listDevices(),
                ...hints,
            ];
        },
        null,
        { isInsecure: true },
    );
    const hint = "unsupported: Serve it over HTTPS or from localhost.";
    assert.deepEqual(result, [
        "missing",
        "an insecure page has no AudioWorklet",
        "finished",
        true,
        true,
        [],
        hint,
    ]);
});

testEach("a microphone that is missing or busy is refused with the reason", async ({ name, run }) => {
    // Firefox takes the speakers' monitor for a microphone, so there it is one in particular that is missing.
    const options = name === "firefox" ? { device: "unplugged" } : {};
    const [missing, busy] = await run(async (options) => {
        const audio = await bellcote.open();
        await kit.click();
        const missing = await kit.failure(() => audio.openMicrophone(options));
        // PulseAudio shares every device, so this stands in for a system that does not.
        MediaDevices.prototype.getUserMedia = () =>
            Promise.reject(new DOMException("in use", "NotReadableError"));
        return [missing, await kit.failure(() => audio.openMicrophone())];
    }, options);
    assert.match(`${missing.code}: ${missing.message}`, /^device: there is no (such )?microphone/);
    assert.match(`${busy.code}: ${busy.message} ${busy.hint}`, /^device: .*would not open.*other programs/);
});

testEach(
    "a microphone is measured, outlasts stopVoices, and may be unplugged",
    async ({ name, run, sound }) => {
        const unplug = await sound.plugMicrophone();
        const result = await run(
            async (noticesUnplugging) => {
                const audio = await bellcote.open();
                const lost = new Promise((resolve) =>
                    audio.on("microphone_changed", ({ error }) => resolve(error.code)),
                );
                await kit.click();
                const raw = { cancelEcho: false, suppressNoise: false, controlGain: false };
                const microphone = await audio.openMicrophone({ ...raw, bus: "ui" });
                const master = audio.bus("master").addTap();
                const hears = (tap) => kit.until(() => Math.abs(tap.levels.rms - Math.SQRT1_2 / 2) < 0.01);
                await hears(master);
                audio.bus("master").stopVoices();
                await kit.until(() => !microphone.voice.isAlive && master.levels.peak === 0);
                await hears(microphone.tap);
                const bins = microphone.tap.readSpectrum();
                await microphone.play();
                await hears(master);
                // Chromium goes on with the default input, which is then the speakers' monitor.
                await microphone.play({ gain: 0 });
                await kit.ask("unplug");
                await kit.until(() => !microphone.isOpen || microphone.tap.levels.peak === 0);
                if (!noticesUnplugging) microphone.stream.getTracks()[0].dispatchEvent(new Event("ended"));
                const rest = [
                    await lost,
                    microphone.isOpen,
                    await audio.play(kit.steady(audio, 0.5, 0.1)).ended,
                ];
                return { hz: (bins.indexOf(Math.max(...bins)) * 48000) / 2048, rest };
            },
            // The others learn of it from the kernel, and not from the sound server. Their tracks only fall silent.
            name === "firefox",
            { calls: { unplug } },
        );
        assertNear(result.hz, 1000, 24);
        assert.deepEqual(result.rest, ["device", false, "finished"]);
    },
);

testEach(
    "a play is heard while its task still runs, as it was steered straight after",
    async ({ name, run }) => {
        const { levels, isAtOnce } = await run(async () => {
            const audio = await bellcote.open();
            const output = await kit.record(await audio.node);
            const clip = kit.steady(audio, 0.5, 0.1);
            await kit.click();
            await kit.hear(audio, 0.1);
            for (;;) {
                output.length = 0;
                output.soundMs = undefined;
                const startMs = performance.now();
                const voice = audio.play(clip);
                voice.setGain(0.5);
                const wasQuick = performance.now() - startMs < 5;
                for (const endMs = Date.now() + 500; Date.now() < endMs;);
                const endMs = Date.now();
                await voice.ended;
                await kit.hear(audio, 0.05);
                // A busy machine may have come between the two calls.
                if (wasQuick) return { levels: [...new Set(output)], isAtOnce: output.soundMs < endMs };
            }
        });
        assert.equal(Math.max(...levels), 0.25);
        // WebKit passes every message through the page's thread.
        assert.ok(isAtOnce || name === "webkit");
    },
);
