// Strings and errors in the module's memory.
import type { ErrorCode, Failure } from "./error.js";
import { errorAt, results } from "../generated/offsets.js";
import type { Wasm } from "./wasm.js";

const encoder = /* @__PURE__ */ new TextEncoder();
const decoder = /* @__PURE__ */ new TextDecoder();

export function readString(wasm: Wasm, address: number): string {
    const rest = wasm.bytes(address, Infinity);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
}

/** Writes as much as fits in `capacity` bytes, and a final zero. */
export function writeString(wasm: Wasm, address: number, capacity: number, text: string): void {
    const room = wasm.bytes(address, capacity);
    room[encoder.encodeInto(text, room.subarray(0, -1)).written] = 0;
}

/** The caller frees it. */
export const allocateString = (wasm: Wasm, text: string) => wasm.adopt(encoder.encode(`${text}\0`));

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
