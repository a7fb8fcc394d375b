// The browser gives the native samples, and the API takes JavaScript's values.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertNear, COMMAND, ROOT, startRig, tempFolder, toneFile, wavFile } from "./rig.js";
import { execute, test } from "./runner.js";

const { site, run } = await startRig();
const saw = wavFile(30000, (frame) => (frame % 100) * 200 - 10000, 1, 44100);
site.files.set("/saw.wav", saw).set("/tone.wav", toneFile(1));

const bank = {
    version: 1,
    clips: { saw: { file: "saw.wav" } },
    buses: {
        cave: {
            parent: "sfx",
            effects: [{ type: "reverb", decay: 0.5, wet: 0.3, dry: 1 }, { type: "delay" }],
        },
    },
};
const firstPlay = { at: 0, play: "saw", key: "a", bus: "cave", loop: true, position: [2, 0, -1] };

/** The SHA-256 of the samples that the command renders. */
function nativeHash(scene) {
    const folder = tempFolder();
    writeFileSync(join(folder, "saw.wav"), saw);
    writeFileSync(join(folder, "scene.json"), JSON.stringify(scene));
    execute(COMMAND, ["render", "scene.json", "-o", "out.wav"], folder);
    const file = readFileSync(join(folder, "out.wav"));
    const samples = file.subarray(file.indexOf("data") + 8).subarray(0, 8 * 48000);
    assert.ok(samples.some((byte) => byte));
    return createHash("sha256").update(samples).digest("hex");
}

for (const build of ["bellcote-scenes.wasm", "bellcote-scenes-scalar.wasm"]) {
    test(`a scene with HRTF, a stream, reverb and delay has the native hash in ${build}`, async () => {
        const scene = {
            ...bank,
            seconds: 1,
            clips: { ...bank.clips, long: { file: "saw.wav", stream: true } },
            cues: { jump: { recipe: { layers: [{ wave: "square", freq: [330, 660], seconds: 0.12 }] } } },
            timeline: [
                firstPlay,
                { at: 0.1, play: "long", gain: 0.3 },
                { at: 0.1, play: "long", gain: 0.1, loop: true, loop_end: 0.2, loop_mode: "pingpong" },
                { at: 0.1, play: "saw", gain: 0.1, loop: true, loop_end: 0.2, loop_mode: "backward" },
                { at: 0.2, play: "jump" },
                { at: 0.5, set: "a", rate: 1.1 },
            ],
        };
        site.requests.length = 0;
        const [hash, isa] = await run(
            async ({ scene, build }) => {
                if (build.includes("scalar")) WebAssembly.validate = () => false;
                const { status } = await bellcote.open({ offline: true });
                return [await kit.hash((await bellcote.renderScene(scene)).samples), status.isa];
            },
            { scene, build },
        );
        assert.equal(hash, nativeHash(scene));
        assert.equal(isa, build.includes("scalar") ? "scalar" : "simd128");
        assert.ok(site.requests.some(({ path }) => path.endsWith(build)));
    });
}

test("bus effects give the native hash through the worklet of a borrowed offline context", async () => {
    const hash = await run(async (bank) => {
        const context = new OfflineAudioContext(2, 48000, 48000);
        const audio = await bellcote.open({ context, autoUpdate: false });
        await audio.loadBank(bank);
        audio.play("saw", { bus: "cave", loop: true });
        await audio.flush();
        const rendered = await context.startRendering();
        const channels = [0, 1].map((c) => rendered.getChannelData(c));
        return kit.hash(Float32Array.from({ length: 96000 }, (_, i) => channels[i % 2][i >> 1]));
    }, bank);
    assert.equal(
        hash,
        nativeHash({ ...bank, seconds: 1, timeline: [{ ...firstPlay, position: undefined }] }),
    );
});

