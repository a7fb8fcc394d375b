// The package's decoders give what the command's do, for every file that the native tests have.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND, ROOT, startRig, tempFolder } from "./rig.js";
import { execute, test } from "./runner.js";

const { site, run } = await startRig();
const folder = tempFolder();

const LOSSY_LIMIT = 10 ** (-90 / 20);
// The command refuses these.
const BROWSER_FORMATS = /\.(m4a|webm)$|really_(m4a|adts_aac)/;

const filesIn = (path, isWanted = () => true) =>
    readdirSync(join(ROOT, path))
        .filter(isWanted)
        .map((name) => `${path}/${name}`);

const { files: listed } = JSON.parse(readFileSync(join(ROOT, "tests/data/audio-files/manifest.json")));
const PATHS = [
    ...listed
        .map(({ file }) => `tests/data/audio-files/${file}`)
        .filter((path) => !BROWSER_FORMATS.test(path)),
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
