// Media elements, by themselves and as the tracks of music channels.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { startRig, startServer, wavFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig();
const otherSite = await startServer();
// Steady levels add up exactly. An element goes by the content, so they may have a compressed file's name.
const steadyFile = (level, seconds = 20) => wavFile(48000 * seconds, () => -32768 * level);
site.files
    .set("/half.ogg", steadyFile(0.5))
    .set("/eighth.mp3", steadyFile(0.125))
    .set("/short.ogg", steadyFile(0.5, 0.5))
    .set("/quarter.wav", steadyFile(0.25))
    .set(
        "/real.ogg",
        readFileSync(new URL("../../tests/data/audio-files/gapless/loop.ogg", import.meta.url)),
    );

test("a compressed track streams through an element and its bus, and is never decoded whole", async () => {
    const result = await run(async () => {
        let decodeCount = 0;
        const { decodeAudioData } = BaseAudioContext.prototype;
        BaseAudioContext.prototype.decodeAudioData = function (bytes) {
            decodeCount++;
            return decodeAudioData.call(this, bytes);
        };
        const audio = await bellcote.open();
        const { music } = audio;
        const tap = audio.bus("music").addTap();
        music.play("real.ogg");
        const waiting = [music.track, music.info.state];
        await kit.until(() => tap.levels.peak > 0.05);
        await kit.until(() => audio.voice("music") === music.media?.voice);
        const playing = [music.info.state, music.media?.route];
        const counts = [decodeCount];
        music.stop(0);
        await kit.until(() => tap.levels.peak === 0);
        music.play("real.ogg", { route: "exact" });
        await kit.until(() => tap.levels.peak > 0.05);
        return [waiting, playing, [...counts, decodeCount], music.media];
    });
    assert.deepEqual(result, [["real.ogg", "waiting"], ["playing", "graph"], [0, 1], null]);
});

test("a channel crossfades between elements and exact tracks, and a failure leaves its track playing", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const { music } = audio;
        const samples = await kit.record(await audio.node);
        const reaches = (level) => kit.until(() => samples.slice(-4800).every((sample) => sample === -level));
        const log = [];
        audio.on("music_failed", ({ name, error }) => log.push([name, error?.code, music.track]));
        music.play("half.ogg");
        await kit.until(() => samples.length > 4800);
        await reaches(0.5);
        const first = music.media;
        music.play("half.ogg", { gain: 0.5, crossfadeSeconds: 0 });
        await reaches(0.25);
        for (const missing of ["gone.ogg", "gone.wav"]) {
            const count = log.length;
            music.play(missing);
            await kit.until(() => log.length > count);
        }
        // Back to it, before the other has loaded.
        music.play("quarter.wav");
        music.play("half.ogg", { gain: 0.5 });
        await kit.hear(audio, 0.3);
        await reaches(0.25);
        log.push(music.media === first, music.info.gain);
        const changes = [
            ["eighth.mp3", 0.25, 0.125],
            ["quarter.wav", 0.125, 0.25],
            ["half.ogg", 0.25, 0.5],
        ];
        for (const [track, before, level] of changes) {
            const start = samples.length;
            music.play(track, { crossfadeSeconds: 1 });
            await reaches(level);
            // At equal power the two are together louder than either, and never as loud as both in full.
            const peak = -samples.slice(start).reduce((least, sample) => Math.min(least, sample));
            log.push([music.track, peak > Math.max(before, level) && peak < before + level]);
        }
        music.stopAll(0.05);
        await reaches(0);
        return [...log, music.track, first?.element.src];
    });
    assert.deepEqual(result, [
        ["music", "not_found", "half.ogg"],
        ["music", "not_found", "half.ogg"],
        true,
        0.5,
        ["eighth.mp3", true],
        ["quarter.wav", true],
        ["half.ogg", true],
        null,
        "",
    ]);
});

