// An instance of a decoder's module, whose C can wait for a promise.
//
// The module is built with Binaryen's Asyncify: at a read that misses, the call unwinds into a buffer, and later
// rewinds from it. That buffer and C's own stack are copied out meanwhile, so any number of calls can be waiting.
import { BellcoteError, type Failure, failureOf } from "../bindings/error.js";
import { readString, writeFailure } from "../bindings/text.js";
import { Wasm } from "../bindings/wasm.js";
import type { DecoderName } from "./protocol.js";

const UNWINDING = 1;
const REWINDING = 2;
const UNWIND_BYTES = 64 * 1024;

/** The file that a call is about. */
export interface Reader {
    /** Copies as many bytes as are at hand from `offset` on, and gives their count. */
    copy(offset: number, into: Uint8Array): number;
    /** Resolves once more are at hand. */
    fetch(offset: number, byteCount: number): Promise<unknown>;
    /** See bell_page_prefer. */
    prefer(name: DecoderName): boolean;
}

interface Call {
    reader: Reader;
    enter: () => number;
    /** Of the read that it is in. */
    copiedBytes: number;
    fetching?: Promise<unknown>;
    failure?: Failure;
}

export class Decoder {
    readonly wasm: Wasm;
    readonly #stackPointer: WebAssembly.Global;
    readonly #stackTop: number;
    /** Two words, which give the start and the end of its free room, and then that room. */
    readonly #unwound: number;
    #call!: Call;
    /** A call has trapped, so its memory is not to be trusted with another file. */
    isSpoilt = false;

    constructor(
        readonly name: DecoderName,
        module: WebAssembly.Module,
    ) {
        this.wasm = new Wasm(module, {
            read: (offset, bytes, byteCount, error) => this.#read(offset, bytes, byteCount, error),
            prefer: (name) => this.#call.reader.prefer(readString(this.wasm, name) as DecoderName),
            seconds: () => performance.now() / 1000,
        });
        this.#stackPointer = this.wasm.exports.stack_pointer as unknown as WebAssembly.Global;
        this.#stackTop = this.#stackPointer.value as number;
        this.#unwound = this.wasm.allocate(UNWIND_BYTES);
    }

    /** The result is a promise only if a read has missed. */
    call(reader: Reader, name: string, ...values: number[]): number | Promise<number> {
        return this.#run({ reader, enter: () => this.wasm.exports[name](...values), copiedBytes: 0 });
    }

    #run(call: Call): number | Promise<number> {
        this.#call = call;
        let result;
        try {
            result = call.enter();
        } catch (cause) {
            this.isSpoilt = true;
            this.#stackPointer.value = this.#stackTop;
            const message = `the file is damaged, or too large to decode: ${(cause as Error).message}`;
            throw new BellcoteError("format", message, "Check it with `bellcote info`.");
        }
        return this.wasm.exports.asyncify_get_state() === UNWINDING ? this.#suspend(call) : result;
    }

    async #suspend(call: Call): Promise<number> {
        const { wasm } = this;
        wasm.exports.asyncify_stop_unwind();
        const bottom = this.#stackPointer.value as number;
        const stack = wasm.bytes(bottom, this.#stackTop - bottom).slice();
        const frames = wasm.bytes(this.#unwound, wasm.word(this.#unwound) - this.#unwound).slice();
        this.#stackPointer.value = this.#stackTop;
        call.failure = await call.fetching?.then(
            () => undefined,
            (thrown) => failureOf(thrown, "io", "Load it again."),
        );
        wasm.bytes(bottom, stack.length).set(stack);
        wasm.bytes(this.#unwound, frames.length).set(frames);
        this.#stackPointer.value = bottom;
        wasm.exports.asyncify_start_rewind(this.#unwound);
        return this.#run(call);
    }

    #read(offset: number, bytes: number, byteCount: number, error: number): number {
        const { wasm } = this;
        const call = this.#call;
        if (wasm.exports.asyncify_get_state() === REWINDING) {
            wasm.exports.asyncify_stop_rewind();
            if (call.failure) return writeFailure(wasm, error, call.failure);
        } else call.copiedBytes = 0;
        const rest = wasm.bytes(bytes, byteCount).subarray(call.copiedBytes);
        call.copiedBytes += call.reader.copy(offset + call.copiedBytes, rest);
        if (call.copiedBytes === byteCount) return 0;
        call.fetching = call.reader.fetch(offset + call.copiedBytes, byteCount - call.copiedBytes);
        wasm.setWord(this.#unwound, this.#unwound + 8);
        wasm.setWord(this.#unwound + 4, this.#unwound + UNWIND_BYTES);
        wasm.exports.asyncify_start_unwind(this.#unwound);
        return 0;
    }
}
