// Packs that the command has cooked, streamed and loaded.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND, ROOT, startRig, tempFolder, wavFile } from "./rig.js";
import { execute, test } from "./runner.js";

const { site, run } = await startRig();
const scratch = tempFolder();
const dataFile = (path) => readFileSync(join(ROOT, "tests/data", path));

/** Serves a pack of one source at `/NAME`, and the source at `/NAME.source`. */
function serveCooked(name, source, settings) {
    const folder = join(scratch, name);
    mkdirSync(folder);
    writeFileSync(join(folder, "sound"), source);
    writeFileSync(join(folder, "sound.cook.json"), JSON.stringify(settings));
    execute(COMMAND, ["cook", "sound", "-o", "out"], folder);
    for (const path of readdirSync(join(folder, "out"), { recursive: true, encoding: "utf8" }))
        if (statSync(join(folder, "out", path)).isFile())
            site.files.set(`/${name}/${path}`, readFileSync(join(folder, "out", path)));
    site.files.set(`/${name}.source`, source);
    const path = `artifacts/${readdirSync(join(folder, "out/artifacts"))[0]}`;
    return {
        url: `/${name}/${path}`,
        bytes: site.files.get(`/${name}/${path}`),
        file: join(folder, "out", path),
    };
}

test("a stream of PCM is checked: a damaged window fails, and a seek after its repair plays on", async () => {
    const counting = wavFile(48000 * 4, (frame) => 1 + (frame % 30011));
    const { url, bytes } = serveCooked("pack", counting, { playback: "streamed" });
    const flip = () => (bytes[bytes.length - 48000 * 3] ^= 1);
    flip();
    site.hooks.set("/repair", (_, response) => (flip(), !!response.end()));
    site.hooks.set(url, (_, response) => void response.setHeader("ETag", `"${bytes.at(-48000 * 3)}"`));
    const result = await run(async () => {
        const audio = await bellcote.open();
        const pack = await audio.clips.openPack("pack");
        const [{ guid, isStreamed }] = pack.assets;
        const checked = await kit.failure(() => pack.check(guid));
        const failed = new Promise((resolve) =>
            audio.on("stream_failed", ({ error }) => resolve(error?.code)),
        );
        const voice = audio.play(await pack.load(guid));
        const codes = [checked.code, await failed, voice?.streamInfo.state];
        await fetch("repair");
        voice?.seek(2.5);
        return [isStreamed, ...codes, await voice?.ended];
    });
    assert.deepEqual(result, [true, "integrity", "integrity", "failed", "finished"]);
});

test("a compressed stream plays its source's samples, and a damaged one does not load", async () => {
    for (const name of ["loop.ogg", "loop.opus", "loop.flac", "loop_vbr.mp3"])
        serveCooked(name, dataFile(`audio-files/gapless/${name}`), { playback: "streamed" });
    const damaged = serveCooked("damaged", dataFile("long-audio/vorbis.ogg"), { playback: "streamed" });
    damaged.bytes[200_000] ^= 1;
    const { results, failure } = await run(async () => {
        const results = [];
        for (const name of ["loop.ogg", "loop.opus", "loop.flac", "loop_vbr.mp3"]) {
            const sampleRate = name === "loop.opus" ? 48000 : 44100;
            const audio = await bellcote.open({ context: new AudioContext({ sampleRate }) });
            const heard = await kit.record(await audio.node);
            const pack = await audio.clips.openPack(name);
            const clip = await pack.load(pack.assets[0].guid, { storage: "float" });
            const { samples, channelCount = 1 } = await audio.clips.decode(`${name}.source`);
            const wanted = samples.filter((sample, i) => i % channelCount === 0 && sample !== 0);
            await audio.play(clip)?.ended;
            const end = audio.context.currentTime * sampleRate;
            await kit.until(() => heard.firstFrame + heard.length > end);
            const played = heard.filter(Boolean);
            const error = wanted.reduce((most, sample, i) => Math.max(most, Math.abs(sample - played[i])), 0);
            results.push([clip.info.kind, wanted.length > 10000, played.length - wanted.length, error]);
            await audio.close();
        }
        const pack = await (await bellcote.open()).clips.openPack("damaged");
        return { results, failure: await kit.failure(() => pack.load(pack.assets[0].guid)) };
    });
    assert.deepEqual(results, Array(4).fill(["streamed", true, 0, 0]));
    assert.equal(failure.code, "integrity");
    assert.match(failure.message, /corrupt window/);
});

