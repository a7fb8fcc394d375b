// The package reaches all of the C API, and stays small.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { readHeaders } from "../tools/headers.js";
import { reasonFor } from "../tools/unbound.js";
import { test } from "./runner.js";

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url));

test("every public C function is called and exported, or has a reason not to be", () => {
    const files = readdirSync(new URL("../src", import.meta.url), { recursive: true }).filter((name) =>
        name.endsWith(".ts"),
    );
    const code = files.map((name) => read(`src/${name}`)).join("");
    const called = new Set([...code.matchAll(/\bc\.(\w+)\(/g)].map(([, name]) => `bell_${name}`));
    const exported = WebAssembly.Module.exports(new WebAssembly.Module(read("dist/bellcote.wasm")));
    // The bindings call each struct's own init function.
    const names = readHeaders()
        .functions.map(({ name }) => name)
        .filter((name) => !name.endsWith("_init"));
    assert.ok(names.length > 200);
    assert.deepEqual(
        names.filter((name) => called.has(name) === (reasonFor(name) !== undefined)),
        [],
    );
    assert.deepEqual(
        [...called].filter((name) => !exported.some((one) => one.name === name)),
        [],
    );
});

test("the types give the values of C's constants, whose names JavaScript does not have", () => {
    const types = read("dist/types/generated/types.d.ts").toString();
    assert.match(types, /0 to 1000\b/);
    assert.deepEqual(types.match(/\bBELL_\w+|\bbell_\w+_bus\b/g), null);
});

test("all that a browser can fetch, with the HRTF, is under 250 KB gzipped", (context) => {
    const files = ["bellcote.js", "worklet.js", "feeder.js", "bellcote.wasm"];
    const sizes = files.map((name) => gzipSync(read(`dist/${name}`), { level: 9 }).length);
    const total = sizes.reduce((sum, size) => sum + size);
    context.diagnostic(`${sizes.join(" + ")} = ${total} bytes`);
    assert.ok(total < 250_000);
});
