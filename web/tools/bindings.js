// Turns the public headers into tables for src/bindings/marshal.ts, and into TypeScript's types.
//
// It goes by the headers' conventions: `size` starts a growable struct, a pointer field with a `_count` is an
// array, a pointer argument that is not const is an output, and one before `capacity` or `count` is a list.
import { defaultOf, isSentinel, rangeOf, readOptions } from "../../tools/reference/options.js";
import { declareConstants } from "./constants.js";
import { compile, readConstants, readHeaders } from "./headers.js";
import { writeSchema } from "./schema_text.js";
import { reasonFor } from "./unbound.js";

/** @import {Member} from "./headers.js" */
/** @import {Field, Parameter, Signature, Struct} from "../src/bindings/schema.js" */

/** @type {Record<string, string>} */
const PRIMITIVES = {
    ...{ float: "f32", double: "f64", int32_t: "i32", uint32_t: "u32", size_t: "u32", uint64_t: "u64" },
    ...{ bool: "flag", _Bool: "flag", bell_bool: "flag", bell_vec3: "vec3", char: "text" },
};
/** @type {Record<string, number>} */
const SIZES = { f64: 8, u64: 8, vec3: 12, text: 1 };
// What options take beside the struct's own fields. See src/api/options.ts.
const EXTENDED = ["play_options", "effect_options"];
// The fields that JavaScript writes in another form, and its type. Those with none are made from other fields.
/** @type {Record<string, string>} */
const REWRITTEN = {
    ...{ "cue_options.sound": "SoundNode", "play_options.dials": "DialValues" },
    ...{ "node_options.kind": "", "node_options.nodes": "", "node_options.variations": "" },
};
// A game never sees these.
const HIDDEN =
    /^bell_(error|guid|allocator|file_system|custom_block|clip_draft|variation|shaped_point|dial_value|node_(kind|number))$/;
// These are read without the tables, where the tables are not worth their size.
const OFFSETS = ["error", "custom_block", "clip_draft"];

/** @param {string} name */
const bare = (name) => name.replace(/^bell_/, "");
/** @param {string} name */
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
/** @param {string} name */
const pascal = (name) => camel(`_${name}`);

/** @param {string} prefix @param {string[]} names */
function enumNames(prefix, names) {
    if (!names.every((name) => name.startsWith(prefix))) prefix = names[0];
    while (!prefix.endsWith("_") || !names.every((name) => name.startsWith(prefix)))
        prefix = prefix.slice(0, -1);
    return names.map((name) =>
        name
            .slice(prefix.length)
            .replace(/^ERROR_/, "")
            .toLowerCase(),
    );
}

const api = readHeaders();
api.functions = api.functions.filter(({ name }) => !reasonFor(name));

// Only the types that those functions lead to are wanted.
const reached = new Set();
/** @param {string} spelled */
function reach(spelled) {
    for (const [name] of spelled.matchAll(/bell_\w+/g)) {
        if (reached.has(name) || name === "bell_custom_decoder") continue;
        reached.add(name);
        for (const member of api.structs.find((struct) => struct.name === name)?.members ?? [])
            reach(member.type);
    }
}
for (const { name, type } of api.functions) if (!name.endsWith("_init")) reach(type);
for (const name of ["event", "decoder_info", ...OFFSETS]) reach(`bell_${name}`);
api.structs = api.structs.filter(({ name }) => reached.has(name));
api.enums = api.enums.filter(({ name }) => reached.has(name));

const isHandle = (/** @type {{members: Member[]}} */ { members }) =>
    members.length === 1 && members[0].name === "id";
const handles = api.structs.filter(isHandle).map(({ name }) => bare(name));
const records = api.structs.filter((struct) => !isHandle(struct) && struct.name !== "bell_vec3");
const functionNames = api.functions.map(({ name }) => bare(name));