test("an element's track starts at its offset, seeks, pauses with the music and tells of its end", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const wind = audio.music.channel("wind");
        wind.play("half.ogg", { offsetSeconds: 5, route: "element" });
        await wind.media?.started;
        audio.music.pauseAll();
        await kit.until(() => wind.media?.element.paused);
        const { state, positionSeconds } = wind.info;
        wind.seek(2);
        const sought = wind.info.positionSeconds;
        audio.music.resumeAll();
        const ended = new Promise((resolve) => audio.on("music_ended", ({ name }) => resolve(name)));
        audio.music.channel("wind").play("short.ogg", { loop: false, crossfadeSeconds: 0 });
        return [state, positionSeconds >= 5, sought, await ended, wind.track];
    });
    assert.deepEqual(result, ["paused", true, 2, "wind", null]);
});

test("an element's fade out goes on from a pause", async () => {
    for (const route of ["element", "graph"]) {
        const result = await run(async (route) => {
            const { music } = await bellcote.open();
            music.play("half.ogg", { route });
            const { media } = music;
            await media.started;
            music.stop(1);
            music.pauseAll();
            await kit.until(() => media.element.paused);
            await new Promise((resolve) => setTimeout(resolve, 1200));
            const isHeld = !!media.element.src && media.element.volume > 0;
            music.resumeAll();
            await kit.until(() => !media.element.paused);
            await kit.until(() => !media.element.src);
            return isHeld;
        }, route);
        assert.equal(result, true, route);
    }
});

test("what needs exact timing is not given to an element", async () => {
    const result = await run(async () => {
        const [{ music }, offline] = [await bellcote.open(), await bellcote.open({ offline: true })];
        music.declareTrack("boss.ogg", { source: "real.ogg", beatsPerMinute: 120 });
        music.play("boss.ogg");
        const media = [music.media];
        music.play("real.ogg", { sync: "bar" });
        offline.music.play("real.ogg");
        const refusals = [
            await kit.failure(() => music.play("boss.ogg", { route: "graph" })),
            await kit.failure(() => offline.music.play("half.ogg", { route: "element" })),
        ];
        return [
            ...media,
            music.media,
            offline.music.track,
            music.hasTrack("boss.ogg"),
            ...refusals.map(({ code }) => code),
        ];
    });
    assert.deepEqual(result, [null, null, "real.ogg", true, "argument", "unsupported"]);
});

test('the route "auto" moves the volume of the element, or uses the graph where that is locked', async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        audio.setMusicVolume(0.5);
        const tap = audio.bus("master").addTap();
        const free = audio.playMedia("half.ogg", { route: "auto", gain: 0.5 });
        await kit.until(() => free.element.volume === 0.25);
        const unheard = tap.levels.maxPeak;
        audio.bus("master").setMuted(true);
        await kit.until(() => free.element.volume === 0);
        audio.bus("master").setMuted(false);
        // As on iOS.
        Object.defineProperty(HTMLMediaElement.prototype, "volume", { get: () => 1, set() {} });
        const locked = audio.playMedia("half.ogg", { route: "auto", gain: 0.5 });
        await kit.until(() => tap.levels.peak === 0.125);
        locked.pause();
        await kit.until(() => tap.levels.peak === 0);
        audio.on("error", () => undefined);
        const { code } = await kit.failure(() => audio.playMedia("blank.html").started);
        return [free.route, unheard, locked.route, locked.stop(), locked.setGain(1), code];
    });
    assert.deepEqual(result, ["element", 0, "graph", true, false, "format"]);
});

test("another origin needs CORS for the graph, is told so, and plays by its own volume without", async () => {
    const file = steadyFile(0.5);
    otherSite.files.set("/shared.ogg", file);
    otherSite.hooks.set("/private.ogg", (_, response) => !!response.end(file));
    const { error, rest } = await run(async (origin) => {
        const audio = await bellcote.open();
        const { music } = audio;
        const tap = audio.bus("music").addTap();
        music.play(`${origin}/shared.ogg`);
        await kit.until(() => tap.levels.peak === 0.5);
        const failed = new Promise((resolve) => audio.on("music_failed", resolve));
        music.play(`${origin}/private.ogg`);
        const { code, message, hint } = (await failed).error;
        const kept = music.track.slice(origin.length);
        music.play(`${origin}/private.ogg`, { route: "element", crossfadeSeconds: 0, gain: 0.5 });
        await kit.until(() => music.info.positionSeconds > 0.1 && tap.levels.peak === 0);
        return { error: `${code}: ${message} ${hint}`, rest: [kept, music.media.element.volume] };
    }, otherSite.url);
    assert.match(error, /^network: .*private\.ogg: .*CORS.*"element"/);
    assert.deepEqual(rest, ["/shared.ogg", 0.5]);
});

