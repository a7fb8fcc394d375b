// The package reaches all of the C API.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readHeaders } from "../tools/headers.js";
import { reasonFor } from "../tools/unbound.js";
import { test } from "./runner.js";

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url));

test("the other tests have called every public C function with success, but for those that have no binding", (context) => {
    const log = process.env.BELL_CALL_LOG;
    if (!log) return context.skip("scripts/test_web.sh records the calls, when it runs all the tests");
    const lines = new Set(readFileSync(log, "utf8").split("\n"));
    const hasRun = ({ name, type }) =>
        lines.has(`${name} zero`) || (!type.startsWith("bell_result ") && lines.has(`${name} other`));
    // An init function is no call of the package's: the bindings use one for each struct that they fill in.
    const functions = readHeaders().functions.filter(({ name }) => !name.endsWith("_init"));
    const namesWhere = (check) => functions.filter(check).map(({ name }) => name);
    context.diagnostic(`${namesWhere(hasRun).length} of ${functions.length} have run`);
    assert.ok(functions.length > 200);
    const neverRun = namesWhere((one) => !hasRun(one) && !reasonFor(one.name));
    assert.ok(
        !neverRun.length,
        `Call these in calls.test.js, or give a reason in unbound.js: ${neverRun.join(" ")}`,
    );
    // Of those with no binding, the package calls only these, by hand.
    assert.deepEqual(
        namesWhere((one) => hasRun(one) && reasonFor(one.name)),
        ["bell_name_distance", "bell_last_error"],
    );
});

test("the types give the values of C's constants, whose names JavaScript does not have", () => {
    const types = read("dist/types/generated/types.d.ts").toString();
    assert.match(types, /0 to 1000\b/);
    assert.deepEqual(types.match(/\bBELL_\w+|\bbell_\w+_bus\b/g), null);
});
