// Restores a WebAssembly module that web/tools/pack.js has packed.

/** The custom section of a packed file. */
export const PACKED_SECTION = "bellcote.packed";

/** The exports of web/unpacker/module.c. Only the build's own copy can pack. */
export type Unpacker = {
    memory: WebAssembly.Memory;
    allocate: (byteCount: number) => number;
    unpack: (file: number, byteCount: number) => number;
    pack: (file: number, stream: number) => number;
};

/** `unpacker` must be new, and is used up. */
export function unpack(unpacker: WebAssembly.Instance, packed: ArrayBuffer): Uint8Array<ArrayBuffer> {
    const exports = unpacker.exports as Unpacker;
    const file = exports.allocate(packed.byteLength);
    new Uint8Array(exports.memory.buffer).set(new Uint8Array(packed), file);
    const module = exports.unpack(file, packed.byteLength);
    if (!module) throw new Error("it is damaged, or from another version of the package");
    return new Uint8Array(exports.memory.buffer, module, new DataView(packed).getUint32(4, true));
}
