// Render's copy of a pushed clip's ring, which the game writes by messages, or an inlet as it runs.
import { copyRing, inletFrames } from "../ring.js";
import type { FeedState, RingWrite } from "../messages.js";
import type { Planes } from "./planes.js";
import { quantumFrames, sampleRate } from "./scope.js";

const MAX_INLET_FRAMES = inletFrames(quantumFrames, sampleRate).most;

/** By key, for all the nodes of one AudioContext. */
export const pushedByKey = new Map<number, Pushed>();

export class Pushed {
    readonly #state: FeedState;

    /** `input` has room for a render quantum. */
    constructor(
        readonly input: Planes,
        readonly address: number,
        readonly channelCount: number,
        key: number,
    ) {
        this.#state = { key, played: 0, byteCount: 0, readCount: 0 };
        pushedByKey.set(key, this);
    }

    write({ first, samples, isFinal }: RingWrite): void {
        const { wasm } = this.input;
        const count = samples.length / this.channelCount;
        for (let c = 0; c < this.channelCount; c++)
            copyRing(wasm, this.address, c, first, samples.subarray(c * count, (c + 1) * count), "in");
        wasm.exports.bell_ring_set_written(this.address, first + count, Number(isFinal));
    }

    /** Adds a render quantum. An input that is not connected has no channels. */
    append(channels: Float32Array[]): void {
        const { input, address, channelCount } = this;
        for (let c = 0; c < channelCount; c++)
            if (c < channels.length) input.channels[c].set(channels[c]);
            else input.channels[c].fill(0);
        input.wasm.exports.bell_ring_append(
            address,
            input.address,
            channelCount,
            quantumFrames,
            MAX_INLET_FRAMES,
        );
    }

    /** Its state, if that has changed since the last call. */
    news(): FeedState | undefined {
        const state = this.#state;
        const before = state.played;
        state.played = this.input.wasm.exports.bell_ring_played(this.address);
        return state.played === before ? undefined : state;
    }

    close(): void {
        pushedByKey.delete(this.#state.key);
    }
}
