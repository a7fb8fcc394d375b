// Intros, playlists, markers and bridges, and music on the clock of its bus.
import assert from "node:assert/strict";
import { assertNear, startRig, wavFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig();
const steadyFile = (level, seconds) => wavFile(48000 * seconds, () => 32768 * level);
site.files
    .set("/intro.wav", steadyFile(0.125, 0.25))
    .set("/loop.wav", steadyFile(0.5, 0.5))
    .set("/fill.wav", steadyFile(0.25, 0.25))
    .set("/long.wav", steadyFile(0.5, 3))
    .set("/half.ogg", steadyFile(0.5, 60))
    .set(
        "/tone.ogg",
        wavFile(48000 * 60, (frame) => 16384 * Math.sin((frame * Math.PI) / 24)),
    )
    .set(
        "/music.json",
        JSON.stringify({
            version: 1,
            tracks: {
                calm: {
                    intro: "intro.wav",
                    file: "loop.wav",
                    bpm: 240,
                    markers: [
                        { bar: 1, beat: 3, label: "out" },
                        { at: 0.3, label: "hit" },
                    ],
                    transitions: [{ to: "*", marker: "out", bridge: "fill", crossfade: 0 }],
                },
                fill: { file: "fill.wav" },
                fight: { file: "intro.wav" },
            },
        }),
    );

test("a track names its bus, and a stinger follows it there", async () => {
    const runs = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const bus = audio.buses.create("score");
        await audio.loadBank("music.json");
        audio.music.declareTrack("theme", { source: "fill.wav", bus });
        audio.music.play("theme");
        audio.music.playStinger("theme");
        const runs = kit.levels(audio, 0.2);
        bus.setPaused(true, 0);
        return kit.levels(audio, 0.2, runs);
    });
    assert.deepEqual(runs, [
        [0.5, 9600],
        [0, 9600],
    ]);
});

test("a bank's track has an intro, and leaves at its marker over a bridge, after a pause of its bus", async () => {
    const { runs, events } = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const { music } = audio;
        await audio.loadBank("music.json");
        const events = [];
        audio.on("music_started", ({ frame }) => events.push([music.playing, frame]));
        audio.on("marker", ({ text, frame }) => events.push([text, frame]));
        music.play("calm");
        const runs = kit.levels(audio, 0.2);
        music.play("fight");
        kit.levels(audio, 0.2, runs);
        audio.bus("music").setPaused(true, 0);
        kit.levels(audio, 0.4, runs);
        audio.bus("music").setPaused(false, 0);
        return { runs: kit.levels(audio, 1.2, runs), events };
    });
    assert.deepEqual(runs, [
        [0.125, 12000],
        [0.5, 7200],
        [0, 19200],
        [0.5, 4800],
        [0.25, 12000],
        [0.125, 40800],
    ]);
    assert.deepEqual(events, [
        ["calm", 0],
        ["hit", 14400],
        ["fill", 43200],
        ["fight", 55200],
    ]);
});

test("a playlist plays its tracks in turn, is skipped, and stops with an ending", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const { music } = audio;
        const playlist = ["intro.wav", "loop.wav", "fill.wav"];
        await audio.clips.loadAll(playlist);
        music.declareTrack("radio", { playlist });
        music.play("radio");
        const runs = kit.levels(audio, 0.4);
        const names = [music.track, music.playing];
        music.skip({ crossfadeSeconds: 0 });
        kit.levels(audio, 0.4, runs);
        music.stop({ sync: "end", bridge: "fill.wav", crossfadeSeconds: 0 });
        kit.levels(audio, 0.6, runs);
        return [runs, names, music.playing, (await kit.failure(() => music.skip())).code];
    });
    const runs = [
        [0.125, 12000],
        [0.5, 7200],
        [0.25, 12000],
        [0.125, 12000],
        [0.25, 12000],
        [0, 12000],
    ];
    assert.deepEqual(result, [runs, ["radio", "loop.wav"], null, "state"]);
});

test("a playlist of URLs is fetched as it goes, and has no gap", async () => {
    const lengths = await run(async () => {
        const audio = await bellcote.open();
        const samples = await kit.record(await audio.node);
        audio.music.declareTrack("radio", { playlist: ["long.wav", "fill.wav"], loop: false });
        let hasEnded = false;
        audio.on("music_ended", () => (hasEnded = true));
        audio.music.play("radio");
        await kit.until(() => hasEnded && samples.at(-1) === 0);
        return [samples.indexOf(0.25) - samples.indexOf(0.5), samples.filter((one) => one === 0.25).length];
    });
    assert.deepEqual(lengths, [3 * 48000, 12000]);
});

for (const route of ["graph", "element"])
    test(`an element by the route "${route}" holds its place and its fade while its bus is paused`, async () => {
        const { paused, later, states } = await run(async (route) => {
            const audio = await bellcote.open();
            const { music } = audio;
            const tap = audio.bus("music").addTap();
            music.play("half.ogg", { route, fadeInSeconds: 30, crossfadeCurve: "linear" });
            const { element, started } = music.media ?? {};
            const level = () => (route === "graph" ? tap.levels.peak * 2 : element.volume);
            await started;
            await kit.until(() => level() > 0.01);
            audio.bus("master").setPaused(true);
            await kit.until(() => element.paused);
            await kit.hear(audio, 0.1);
            const paused = [element.currentTime, element.volume];
            const states = [music.info.state];
            await kit.hear(audio, 1.5);
            const later = [element.currentTime, element.volume];
            audio.bus("master").setPaused(false);
            await kit.until(() => element.currentTime > paused[0] + 0.3 && level() > 0.01);
            states.push(music.info.state, Math.abs(30 * level() - element.currentTime) < 1);
            return { paused, later, states };
        }, route);
        assert.deepEqual(later, paused);
        assert.deepEqual(states, ["paused", "playing", true]);
    });

test("an element in slow motion is an octave down, once", async () => {
    const { periods, playbackRate } = await run(async () => {
        const audio = await bellcote.open();
        const samples = await kit.record(await audio.node);
        audio.music.play("tone.ogg", { route: "graph" });
        await audio.music.media?.started;
        audio.bus("master").setRate(0.5, 0);
        await kit.hear(audio, 1.5);
        const last = samples.slice(-24000);
        const rises = last.flatMap((sample, i) => (last[i - 1] < 0 && sample >= 0 ? i : []));
        const periods = rises.slice(1).map((frame, i) => frame - rises[i]);
        return { periods, playbackRate: audio.music.media?.element.playbackRate };
    });
    assert.equal(playbackRate, 0.5);
    assert.ok(periods.length > 100, `${periods.length}`);
    assertNear(periods.sort((a, b) => a - b)[periods.length >> 1], 96, 1);
});