test("a 7.1 engine keeps its centre on stereo speakers, and only a live or willing one is limited", async () => {
    const result = await run(async () => {
        const lastFrame = async (level, limiter) => {
            const context = new OfflineAudioContext(2, 4800, 48000);
            const audio = await bellcote.open({ context, autoUpdate: false, channelCount: 8, limiter });
            audio.play(kit.steady(audio, level));
            audio.play(kit.steady(audio, level), { pan: -1 });
            await audio.flush();
            const rendered = await context.startRendering();
            return [0, 1].map((c) => rendered.getChannelData(c).at(-1));
        };
        const live = await bellcote.open();
        await live.unlock();
        const heard = await kit.record(await live.node);
        live.play(kit.steady(live, 3), { loop: true });
        await kit.until(() => heard.some(Boolean));
        await live.close();
        return [
            ...(await lastFrame(0.9)),
            ...(await lastFrame(0.9, "on")),
            heard.reduce((a, b) => Math.max(a, b)),
        ];
    });
    const centre = Math.SQRT1_2;
    const expected = [0.9 + 0.9 * centre, 0.9 * centre, 1, centre / (1 + centre), 1];
    for (const [i, level] of expected.entries()) assertNear(result[i], level, 1e-6);
});

test("a clip from a URL or from bytes has its file's rate, length and loop points", async () => {
    const names = [
        "gapless/loop.flac",
        "gapless/loop.ogg",
        "gapless/loop.opus",
        "gapless/loop_vbr.mp3",
        "flac/loop_tags.flac",
        "vorbis/loop_start_length.ogg",
        "opus/loop_tags.opus",
        "aiff/loop_inst.aiff",
    ];
    const paths = names.map((name) => `/tests/data/audio-files/${name}`);
    const infos = await run(async (paths) => {
        const audio = await bellcote.open({ offline: true });
        const sources = await Promise.all(
            paths.map((path, i) => (i % 2 ? path : fetch(path).then((response) => response.arrayBuffer()))),
        );
        return (await audio.clips.loadAll(sources)).map(({ info }) => info);
    }, paths);
    paths.forEach((path, i) => {
        const { format, rate, channels, frames, loops } = JSON.parse(
            execute(COMMAND, ["info", join(ROOT, path), "--json"]),
        );
        const info = infos[i];
        const spans = info.loops.map((loop) => ({ start: loop.startFrame, end: loop.endFrame }));
        assert.deepEqual(
            [info.format, info.sampleRate, info.channelCount, info.frameCount, spans],
            [format, rate, channels, frames, loops.map(({ start, end }) => ({ start, end }))],
            path,
        );
    });
});

test("a Vorbis loop has its sound to the last frame", async () => {
    const error = await run(async () => {
        const { clips } = await bellcote.open({ offline: true });
        const tailOf = async (name) =>
            (await clips.decode(`/tests/data/audio-files/gapless/${name}`, { firstFrame: 22050 - 128 }))
                .samples;
        const [lossy, exact] = [await tailOf("loop.ogg"), await tailOf("loop.wav")];
        return Math.hypot(...exact.map((sample, i) => sample - lossy[i])) / Math.hypot(...exact);
    });
    assert.ok(error < 0.1, `${error}`);
});

test("mistakes are refused by name, with a code and a hint", async () => {
    site.files.set("/twice.json", '{"version": 1,\n "version": 1}');
    const errors = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const other = await bellcote.open({ offline: true });
        const clip = kit.steady(audio);
        const play = (options) => () => audio.play(clip, options);
        const calls = [
            play({ gian: 1 }),
            play({ volume: 1 }),
            () => audio.on("update", undefined),
            () => audio.follow("camera"),
            play({ gain: NaN }),
            play({ gain: "1" }),
            play({ panning: "left" }),
            play({ bus: "sfz" }),
            play({ priority: 0.5 }),
            () => other.play(clip),
            () => audio.load("gone.wav"),
            () => audio.load("blank.html"),
            () => audio.loadBank("twice.json"),
            () => audio.loadBank({ version: 1, clips: { a: { file: "tone.wav" }, b: { file: "gone.wav" } } }),
        ];
        const errors = [];
        for (const call of calls) errors.push(await kit.failure(call));
        return [
            ...errors.map(({ code, message, hint }) => `${code}: ${message} ${hint}`),
            `${audio.status.clipCount} ${audio.status.playingCount}`,
        ];
    });
    const expected = [
        /^argument: .*"gian".*nearest is "gain"/,
        /^argument: .*"volume".*nearest is "gain"/,
        /^argument: the handler of "update"/,
        /^argument: .*followed, not "camera"/,
        /^argument: gain is nan/i,
        /^argument: gain is "1"/,
        /^argument: .*"left".*equal_power/,
        /^not_found: .*sfz.*sfx/,
        /^argument: priority is 0.5/,
        /^argument: .*another engine/,
        /^not_found: gone.wav: .*404/,
        /^format: blank.html: .*web page/,
        /^format: twice.json: line 2.*duplicate/,
        /^not_found: .*gone.wav/,
        /^1 0$/,
    ];
    expected.forEach((pattern, i) => assert.match(errors[i], pattern));
});

