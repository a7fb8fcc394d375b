// The tables that web/tools/bindings.js makes from the C headers.
//
// A type is a primitive ("f32", "f64", "i32", "u32", "u64", "flag", "vec3", "string", "text" for a character
// of an inline array, or "raw" for an address), or the name of an enum, a handle or a struct.

export interface Field {
    name: string;
    at: number;
    type: string;
    isPointer?: boolean;
    /** Of an array whose length is fixed. */
    length?: number;
    /** Where the count of any other array is. */
    countAt?: number;
}

export interface Struct {
    size: number;
    isSized: boolean;
    /** The function that fills it with defaults. */
    init?: string;
    fields: Field[];
}

export interface Parameter {
    name: string;
    type: string;
    role:
        | "value"
        | "pointer"
        | "array"
        | "bytes"
        | "samples"
        | "out"
        | "list"
        | "capacity"
        | "engine"
        | "error";
}

export interface Signature {
    returns: string;
    parameters: Parameter[];
}

interface Schema {
    enums: Record<string, string[]>;
    handles: string[];
    structs: Record<string, Struct>;
    functions: Record<string, Signature>;
}

/** The custom section of the engine's module that has the tables, which pack well beside its own names. */
export const SCHEMA_SECTION = "bellcote.schema";

/**
 * Reads structs or functions from text, which is a smaller download than their objects would be.
 *
 * Entries end at ";", their rows at ",", and a row's values at " ". The first row is the entry's name and
 * its `keys`. The others have `itemKeys`, and make the list `listKey`. An `at` counts from the one before.
 */
export function readTable(text: string, keys: string[], listKey: string, itemKeys: string[]) {
    const readRow = (words: string[], names: string[]) => {
        const row: Record<string, unknown> = {};
        words.forEach((word, i) => {
            if (word) row[names[i]] = /^(\d+|true|false)$/.test(word) ? JSON.parse(word) : word;
        });
        return row;
    };
    const entries = text.split(";").map((entry) => {
        const [[name, ...words], ...rows] = entry.split(",").map((row) => row.split(" "));
        const items = rows.map((row) => readRow(row, itemKeys));
        let at = 0;
        for (const item of items) if ("at" in item) item.at = at += item.at as number;
        return [name, { ...readRow(words, keys), [listKey]: items }];
    });
    return Object.fromEntries(entries) as object;
}

/** It is empty until the first engine is made. */
export const schema = {} as Schema;

export function readSchema(module: WebAssembly.Module): void {
    if (schema.enums) return;
    const [section] = WebAssembly.Module.customSections(module, SCHEMA_SECTION);
    type Text = Parameters<typeof readTable>;
    const [names, structs, functions] = JSON.parse(new TextDecoder().decode(section)) as [object, Text, Text];
    Object.assign(schema, names, { structs: readTable(...structs), functions: readTable(...functions) });
}
