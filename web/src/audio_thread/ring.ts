// The samples of a pushed clip's ring.
import type { Wasm } from "../bindings/wasm.js";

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
