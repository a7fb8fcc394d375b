// Audio sprites, and lists of formats to choose from.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, startRig, wavFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig();
const stored = (path) => readFileSync(join(ROOT, "tests/data/audio-files", path));

// Three sprites with no gaps, at a rate whose frames are no whole milliseconds. The middle one is silent.
const RATE = 44100;
const SPANS = { hit: [0, 1001], rest: [1001, 3333], hum: [3333, 4444] };
const sampleAt = (frame) => (frame >= 1001 && frame < 3333 ? 0 : 8000 + frame);
const each = (entryOf) =>
    Object.entries(SPANS).map(([name, [first, end]]) =>
        entryOf(name, first / RATE, end / RATE, name === "hum"),
    );

// As audiosprite 0.7 writes them.
const spritemap = Object.fromEntries(each((name, start, end, loop) => [name, { start, end, loop }]));
const sprite = Object.fromEntries(
    each((name, start, end, loop) => [name, [start * 1000, (end - start) * 1000, ...(loop ? [true] : [])]]),
);
const audioSprite = each((id, start, end) => ({
    id,
    startTime: start * 1000,
    duration: (end - start) * 1000,
}));
const SHEETS = {
    jukebox: { resources: ["all.ac3", "all.wav"], spritemap, autoplay: "hum" },
    howler: { urls: ["sfx/all.m4a", "sfx/all.wav"], sprite },
    howler2: { src: ["public/sfx/all.wav"], sprite },
    createjs: { src: `${site.url.replace("//", "/")}/sfx/all.wav`, data: { audioSprite } },
};
site.files.set("/sfx/all.wav", wavFile(4444, sampleAt, 1, RATE));
for (const [form, sheet] of Object.entries(SHEETS))
    site.files.set(`/sfx/${form}.json`, `\ufeff${JSON.stringify(sheet)}`);

const requestsFor = (path) => site.requests.filter((request) => request.path === path).length;

test("each form of audiosprite's JSON gives cues that have just their own samples, from one fetch", async () => {
    const sources = [...Object.keys(SHEETS).map((form) => `sfx/${form}.json`), SHEETS.howler];
    const results = await run(async (sources) => {
        const results = [];
        for (const source of sources) {
            const audio = await bellcote.open({ offline: true, sampleRate: 44100 });
            const { names } = await audio.loadSprites(source, { gain: 0.5 });
            const heard = names.map((name) => {
                audio.play(name);
                audio.update(0);
                return [...audio.render(2560).filter((_, i) => i % 2 === 0)].map((sample) => sample * 65536);
            });
            results.push({ names, heard });
        }
        return results;
    }, sources);
    for (const [index, { names, heard }] of results.entries()) {
        const expected = Object.entries(SPANS).map(([name, [first, end]]) => {
            const loops = name === "hum" && !String(sources[index]).includes("createjs");
            return Array.from({ length: 2560 }, (_, i) =>
                loops || first + i < end ? sampleAt(first + (i % (end - first))) : 0,
            );
        });
        assert.deepEqual(names, Object.keys(SPANS));
        assert.deepEqual(heard, expected);
    }
    assert.equal(requestsFor("/sfx/all.wav"), sources.length);
});

test("a resampled sprite has nothing of its neighbours, and unloading leaves only what was declared anew", async () => {
    const result = await run(async (sprite) => {
        const audio = await bellcote.open({ offline: true });
        const source = await (await fetch("sfx/all.wav")).blob();
        const sprites = await audio.loadSprites({ sprite }, { source });
        const peakOf = (frameCount) => (audio.update(0), Math.max(...audio.render(frameCount).map(Math.abs)));
        const log = [[0.7, 1, 1.9].map((rate) => audio.play("rest", { rate }) && peakOf(4096))];
        audio.play("hum");
        log.push(peakOf(4096) > 0.3);
        audio.cues.declare("hit", {});
        sprites.unload();
        sprites.unload();
        peakOf(1024);
        return [...log, peakOf(1024), audio.cues.list(), audio.clips.list().length];
    }, sprite);
    assert.deepEqual(result, [[0, 0, 0], true, 0, ["hit"], 0]);
});