/** @type {Record<string, string[]>} */
const enums = {};
for (const { name, members } of api.enums) {
    if (members.some(({ value }, index) => value !== index)) throw new Error(`${name} does not count from 0`);
    enums[bare(name)] = enumNames(
        `${name.toUpperCase()}_`,
        members.map((member) => member.name),
    );
}

/** A C type without its stars. Anything that JavaScript has no value for is "raw". @param {string} spelled */
function parseType(spelled) {
    const base = /^(?:const )?(?:struct )?(\w+)/.exec(spelled)?.[1] ?? "";
    const length = Number(/\[(\d+)\]/.exec(spelled)?.[1] ?? 0);
    const stars = spelled.split("*").length - 1;
    const isConst = spelled.startsWith("const ");
    if (base === "char" && isConst)
        return { type: "string", stars: stars - 1, length, isConst: /\*const/.test(spelled) };
    const isKnown = bare(base) in enums || api.structs.some(({ name }) => name === base);
    const type = PRIMITIVES[base] ?? (isKnown ? bare(base) : undefined);
    if (!type || spelled.includes("(") || (stars && length) || /allocator|file_system|^bell_kit$/.test(base))
        return { type: "raw", stars: stars - 1, length, isConst };
    return { type, stars, length, isConst };
}

const optionTables = readOptions().structs;

/** An option's range and default, which its table has and its comment lacks. @param {string} struct @param {string} name */
function factsOf(struct, name) {
    const option = optionTables[struct]?.find(({ member }) => member === name);
    if (!option) return "";
    const initial = isSentinel(option) ? "" : defaultOf(option).replaceAll("`", '"');
    return [rangeOf(option) && `Range: ${rangeOf(option)}.`, initial && `Default: ${initial}.`]
        .join(" ")
        .trim();
}

// A row lists its enum's names by hand, so a value that the enum has gained would be refused.
for (const { name, members } of records)
    for (const { member, choices } of optionTables[name] ?? []) {
        const names = enums[bare(members.find((one) => one.name === member)?.type ?? "")];
        if (String(choices) !== String(names))
            throw new Error(
                `The row of ${name}.${member} has the choices ${choices}, but its enum has ${names}`,
            );
    }

/** @type {Record<string, Struct>} */
const structs = {};
/** @type {Record<string, number>} */
const alignments = { f64: 8, u64: 8, text: 1 };
/** @type {Map<Field, string>} */
const docs = new Map();
let assertions = "";
for (const name of handles) SIZES[name] = alignments[name] = 8;

for (const { name, members } of records) {
    let size = 0;
    let widest = 1;
    const placed = members.map((member) => {
        const parsed = parseType(member.type);
        const alignment = parsed.stars ? 4 : (alignments[parsed.type] ?? 4);
        const at = Math.ceil(size / alignment) * alignment;
        size = at + (parsed.stars ? 4 : (SIZES[parsed.type] ?? 4)) * (parsed.length || 1);
        widest = Math.max(widest, alignment);
        assertions += `_Static_assert(offsetof(${name}, ${member.name}) == ${at}, "");\n`;
        return { ...member, ...parsed, at };
    });
    size = SIZES[bare(name)] = Math.ceil(size / widest) * widest;
    alignments[bare(name)] = widest;
    assertions += `_Static_assert(sizeof(${name}) == ${size}, "");\n`;

    const countOf = (/** @type {{name: string, stars: number}} */ { name, stars }) =>
        stars
            ? placed.find((other) => other.name === `${name.replace(/(_length)?s$/, "")}_count`)
            : undefined;
    const counts = placed.map(countOf);
    const shown = placed.filter((one) => !counts.includes(one) && !/^(size|reserved)/.test(one.name));
    const fields = shown.map((member) => {
        const { type, at, stars, length } = member;
        /** @type {Field} */
        const field = { name: camel(member.name), at, type: member.name === "state_bytes" ? "raw" : type };
        if (stars) field.isPointer = true;
        if (length || member.name === "transform") field.length = length || 16;
        if (countOf(member)) field.countAt = countOf(member)?.at;
        docs.set(field, `${member.doc} ${factsOf(name, member.name)}`.trim());
        return field;
    });
    const init = functionNames.find((candidate) => candidate === `${bare(name)}_init`);
    structs[bare(name)] = { size, isSized: members[0].name === "size", init, fields };
}