test("what the cook encodes loads as it does natively, with its loops, markers and speakers", async () => {
    const cases = [
        ["gapless/loop.wav", "opus"],
        ["wav/loop_smpl_two.wav", "opus"],
        ["wav/cue_markers.wav", "opus"],
        ["wav/layout_5_1.wav", "opus"],
        ["wav/layout_5_1side.wav", "opus"],
        ["wav/f32_over_full_scale.wav", "opus"],
        ["tiny/100_frames.wav", "opus"],
        ["wav/cue_markers.wav", "flac"],
        ["wav/s24.wav", "flac"],
        ["gapless/loop.ogg", "source"],
    ];
    for (const [i, [name, encoding]] of cases.entries()) {
        const { file } = serveCooked(`encoded-${i}`, dataFile(`audio-files/${name}`), { encoding });
        execute(COMMAND, ["convert", file, "-o", `${file}.wav`], ROOT);
        site.files.set(`/native-${i}.wav`, readFileSync(`${file}.wav`));
    }
    const pairs = await run(async (count) => {
        const audio = await bellcote.open();
        const pairs = [];
        for (let i = 0; i < count; i++) {
            const pack = await audio.clips.openPack(`encoded-${i}`);
            const clips = [
                await pack.load(pack.assets[0].guid, { storage: "float" }),
                await audio.load(`native-${i}.wav`),
            ];
            const [here, native] = clips.map((clip) => clip.read());
            pairs.push({
                facts: clips.map(({ info }) => [
                    info.frameCount,
                    info.sampleRate,
                    info.speakerMask,
                    info.loops,
                    info.markers,
                ]),
                error: native.reduce((most, sample, i) => Math.max(most, Math.abs(sample - here[i])), 0),
            });
        }
        return pairs;
    }, cases.length);
    for (const [i, { facts, error }] of pairs.entries()) {
        assert.deepEqual(facts[0], facts[1], cases[i].join());
        assert.ok(error <= (cases[i][1] === "flac" ? 0 : 2 / 32768), `${cases[i].join()}: ${error}`);
    }
});

test("a long compressed stream comes in a few requests", async () => {
    const noise = wavFile(
        48000 * 20,
        (frame, channel) => ((frame + channel) * frame * 2654435761) % 30011,
        2,
    );
    const { url, bytes } = serveCooked("long", noise, { playback: "streamed", encoding: "flac" });
    const seconds = await run(async () => {
        const pack = await (await bellcote.open()).clips.openPack("long");
        return (await pack.load(pack.assets[0].guid)).seconds;
    });
    assert.equal(seconds, 20);
    assert.ok(bytes.length > 24 * 128 * 1024);
    assert.ok(site.requests.filter(({ path }) => path === url).length <= 8);
});

test("a stream cooked as PCM that peaks over full scale plays whole", async () => {
    const source = dataFile("audio-files/wav/f32_over_full_scale.wav");
    serveCooked("loud", source, { playback: "streamed", encoding: "pcm", bits: 16 });
    const { stored, heard } = await run(async () => {
        const audio = await bellcote.open();
        const samples = await kit.record(await audio.node);
        const pack = await audio.clips.openPack("loud");
        await audio.play(await pack.load(pack.assets[0].guid), { gain: 0.125 })?.ended;
        const peakOf = (all) => all.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);
        return {
            stored: peakOf((await audio.clips.decode("loud.source")).samples),
            heard: 8 * peakOf(samples),
        };
    });
    assert.ok(stored > 1.2);
    assert.ok(Math.abs(heard / stored - 1) < 0.02, `${heard} of ${stored}`);
});
