// The samples of a pushed clip's ring.
import type { Wasm } from "../bindings/wasm.js";
import { SMOOTH_SECONDS } from "../generated/constants.js";

export const BLOCK_FRAMES = 128;
const RESAMPLER_FRAMES = 32;

/**
 * How much an inlet's ring holds. The mixer starts on it with a render quantum to take, one to spare, and a fade.
 * While nobody plays it, it drops what comes after the most, so that it adds no delay later.
 */
export function inletFrames(quantumFrames: number, sampleRate: number): { start: number; most: number } {
    const taken = Math.ceil(quantumFrames / BLOCK_FRAMES) * BLOCK_FRAMES;
    const fade = Math.ceil(SMOOTH_SECONDS * sampleRate);
    return { start: 2 * taken + fade + RESAMPLER_FRAMES, most: 4 * taken + fade };
}

/** Copies between `samples` and a channel's frames from `first` on. */
export function copyRing(
    wasm: Wasm,
    ring: number,
    channel: number,
    first: number,
    samples: Float32Array,
    way: "in" | "out",
): void {
    for (let done = 0; done < samples.length;) {
        const count = Math.min(samples.length - done, wasm.exports.bell_ring_run(ring, first + done));
        const run = wasm.floats(wasm.exports.bell_ring_samples(ring, channel, first + done), count);
        if (way === "in") run.set(samples.subarray(done, done + count));
        else samples.set(run, done);
        done += count;
    }
}