for (const autoUpdate of [true, false])
    test(`elements crossfade with no animation frames, as in a hidden tab, with autoUpdate ${autoUpdate}`, async () => {
        const result = await run(async (autoUpdate) => {
            window.requestAnimationFrame = () => 0;
            const audio = await bellcote.open({ autoUpdate });
            const { music } = audio;
            await audio.unlock();
            music.play("half.ogg", { route: "element" });
            const old = music.media.element;
            await music.media.started;
            music.play("eighth.mp3", { route: "element", crossfadeSeconds: 0.5 });
            const { element } = music.media;
            await kit.until(() => element.volume === 1 && old.src === "");
            return music.track;
        }, autoUpdate);
        assert.equal(result, "eighth.mp3");
    });

test("a track that has yet to start gives way unheard, and one that is heard is crossfaded from", async () => {
    const released = new Promise((resolve) =>
        site.hooks.set("/release", (_, response) => (resolve(), !!response.end())),
    );
    site.hooks.set("/late.ogg", (_, response) => !!released.then(() => response.end(steadyFile(0.125))));
    site.hooks.set("/never.wav", () => true);
    const result = await run(async () => {
        const audio = await bellcote.open();
        const { music } = audio;
        const tap = audio.bus("music").addTap();
        await audio.load("quarter.wav", { name: "menu" });
        await audio.unlock();
        music.play("menu");
        music.play("late.ogg");
        await kit.hear(audio, 0.5);
        const meanwhile = tap.levels.maxPeak;
        await fetch("release");
        await kit.until(() => tap.levels.peak === 0.125);

        music.play("menu", { crossfadeSeconds: 0 });
        await kit.until(() => tap.levels.peak === 0.25 && music.info.state === "playing");
        music.play("never.wav");
        music.play("half.ogg", { route: "element", crossfadeSeconds: 1000 });
        await music.media.started;
        return [meanwhile, music.media.element.volume < 0.5, tap.levels.peak > 0.2];
    });
    assert.deepEqual(result, [0, true, true]);
});

test("an element whose bus is removed still obeys the master", async () => {
    const volume = await run(async () => {
        const audio = await bellcote.open();
        const radio = audio.buses.create("radio");
        const { element, started } = audio.playMedia("half.ogg", { route: "element", bus: radio });
        await started;
        audio.bus("master").setMuted(true);
        radio.remove();
        audio.update();
        return element.volume;
    });
    assert.equal(volume, 0);
});

test("a start that the browser refused is tried in the next gesture, even one that the game stops", async () => {
    const playCounts = await run(async () => {
        const audio = await bellcote.open();
        await audio.unlock();
        const { play } = HTMLMediaElement.prototype;
        let count = 0;
        HTMLMediaElement.prototype.play = function () {
            return count++ ? play.call(this) : Promise.reject(new DOMException("", "NotAllowedError"));
        };
        audio.playMedia("half.ogg", { route: "element" });
        await kit.hear(audio, 0.1);
        const before = count;
        document.body.onclick = (event) => event.stopPropagation();
        document.body.click();
        return [before > 0, count - before];
    });
    assert.deepEqual(playCounts, [true, 1]);
});

test("a fade that is asked for as the page stalls is heard, not skipped", async () => {
    const seconds = await run(async () => {
        const audio = await bellcote.open();
        const tap = audio.bus("music").addTap();
        await audio.load("quarter.wav", { name: "menu" });
        audio.music.play("menu");
        await kit.until(() => tap.levels.peak === 0.25);
        const { context } = audio;
        const stallEnd = context.currentTime + 3;
        while (context.currentTime < stallEnd);
        audio.music.stop(2.5);
        await kit.until(() => tap.levels.peak === 0);
        return context.currentTime - stallEnd;
    });
    assert.ok(seconds > 1, `${seconds}`);
});