test("music that cannot be opened is an error, unless the game listens for it", async () => {
    const heard = await run(async () => {
        const audio = await bellcote.open();
        const heard = [];
        audio.on("error", ({ code }) => heard.push(`error ${code}`));
        audio.music.play("gone.ogg");
        await kit.until(() => heard.length);
        audio.on("music_failed", ({ error }) => heard.push(`music_failed ${error?.code}`));
        audio.music.play("lost.ogg");
        await kit.until(() => heard.length > 1);
        return heard;
    });
    assert.deepEqual(heard, ["error not_found", "music_failed not_found"]);
});

test("the chain of a voice or a bus is replaced whole, or not at all", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const voice = audio.play(kit.steady(audio), { loop: true });
        const settle = () => (audio.update(0.1), audio.render(4800).at(-1));
        const half = { type: "gain", gain: 0.5 };
        voice?.setEffects([half, half]);
        audio.bus("sfx").setEffects([half]);
        const levels = [settle()];
        const { code } = await kit.failure(() => voice?.setEffects([{ type: "gain", gain: NaN }]));
        levels.push(settle());
        voice?.setEffects([]);
        return [code, ...levels, settle()];
    });
    assert.deepEqual(result, ["argument", 0.0625, 0.0625, 0.25]);
});

test("a voice and the listener follow objects, and a voice that has ended says so", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const bee = { position: { x: 2, y: 0, z: 0 } };
        const camera = { matrixWorld: { elements: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] } };
        audio.follow(camera);
        const voice = audio.play(kit.steady(audio), { loop: true, panning: "equal_power" });
        voice?.follow(bee);
        const settle = () => (
            audio.update(0.02),
            [...audio.render(4800).slice(-2)].map((level) => Number(level.toFixed(4)))
        );
        const levels = [settle()];
        bee.position.x = -4;
        levels.push(settle());
        camera.matrixWorld.elements[12] = -3;
        levels.push(settle());
        voice?.stop();
        settle();
        settle();
        return [levels, voice?.setGain(1), voice?.info];
    });
    assert.deepEqual(result, [
        [
            [0, 0.25],
            [0.125, 0],
            [0.5, 0],
        ],
        false,
        null,
    ]);
});

test("a bank reloads all or nothing, and the kits answer", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const cue = { file: "tone.wav" };
        const bank = await audio.loadBank({ version: 1, cues: { a: cue } });
        await kit.failure(() => bank.reload({ version: 1, cues: { b: { file: "gone.wav" } } }));
        const names = audio.cues.list();
        await bank.reload({ version: 1, cues: { step: cue } });
        audio.footsteps.declare({ sounds: [{ surface: "grass", cue: "step" }] });
        audio.footsteps.setFinder(({ x }) => (x === 3 ? "grass" : null));
        const step = audio.footsteps.play([3, 0]);
        const points = [
            { input: 0, output: 0 },
            { input: 10, output: 1 },
        ];
        audio.dials.declare("calm", { drives: [{ kind: "bus_volume", target: "ui", points }], value: 5 });
        audio.regions.declare("hall", { shape: "sphere", radius: 2, blendDistance: 1 });
        audio.entities.attach(7, { cue: "step", playing: true, play: { loop: true } });
        const filter = audio.bus("sfx").addEffect({ type: "lowpass", q: 2 });
        filter.configure({ frequencyHz: 900 });
        const trimmed = await audio.load("tone.wav", {
            name: "short",
            edit: (draft) => void (draft.frameCount = 100),
        });
        audio.update(0.1);
        return [
            names,
            audio.cues.voices("step").includes(step),
            audio.bus("ui").info.audibleVolume,
            audio.regions.weightAt("hall", [1.5, 0, 0]),
            audio.entities.info(7).voice?.isAlive,
            filter.options.q,
            filter.get("frequency"),
            trimmed.read().length,
            audio.bus("sfx").effects[0] === filter,
        ];
    });
    assert.deepEqual(result, [["a"], true, 0.5, 0.5, true, 2, 900, 100, true]);
});

