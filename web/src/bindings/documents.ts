// The value interface of value.h, over JSON.parse.
import { failureOf } from "./error.js";
import { allocateString, readString, writeFailure } from "./text.js";
import type { Imports, Wasm } from "./wasm.js";

const HINT = "JSON is UTF-8, has no comments and no comma before a closing bracket, and writes \\ as \\\\.";
const MAX_DEPTH = 2048;

// In the order of bell_value_type.
const TYPES = ["undefined", "null", "boolean", "number", "string", "array", "object"];

interface Node {
    value: unknown;
    /** The ids of its items, or of its fields by name. */
    parts?: Map<string | number, number>;
    /** Its string, or its fields' names, in the module's memory. */
    strings?: number[];
    /** From each of those names to the next. */
    nextNames?: Map<number, number>;
}

/** Refuses what JSON.parse lets through and the native parser does not. */
function checkTokens(text: string): void {
    const scopes: Set<string>[] = [];
    for (const match of text.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[[\]{}]|-?\d[\d.e+-]*/gi)) {
        const [token, quoted, colon] = match;
        const fail = (reason: string) => {
            const lines = text.slice(0, match.index).split("\n");
            throw new Error(`line ${lines.length}, column ${lines[lines.length - 1].length + 1}: ${reason}`);
        };
        if (quoted) {
            const name = JSON.parse(quoted) as string;
            if (name.includes("\0")) fail("a string has a NUL in it");
            if (colon && scopes[scopes.length - 1].has(name)) fail(`duplicate object key ${quoted}`);
            if (colon) scopes[scopes.length - 1].add(name);
        } else if ("[{".includes(token)) {
            if (scopes.push(new Set()) > MAX_DEPTH) fail("it is nested too deeply");
        } else if ("]}".includes(token)) scopes.pop();
        else if (!Number.isFinite(Number(token))) fail("a number is too large");
    }
}

function equals(a: unknown, b: unknown): boolean {
    if (!(a instanceof Object && b instanceof Object)) return a === b;
    const entries = Object.entries(a);
    return (
        Array.isArray(a) === Array.isArray(b) &&
        entries.length === Object.keys(b).length &&
        entries.every(
            ([name, value]) =>
                Object.prototype.hasOwnProperty.call(b, name) && equals(value, b[name as keyof object]),
        )
    );
}

export function documentImports(of: { readonly wasm: Wasm }): Imports {
    const nodes = new Map<number, Node>();
    let lastId = 0;
    const nodeOf = (id: number): Node => nodes.get(id) ?? { value: undefined };

    function add(value: unknown): number {
        const id = ++lastId;
        const entries = Array.isArray(value)
            ? [...value.entries()]
            : value instanceof Object
              ? Object.entries(value)
              : undefined;
        const parts = entries && new Map(entries.map(([key, part]) => [key, add(part)]));
        nodes.set(id, { value, parts });
        return id;
    }

    function remove(id: number): void {
        const { parts, strings } = nodeOf(id);
        nodes.delete(id);
        parts?.forEach(remove);
        for (const address of strings ?? []) of.wasm.free(address);
    }

    return {
        document_parse(text, byteCount, document, error) {
            try {
                const json = new TextDecoder("utf-8", { fatal: true }).decode(of.wasm.bytes(text, byteCount));
                const value: unknown = JSON.parse(json);
                checkTokens(json);
                of.wasm.setWord(document, add(value));
                return 0;
            } catch (thrown) {
                return writeFailure(of.wasm, error, failureOf(thrown, "format", HINT));
            }
        },
        document_close: remove,
        value_get_type(id) {
            const { value } = nodeOf(id);
            return TYPES.indexOf(value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
        },
        value_get_flag: (id) => nodeOf(id).value === true,
        value_get_number: (id) => (typeof nodeOf(id).value === "number" ? nodeOf(id).value : 0),
        value_get_string(id) {
            const node = nodeOf(id);
            return typeof node.value === "string"
                ? (node.strings ??= [allocateString(of.wasm, node.value)])[0]
                : 0;
        },
        value_get_count: (id) => nodeOf(id).parts?.size ?? 0,
        value_get_item: (id, index) => nodeOf(id).parts?.get(index) ?? 0,
        value_get_field: (id, name) => (name && nodeOf(id).parts?.get(readString(of.wasm, name))) ?? 0,
        value_next_name(id, previous) {
            const node = nodeOf(id);
            if (!node.parts || Array.isArray(node.value)) return 0;
            const names = (node.strings ??= [...node.parts.keys()].map((name) =>
                allocateString(of.wasm, String(name)),
            ));
            node.nextNames ??= new Map(names.map((name, index) => [names[index - 1] ?? 0, name]));
            return node.nextNames.get(previous >>> 0) ?? 0;
        },
        value_equals: (a, b) => equals(nodeOf(a).value, nodeOf(b).value),
    };
}
