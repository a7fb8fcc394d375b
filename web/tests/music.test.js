// Media elements, by themselves and as the tracks of music channels.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { startRig, startServer, wavFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig();
const otherSite = await startServer();
// Steady levels add up exactly. An element goes by the content, so they may have the names that take one by default.
const steadyFile = (level, seconds = 20) => wavFile(48000 * seconds, () => -32768 * level);
const stored = (path) => readFileSync(new URL(`../../tests/data/audio-files/${path}`, import.meta.url));
site.files
    .set("/half.m4a", steadyFile(0.5))
    .set("/eighth.webm", steadyFile(0.125))
    .set("/short.m4a", steadyFile(0.5, 0.5))
    .set("/quarter.wav", steadyFile(0.25))
    .set("/real.ogg", stored("gapless/loop.ogg"))
    .set("/real.webm", stored("errors/opus.webm"))
    .set("/track-17", stored("errors/opus.webm"));

test("only AAC and WebM take an element by default, and a route gives one to any file", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const { music } = audio;
        const tap = audio.bus("music").addTap();
        const log = [];
        audio.on("music_started", () => log.push(music.playing));
        const plays = [
            ["real.ogg", {}],
            ["half.m4a?v=2", {}],
            ["real.ogg", { route: "graph" }],
            ["real.ogg", { route: "exact" }],
        ];
        for (const [track, options] of plays) {
            music.play(track, { ...options, crossfadeSeconds: 0 });
            const { media } = music;
            const count = log.push([music.track, music.info.state, media?.route ?? null]);
            await kit.until(() => log.length > count);
            await media?.started;
            await kit.hear(audio, 0.1);
            await kit.until(() => tap.levels.peak > 0.05);
            // A game may ask on every tick.
            music.play(track);
            music.play(track, options);
            log.push([music.media === media, audio.voice("music") === media?.voice, music.info.state]);
        }
        music.stop(0);
        await kit.until(() => audio.clips.list().length === 0);
        return log;
    });
    const logOf = (track, route) => [[track, "waiting", route], track, [true, !!route, "playing"]];
    assert.deepEqual(result, [
        ...logOf("real.ogg", null),
        ...logOf("half.m4a?v=2", "graph"),
        ...logOf("real.ogg", "graph"),
        ...logOf("real.ogg", null),
    ]);
});

test("a track that turns out to be AAC or WebM goes to an element, and is never decoded whole", async () => {
    const result = await run(async () => {
        let decodeCount = 0;
        const { decodeAudioData } = BaseAudioContext.prototype;
        BaseAudioContext.prototype.decodeAudioData = function (bytes) {
            decodeCount++;
            return decodeAudioData.call(this, bytes);
        };
        const audio = await bellcote.open();
        const { music } = audio;
        const log = [];
        const plays = [["track-17"], [["gone.ogg", "real.webm"]], ["real.webm", { sync: "bar" }]];
        for (const [track, options] of plays) {
            let hasStarted = false;
            audio.on("music_started", () => (hasStarted = true));
            music.play(track, { ...options, gain: 0.5 });
            await kit.until(() => hasStarted);
            log.push([music.track, music.media?.route ?? null, music.info.gain, decodeCount]);
        }
        return log;
    });
    assert.deepEqual(result, [
        ["track-17", "graph", 0.5, 0],
        ["gone.ogg", "graph", 0.5, 0],
        ["real.webm", null, 0.5, 1],
    ]);
});

test("a radio with no route goes to an element, and the engine stops downloading it", async () => {
    const frames = stored("mp3/cbr_no_header.mp3");
    let openCount = 0;
    site.hooks.set("/radio", (_, response) => {
        const timer = setInterval(() => response.write(frames), 250);
        openCount++;
        response.on("close", () => (openCount--, clearInterval(timer)));
        return response.writeHead(200, { "Content-Type": "audio/mpeg" });
    });
    site.hooks.set("/count", (_, response) => response.end(String(openCount)));
    const route = await run(async () => {
        const audio = await bellcote.open();
        const tap = audio.bus("music").addTap();
        audio.music.play("radio");
        await kit.until(() => tap.levels.peak > 0.1);
        while ((await (await fetch("count")).text()) !== "1") await kit.sleep(50);
        return audio.music.media?.route;
    });
    assert.equal(route, "graph");
});

