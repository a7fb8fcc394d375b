// Packs a WebAssembly module into a file that is about three fifths of what gzip makes of it. web/unpacker does the
// work, in both directions. The file is an empty module with one custom section, so that it is what its name says.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import binaryen from "binaryen";
import { importSource } from "./import_source.js";
import { FEATURES } from "./split.js";
import { Reader, readSections, Section, writeSections } from "./wasm_bytes.js";

/** @type {typeof import("../src/bindings/unpack.js")} */
const { PACKED_SECTION, startUnpacking } = await importSource("bindings/unpack.ts");

const FOLDER = fileURLToPath(new URL("../unpacker", import.meta.url));
const FLAGS = [
    "-std=c11",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-ffreestanding",
    "-fno-strict-aliasing",
    "-ffp-contract=off",
    "-mbulk-memory",
];
const OPTIMIZING = ["-Oz", "-fno-vectorize", "-fno-slp-vectorize", "-msign-ext"];

/** Builds web/unpacker. @param {string[]} flags */
export function buildUnpacker(...flags) {
    const paths = readdirSync(FOLDER)
        .sort()
        .map((name) => join(FOLDER, name));
    const sourceHash = paths.reduce((hash, path) => hash.update(readFileSync(path)), createHash("sha256"));
    const version = `-DSOURCE_HASH=${sourceHash.digest().readUInt32LE()}u`;
    const cwd = mkdtempSync(join(tmpdir(), "bellcote-"));
    const clang = (/** @type {string[]} */ ...words) =>
        execFileSync("clang", ["--target=wasm32", ...words], { cwd });
    try {
        clang(
            "-c",
            ...FLAGS,
            ...OPTIMIZING,
            ...flags,
            version,
            ...paths.filter((path) => path.endsWith(".c")),
        );
        // This is a step of its own because, with an -O, clang would run whichever wasm-opt is on the PATH.
        const module = binaryen.readBinary(
            clang("-nostdlib", "-Wl,--no-entry,--strip-all", ...readdirSync(cwd), "-o", "-"),
        );
        module.setFeatures(FEATURES);
        binaryen.setOptimizeLevel(2);
        binaryen.setShrinkLevel(1);
        binaryen.setTrapsNeverHappen(false); // It has loads that are only to fill the cache.
        module.optimize();
        return Buffer.from(module.emitBinary());
    } finally {
        rmSync(cwd, { recursive: true });
    }
}

/** What comes before the functions' bodies, the bodies, and what comes after. @param {Uint8Array} module */
function cut(module) {
    const code = new Reader(readSections(module).get(Section.CODE) ?? assert.fail("The module has no code"));
    const start = code.bytes.byteOffset - module.byteOffset;
    const count = code.readNumber();
    const head = module.subarray(0, start + code.at);
    const bodies = Array.from({ length: count }, () => code.takeRun());
    return { head, bodies, tail: module.subarray(start + code.at) };
}

/** @type {WebAssembly.Module | undefined} */
let packer;

/** It may use bulk memory and vectors, but no later feature, and no passive segment. @param {Uint8Array} module */
export function pack(module) {
    packer ??= new WebAssembly.Module(buildUnpacker("-DCAN_PACK", "-msimd128"));
    const { memory, allocate, pack } = /** @type {import("../src/bindings/unpack.js").Unpacker} */ (
        new WebAssembly.Instance(packer).exports
    );
    const { head, bodies, tail } = cut(module);
    const [file, stream] = [allocate(2 * module.length), allocate(module.length)];
    new Uint8Array(memory.buffer).set(Buffer.concat([tail, head, ...bodies]), stream);
    new Uint32Array(memory.buffer, file).set([0, module.length, tail.length, head.length]);
    const byteCount = pack(file, stream);
    const packed = memory.buffer.slice(file, file + byteCount);
    const again = startUnpacking(new WebAssembly.Instance(packer), packed);
    while (again.step());
    assert.ok(!Buffer.compare(again.module, module), "The packed module does not unpack to itself");
    return writeSections([[PACKED_SECTION, new Uint8Array(packed)]]);
}