/** @param {Member[]} members */
function parametersOf(members) {
    return members.map((member, index) => {
        const { type, stars, isConst } = parseType(member.type);
        /** @type {Parameter["role"]} */
        let role = "value";
        if (/^(const )?bell_engine \*$/.test(member.type)) role = "engine";
        else if (member.type === "bell_error *") role = "error";
        else if (member.type === "const void *") role = "bytes";
        else if (member.type === "float *" && /^(samples|bins_db|levels)$/.test(member.name))
            role = "samples";
        else if (stars && !isConst)
            role = /^(capacity|count)$/.test(members[index + 1]?.name) ? "list" : "out";
        else if (stars && /(?<!option)s$|^transform$/.test(member.name)) role = "array";
        else if (stars) role = "pointer";
        else if (member.name === "capacity" && members[index - 1].type !== "float *") role = "capacity";
        return { name: camel(member.name), type, role };
    });
}

/** @type {Record<string, Signature>} */
const functions = {};
for (const { name, type, members } of api.functions) {
    const returned = type.slice(0, type.indexOf("(")).trim();
    const result = parseType(returned);
    if (name.endsWith("_init")) continue;
    functions[bare(name)] = {
        returns: returned === "void" ? "void" : result.stars ? "raw" : result.type,
        parameters: parametersOf(members),
    };
}

/** @param {string} type @param {boolean} isInput @returns {string} */
function typeOf(type, isInput) {
    if (type === "string") return "string | null";
    if (type === "text") return "string";
    if (type === "flag") return "boolean";
    if (type === "vec3") return isInput ? "Point" : "Vector";
    if (type === "error") return "BellcoteError | null";
    if (type === "guid") return "string";
    if (handles.includes(type)) {
        const isNamed = functionNames.includes(`${type}_find`) && type !== "voice";
        return `${pascal(type)}${isInput && isNamed ? " | string" : ""} | null`;
    }
    if (type in structs) return isInput || !inputs.has(type) ? pascal(type) : `Required<${pascal(type)}>`;
    return type in enums ? pascal(type) : "number";
}

/** @param {string} type @param {boolean} isInput */
function arrayOf(type, isInput) {
    if (/^f(32|64)$/.test(type)) return isInput ? "ArrayLike<number>" : "number[]";
    return `${isInput ? "readonly " : ""}(${typeOf(type, isInput).replace(" | null", "")})[]`;
}

const inputs = new Set();
/** @param {string} type */
function markInput(type) {
    if (!(type in structs) || type === "error" || inputs.has(type)) return;
    inputs.add(type);
    for (const field of structs[type].fields) markInput(field.type);
}
for (const { parameters } of Object.values(functions))
    for (const { type, role } of parameters) if (role === "pointer" || role === "array") markInput(type);

const constants = readConstants().set("BELL_INHERIT", "INHERIT").set("BELL_SMOOTH", "SMOOTH");

