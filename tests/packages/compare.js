// Fails unless two WAV files of floats have the same sound, to within a step of 16 bits: node compare.js EXPECTED GOT
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const [expected, got] = process.argv.slice(2).map((path) => {
    const file = readFileSync(path);
    const start = file.indexOf("data") + 8;
    return new Float32Array(
        new Uint8Array(file.subarray(start, start + file.readUInt32LE(start - 4))).buffer,
    );
});
assert.ok(expected.some((sample) => Math.abs(sample) > 0.01));
assert.equal(got.length, expected.length);
const worst = expected.reduce((most, sample, i) => Math.max(most, Math.abs(sample - got[i])), 0);
assert.ok(worst <= 2 ** -15, `They differ by ${worst}.`);