test("bad JSON for sprites is named, and changes nothing", async () => {
    const src = "sfx/all.wav";
    const cases = [
        ["gone.json", /^not_found: gone\.json: /],
        ["blank.html", /^format: blank\.html: it is not JSON/],
        [[], /^argument: the JSON is an array, but must be an object/],
        [{ src }, /has none of "spritemap", "sprite" and/],
        [{ src, sprite: {} }, /has no sprites/],
        [{ sprite }, /names no audio file/],
        [{ src: [7], sprite }, /src\[0\] is 7, but must be a string/],
        [{ src, sprite: { hit: [0] } }, /sprite\.hit\[1\] is missing, but must be a number/],
        [{ src, sprite: { hit: [0, 5, "yes"] } }, /sprite\.hit\[2\] is "yes", but must be true or false/],
        [{ src, spritemap: { hit: { start: -1, end: 1 } } }, /spritemap\.hit\.start is -1/],
        [
            { src, spritemap: { hit: { start: 2, end: 1 } } },
            /"hit" ends at 1 s, which is not after its start/,
        ],
        [{ src, data: { audioSprite: [audioSprite[0], audioSprite[0]] } }, /two sprites are named "hit"/],
        [
            { src, sprite: { hit: [0, 5], late: [500, 5] } },
            /"late", from 0\.5 s .* has none of the file's 0\.1/,
        ],
        [{ src, sprite: { hit: [0, 5], ["x".repeat(300)]: [0, 5] } }, /255/],
        [{ src: ["no.ogg", "no.mp3"], sprite }, /^not_found: .*no\.ogg: .*404.*no\.mp3: .*404/],
    ];
    const { messages, after } = await run(
        async (sources) => {
            const audio = await bellcote.open({ offline: true });
            audio.cues.declare("hit", {});
            const messages = [];
            for (const source of sources) {
                const { code, message } = await kit.failure(() => audio.loadSprites(source));
                messages.push(`${code}: ${message}`);
            }
            return { messages, after: [audio.cues.list(), audio.clips.list().length] };
        },
        cases.map(([source]) => source),
    );
    for (const [index, [, pattern]] of cases.entries()) assert.match(messages[index], pattern);
    assert.deepEqual(after, [["hit"], 0]);
});

site.files
    .set("/a.webm", stored("errors/opus.webm"))
    .set("/b.webm", stored("errors/opus.webm"))
    .set("/a.mp3", stored("gapless/loop_cbr.mp3"))
    .set("/a.flac", stored("gapless/loop.flac"))
    .set("/page.ogg", "<!doctype html><title>Not here</title>")
    .set("/page.m4a", "<!doctype html><title>Not here</title>");

test("a list gives the first format that loads, with the browser's own last, or says why each failed", async () => {
    const { formats, failure, events, refusals } = await run(async () => {
        const audio = await bellcote.open();
        const events = [];
        audio.on("clip_failed", ({ error }) => events.push(error.code));
        await audio.unlock();
        const clip = audio.clips.request(["gone.ogg", "page.ogg", new URL("a.flac", location.href), "a.mp3"]);
        const voice = audio.play(clip, { loop: true });
        await kit.until(() => voice.info.state === "playing");
        await clip.reload();
        const clips = [
            clip,
            ...(await audio.clips.loadAll([
                ["a.webm", "a.mp3"],
                ["b.webm", "gone.mp3"],
            ])),
        ];
        await audio.cues.declareFile("hit", ["gone.ogg", "a.mp3"]);
        const formats = [
            ...clips.map(({ info }) => info.format),
            (await audio.clips.decode(["gone.ogg", "a.flac"])).format,
            audio.play("hit").info.clip.info.format,
        ];
        const early = [...events];
        const refusals = [[], ["a.mp3", 3]].map((list) => kit.failure(() => audio.load(list)));
        return {
            formats,
            events: early,
            failure: await kit.failure(() => audio.load(["gone.ogg", "page.ogg"])),
            refusals: (await Promise.all(refusals)).map(({ message }) => message),
        };
    });
    assert.deepEqual(formats, ["flac", "mp3", "webm", "flac", "mp3"]);
    assert.equal(requestsFor("/a.webm"), 0);
    assert.deepEqual(events, []);
    assert.equal(failure.code, "format");
    assert.match(failure.message, /gone\.ogg: .*404.*; page\.ogg: .*(HTML|web page)/);
    assert.deepEqual(refusals, ["source is an empty list", "source[1] is 3, but must be a string or URL"]);
});

test("music takes a list by every route, and in a declared track", async () => {
    const { log, message } = await run(async () => {
        const audio = await bellcote.open();
        const { music } = audio;
        music.declareTrack("boss", { intro: ["gone.ogg", "a.mp3"], source: ["a.webm", "a.mp3"] });
        const log = [];
        const plays = [
            [["a.webm", "gone.ogg", "a.mp3"]],
            [["page.m4a", "gone.m4a", "b.webm"]],
            [["gone.ogg", "a.flac"], { route: "graph" }],
            ["boss"],
        ];
        for (const [track, options] of plays) {
            let hasStarted = false;
            audio.on("music_started", () => (hasStarted = true));
            music.play(track, options);
            await kit.until(() => hasStarted);
            music.play(track, options);
            await kit.hear(audio, 0);
            const file =
                music.media?.element.src.split("/").pop() ?? audio.voice("music").info.clip.info.format;
            log.push([music.track, file, music.info.state]);
        }
        const failed = new Promise((resolve) => audio.on("music_failed", resolve));
        music.play(["gone.m4a", "lost.webm"]);
        return { log, message: (await failed).error.message };
    });
    assert.deepEqual(log, [
        ["a.webm", "mp3", "playing"],
        ["page.m4a", "b.webm", "playing"],
        ["gone.ogg", "a.flac", "playing"],
        ["boss", "mp3", "playing"],
    ]);
    assert.match(message, /gone\.m4a: .*404.*; lost\.webm: .*404/);
});
