// Splits a public header into its declarations, each with its comment as it was written.
//
// Clang keeps neither a comment's layout nor a macro's comment, so this reads the text, whose shape
// clang-format keeps regular. gaps.js holds the result to what clang sees.
import { readdirSync, readFileSync } from "node:fs";

/**
 * @typedef {object} Member A field or an enumerator.
 * @property {string} name
 * @property {string} type A field's type, or an enumerator's value.
 * @property {string} text
 * @property {string} group The plain comment over the run of members that it is in.
 *
 * @typedef {object} Declaration
 * @property {"function" | "struct" | "enum" | "type" | "constant"} kind
 * @property {string} name
 * @property {string} code A function's prototype, a type's definition or a constant's value.
 * @property {string} text
 * @property {Member[]} members
 *
 * @typedef {{name: string, text: string, declarations: Declaration[]}} Header
 */

const COMMENT = String.raw`(?<comment>(?:^ *///.*\n)*)`;

/** @type {[Declaration["kind"], string][]} */
const FORMS = [
    ["function", String.raw`BELL_API (?:BELL_PRINTF\(\d\) )?(?<code>[^(]*?(?<name>\w+)\([^;]*;)`],
    ["function", String.raw`static inline (?<code>[^(]*?(?<name>\w+)\([^{]*\)) \{`],
    ["struct", String.raw`typedef struct (?<name>\w+) \{\n(?<body>[^]*?)^\}`],
    ["enum", String.raw`typedef enum (?<name>\w+) \{\n(?<body>[^]*?)^\}`],
    ["type", String.raw`(?<code>typedef [^({;]*?(?<name>\w+)(?:\([^;]*)?;)`],
    ["constant", String.raw`#define (?<name>BELL_(?!API|LINKAGE)\w+) (?<code>.+)`],
    ["constant", String.raw`static const \w+ (?<name>\w+) =`],
];

/** @param {string} comment */
const uncomment = (comment) => comment.replace(/^ *\/\/\/?<? ?/gm, "").trimEnd();

/** The names that one line of a struct or an enum declares. @param {string} code */
function namesOf(code) {
    const enumerator = /^(\w+) = (.*),$/.exec(code);
    if (enumerator) return [{ name: enumerator[1], type: enumerator[2] }];
    const callback = /^(.*\(\*)(\w+)(\).*);$/.exec(code);
    if (callback) return [{ name: callback[2], type: callback[1] + callback[3] }];
    const [, base = "", declarators = ""] = /^((?:const )?\w+) (.*);$/.exec(code) ?? [];
    return declarators.split(", ").map((declarator) => {
        const [, stars = "", name = "", length = ""] = /^(.*?)(\w+)(\[.*)?$/.exec(declarator) ?? [];
        return { name, type: `${base} ${stars}`.trim() + length };
    });
}

/** @param {string} body @returns {Member[]} */
function membersOf(body) {
    const line = String.raw`(?<group>(?:^ *// .*\n)*)${COMMENT}^ +(?<code>[^/]+?(?:;|\d,))(?<after>(?:\s*///<.*)*)$`;
    let group = "";
    return [...body.matchAll(new RegExp(line, "gm"))].flatMap(({ groups = {} }) => {
        group = uncomment(groups.group) || group;
        const text = uncomment(groups.comment || groups.after);
        return namesOf(groups.code.replace(/\s+/g, " ")).map((member) => ({ ...member, text, group }));
    });
}

/** @param {string} name @param {string} source @returns {Header} */
export function parseHeader(name, source) {
    const found = FORMS.flatMap(([kind, form]) =>
        [...source.matchAll(new RegExp(`${COMMENT}^${form}`, "gm"))].map((match) => ({ kind, match })),
    );
    const declarations = found
        .sort((a, b) => a.match.index - b.match.index)
        .map(({ kind, match: { groups = {} } }) => ({
            kind,
            name: groups.name,
            code: groups.code ?? "",
            text: uncomment(groups.comment),
            members: membersOf(groups.body ?? ""),
        }));
    return { name, text: uncomment(/^(\/\/.*\n)*/.exec(source)?.[0] ?? ""), declarations };
}

/** Every public header but bellcote.h, which only includes the others. */
export function parseHeaders() {
    const folder = new URL("../../include/bellcote/", import.meta.url);
    return readdirSync(folder)
        .filter((file) => file !== "bellcote.h")
        .sort()
        .map((file) => parseHeader(file.slice(0, -2), readFileSync(new URL(file, folder), "utf8")));
}

/**
 * A struct's field, by a path such as "source.position".
 * @param {Header[]} headers @param {string} struct @param {string} path @returns {Member | undefined}
 */
export function findMember(headers, struct, path) {
    const [first, ...rest] = path.split(".");
    const member = headers
        .flatMap(({ declarations }) => declarations)
        .find(({ name }) => name === struct)
        ?.members.find(({ name }) => name === first);
    return member && rest.length ? findMember(headers, member.type, rest.join(".")) : member;
}
