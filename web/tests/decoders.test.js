// The package's decoders give what the command's do, for every file that the native tests have.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND, ROOT, startRig, tempFolder, wavFile } from "./rig.js";
import { execute, test } from "./runner.js";

const { site, run } = await startRig();
const folder = tempFolder();

const LOSSY_LIMIT = 10 ** (-90 / 20);
// The command refuses these.
const BROWSER_FORMATS = /\.(m4a|webm)$|really_(m4a|adts_aac)/;

const stored = (name) => readFileSync(join(ROOT, "tests/data/audio-files", name));
const joined = (...names) => Buffer.concat(names.map(stored));

const filesIn = (path, isWanted = () => true) =>
    readdirSync(join(ROOT, path))
        .filter(isWanted)
        .map((name) => `${path}/${name}`);

const { files: listed } = JSON.parse(stored("manifest.json"));
const PATHS = [
    ...listed
        .map(({ file }) => `tests/data/audio-files/${file}`)
        .filter((path) => !BROWSER_FORMATS.test(path)),
    ...filesIn("tests/fuzz/seeds/module"),
    ...filesIn("tests/data/long-audio", (name) => !name.endsWith(".sh")),
];

/** Has the page compare a file's samples with the command's, which is quicker than bringing them here. */
async function compare(paths) {
    const audio = await bellcote.open();
    const results = [];
    for (const index of paths.keys()) {
        try {
            const { samples, ...info } = await audio.clips.decode(`/${index}`);
            const expected = new Float32Array(await (await fetch(`/${index}.raw`)).arrayBuffer());
            const error = samples.reduce(
                (most, sample, i) => Math.max(most, Math.abs(sample - expected[i])),
                0,
            );
            results.push({ info, error, count: samples.length });
        } catch ({ message }) {
            results.push({ message });
        }
    }
    return results;
}

/** Serves a file and the command's samples of it, and gives what the command says of it. */
function serve(index, path) {
    site.files.set(`/${index}`, readFileSync(path));
    const { status, stderr } = spawnSync(COMMAND, ["convert", path, "-o", join(folder, "out.wav")]);
    if (status) return { message: String(stderr).split("\n")[0].replace(`bellcote: ${path}`, `/${index}`) };
    const info = JSON.parse(execute(COMMAND, ["info", path, "--json"]));
    const wav = readFileSync(join(folder, "out.wav"));
    site.files.set(`/${index}.raw`, wav.subarray(wav.length - 4 * info.frames * info.channels));
    return info;
}

async function assertParity(paths) {
    const native = paths.map((path, index) => serve(index, path));
    for (const [index, { info, error, count, message }] of (await run(compare, paths)).entries()) {
        const [path, expected] = [paths[index], native[index]];
        assert.equal(message, expected.message, path);
        if (message) continue;
        assert.deepEqual(
            [info.format, info.sampleRate, info.channelCount, info.frameCount, count],
            [
                expected.format,
                expected.rate,
                expected.channels,
                expected.frames,
                expected.frames * expected.channels,
            ],
            path,
        );
        const loops = info.loops.map(({ startFrame, endFrame, mode }) => ({
            start: startFrame,
            end: endFrame,
            mode,
        }));
        assert.deepEqual([loops, info.markers], [expected.loops, expected.markers], path);
        const limit =
            ["wav", "aiff", "flac"].includes(info.format) && !path.includes("mp3_inside") ? 0 : LOSSY_LIMIT;
        assert.ok(error <= limit, `${path} differs by ${error}`);
    }
}

test("every file has the command's length, channels, loops and samples, or its error", async () => {
    assert.ok(PATHS.length > 200);
    await assertParity(PATHS.map((path) => join(ROOT, path)));
});

test("so have files that were joined, also of different codecs", async () => {
    const files = [
        joined("mp3/ape_and_id3v1.mp3", "mp3/from_ffmpeg.mp3"),
        joined("flac/s16_44100.flac", "flac/s16_44100.flac"),
        joined("flac/layout_stereo.flac", "flac/layout_mono.flac"),
        joined("vorbis/layout_stereo.ogg", "opus/layout_stereo.opus", "vorbis/layout_stereo.ogg"),
    ];
    const paths = files.map((file, index) => {
        writeFileSync(join(folder, `joined-${index}`), file);
        return join(folder, `joined-${index}`);
    });
    await assertParity(paths);
});

