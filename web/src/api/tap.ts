// A listening point on a bus or a voice.
import { check, countOf } from "../bindings/checks.js";
import type { Levels, TapOptions } from "../generated/types.js";
import { Handle } from "./handle.js";

/** Each read gives the sound up to the last update. It fills the array that it is given, or a new one. */
export class Tap extends Handle {
    get options(): Required<TapOptions> {
        return this.c.tap_get_options(this);
    }

    get levels(): Levels {
        return this.c.tap_read_levels(this);
    }

    /** Changes the options that are given. */
    configure(changes: TapOptions): void {
        this.c.tap_set_options(this, { ...this.options, ...check("changes", changes, "object") });
    }

    /** The newest samples, oldest first: at most a window of them. */
    readWaveform(into: Float32Array = new Float32Array(this.options.windowFrames)): Float32Array {
        this.c.tap_read_waveform(this, into, countOf(into));
        return into;
    }

    /** Half a window of bins in dB. Bin i is at i * sampleRate / windowFrames Hz, and silence is minus infinity. */
    readSpectrum(into: Float32Array = new Float32Array(this.options.windowFrames / 2)): Float32Array {
        this.c.tap_read_spectrum(this, into, countOf(into));
        return into;
    }

    /** The level of each band from 0 to 1, lowest first. They are equally wide in octaves. */
    readBands(into: Float32Array = new Float32Array(this.options.bandCount)): Float32Array {
        this.c.tap_read_bands(this, into, countOf(into));
        return into;
    }

    /** Starts again from silence, with the loudness and the largest peak. */
    reset(): void {
        this.c.tap_reset(this);
    }

    remove(): void {
        this.c.tap_remove(this);
    }
}