test("a channel crossfades between elements and exact tracks, and a failure leaves its track playing", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const { music } = audio;
        const samples = await kit.record(await audio.node);
        const reaches = (level) => kit.until(() => samples.slice(-4800).every((sample) => sample === -level));
        const log = [];
        audio.on("music_failed", ({ name, error }) => log.push([name, error?.code, music.track]));
        music.play("half.m4a");
        await kit.until(() => samples.length > 4800);
        await reaches(0.5);
        const first = music.media;
        music.play("half.m4a", { gain: 0.5, crossfadeSeconds: 0 });
        await reaches(0.25);
        for (const missing of ["gone.m4a", "gone.wav"]) {
            const count = log.length;
            music.play(missing);
            await kit.until(() => log.length > count);
        }
        // Back to it, before the other has loaded.
        music.play("quarter.wav");
        music.play("half.m4a", { gain: 0.5 });
        await kit.hear(audio, 0.3);
        await reaches(0.25);
        log.push(music.media === first, music.info.gain);
        const changes = [
            ["eighth.webm", 0.25, 0.125],
            ["quarter.wav", 0.125, 0.25],
            ["half.m4a", 0.25, 0.5],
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
        ["music", "not_found", "half.m4a"],
        ["music", "not_found", "half.m4a"],
        true,
        0.5,
        ["eighth.webm", true],
        ["quarter.wav", true],
        ["half.m4a", true],
        null,
        "",
    ]);
});

test("an element's track starts at its offset, seeks, pauses with the music and tells of its end", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const wind = audio.music.channel("wind");
        wind.play("half.m4a", { offsetSeconds: 5, route: "element" });
        await wind.media?.started;
        audio.music.pauseAll();
        await kit.until(() => wind.media?.element.paused);
        const { state, positionSeconds } = wind.info;
        wind.seek(2);
        const sought = wind.info.positionSeconds;
        audio.music.resumeAll();
        const ended = new Promise((resolve) => audio.on("music_ended", ({ name }) => resolve(name)));
        audio.music.channel("wind").play("short.m4a", { loop: false, crossfadeSeconds: 0 });
        return [state, positionSeconds >= 5, sought, await ended, wind.track];
    });
    assert.deepEqual(result, ["paused", true, 2, "wind", null]);
});

