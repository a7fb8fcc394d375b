// Writes the bindings' tables as the text that readTable, in src/bindings/schema.ts, reads.
import assert from "node:assert/strict";
import { importSource } from "./import_source.js";

/** @type {typeof import("../src/bindings/schema.js")} */
const { readTable } = await importSource("bindings/schema.ts");

/** @typedef {Record<string, unknown>} Row */

/** The arguments of readTable. @param {object} table @param {string} listKey */
function writeTable(table, listKey) {
    const entries = Object.entries(/** @type {Record<string, Row>} */ (table));
    const itemsOf = (/** @type {Row} */ entry) => /** @type {Row[]} */ (entry[listKey]);
    const keysOf = (/** @type {Row[]} */ rows) =>
        [...new Set(rows.flatMap(Object.keys))].filter((key) => key !== listKey);
    const keys = keysOf(entries.map(([, entry]) => entry));
    const itemKeys = keysOf(entries.flatMap(([, entry]) => itemsOf(entry)));
    const text = entries
        .map(([name, entry]) => {
            const items = itemsOf(entry).map((item, i, all) =>
                itemKeys.map((key) =>
                    key === "at" ? Number(item.at) - Number(all[i - 1]?.at ?? 0) : item[key],
                ),
            );
            return [[name, ...keys.map((key) => entry[key])], ...items].map((row) => row.join(" ").trimEnd());
        })
        .join(";");
    assert.deepEqual(readTable(text, keys, listKey, itemKeys), JSON.parse(JSON.stringify(table)));
    return [text, keys, listKey, itemKeys];
}

/** What readSchema reads. @param {typeof import("../src/bindings/schema.js").schema} schema */
export const writeSchema = ({ structs, functions, ...names }) =>
    JSON.stringify([names, writeTable(structs, "fields"), writeTable(functions, "parameters")]);
