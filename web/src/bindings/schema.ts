// The shape of the tables that web/tools/bindings.js makes from the C headers.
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

export interface Schema {
    enums: Record<string, string[]>;
    handles: string[];
    structs: Record<string, Struct>;
    functions: Record<string, Signature>;
}
