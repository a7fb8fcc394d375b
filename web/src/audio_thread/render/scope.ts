// What an AudioWorklet's scope has, and TypeScript's libraries lack. The defaults are for a silent mixer, which
// runs in the page.
import { DEFAULT_SAMPLE_RATE } from "../../generated/constants.js";
import { BLOCK_FRAMES } from "../ring.js";

interface Scope {
    AudioWorkletProcessor: new () => { readonly port: MessagePort };
    sampleRate?: number;
    currentTime?: number;
    /** Absent where it is always 128. */
    renderQuantumSize?: number;
}

export const {
    AudioWorkletProcessor: Processor,
    sampleRate = DEFAULT_SAMPLE_RATE,
    renderQuantumSize: quantumFrames = BLOCK_FRAMES,
} = globalThis as unknown as Scope;

export const currentTime = () => (globalThis as unknown as Scope).currentTime ?? Date.now() / 1000;