test("an element's fade out goes on from a pause", async () => {
    for (const route of ["element", "graph"]) {
        const result = await run(async (route) => {
            const { music } = await bellcote.open();
            music.play("half.m4a", { route });
            const { media } = music;
            await media.started;
            music.stop(2);
            await kit.until(() => !media.isAlive);
            music.pauseAll();
            await kit.until(() => media.element.paused);
            await new Promise((resolve) => setTimeout(resolve, 2200));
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
            await kit.failure(() => offline.music.play("half.m4a", { route: "element" })),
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
        const free = audio.playMedia("half.m4a", { route: "auto", gain: 0.5 });
        await kit.until(() => free.element.volume === 0.25);
        const unheard = tap.levels.maxPeak;
        audio.bus("master").setMuted(true);
        await kit.until(() => free.element.volume === 0);
        audio.bus("master").setMuted(false);
        // As on iOS.
        Object.defineProperty(HTMLMediaElement.prototype, "volume", { get: () => 1, set() {} });
        const locked = audio.playMedia("half.m4a", { route: "auto", gain: 0.5 });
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
    otherSite.files.set("/shared.m4a", file);
    otherSite.hooks.set("/private.m4a", (_, response) => !!response.end(file));
    const { error, rest } = await run(async (origin) => {
        const audio = await bellcote.open();
        const { music } = audio;
        const tap = audio.bus("music").addTap();
        music.play(`${origin}/shared.m4a`);
        await kit.until(() => tap.levels.peak === 0.5);
        const failed = new Promise((resolve) => audio.on("music_failed", resolve));
        music.play(`${origin}/private.m4a`);
        const { code, message, hint } = (await failed).error;
        const kept = music.track.slice(origin.length);
        music.play(`${origin}/private.m4a`, { route: "element", crossfadeSeconds: 0, gain: 0.5 });
        await kit.until(() => music.info.positionSeconds > 0.1 && tap.levels.peak === 0);
        return { error: `${code}: ${message} ${hint}`, rest: [kept, music.media.element.volume] };
    }, otherSite.url);
    assert.match(error, /^network: .*private\.m4a: .*CORS.*"element"/);
    assert.deepEqual(rest, ["/shared.m4a", 0.5]);
});

for (const autoUpdate of [true, false])
    test(`elements crossfade with no animation frames, as in a hidden tab, with autoUpdate ${autoUpdate}`, async () => {
        const result = await run(async (autoUpdate) => {
            window.requestAnimationFrame = () => 0;
            const audio = await bellcote.open({ autoUpdate });
            const { music } = audio;
            await audio.unlock();
            const timer = autoUpdate ? undefined : setInterval(() => audio.update(), 10);
            music.play("half.m4a", { route: "element" });
            const old = music.media.element;
            await music.media.started;
            music.play("eighth.webm", { route: "element", crossfadeSeconds: 1 });
            const { element, started } = music.media;
            await started;
            clearInterval(timer);
            let worst = 0;
            await kit.until(() => {
                worst = Math.max(worst, Math.abs(Math.hypot(element.volume, old.volume) - 1));
                return element.volume === 1 && (old.volume === 0 || old.src === "");
            });
            return [music.track, worst];
        }, autoUpdate);
        assert.equal(result[0], "eighth.webm");
        assert.ok(result[1] < 0.2, `their power strayed by ${result[1]}`);
    });

test("a track that has yet to start gives way unheard, and one that is heard is crossfaded from", async () => {
    const released = new Promise((resolve) =>
        site.hooks.set("/release", (_, response) => (resolve(), !!response.end())),
    );
    site.hooks.set("/late.m4a", (_, response) => !!released.then(() => response.end(steadyFile(0.125))));
    site.hooks.set("/never.wav", () => true);
    const result = await run(async () => {
        const audio = await bellcote.open();
        const { music } = audio;
        const tap = audio.bus("music").addTap();
        await audio.load("quarter.wav", { name: "menu" });
        await audio.unlock();
        music.play("menu");
        music.play("late.m4a");
        await kit.hear(audio, 0.5);
        const meanwhile = tap.levels.maxPeak;
        await fetch("release");
        await kit.until(() => tap.levels.peak === 0.125);

        music.play("menu", { crossfadeSeconds: 0 });
        await kit.until(() => tap.levels.peak === 0.25 && music.info.state === "playing");
        music.play("never.wav");
        music.play("half.m4a", { route: "element", crossfadeSeconds: 1000 });
        await music.media.started;
        return [meanwhile, music.media.element.volume < 0.5, tap.levels.peak > 0.2];
    });
    assert.deepEqual(result, [0, true, true]);
});

test("an element's track obeys the voice that holds its key, and its own calls reach that voice", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const { music } = audio;
        music.play("half.m4a", { route: "element" });
        const { media } = music;
        media.setGain(0.25);
        await kit.until(() => media.element.volume === 0.25);
        const voice = audio.voice("music");
        voice.setGain(0.5);
        await kit.until(() => media.element.volume === 0.5);
        media.pause();
        await kit.until(() => music.info.state === "paused" && media.element.paused);
        media.resume();
        await kit.until(() => music.info.state === "playing" && !media.element.paused);
        voice.stop();
        await kit.until(() => media.element.src === "");

        music.play("half.m4a");
        music.media.stop();
        await kit.until(() => music.track === null && audio.clips.list().length === 0);
        return [media.voice, media.isAlive, audio.status.lastError];
    });
    assert.deepEqual(result, [null, false, null]);
});

test("a start that the browser refused is tried in the next gesture, even one that the game stops", async () => {
    const wasPaused = await run(async () => {
        const audio = await bellcote.open();
        await audio.unlock();
        const { play } = HTMLMediaElement.prototype;
        let refusalCount = 0;
        HTMLMediaElement.prototype.play = () => (
            refusalCount++,
            Promise.reject(new DOMException("", "NotAllowedError"))
        );
        const { element, started } = audio.playMedia("half.m4a", { route: "element" });
        await kit.until(() => refusalCount > 1);
        await kit.hear(audio, 0.1);
        HTMLMediaElement.prototype.play = play;
        await kit.hear(audio, 0.1);
        const { paused } = element;
        document.body.onclick = (event) => event.stopPropagation();
        document.body.click();
        await started;
        return paused;
    });
    assert.equal(wasPaused, true);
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
