// An instance of the WebAssembly module, and its memory.
import { BellcoteError } from "./error.js";

/** The module's functions take and give addresses, numbers and flags as numbers, and handles as bigints. */
type Exports = Record<string, (...values: (number | bigint)[]) => number>;

export type Imports = Record<string, (...values: number[]) => unknown>;

export class Wasm {
    exports: Exports;
    readonly #page: Imports;
    readonly #memory: WebAssembly.Memory;
    #bytes = new Uint8Array();
    #floats = new Float32Array();
    #view = new DataView(this.#bytes.buffer);

    /** Each thread provides the imports that its part of the module calls. */
    constructor(module: WebAssembly.Module, imports: Imports) {
        const lacking = (name: string) => () => {
            throw new TypeError(`this thread has no import ${name}`);
        };
        this.#page = new Proxy(imports, {
            get: (_, name: string) => (name in imports ? imports[name] : lacking(name)),
        });
        const { exports } = new WebAssembly.Instance(module, { page: this.#page });
        this.exports = exports as Exports;
        this.#memory = exports.memory as WebAssembly.Memory;
        this.exports._initialize();
    }

    /** Adds the functions and the data of a part, which web/tools/split.js has taken out of this module. */
    add(part: WebAssembly.Module): void {
        const { exports } = new WebAssembly.Instance(part, { page: this.#page, core: this.exports });
        this.exports = { ...this.exports, ...(exports as Exports) };
    }

    // Growing the memory empties every view of it.
    #refresh(): this {
        if (this.#bytes.length === 0) {
            const { buffer } = this.#memory;
            this.#bytes = new Uint8Array(buffer);
            this.#floats = new Float32Array(buffer);
            this.#view = new DataView(buffer);
        }
        return this;
    }

    /** All of the memory. Like every view, it lasts until the next allocation. */
    get allFloats(): Float32Array {
        return this.#refresh().#floats;
    }

    get view(): DataView {
        return this.#refresh().#view;
    }

    bytes(address: number, count: number): Uint8Array<ArrayBuffer> {
        return this.#refresh().#bytes.subarray(address >>> 0, (address >>> 0) + count);
    }

    floats(address: number, count: number): Float32Array<ArrayBuffer> {
        return this.#refresh().#floats.subarray(address >>> 2, (address >>> 2) + count);
    }

    word(address: number): number {
        return this.view.getUint32(address >>> 0, true);
    }

    setWord(address: number, value: number): void {
        this.view.setUint32(address >>> 0, value, true);
    }

    /** The bytes that a byte_span names. */
    span(address: number): Uint8Array<ArrayBuffer> {
        return this.bytes(this.word(address), this.word(address + 4));
    }

    allocate(byteCount: number): number {
        const address = byteCount < 2 ** 32 ? this.exports.bell_worklet_allocate(byteCount) >>> 0 : 0;
        if (!address)
            throw new BellcoteError("memory", `no memory for ${byteCount} bytes`, "Release some clips.");
        return address;
    }

    /** Allocates a copy. */
    adopt(bytes: Uint8Array): number {
        const address = this.allocate(bytes.length);
        this.bytes(address, bytes.length).set(bytes);
        return address;
    }

    free(address: number): void {
        this.exports.bell_worklet_free(address);
    }
}
