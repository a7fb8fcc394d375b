// The calls that no other test makes, each judged by what it does. coverage.test.js names any that is missing.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, startRig, toneFile, wavFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig();
site.files.set("/tone.wav", toneFile(1));
site.files
    .set(
        "/half.wav",
        wavFile(48000, () => 16384),
    )
    .set(
        "/quarter.wav",
        wavFile(48000, () => 8192),
    );

test("buses are described whole or in part, send to each other and duck", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        audio.buses.merge([{ name: "room", volume: 0.5 }]);
        const [sfx, room] = [audio.bus("sfx"), audio.bus("room")];
        audio.play(kit.steady(audio), { loop: true });
        sfx.setSend(room, 0.5);
        const sent = [kit.mix(audio), sfx.sends];
        sfx.removeSend(room);
        sfx.setEffects([{ type: "gain", name: "cut", gain: 0.5 }]);
        const cut = kit.mix(audio);
        sfx.effect("cut").remove();
        const restored = kit.mix(audio);
        const { type, sideChain, rangeDb } = audio.bus("music").duck(sfx, 9).options;
        audio.buses.replace([{ name: "sfx", volume: 0.25 }]);
        return {
            sent,
            cut,
            restored,
            duck: [type, sideChain, rangeDb],
            replaced: [kit.mix(audio), room.name],
        };
    });
    assert.deepEqual(result, {
        sent: [[0.625, 0.625], [{ to: "room", gain: 0.5, preFader: false }]],
        cut: [0.25, 0.25],
        restored: [0.5, 0.5],
        duck: ["compressor", "sfx", 9],
        replaced: [[0.125, 0.125], null],
    });
});

test("a stop follows the fade curve that was set last", async () => {
    const halfway = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        return ["linear", "equal_power"].map((curve) => {
            const voice = audio.play(kit.steady(audio, 0.5, 5));
            kit.mix(audio);
            voice.setFadeCurve(curve);
            voice.stop(2);
            const level = Array.from({ length: 10 }, () => kit.mix(audio)[0]).pop();
            voice.stop(0);
            kit.mix(audio);
            return Math.round(level * 100) / 100;
        });
    });
    // Half of 0.5, and 0.5 times the cosine of 45 degrees.
    assert.deepEqual(halfway, [0.25, 0.35]);
});

test("a voice takes effects, routes, a pan, a pose and a loop while it plays", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const voice = audio.play(kit.steady(audio, 0.5, 5));
        const effect = voice.addEffect({ type: "gain", gain: 0.5 });
        const cut = [kit.mix(audio), voice.effects[0] === effect];
        voice.setEffects([]);
        audio.bus("ui").setMuted(true);
        audio.bus("voice").setPaused(true);
        audio.bus("voice").setRate(audio.bus("sfx").clock.rate / 2);
        voice.setRoutes([{ bus: "ui", weight: 0.25 }]);
        const routed = [kit.mix(audio), voice.routes.map(({ bus, weight }) => [bus.name, weight])];
        voice.setRoutes([]);
        voice.setPlacement("panned");
        voice.setPan(1);
        kit.mix(audio); // A new placement glides until the next update.
        const panned = kit.mix(audio);
        voice.setPose([1, 2, 3], [0, 1, 0], [4, 0, 0]);
        voice.setOcclusion(0.5);
        voice.setPanning("planar");
        voice.setResampler("cubic");
        voice.setLoop(true);
        voice.setLoopMode("pingpong");
        const { source, panning, resampler, loop } = voice.info;
        return { cut, routed, panned, source, set: [panning, resampler, loop] };
    });
    assert.deepEqual(result, {
        cut: [[0.25, 0.25], true],
        routed: [[0.375, 0.375], [["ui", 0.25]]],
        panned: [0, 0.5],
        source: {
            position: { x: 1, y: 2, z: 3 },
            direction: { x: 0, y: 1, z: 0 },
            velocity: { x: 4, y: 0, z: 0 },
            occlusion: 0.5,
        },
        set: ["planar", "cubic", true],
    });
});

test("the engine gives back its settings", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        audio.setListener({ position: [1, 2, 3] });
        audio.setPanning("equal_power");
        audio.runCommand("audio_voices 12");
        audio.setMusicVolume(0.25);
        audio.setSfxVolume(0.5);
        audio.bus("master").setUserVolume(0.5);
        audio.play(kit.steady(audio));
        const tap = audio.bus("sfx").addTap();
        tap.remove();
        const { version, listener, panning, voiceBudget, musicVolume, sfxVolume } = audio;
        const settings = [listener.position, panning, voiceBudget, musicVolume, sfxVolume, kit.mix(audio)];
        audio.applyPreset("lean_2d");
        const { code } = await kit.failure(() => tap.levels);
        return { version, settings, hasEqualiser: audio.bus("sfx").effects.length > 0, code };
    });
    assert.deepEqual(result, {
        version: /BELL_VERSION "(.*)"/.exec(readFileSync(join(ROOT, "include/bellcote/base.h"), "utf8"))[1],
        settings: [{ x: 1, y: 2, z: 3 }, "equal_power", 12, 0.25, 0.5, [0.125, 0.125]],
        hasEqualiser: true,
        code: "stale",
    });
});

