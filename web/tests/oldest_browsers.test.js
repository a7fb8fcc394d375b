// The package uses nothing that the oldest browsers lack, by MDN's data.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { OLDEST_BROWSERS } from "../tools/oldest_browsers.js";
import { FEATURES, findTooNew, whoLacks } from "../tools/too_new.js";
import { ROOT, tempFolder } from "./rig.js";
import { test } from "./runner.js";

// By file: what it goes on without.
const OPTIONAL = {
    "back_off.ts": ["AbortSignal.reason"],
    "bank.ts": ["AbortSignal.reason"],
    "follower.ts": ["HTMLMediaElement.preservesPitch"],
    "host.ts": ["reportError"],
    "request.ts": ["PerformanceResourceTiming.encodedBodySize"],
    "stage.ts": [
        "AudioContext options_latencyHint_parameter",
        "AudioContext.outputLatency",
        "UserActivation.hasBeenActive",
        "UserActivation.isActive",
    ],
    "threads.ts": ["Navigator.hardwareConcurrency"],
};

const PLANTED = {
    reportError: "reportError(1)",
    structuredClone: "globalThis.structuredClone(1)",
    "Object.hasOwn": "Object.hasOwn({}, 'a')",
    "Array.at": "[1].at(-1)",
    "Float32Array.findLast": "new Float32Array(1).findLast(Boolean)",
    "AbortSignal.any": "AbortSignal.any([])",
    "AbortSignal.throwIfAborted": "new AbortController().signal.throwIfAborted()",
    "URL.canParse": "const { canParse } = URL",
    "Response.bytes": "new Response().bytes()",
    "Promise.withResolvers": "Promise.withResolvers()",
    DecompressionStream: "new DecompressionStream('gzip')",
    "Error options_cause_parameter": "new Error('a', { cause: 1 })",
    lookbehind: "/(?<=a)b/",
};

test("no source uses an API that is newer, and each that is planted is found", () => {
    const planted = join(tempFolder(), "planted.mts");
    writeFileSync(planted, Object.values(PLANTED).join(";\n"));
    const entries = ["index", "audio_thread/worklet", "decoding/worker"];
    const uses = findTooNew([planted, ...entries.map((name) => join(ROOT, `web/src/${name}.ts`))]);
    const isOptional = ({ place, name }) => OPTIONAL[basename(place).split(":")[0]]?.includes(name);
    const isPlanted = ({ place }) => place.startsWith(planted);
    assert.deepEqual(
        uses.filter((use) => !isPlanted(use) && !isOptional(use)),
        [],
    );
    assert.deepEqual(
        uses.filter(isPlanted).map(({ name }) => name),
        Object.keys(PLANTED),
    );
});

test("they have what the package needs that no name shows, and the manual states them", () => {
    const { api, javascript, webassembly } = FEATURES;
    const needs = {
        moduleWorkers: api.Worker.Worker.ecmascript_modules,
        listenerSignals: api.EventTarget.addEventListener.options_parameter.options_signal_parameter,
        dynamicImport: javascript.operators.import,
        privateMethods: javascript.classes.private_class_methods,
        bigIntegers: webassembly["BigInt-to-i64-integration"],
        bulkMemory: webassembly["bulk-memory-operations"],
        saturation: webassembly["non-trapping-float-to-int-conversions"],
        signExtension: webassembly["sign-extension-operations"],
    };
    assert.deepEqual(
        Object.keys(needs).filter((name) => whoLacks(needs[name]).length),
        [],
    );
    for (const page of ["platforms", "reference/javascript"]) {
        const text = readFileSync(join(ROOT, `docs/${page}.md`), "utf8").toLowerCase();
        for (const [name, version] of Object.entries(OLDEST_BROWSERS))
            assert.ok(text.includes(`${name} ${version}`), `${page}.md does not say ${name} ${version}`);
    }
});