/** A header's comment, with constants as JavaScript has them. @param {string | undefined} doc */
function comment(doc) {
    const spell = (/** @type {string} */ constant) => {
        const owner = api.enums.find(({ members }) => members.some(({ name }) => name === constant));
        const index = owner?.members.findIndex(({ name }) => name === constant) ?? 0;
        return owner ? `"${enums[bare(owner.name)][index]}"` : (constants.get(constant) ?? constant);
    };
    const text = doc
        ?.replace(/BELL_\w+/g, spell)
        .replace(/\bNULL\b/g, "null")
        .replace(/\bbell_(master|sfx|music|ui|voice)_bus\b/g, '"$1"')
        .replace(/bell_get_frame's clock/g, "the clock of the engine's `frame`")
        .replace(/`\w+`/g, camel);
    return text ? `/** ${text} */\n` : "";
}

/** @param {Member} record */
function declareStruct({ name, doc }) {
    const type = bare(name);
    const isInput = inputs.has(type);
    const lines = structs[type].fields
        .filter((field) => field.type !== "raw" && REWRITTEN[`${type}.${field.name}`] !== "")
        .map((field) => {
            const isArray = field.type !== "text" && (field.length ?? field.countAt) !== undefined;
            const isOptional = isInput && field.name !== "type";
            const spelled =
                REWRITTEN[`${type}.${field.name}`] ?? (isArray ? arrayOf : typeOf)(field.type, isInput);
            const orNull = isInput && field.isPointer ? " | null" : "";
            return `${comment(docs.get(field))}${field.name}${isOptional ? "?" : ""}: ${spelled}${orNull};\n`;
        });
    const base = EXTENDED.includes(type) ? ` extends ${pascal(type)}Extras` : "";
    return `${comment(doc)}export interface ${pascal(type)}${base} {\n${lines.join("")}}\n`;
}

/** @param {[string, Signature]} entry */
function declareFunction([name, { returns, parameters }]) {
    const given = parameters.flatMap(({ name, type, role }) => {
        if (role === "value") return `${name}: ${typeOf(type, true)}`;
        if (role === "pointer") return `${name}: ${typeOf(type, true)} | null | undefined`;
        if (role === "array") return `${name}: ${arrayOf(type, true)}`;
        if (role === "bytes") return `${name}: Uint8Array`;
        return role === "samples" ? `${name}: Float32Array` : [];
    });
    const list = parameters.find(({ role }) => role === "list");
    const out = parameters.find(({ role }) => role === "out");
    let result = returns === "result" || returns === "void" ? "void" : typeOf(returns, false);
    if (out) result = out.type === "voice" ? "Voice | null" : typeOf(out.type, false).replace(" | null", "");
    if (list) result = list.type === "text" ? "string" : arrayOf(list.type, false);
    return `${name}(${given.join(", ")}): ${result};\n`;
}

/** The files of src/generated, by name. */
export function generateBindings() {
    compile(assertions);
    const head = "// Made from the C headers by web/tools/bindings.js.\n";
    const handleImports = `import type { ${handles.map(pascal).join(", ")} } from "../api/handles.js";\n`;
    const [shownEnums, shown] = [api.enums, records].map((all) =>
        all.filter(({ name }) => !HIDDEN.test(name)),
    );
    const types = [
        `import type { BellcoteError } from "../bindings/error.js";\n${handleImports}`,
        `import type { SoundNode } from "../api/tree.js";\n`,
        `import type { DialValues, Point, Vector, ${EXTENDED.map((type) => `${pascal(type)}Extras`).join()} } from "../api/options.js";\n`,
        ...shownEnums.map(({ name, doc, members }) => {
            const names = enums[bare(name)].map((one, index) => `${comment(members[index].doc)}| "${one}"\n`);
            return `${comment(doc)}export type ${pascal(bare(name))} =\n${names.join("")};\n`;
        }),
        ...shown.map(declareStruct),
    ];
    const offsets = OFFSETS.map((type) => {
        const fields = structs[type].fields.map(({ name, at }) => [name, at]);
        const layout = { ...Object.fromEntries(fields), end: structs[type].size };
        return `export const ${camel(type)}At = ${JSON.stringify(layout)};\n`;
    });
    return {
        "types.ts": head + types.join("\n"),
        "calls.ts": `${head}${handleImports}import type { Point } from "../api/options.js";
import type { ${[...shownEnums, ...shown].map(({ name }) => pascal(bare(name))).join(", ")} } from "./types.js";
export interface Calls {\n${Object.entries(functions).map(declareFunction).join("")}}\n`,
        "constants.ts": head + declareConstants(),
        "offsets.ts": `${head}${offsets.join("")}export const results = ${JSON.stringify(enums.result)} as const;\n`,
        "schema.json": writeSchema({ enums, handles, structs, functions }),
    };
}
