// The page of every field of banks and scenes.
//
// The schema says which fields there are, what they may hold, and their defaults. A field that fills a C option
// takes its text from the header, and json_words.js has the text of the others.
import { findMember } from "./declarations.js";
import { OBJECTS, VERBS, WORDS } from "./json_words.js";
import { code, page, table, Writer } from "./markdown.js";
import { inJsonTerms, isSentinel, range, spell } from "./options.js";

/** @import {Header} from "./declarations.js" */
/** @import {Option, Tables} from "./options.js" */
/**
 * @typedef {object} Schema
 * @property {string} [type]
 * @property {Option["default"]} [default]
 * @property {string} [$ref]
 * @property {string[]} [enum]
 * @property {Schema[]} [anyOf]
 * @property {Schema[]} [oneOf]
 * @property {Schema} [items]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {number} [minItems]
 * @property {number} [maxItems]
 * @property {string[]} [required]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema | false} [additionalProperties]
 *
 * @typedef {{headers: Header[], structs: Tables, objects: Record<string, Schema>}} Formats
 */

export const FIELDS_PAGE = "docs/reference/json-fields.md";

/** What a field may hold. @param {Schema} schema @returns {string} */
function valuesOf(schema) {
    const { $ref, items, minItems, maxItems, additionalProperties } = schema;
    if ($ref) {
        const name = $ref.replace(/#\/\$defs\/(varied_)?/, "");
        const elsewhere = { effect: "effects.md", parameters: "effects.md", action: "#actions" }[name];
        return `[${name.replace("_", " ")}](${elsewhere ?? `#${name}`})`;
    }
    if (schema.enum) return schema.enum.map(code).join(", ");
    if (schema.anyOf) {
        const [usual, other] = schema.anyOf;
        return `${valuesOf(usual)}, or ${other.items ? "a pair" : other.$ref ? `a ${valuesOf(other)}` : "a name"}`;
    }
    if (items?.type === "number" && minItems === maxItems) return `${minItems} numbers`;
    if (items) return `a list${maxItems ? ` of up to ${maxItems}` : ""}: ${valuesOf(items)}`;
    if (additionalProperties) return `by name: ${valuesOf(additionalProperties)}`;
    if (schema.type === "boolean") return "true, false";
    if (schema.type === "string") return "text";
    if (schema.minimum !== undefined && schema.minimum === schema.maximum) return String(schema.minimum);
    const bounds = range(schema.minimum, schema.maximum);
    return schema.type === "integer" ? `a whole number${bounds && `, ${bounds}`}` : bounds || "a number";
}

/**
 * The table of one object's fields.
 * @param {Formats} formats @param {Writer} writer @param {string[]} gaps
 * @param {{name: string, schema: Schema, structs?: string[], leaveOut?: string[]}} object
 */
function fieldTable(formats, writer, gaps, { name, schema, structs = [], leaveOut = [] }) {
    const fields = Object.entries(schema.properties ?? {}).filter(
        ([field]) => field !== "$comment" && !leaveOut.includes(field),
    );
    const rows = fields.map(([field, values]) => {
        const struct = structs.find((one) => formats.structs[one].some(({ json }) => json === field)) ?? "";
        const options = formats.structs[struct] ?? [];
        const option = options.find(({ json }) => json === field);
        const comment = option && findMember(formats.headers, struct, option.member)?.text;
        const text = WORDS[`${name}.${field}`] ?? (comment ? inJsonTerms(comment, options) : WORDS[field]);
        if (!text) gaps.push(`tools/reference/json_words.js has no text for ${name}.${field}`);

        const initial = spell(values.default ?? (option && !isSentinel(option) ? option.default : null));
        const isRequired = schema.required?.includes(field);
        return [code(field), valuesOf(values), isRequired ? "required" : initial, writer.cell(text ?? "")];
    });
    return rows.length ? table(["Field", "Holds", "Default", "Means"], rows) : "";
}

/** @param {Formats} formats @param {string[]} gaps */
export function fieldsPage(formats, gaps) {
    const writer = new Writer(formats.headers, FIELDS_PAGE);
    const { objects } = formats;
    const fieldsOf = (/** @type {Schema | undefined} */ schema) => Object.keys(schema?.properties ?? {});
    const actions = new Map(objects.action.oneOf?.map((schema) => [fieldsOf(schema)[1], schema]));
    const parameters = [objects.parameters, ...(objects.effect.oneOf ?? [])].flatMap(fieldsOf);

    /** @param {string} name @param {Schema} schema @param {import("./json_words.js").Entry | undefined} entry */
    const describe = (name, schema, entry) => {
        if (!entry) gaps.push(`tools/reference/json_words.js has no entry for ${name}`);
        const { text = "", structs = [], like = "" } = entry ?? {};
        const shared = like === "effect" ? parameters : fieldsOf(objects[like] ?? actions.get(like));
        const own = shared.filter((field) => !(`${name}.${field}` in WORDS));
        const leaveOut = [...own, ...(actions.get(name) === schema ? [name, "at"] : [])];
        const inC = structs.length ? ` In C: ${structs.join(", ")}.` : "";
        const lacking = actions.has(like)
            ? shared.filter((field) => field !== like && !fieldsOf(schema).includes(field))
            : [];
        const lacks = lacking.length ? ` It lacks ${lacking.map(code).join(", ")}.` : "";
        return [
            writer.cell(text + lacks + inC),
            fieldTable(formats, writer, gaps, { name, schema, structs, leaveOut }),
        ];
    };
    const unlisted = Object.keys(objects).filter(
        (name) => !/^(effect|parameters|action|varied_.*)$/.test(name),
    );
    const names = [...new Set([...Object.keys(OBJECTS), ...unlisted])];
    return page("docs/bank.schema.json, docs/options.json and tools/reference/json_words.js", [
        "# The fields of banks and scenes",
        "[Banks](banks.md) and [scenes](scenes.md) say how the files work, and [effects](effects.md) has each effect's\n" +
            "parameters. Times are in seconds, and gains are linear.",
        [...names, "actions"].map((name) => `[${name}](#${name})`).join(" ·\n"),
        ...names.flatMap((name) => [`## ${name}`, ...describe(name, objects[name], OBJECTS[name])]),
        "## Actions",
        "An action of a scene's `timeline` has a time, `at`, and one of these verbs.",
        ...[...actions].flatMap(([verb, schema]) => [
            `### The verb ${verb}`,
            ...describe(verb, schema, VERBS[verb]),
        ]),
    ]);
}
