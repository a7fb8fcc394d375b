// What a page fetches before its first sound, and what it leaves until it is used.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { importSource } from "../tools/import_source.js";
import { ROOT, startRig, toneFile } from "./rig.js";
import { test } from "./runner.js";

const MOST_BYTES = 250_000;
const ALWAYS = ["bellcote.js", "chunk.js", "bellcote-unpacker.wasm", "bellcote.wasm"];
const TO_HEAR = [...ALWAYS, "worklet.js", "feeder.js"];
const BANKS = "/web/dist/bellcote-banks.wasm";

const { site, run } = await startRig();
const read = (path) => readFileSync(join(ROOT, path));
const vorbis = (name) => `/tests/data/audio-files/vorbis/${name}.ogg`;
const clips = { step: { file: vorbis("layout_mono") }, theme: { file: vorbis("many_pages"), stream: true } };
site.files.set("/tone.wav", toneFile(1));
site.files.set("/bank.json", JSON.stringify({ version: 1, clips, cues: { step: { takes: ["step"] } } }));

/** The package's files that a page asks for. A chunk's name is without its hash. */
async function fetchedBy(work, argument) {
    site.requests.length = 0;
    await run(work, argument);
    const paths = new Set(site.requests.map(({ path }) => path).filter((path) => path.includes("/dist/")));
    return new Map([...paths].map((path) => [basename(path).replace(/-[A-Z\d]{8}\./, "."), read(path)]));
}

const assertNames = (files, names) => assert.deepEqual([...files.keys()].sort(), [...names].sort());

for (const [game, own] of [
    ["a WAV file", ["bellcote-pcm.wasm"]],
    ["a bank of Vorbis files", ["bellcote-banks.wasm", "bellcote-vorbis.wasm"]],
])
    test(`the first sound of ${game} takes under 250 kB gzipped, with its HRTF`, async (context) => {
        const files = await fetchedBy(async (game) => {
            const audio = await bellcote.open();
            const sound = game.includes("WAV") ? await audio.load("tone.wav") : "step";
            if (sound === "step") await audio.loadBank("bank.json");
            audio.setListener({});
            const heard = new AnalyserNode(audio.context);
            (await audio.node).connect(heard);
            audio.play(sound, { loop: true, position: [1, 0, -1] });
            const samples = new Float32Array(heard.fftSize);
            await kit.until(() => (heard.getFloatTimeDomainData(samples), samples.some(Boolean)));
        }, game);
        assertNames(files, [...TO_HEAR, ...own]);
        const sizes = [...files].map(([name, bytes]) => [name, gzipSync(bytes, { level: 9 }).length]);
        const total = sizes.reduce((sum, [, size]) => sum + size, 0);
        context.diagnostic(`${sizes.map((pair) => pair.join(" ")).join(", ")}: ${total} bytes`);
        assert.ok(total < MOST_BYTES, `${total} bytes`);
    });

test("the synchronous calls fetch nothing, and packs and scenes each fetch their own part", async () => {
    const synchronous = await fetchedBy(async () => {
        const audio = await bellcote.open({ offline: true });
        const clip = kit.steady(audio);
        audio.setListener({});
        audio.bus("sfx").addEffect({ type: "reverb" });
        audio.cues.declare("hum", { sound: { layers: [{ clip }, { clip, rate: 2 }] } });
        audio.entities.load(1, { source: { cue: "hum", autoplay: true } });
        audio.runCommand("audio_why hum");
        if (!kit.mix(audio).some(Boolean)) throw new Error("it is silent");
    });
    assertNames(synchronous, ALWAYS);
    const packs = await fetchedBy(async () => {
        const audio = await bellcote.open({ offline: true });
        await kit.failure(() => audio.clips.openPack("nowhere"));
    });
    assertNames(packs, [...ALWAYS, "bellcote-packs.wasm"]);
    const scenes = await fetchedBy(() =>
        bellcote.renderScene({ version: 1, seconds: 0.1 }).then(() => undefined),
    );
    assertNames(scenes, [...ALWAYS, "bellcote-scenes.wasm"]);
});

test("a part that is missing or hangs fails only its own call, and is asked for again", async (context) => {
    let count = 0;
    let release;
    site.hooks.set(BANKS, (_, response) => {
        if (++count === 1) return response.writeHead(404).end();
        return (release = () => response.end(read(BANKS)));
    });
    site.hooks.set("/release", (_, response) => (release?.(), response.end(String(Boolean(release)))));
    context.after(() => site.hooks.clear());
    const [missing, aborted, hasBus] = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const bank = { version: 1, buses: { cave: {} } };
        const missing = await kit.failure(() => audio.loadBank(bank));
        const aborted = await kit.failure(() => audio.loadBank(bank, { signal: AbortSignal.timeout(50) }));
        const loading = Promise.all([audio.loadBank(bank), audio.loadBank({ version: 1 })]);
        while ((await (await fetch("/release")).text()) !== "true");
        await loading;
        return [missing, aborted.name, Boolean(audio.bus("cave"))];
    });
    assert.equal(missing.code, "network");
    assert.ok(missing.message.startsWith(site.url + BANKS), missing.message);
    assert.deepEqual([aborted, hasBus, count], ["TimeoutError", true, 2]);
});

test("a part from another build of the engine is refused, and the engine plays on", async () => {
    const { PACKED_SECTION, unpack } = await importSource("bindings/unpack.ts");
    const [section] = WebAssembly.Module.customSections(new WebAssembly.Module(read(BANKS)), PACKED_SECTION);
    const part = Buffer.from(
        await unpack(new WebAssembly.Module(read("web/dist/bellcote-unpacker.wasm")), section),
    );
    part.write("other", part.indexOf("stack_pointer_") + "stack_pointer_".length);
    site.files.set(BANKS, part);
    const [{ code, message }, levels] = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        audio.play(kit.steady(audio));
        return [await kit.failure(() => audio.loadBank({})), kit.mix(audio)];
    });
    site.files.delete(BANKS);
    assert.equal(code, "state");
    assert.match(message, /another version of the package/);
    assert.deepEqual(levels, [0.5, 0.5]);
});
