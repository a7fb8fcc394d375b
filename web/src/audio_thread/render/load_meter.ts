// How busy the audio thread is. A worklet's only clock counts whole milliseconds, so most blocks seem to take
// none and a few take one. That evens out over about a second.
import { quantumFrames, sampleRate } from "./scope.js";

const AVERAGE_MS = 1000;
// Anything longer is a freeze of the process, or a change of the clock.
const LONGEST_MS = 250;

export class LoadMeter {
    // Since the last reading.
    #busyMs = 0;
    #quantumCount = 0;
    // Sums in which the past fades.
    #fadedBusyMs = 0;
    #fadedSoundMs = 0;
    worstMs = 0;

    /** Counts work that began at `startMs` and has just ended, and that made so many render quanta. */
    add(startMs: number, quantumCount: number): void {
        const ms = (Date.now() - startMs) | 0;
        this.#quantumCount += quantumCount;
        if (ms <= 0 || ms > LONGEST_MS) return;
        this.#busyMs += ms;
        if (quantumCount && ms > this.worstMs) this.worstMs = ms;
    }

    /** The share of real time. While nothing is mixed it stands still. */
    read(): number {
        const soundMs = (1000 * this.#quantumCount * quantumFrames) / sampleRate;
        // Messages to a context that is suspended hold up no sound, and are not saved up for when it runs.
        if (!soundMs) this.#busyMs = 0;
        const kept = Math.exp(-soundMs / AVERAGE_MS);
        this.#fadedBusyMs = kept * this.#fadedBusyMs + this.#busyMs;
        this.#fadedSoundMs = kept * this.#fadedSoundMs + soundMs;
        this.#busyMs = this.#quantumCount = 0;
        return this.#fadedBusyMs / (this.#fadedSoundMs || 1);
    }
}