test("a page fetches only the decoder that a file needs, whatever its name", async () => {
    const cases = {
        "wav/s16.wav": "pcm",
        "names/really_vorbis.wav": "vorbis",
        "names/really_opus.ogg": "opus",
        "flac/in_ogg.oga": "flac",
        "names/really_mp3.wav": "mp3",
    };
    for (const [name, decoder] of Object.entries(cases)) {
        site.requests.length = 0;
        await run(async (name) => {
            const audio = await bellcote.open();
            await audio.load(`/tests/data/audio-files/${name}`);
            await audio.load(`/tests/data/audio-files/${name}`, { stream: true });
        }, name);
        const fetched = site.requests.flatMap(
            ({ path }) => /bellcote-(pcm|vorbis|opus|flac|ogg|mp3|module)/.exec(path)?.[1] ?? [],
        );
        assert.deepEqual(fetched, [decoder], name);
    }
});

test("a live engine decodes and cleans on other threads, to an offline engine's samples", async () => {
    // Long enough to be copied in slices.
    const sampleAt = (frame) => (frame < 4800 ? 0 : ((frame * 37) % 9001) - 4500);
    site.files.set("/take.wav", wavFile(48000 * 50, sampleAt, 2));
    const [live, offline] = await run(async () => {
        const results = [];
        for (const offline of [false, true]) {
            let decoderCount = 0;
            const { Instance } = WebAssembly;
            WebAssembly.Instance = function (module, imports) {
                decoderCount += WebAssembly.Module.exports(module).some(
                    ({ name }) => name === "bell_file_open",
                );
                return new Instance(module, imports);
            };
            const audio = await bellcote.open({ offline });
            const clips = await Promise.all([
                audio.load("take.wav"),
                audio.load("take.wav", { edit: "clean" }),
            ]);
            const hashes = await Promise.all(clips.map((clip) => kit.hash(clip.read())));
            const shapes = clips.map(({ info }) => [info.channelCount, info.frameCount]);
            results.push({ decoderCount, hashes, shapes, last: clips[0].read(48000 * 50 - 1)[1] * 32768 });
        }
        return results;
    });
    assert.deepEqual([live.decoderCount, offline.decoderCount > 0], [0, true]);
    assert.deepEqual(live.hashes, offline.hashes);
    assert.equal(live.last, sampleAt(48000 * 50 - 1));
    // A take keeps 2 ms of the silence before it.
    assert.deepEqual(live.shapes, [
        [2, 48000 * 50],
        [1, 48000 * 50 - 4800 + 96],
    ]);
});

test("a clip that is too large for the budget is refused, and a sample that is no sound", async () => {
    const [large, loud] = await run(async () => {
        const audio = await bellcote.open({ maxClipBytes: 100_000 });
        return [
            await kit.failure(() => audio.load("/tests/data/long-audio/vorbis.ogg")),
            await kit.failure(() =>
                audio.clips.fromPcm({ samples: Float32Array.of(0, 1e37), sampleRate: 48000 }),
            ),
        ];
    });
    assert.match(
        large.message,
        /vorbis.ogg: its samples would take 2\d{6} bytes, but max_clip_bytes is 100000/,
    );
    assert.match(loud.message, /over the limit/);
});

