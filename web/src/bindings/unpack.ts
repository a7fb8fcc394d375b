// Restores a WebAssembly module that web/tools/pack.js has packed.
import { nextTask } from "../loading/next_task.js";

const SLICE_MS = 8;

/** The custom section of a packed file. */
export const PACKED_SECTION = "bellcote.packed";

/** The exports of web/unpacker/module.c. Only the build's own copy can pack. */
export type Unpacker = {
    memory: WebAssembly.Memory;
    allocate: (byteCount: number) => number;
    start: (file: number, byteCount: number) => number;
    step: () => number;
    pack: (file: number, stream: number) => number;
};

/** `unpacker` must be new, and is used up. The module is whole once `step` has given 0. */
export function startUnpacking(unpacker: WebAssembly.Instance, packed: ArrayBuffer) {
    const { memory, allocate, start, step } = unpacker.exports as Unpacker;
    const file = allocate(packed.byteLength);
    new Uint8Array(memory.buffer).set(new Uint8Array(packed), file);
    const address = start(file, packed.byteLength);
    if (!address) throw new Error("it is damaged, or from another version of the package");
    return { module: new Uint8Array(memory.buffer, address, new DataView(packed).getUint32(4, true)), step };
}

/** It lets the page run between slices of the work. */
export async function unpack(unpacker: WebAssembly.Module, packed: ArrayBuffer) {
    const { module, step } = startUnpacking(await WebAssembly.instantiate(unpacker), packed);
    for (let since = performance.now(); step();)
        if (performance.now() > since + SLICE_MS) {
            await nextTask();
            since = performance.now();
        }
    return module;
}
