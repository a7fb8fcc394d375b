// The feeder and its decoders, in Node.js, with the test in the worklet's place.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { importSource } from "../tools/import_source.js";
import { ROOT, startServer, wavFile } from "./rig.js";
import { closeAtEnd, test } from "./runner.js";

const { DecodingService } = await importSource("decoding/service.ts");
const { PACKED_SECTION, unpack } = await importSource("bindings/unpack.ts");
const site = await startServer();

const WINDOW_FRAMES = 8192;
const SAMPLES_FLOAT = 0;
const signal = new AbortController().signal;

const compile = (name) => WebAssembly.compile(readFileSync(join(ROOT, `web/dist/bellcote-${name}.wasm`)));

async function module(name) {
    const file = await compile(name);
    const [packed] = WebAssembly.Module.customSections(file, PACKED_SECTION);
    return packed ? WebAssembly.compile(await unpack(await compile("unpacker"), packed)) : file;
}

const service = new DecodingService({ module });
const { port1: port, port2 } = new MessageChannel();
await service.feed(port2);
closeAtEnd(() => service.close());
const waiting = new Map();
port.onmessage = ({ data }) => waiting.get(data?.ticket)?.(data);
let lastKey = 0;
let lastSerial = 0;

const sourceOf = (path, decoder) => ({
    file: site.url + path,
    layout: new Uint8Array(),
    digests: new Uint8Array(),
    decoder,
});

/** Gives a function that asks for a window in place of any other, and resolves if that one comes. */
async function openStream(source, shape) {
    const key = ++lastKey;
    await service.openStream(key, { source, format: SAMPLES_FLOAT, ...shape });
    return (number) => {
        const ticket = ++lastSerial * 2 ** 20 + number;
        port.postMessage({ key, tickets: [ticket], spent: [] });
        return new Promise((resolve) => waiting.set(ticket, resolve)).finally(() => waiting.delete(ticket));
    };
}

function assertWindow({ samples, failure }, number, whole, channelCount) {
    assert.equal(failure, undefined);
    const floats = new Float32Array(samples.buffer).subarray(-WINDOW_FRAMES * channelCount);
    const expected = whole.subarray(number * WINDOW_FRAMES * channelCount).subarray(0, floats.length);
    const planeOf = (i) => (i % channelCount) * WINDOW_FRAMES + Math.floor(i / channelCount);
    assert.equal(
        expected.findIndex((sample, i) => sample !== floats[planeOf(i)]),
        -1,
        `window ${number}`,
    );
}

const decodeWhole = async (source, first = 0, count = Infinity) =>
    new Float32Array((await service.decode(source, first, count, signal)).samples.buffer);

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

async function heldBytes() {
    collect();
    await new Promise((resolve) => setTimeout(resolve, 20));
    collect();
    const { heapUsed, external } = process.memoryUsage();
    return heapUsed + external;
}

test("streams that wait for a server at once, and are sent elsewhere as they wait, give a whole decode's samples", async () => {
    let seed = 1;
    const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
    const files = [
        ["vorbis.ogg", "vorbis", 44100, 1],
        ["music.opus", "opus", 48000, 1],
        ["vbr.mp3", "mp3", 44100, 2],
        ["flac.oga", "flac", 22050, 1],
        ["bare.flac", "flac", 22050, 1],
    ];
    const voices = files.map(async ([name, decoder, sampleRate, channelCount]) => {
        const bytes = readFileSync(join(ROOT, "tests/data/long-audio", name));
        // A reply is cut short, so that even these files are many pieces.
        site.hooks.set(`/${name}`, (request, response) => {
            const [first, asked] = request.headers.range.match(/\d+/g).map(Number);
            const last = Math.min(asked, bytes.length - 1);
            const range = `bytes ${first}-${last}/${bytes.length}`;
            response.writeHead(206, { "Content-Range": range, "Content-Length": last + 1 - first });
            const part = bytes.subarray(first, Math.min(last + 1, first + 16384));
            if (first + part.length > last) response.end(part);
            else response.write(part, () => setTimeout(() => response.destroy(), 5));
            return true;
        });
        const source = sourceOf(`/${name}`, decoder);
        const whole = await decodeWhole({ ...source, file: new Uint8Array(bytes) });
        const frameCount = whole.length / channelCount;
        const windowCount = Math.ceil(frameCount / WINDOW_FRAMES);
        async function play() {
            const ask = await openStream(source, { sampleRate, channelCount, frameCount });
            for (let turn = 0; turn < 4; turn++) {
                void ask(random(windowCount));
                await new Promise((resolve) => setTimeout(resolve, random(8)));
                for (
                    let number = random(windowCount), end = number + 2;
                    number < Math.min(end, windowCount);
                    number++
                )
                    assertWindow(await ask(number), number, whole, channelCount);
            }
        }
        await Promise.all([play(), play(), play()]);
    });
    await Promise.all(voices);
});

test("half an hour of MP3 with no header is measured and played to its end in a few megabytes", async () => {
    const short = readFileSync(join(ROOT, "tests/data/audio-files/mp3/cbr_no_header.mp3"));
    site.files.set("/long", Buffer.concat(Array(1725).fill(short)));
    const source = sourceOf("/long", "mp3");
    const frameCount = 1725 * 46080;
    const last = Math.floor(frameCount / WINDOW_FRAMES) - 1;
    const before = await heldBytes();
    site.requests.length = 0;

    const ask = await openStream(source, { sampleRate: 44100, channelCount: 2, frameCount });
    for (const number of [0, 1, 2]) assert.equal((await ask(number)).failure, undefined);
    const answer = await ask(last);
    const grownBytes = (await heldBytes()) - before;
    assert.ok(frameCount > 44100 * 1800 && site.files.get("/long").length > 20e6);
    assert.ok(grownBytes < 6e6, `${grownBytes}`);
    assert.ok(site.requests.length < 50, `${site.requests.length}`);
    assertWindow(answer, 0, await decodeWhole(source, last * WINDOW_FRAMES, WINDOW_FRAMES), 2);
});

test("a large file that fails halfway leaves no memory behind", async () => {
    site.files.set(
        "/large.wav",
        wavFile(48000 * 150, () => 1),
    );
    site.hooks.set("/large.wav", ({ headers }, response) => {
        const [first] = headers.range.match(/\d+/);
        return first > 1e6 && response.writeHead(404).end();
    });
    const before = await heldBytes();
    await assert.rejects(decodeWhole(sourceOf("/large.wav", "pcm")), { code: "not_found" });
    const grownBytes = (await heldBytes()) - before;
    assert.ok(grownBytes < 6e6, `${grownBytes}`);
});