test("a clip reloads, a pack closes, and queues and streams are counted", async () => {
    site.files.set("/changing.wav", site.files.get("/half.wav"));
    site.hooks.set("/change", (_, response) => {
        site.files.set("/changing.wav", site.files.get("/quarter.wav"));
        return !!response.end();
    });
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const clip = await audio.load("changing.wav");
        await fetch("change");
        await clip.reload();
        const pack = await audio.clips.openPack("tests/data/pack-version-1");
        await pack.check(pack.assets[0].guid);
        pack.close();
        const queue = audio.clips.createPushQueue();
        queue.write(new Float32Array(100));
        audio.play(await audio.load("half.wav", { stream: true }));
        kit.mix(audio);
        return {
            sample: clip.read(0, 1)[0],
            progress: audio.clips.progress([clip]),
            code: (await kit.failure(() => pack.assets)).code,
            counts: [queue.info.queuedFrames, audio.streamTotals.streamCount],
        };
    });
    assert.deepEqual(result, {
        sample: 0.25,
        progress: { readyCount: 1, loadingCount: 0, failedCount: 0, fraction: 1 },
        code: "stale",
        counts: [100, 1],
    });
});

test("cues are declared together, looped, placed, stopped and removed, and a recipe renders", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const { cues } = audio;
        const takes = [kit.steady(audio)];
        cues.declareAll({ hum: { takes }, buzz: { takes } });
        const voice = cues.loop("hum");
        const looping = kit.mix(audio);
        cues.place("hum", [3, 4]);
        const { position } = voice.info.source;
        cues.stop("hum");
        const stopped = kit.mix(audio);
        cues.remove("buzz");
        const bank = await audio.loadBank({ version: 1, cues: { step: { file: "tone.wav" } } });
        bank.unload();
        const layer = { wave: "square", startHz: 100, seconds: 0.5, gain: 0.25, decay: "none" };
        const samples = cues.renderRecipe({ layers: [layer], sampleRate: 8000 });
        const square = [samples.length, ...[2020, 2060].map((at) => Math.round(samples[at] * 20) / 20)];
        return { looping, position, stopped, names: cues.list(), square };
    });
    assert.deepEqual(result, {
        looping: [0.5, 0.5],
        position: { x: 3, y: 4, z: 0 },
        stopped: [0, 0],
        names: ["hum"],
        square: [4000, 0.25, -0.25],
    });
});

test("entities are declared, loaded, moved, followed, played, stopped and detached", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const { entities } = audio;
        const clip = kit.steady(audio, 0.5, 5);
        entities.declare(1, { clip, spatial: false });
        entities.play(1);
        const levels = [kit.mix(audio)];
        entities.stop(1);
        kit.mix(audio);
        levels.push(kit.mix(audio));
        entities.load(2, { source: { file: "tone.wav" } });
        const voice = audio.play(clip);
        voice.followEntity(2);
        entities.move(2, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1]);
        kit.mix(audio);
        entities.detach(2);
        const { code } = await kit.failure(() => entities.info(2));
        return { levels, position: voice.info.source.position, code };
    });
    assert.deepEqual(result, {
        levels: [
            [0.5, 0.5],
            [0, 0],
        ],
        position: { x: 5, y: 6, z: 7 },
        code: "not_found",
    });
});

test("a region moves, and regions and dials are removed", async () => {
    const result = await run(async () => {
        const { regions, dials } = await bellcote.open({ offline: true });
        regions.declare("hall", { shape: "sphere", radius: 2 });
        regions.setTransform("hall", [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1]);
        const weights = [0, 10].map((x) => regions.weightAt("hall", [x, 0, 0]));
        regions.remove("hall");
        for (const name of ["calm", "speed"]) dials.declare(name, {});
        dials.remove("calm");
        return [weights, regions.list(), dials.list()];
    });
    assert.deepEqual(result, [[0, 1], [], ["speed"]]);
});

test("a track's stem moves, its next bar is known, and it is removed", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const { music } = audio;
        await audio.clips.loadAll(["half.wav", "quarter.wav"]);
        const stems = [
            { name: "low", source: "half.wav" },
            { name: "high", source: "quarter.wav" },
        ];
        music.declareTrack("theme", { stems, beatsPerMinute: 240, beatsPerBar: 3 });
        music.play("theme", { fadeInSeconds: 0 });
        kit.mix(audio);
        music.setStem("low", 0.5);
        const heard = [kit.mix(audio), music.getStem("low"), music.nextFrame("bar") - music.info.startFrame];
        music.removeTrack("theme");
        return [...heard, music.hasTrack("theme"), audio.leadFrames];
    });
    assert.deepEqual(result, [[0.5, 0.5], 0.5, 36000, false, 0]);
});
