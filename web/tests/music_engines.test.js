// Music in Chromium, Firefox and WebKit, with the autoplay policies that players have.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startEngines } from "./engines.js";
import { ROOT, wavFile } from "./rig.js";

const { site, testEach } = await startEngines();

// More of each element's route than there are spare elements.
const ROUTES = "graph element graph graph element element exact graph element graph exact element".split(" ");
// No two add up to a third.
const levelOf = (index) => (index + 12) / 64;
for (const index of ROUTES.keys())
    site.files.set(
        `/level-${index}.wav`,
        wavFile(48000 * 10, () => 32768 * levelOf(index)),
    );

testEach("one click is enough for any number of changes between any routes", async ({ run, sound }) => {
    const stop = await sound.record();
    const started = await run(async (routes) => {
        const audio = await bellcote.open();
        const { music } = audio;
        const started = [];
        audio.on("music_started", () => started.push(music.playing));
        for (const [index, route] of routes.entries()) {
            music.play(`/level-${index}.wav`, { route, crossfadeSeconds: 0.05 });
            if (index === 0) await kit.click();
            await kit.until(() => started.length > index);
            await kit.until(() => music.info.positionSeconds > 0.4);
        }
        await kit.hear(audio, 0.3);
        return started;
    }, ROUTES);
    assert.deepEqual(
        started,
        ROUTES.map((_, index) => `/level-${index}.wav`),
    );
    // Each level reaches the speakers for 20 ms, in its turn.
    const [samples] = await stop();
    let count = 0;
    for (let at = 0; at + 960 <= samples.length; at += 960)
        if (samples.subarray(at, at + 960).every((one) => Math.abs(one - levelOf(count)) < 1e-3)) count++;
    assert.equal(count, ROUTES.length);
});

site.files.set(
    "/ramp.wav",
    wavFile(48000 * 3, (frame) => 8192 + (frame >> 3)),
);

testEach("an element's track is heard from its very start", async ({ run }) => {
    const seconds = await run(async () => {
        const audio = await bellcote.open();
        await kit.click();
        const heard = await kit.record(await audio.node);
        audio.music.play("/ramp.wav", { route: "graph" });
        await kit.until(() => heard.at(-1) > 0.25);
        await kit.hear(audio, 0.1);
        // Past any ringing of the browser's resampler.
        const level = heard[heard.findIndex((sample) => sample > 0.2) + 100];
        return ((level * 32768 - 8192) * 8) / 48000;
    });
    assert.ok(seconds < 0.05, `it began at ${seconds} s`);
});

const FILES = "/tests/data/audio-files/";
const { files } = JSON.parse(readFileSync(join(ROOT, FILES, "manifest.json"), "utf8"));
const COMPRESSED =
    /^(gapless\/.*(?<!wav)|flac\/loop_tags.flac|opus\/loop_tags.opus|vorbis\/loop_start_end.ogg)$/;

// Runs in the page. Each file plays on two channels at once: by its URL, and as a track with a tempo and a loop of its
// own, which gives way on a beat to that URL. Gives how far the mix is from what the files' samples add up to,
// or null if the machine was too busy for a start to be sent in time.
async function hearLoopsAndChanges({ rate, tracks, aheadSeconds }) {
    const [gain, beat] = [1 / 16, rate / 10];
    const audio = await bellcote.open({ sampleRate: rate, limiter: "off" });
    await kit.click();
    const heard = await kit.record(await audio.node);
    const starts = {};
    audio.on("music_started", ({ name, frame }) => (starts[name] ??= []).push(frame));
    for (const { url } of tracks) {
        const song = { source: url, beatsPerMinute: 600, loopStartSeconds: 0.1, loopEndSeconds: 0.4 };
        audio.music.declareTrack(`song ${url}`, song);
    }
    // This fetches the decoders.
    const warm = await audio.clips.loadAll(
        tracks.map(({ url }) => url),
        { stream: true },
    );
    for (const clip of warm) clip.release();

    async function playInTime(plays, options) {
        await kit.hear(audio, 0);
        const startFrame = audio.frame + aheadSeconds * rate;
        const channels = plays.map(([name, track]) => {
            audio.music.channel(name).play(track, { ...options, gain, startFrame });
            return audio.music.channel(name);
        });
        await kit.until(() => channels.every(({ info }) => info.startFrame));
        await kit.hear(audio, 0);
        const isInTime = audio.frame < startFrame;
        await kit.until(() => channels.every(({ info }) => info.startFrame < audio.frame));
        return isInTime;
    }
    const firsts = tracks.flatMap(({ url }) => [
        [`plain ${url}`, url],
        [url, `song ${url}`],
    ]);
    const changes = tracks.map(({ url }) => [url, url]);
    const crossfade = { sync: "beat", crossfadeSeconds: 0.1, crossfadeCurve: "linear" };
    if (!(await playInTime(firsts)) || !(await playInTime(changes, crossfade))) return null;
    await kit.hear(audio, 0.3);
    if (audio.streamTotals.underrunCount) return null;

    const first = Math.min(...Object.values(starts).flat());
    const expected = new Float64Array(Math.max(...Object.values(starts).flat()) - first + 2 * beat);
    const recordedCount = heard.length;
    await kit.until(() => heard.length > recordedCount + beat);
    await audio.close();
    const decoder = await bellcote.open({ offline: true });
    for (const { url, loop } of tracks) {
        const { samples } = await decoder.clips.decode(url);
        const at = (frame, { start, end }) =>
            frame < 0
                ? 0
                : gain * samples[2 * (frame < end ? frame : start + ((frame - start) % (end - start)))];
        const [[plain], [song, change]] = [starts[`plain ${url}`], starts[url]];
        for (let i = 0, frame = first; i < expected.length; i++, frame++) {
            const share = Math.min(Math.max((frame - change) / beat, 0), 1);
            expected[i] +=
                at(frame - plain, loop) +
                (1 - share) * at(frame - song, { start: beat, end: 4 * beat }) +
                share * at(frame - change, loop);
        }
    }
    // The recording has another clock, and a sine's first samples may round to 0.
    const onset = heard.findIndex((sample) => sample !== 0);
    const errorFrom = (origin) =>
        expected.reduce((worst, one, i) => Math.max(worst, Math.abs(heard[origin + i] - one)), 0);
    return {
        error: Math.min(...[0, 1, 2].map((early) => errorFrom(onset - early))),
        offBeat: tracks.map(({ url }) => (starts[url][1] - starts[url][0]) % beat),
    };
}

testEach(
    "each compressed format loops to the sample, at its loop points, and changes on the beat",
    async ({ run }) => {
        for (const [rate, count] of [
            [44100, 6],
            [48000, 2],
        ]) {
            const tracks = files
                .filter((one) => COMPRESSED.test(one.file) && one.rate === rate)
                .map(({ file, frames, loops }) => ({
                    url: FILES + file,
                    loop: loops?.[0] ?? { start: 0, end: frames },
                }));
            let result = null;
            for (let aheadSeconds = 1; !result && aheadSeconds <= 8; aheadSeconds *= 2)
                result = await run(hearLoopsAndChanges, { rate, tracks, aheadSeconds });
            assert.ok(result, "the streams never started in time, or always ran dry");
            const { error, offBeat } = result;
            assert.deepEqual(offBeat, Array(count).fill(0));
            // Streams are held in 16 bits. One voice that is a frame out gives 8e-4.
            assert.ok(error < 2e-5, `at ${rate} Hz the mix is out by ${error}`);
        }
    },
);