test("a snapshot blends a bus by its weight, and lets go when it is removed", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        audio.play(kit.steady(audio), { loop: true });
        const made = audio.snapshots.create({
            name: "hush",
            values: [{ bus: "sfx", setting: "volume", value: 0.25 }],
        });
        const level = () => (audio.update(0.1), audio.render(4800).at(-1));
        const levels = [level()];
        audio.snapshots.get("hush").setWeight(1);
        levels.push(level());
        const listed = [audio.snapshots.list()[0] === made, made.info.weight];
        made.remove();
        return [...levels, level(), ...listed, made.name];
    });
    assert.deepEqual(result, [0.5, 0.125, 0.5, true, 1, null]);
});

test("takes are matched to cues by name, and play in place of the recipe, never twice running", async () => {
    for (const [name, frameCount] of Object.entries({ hit_1: 4800, hit_2: 9600 }))
        site.files.set(
            `/takes/${name}.wav`,
            wavFile(frameCount, (frame) => (frame % 2 ? 8000 : -8000)),
        );
    const { matches, lengths } = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const files = ["takes/hit_1.wav", "takes/hit_2.wav", "takes/other.wav"];
        const matches = audio.cues.findTakes({ files }, ["hit"]);
        audio.cues.declareLayer("hit", bellcote.bleep("sine", 440, 440, 0.2, 0.01));
        audio.cues.loadTakes({ files });
        await Promise.all(files.slice(0, 2).map((file) => audio.clips.get(file).loaded));
        const lengths = [0, 1, 2, 3].map(() => {
            audio.update(1);
            audio.play("hit");
            audio.update(0);
            return Math.round(audio.render(14400).filter(Boolean).length / 9600);
        });
        return { matches, lengths };
    });
    assert.deepEqual(
        matches,
        [1, 2].map((n) => ({ cue: "hit", path: `takes/hit_${n}.wav`, nearMiss: null })),
    );
    assert.match(lengths.join(""), /^(1212|2121)$/);
});

const KEMAR = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa";

test("a head that the command cooks loads by URL, and a SOFA file is refused with the way to cook it", async () => {
    const folder = tempFolder();
    execute(COMMAND, ["hrtf", KEMAR, "-o", "kemar.bellhrtf"], folder);
    const cooked = readFileSync(join(folder, "kemar.bellhrtf"));
    // After 16 bytes of header come the filters. With none, a head is only gains and a delay.
    const bare = Buffer.from(cooked).fill(0, 16, 16 + 9 * 48 * 2);
    const checksum = bare
        .subarray(16, -2)
        .reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5);
    bare.writeInt32LE(checksum, 12);
    site.files
        .set("/kemar.bellhrtf", cooked)
        .set("/bare.bellhrtf", bare)
        .set("/kemar.sofa", readFileSync(KEMAR));
    const { hashes, refusal } = await run(async () => {
        const hashes = [];
        for (const heads of [[], ["kemar.bellhrtf"], ["bare.bellhrtf", null], ["bare.bellhrtf"]]) {
            const audio = await bellcote.open({ offline: true });
            for (const head of heads) await audio.loadHrtf(head);
            audio.setListener({});
            audio.play(await audio.load("saw.wav"), { position: [2, 1, -1] });
            audio.update(0);
            hashes.push(await kit.hash(audio.render(4800)));
        }
        const audio = await bellcote.open({ offline: true });
        return { hashes, refusal: await kit.failure(() => audio.loadHrtf("kemar.sofa")) };
    });
    assert.deepEqual(
        hashes.map((hash) => hash === hashes[0]),
        [true, true, true, false],
    );
    assert.equal(refusal.code, "unsupported");
    assert.match(refusal.hint, /bellcote hrtf/);
});

test("a handler that throws leaves the engine working", async () => {
    const [reported, level] = await run(async () => {
        let reported = 0;
        window.reportError = () => void reported++;
        const audio = await bellcote.open({ offline: true });
        audio.on("update", () => {
            throw new Error("the game's fault");
        });
        audio.update(0);
        audio.play(kit.steady(audio));
        audio.update(0);
        return [reported, audio.render(1)[0]];
    });
    assert.equal(reported, 2);
    assertNear(level, 0.5, 0);
});
