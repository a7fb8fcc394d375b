// Strings and errors in the module's memory.
import { type ErrorCode, type Failure, failureOf } from "./error.js";
import { errorAt, results } from "../generated/offsets.js";
import type { Wasm } from "./wasm.js";

const encoder = /* @__PURE__ */ new TextEncoder();
const decoder = /* @__PURE__ */ new TextDecoder();

// A call of the encoder or the decoder costs more than a loop over this much ASCII, and a large bank has a
// million such strings to pass.
const SHORT_BYTES = 48;

export function readString(wasm: Wasm, address: number): string {
    const { view } = wasm;
    for (let text = "", at = address >>> 0; text.length < SHORT_BYTES; at++) {
        const byte = view.getUint8(at);
        if (!byte) return text;
        if (byte > 127) break;
        text += String.fromCharCode(byte);
    }
    const rest = wasm.bytes(address, Infinity);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
}

/** Writes as much as fits in `capacity` bytes, and a final zero. */
export function writeString(wasm: Wasm, address: number, capacity: number, text: string): void {
    const room = wasm.bytes(address, capacity);
    room[encoder.encodeInto(text, room.subarray(0, -1)).written] = 0;
}

/** The caller frees it. */
export function allocateString(wasm: Wasm, text: string): number {
    if (text.length > SHORT_BYTES || /[^ -~]/.test(text)) return wasm.adopt(encoder.encode(`${text}\0`));
    const address = wasm.allocate(text.length + 1);
    const { view } = wasm;
    for (let i = 0; i < text.length; i++) view.setUint8(address + i, text.charCodeAt(i));
    view.setUint8(address + text.length, 0);
    return address;
}

export function readFailure(wasm: Wasm, address: number): Failure {
    return {
        code: results[wasm.word(address + errorAt.code)] as ErrorCode,
        message: readString(wasm, address + errorAt.message),
        hint: readString(wasm, address + errorAt.hint),
    };
}

/** Fills a bell_error, which may be null, and gives its code. */
export function writeFailure(wasm: Wasm, address: number, { code, message, hint }: Failure): number {
    if (address) {
        wasm.setWord(address + errorAt.code, results.indexOf(code));
        writeString(wasm, address + errorAt.message, errorAt.hint - errorAt.message, message);
        writeString(wasm, address + errorAt.hint, errorAt.end - errorAt.hint, hint);
    }
    return results.indexOf(code);
}

/** Does an import's work, and gives its bell_result. */
export function outcomeOf(wasm: Wasm, error: number, work: () => unknown): number {
    try {
        work();
        return 0;
    } catch (thrown) {
        return writeFailure(wasm, error, failureOf(thrown, "io", ""));
    }
}