test("a marker's length is that of its region, and a decode takes a range", async () => {
    const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
    const chunk = (id, ...parts) =>
        Buffer.concat([Buffer.from(id), words(Buffer.concat(parts).length), ...parts]);
    const cues = chunk("cue ", words(2, 1, 100, 0, 0, 0, 100, 2, 300, 0, 0, 0, 300));
    const list = chunk("LIST", Buffer.from("adtl"), chunk("ltxt", words(2, 50, 0, 0, 0)));
    site.files.set("/region.wav", Buffer.concat([wavFile(1000, (frame) => frame), cues, list]));
    const result = await run(async () => {
        const { clips } = await bellcote.open({ offline: true });
        const { markerLengths, samples, positionFrame } = await clips.decode("region.wav", {
            firstFrame: 997,
            frameCount: 5,
        });
        const { message } = await kit.failure(() => clips.decode("region.wav", { firstFrame: 1001 }));
        return [[...markerLengths], [...samples].map((sample) => sample * 32768), positionFrame, message];
    });
    assert.deepEqual(result.slice(0, 3), [[0, 50], [997, 998, 999], 1000]);
    assert.match(result[3], /^region.wav: frame is 1001/);
});

test("the browser decodes AAC and WebM, to be held or streamed", async () => {
    const names = listed.map(({ file }) => file).filter((file) => BROWSER_FORMATS.test(file));
    const results = await run(async (names) => {
        const audio = await bellcote.open({ offline: true });
        const results = [];
        for (const name of names) {
            const url = `/tests/data/audio-files/${name}`;
            const [held, streamed] = [await audio.load(url), await audio.load(url, { stream: true })];
            const [first, second] = [held, streamed].map((clip) => {
                audio.play(clip);
                audio.update(0);
                const samples = audio.render(48000 * 2);
                audio.update(2);
                return samples;
            });
            const isSame = first.every((sample, i) => sample === second[i]);
            results.push([held.info.format, isSame, first.some((sample) => sample > 0.1)]);
        }
        return results;
    }, names);
    assert.deepEqual(
        results.sort(),
        ["aac", "mp4", "mp4", "webm"].map((format) => [format, true, true]),
    );
});

test("AAC is known behind an ID3 tag, also one with a large picture", async () => {
    const bare = stored(listed.find(({ file }) => file.includes("really_adts_aac")).file);
    const header = Buffer.from([..."ID3"].map((letter) => letter.charCodeAt(0)).concat(4, 0, 0, 0, 20, 1, 2));
    site.files.set("/bare.aac", bare);
    site.files.set("/tagged.aac", Buffer.concat([header, Buffer.alloc((20 << 14) + (1 << 7) + 2), bare]));
    const [expected, ...tagged] = await run(async () => {
        const audio = await bellcote.open();
        const loads = [
            audio.load("bare.aac"),
            audio.load("tagged.aac"),
            audio.load("tagged.aac", { stream: true }),
        ];
        return (await Promise.all(loads)).map(({ info }) => [info.format, info.frameCount]);
    });
    assert.equal(expected[0], "aac");
    assert.deepEqual(tagged, [expected, expected]);
});

test("a page that may not start a Worker still loads and streams, and one whose scripts were missing tries again", async () => {
    const playBoth = async () => {
        const audio = await bellcote.open();
        const tap = audio.bus("master").addTap();
        const url = "/tests/data/audio-files/gapless/loop.ogg";
        const failures = [];
        for (const stream of [false, true]) {
            const load = () => audio.load(url, { stream });
            const clip = await load().catch((error) => (failures.push(error.code), load()));
            const voice = audio.play(clip, { loop: true });
            await kit.until(() => tap.levels.peak > 0.1);
            voice.stop(0);
            await kit.until(() => tap.levels.peak === 0);
        }
        return failures;
    };
    const refuse = (_, response) => !!response.writeHead(503).end();
    const headers = { "Content-Type": "text/html", "Content-Security-Policy": "worker-src 'none'" };
    site.hooks.set(
        "/blank.html",
        (_, response) => !!response.writeHead(200, headers).end(site.files.get("/blank.html")),
    );
    assert.deepEqual(await run(playBoth), []);
    site.hooks.delete("/blank.html");

    let count = 0;
    site.hooks.set("/web/dist/feeder.js", (...values) => count++ % 2 === 0 && refuse(...values));
    site.hooks.set(`/${filesIn("web/dist", (name) => /^service.*js$/.test(name))}`, refuse);
    assert.deepEqual(await run(playBoth), ["network", "network"]);
    site.hooks.clear();
});
