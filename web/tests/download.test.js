// The packed WebAssembly modules, as a server may deliver them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { importSource } from "../tools/import_source.js";
import { startRig } from "./rig.js";
import { test } from "./runner.js";

const { PACKED_SECTION, unpack } = await importSource("bindings/unpack.ts");
const { site, run } = await startRig();
const PATH = "/web/dist/bellcote.wasm";
const packed = readFileSync(new URL("../dist/bellcote.wasm", import.meta.url));
const unpacker = new WebAssembly.Module(
    readFileSync(new URL("../dist/bellcote-unpacker.wasm", import.meta.url)),
);
const [section] = WebAssembly.Module.customSections(new WebAssembly.Module(packed), PACKED_SECTION);
const module = await unpack(unpacker, section);

/** The code, message and hint with which an engine fails to open from this file, if it does. */
function failureWith(file) {
    site.files.set(PATH, file);
    return run(() =>
        bellcote.open({ offline: true }).then(
            () => null,
            ({ code, message, hint }) => ({ code, message, hint }),
        ),
    );
}

test("a packed module is valid WebAssembly, and gzips to a third less than the module in it", () => {
    assert.ok(WebAssembly.validate(packed));
    const names = WebAssembly.Module.exports(new WebAssembly.Module(module)).map(({ name }) => name);
    assert.ok(names.includes("bell_open"));
    assert.ok(gzipSync(packed).length < (2 / 3) * gzipSync(module).length);
});

test("an engine opens from a module that is packed or not", async () => {
    assert.equal(await failureWith(packed), null);
    assert.equal(await failureWith(Buffer.from(module)), null);
});

test("a module that is cut short, damaged, empty, stripped or really a page is refused by its URL", async () => {
    const stripped = packed.subarray(0, 8);
    const damaged = [
        Buffer.from(packed).fill(0, 20_000, 60_000),
        Buffer.from(packed).fill(7, 50_000, 50_004),
    ];
    const page = "<!doctype html><title>Game</title>";
    for (const file of [packed.subarray(0, 100_000), ...damaged, "", stripped, page]) {
        const { code, message, hint } = await failureWith(file);
        assert.equal(code, "network");
        assert.ok(message.startsWith(`${site.url}${PATH}: `), message);
        assert.match(hint, /serve a copy of node_modules/);
    }
});
