// What an AudioWorklet's scope has, and TypeScript's libraries lack.
import { BLOCK_FRAMES } from "../ring.js";

interface Scope {
    AudioWorkletProcessor: new () => { readonly port: MessagePort };
    sampleRate: number;
    /** Absent where it is always 128. */
    renderQuantumSize?: number;
}

export const {
    AudioWorkletProcessor: Processor,
    sampleRate,
    renderQuantumSize: quantumFrames = BLOCK_FRAMES,
} = globalThis as unknown as Scope;
