// Files that the browser would cut short or pad are read as the command reads them, or refused.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND, ROOT, startRig, tempFolder } from "./rig.js";
import { execute, test } from "./runner.js";

const { site, run } = await startRig();
const stored = (name) => readFileSync(join(ROOT, "tests/data/audio-files", name));
const joined = (...names) => Buffer.concat(names.map(stored));

/** An ID3 tag with iTunes' delay, padding and length for mp3/cbr_no_header.mp3. */
function gaplessTag() {
    const body = Buffer.from("\0engiTunSMPB\0 00000000 00000240 00000575 000000000000AC4B");
    const frame = Buffer.concat([Buffer.from("COMM"), Buffer.from([0, 0, 0, body.length, 0, 0]), body]);
    return Buffer.concat([Buffer.from("ID3"), Buffer.from([3, 0, 0, 0, 0, 0, frame.length]), frame]);
}

function nativeSamples(file) {
    const folder = tempFolder();
    writeFileSync(join(folder, "in"), file);
    const { frames, channels } = JSON.parse(execute(COMMAND, ["info", "in", "--json"], folder));
    execute(COMMAND, ["convert", "in", "-o", "out.wav"], folder);
    const bytes = readFileSync(join(folder, "out.wav")).subarray(-4 * frames * channels);
    return new Float32Array(new Uint8Array(bytes).buffer);
}

test("a marker's length is that of its region", async () => {
    const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
    const chunk = (id, ...parts) =>
        Buffer.concat([Buffer.from(id), words(Buffer.concat(parts).length), ...parts]);
    const cues = chunk("cue ", words(2, 1, 100, 0, 0, 0, 100, 2, 300, 0, 0, 0, 300));
    const list = chunk("LIST", Buffer.from("adtl"), chunk("ltxt", words(2, 50, 0, 0, 0)));
    site.files.set("/region.wav", Buffer.concat([stored("wav/s16.wav"), cues, list]));
    const lengths = await run(async () => {
        const { clips } = await bellcote.open({ offline: true });
        return Array.from((await clips.decode("region.wav")).markerLengths);
    });
    assert.deepEqual(lengths, [0, 50]);
});

test("a FLAC file of 16 bits or fewer has the command's very samples", async () => {
    for (const name of ["flac/s16_44100.flac", "flac/s8_22050.flac", "flac/in_ogg.oga"]) {
        const samples = await run(async (path) => {
            const { clips } = await bellcote.open({ offline: true });
            return Array.from((await clips.decode(path)).samples);
        }, `/tests/data/audio-files/${name}`);
        assert.deepEqual(samples, Array.from(nativeSamples(stored(name))), name);
    }
});

test("a tracker module is refused by name", async () => {
    const failure = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        return audio.load("/tests/fuzz/seeds/module/song.xm").catch((error) => error.message);
    });
    assert.match(failure, /unsupported format: a tracker module/);
});

test("iTunes' gapless tag and joined files give the command's samples", async () => {
    const flac = stored("flac/s16_44100.flac");
    const files = {
        "itunes.mp3": Buffer.concat([gaplessTag(), stored("mp3/cbr_no_header.mp3")]),
        "joined.mp3": joined("mp3/ape_and_id3v1.mp3", "mp3/from_ffmpeg.mp3"),
        "padded.mp3": stored("mp3/id3v2_then_zeros.mp3"),
        "joined.flac": Buffer.concat([flac, flac.subarray(flac.indexOf(Buffer.from([0xff, 0xf8])))]),
    };
    for (const [name, file] of Object.entries(files)) {
        site.files.set(`/${name}`, file);
        const samples = await run(async (name) => {
            const { clips } = await bellcote.open({ offline: true });
            return Array.from((await clips.decode(name)).samples);
        }, name);
        const expected = nativeSamples(file);
        assert.equal(samples.length, expected.length, name);
        assert.ok(
            samples.every((sample, i) => Math.abs(sample - expected[i]) < 1e-3),
            name,
        );
    }
});

test("what the browser would cut short, and a sample that is no sound, are refused by cause", async () => {
    site.files.set("/changes.flac", joined("flac/layout_stereo.flac", "flac/layout_mono.flac"));
    site.files.set("/whole.flac", joined("flac/s16_44100.flac", "flac/s16_44100.flac"));
    const [changes, whole, loud] = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        return [
            await kit.failure(() => audio.load("changes.flac")),
            await kit.failure(() => audio.load("whole.flac")),
            await kit.failure(() =>
                audio.clips.fromPcm({ samples: Float32Array.of(0, 1e37), sampleRate: 48000 }),
            ),
        ];
    });
    assert.match(changes.message, /format changes/);
    assert.match(whole.message, /joined/);
    assert.match(loud.message, /over the limit/);
});
