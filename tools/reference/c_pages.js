// A page for each public header, and their index.
import { findMember } from "./declarations.js";
import { API_FOLDER, code, page, table, Writer } from "./markdown.js";
import { defaultOf, isSentinel, rangeOf } from "./options.js";

/** @import {Declaration, Header, Member} from "./declarations.js" */
/** @import {Option, Tables} from "./options.js" */
/** @typedef {{headers: Header[], structs: Tables, constants: Map<string, string>}} Api */

/** The index's sections. A header that is in none comes under the last. */
const SECTIONS = {
    "The engine": ["base", "engine", "event", "silence", "device"],
    Playing: ["voice", "cue", "tree", "take", "recipe", "music", "dialogue", "bank"],
    "The world": ["space", "region", "component", "footsteps"],
    Mixing: ["bus", "effect", "snapshot", "dial", "tap", "preset"],
    "Getting sound in": ["clip", "stream", "http", "pack", "decoder", "microphone"],
    "Tools and extensions": [],
};

/** A default as C spells it. @param {Api} api @param {Writer} writer @param {Member} member @param {Option} option */
function defaultInC({ headers, constants }, writer, member, option) {
    if (option.choices) {
        const index = option.choices.indexOf(String(option.default));
        const type = headers
            .flatMap(({ declarations }) => declarations)
            .find(({ name }) => name === member.type);
        return code(type?.members[index].name ?? "");
    }
    if (option.type === "bus" && option.default) return code(`bell_${option.default}_bus`);
    if (String(option.default) === constants.get("BELL_SMOOTH")) return writer.name("BELL_SMOOTH");
    const named = `${member.text} ${member.group}`.match(/BELL_\w+/g) ?? [];
    const constant = named.find((name) => constants.get(name) === String(option.default));
    const isNamed = constant && (isSentinel(option) || Number(option.default) < 0);
    return isNamed ? writer.name(constant) : defaultOf(option);
}

/** @param {Api} api @param {Writer} writer @param {Declaration} struct */
function fieldRows(api, writer, struct) {
    const options = api.structs[struct.name] ?? [];
    /** @param {string} path @param {Member} member */
    const row = (path, member) => {
        const option = options.find((one) => one.member === path);
        const facts = option ? [rangeOf(option), defaultInC(api, writer, member, option)] : ["", ""];
        const json = option?.json ? code(option.json) : "";
        return [code(path), writer.name(member.type), ...facts, json, writer.cell(member.text)];
    };
    return (/** @type {Member} */ member) => [
        row(member.name, member),
        ...options
            .filter((option) => option.member.startsWith(`${member.name}.`))
            .map((option) =>
                row(option.member, findMember(api.headers, struct.name, option.member) ?? member),
            ),
    ];
}

/** A table for each run of members, under the comment that starts it. @param {Api} api @param {Writer} writer @param {Declaration} type */
function memberTables(api, writer, type) {
    const members = type.members.filter(({ name }) => !/^(size|reserved\w*)$/.test(name));
    if (members.length === 1 && members[0].name === "id") return [];
    return [...new Set(members.map(({ group }) => group))].flatMap((group) => {
        const run = members.filter((member) => member.group === group);
        const listed =
            type.kind === "enum"
                ? table(
                      ["Name", "Value", "Means"],
                      run.map(({ name, type, text }) => [code(name), type, writer.cell(text)]),
                  )
                : table(
                      ["Field", "Type", "Range", "Default", "In JSON", "Means"],
                      run.flatMap(fieldRows(api, writer, type)),
                  );
        return [writer.paragraphs(group), listed];
    });
}

/** A prototype, with its later lines under its first parameter. @param {string} text */
function prototype(text) {
    const indent = " ".repeat(text.indexOf("(") + 1);
    return `\`\`\`h\n${text.replace(/\n +/g, `\n${indent}`).replace(/;?$/, ";")}\n\`\`\``;
}

/** @param {Api} api @param {Header} header */
function headerPage(api, { name, text, declarations }) {
    const writer = new Writer(api.headers, `${API_FOLDER}/${name}.md`);
    const ofKind = (/** @type {string[]} */ ...kinds) =>
        declarations.filter(({ kind }) => kinds.includes(kind));
    // A game reaches these only through a defaults function, so they come last.
    const isInit = (/** @type {Declaration} */ { text }) => Number(text.startsWith("Fills `size` bytes"));

    /** @param {string} title @param {Declaration[]} all */
    const section = (title, all) => [
        all.length ? `## ${title}` : "",
        all.length > 3 ? all.map((one) => writer.name(one.name)).join(" ·\n") : "",
        ...all.flatMap((one) => [
            `### ${one.name}`,
            one.code && prototype(one.code),
            writer.paragraphs(one.text),
            ...memberTables(api, writer, one),
        ]),
    ];
    const constants = ofKind("constant").map(({ name, text }) => {
        const value = api.constants.get(name);
        return [code(name), value ? code(value) : "", writer.cell(text)];
    });
    return page(`include/bellcote/${name}.h`, [
        `# ${name}.h`,
        `[The C API](README.md) · ${code(`<bellcote/${name}.h>`)}`,
        writer.paragraphs(text),
        ...section(
            "Functions",
            ofKind("function").sort((a, b) => isInit(a) - isInit(b)),
        ),
        ...section("Types", ofKind("struct", "enum", "type")),
        ...(constants.length ? ["## Constants", table(["Name", "Value", "Means"], constants)] : []),
    ]);
}

/** @param {Header[]} headers */
function indexPage(headers) {
    const writer = new Writer(headers, `${API_FOLDER}/README.md`);
    /** @type {string[]} */
    const placed = Object.values(SECTIONS).flat();
    const rest = headers.map(({ name }) => name).filter((name) => !placed.includes(name));
    const row = (/** @type {string} */ name) => {
        const text = headers.find((header) => header.name === name)?.text ?? "";
        return [`[${name}.h](${name}.md)`, writer.cell(text.split("\n\n")[0])];
    };
    return page("include/bellcote", [
        "# The C API",
        "`<bellcote/bellcote.h>` includes every header. [base.h](base.md) has the conventions that they share, and\n" +
            "[the guide](../../README.md) shows them in use. The tables leave out a struct's `size` and `reserved` fields,\n" +
            "which its defaults function sets. Where an option shows no default, it is `NULL` or a null handle.",
        ...Object.entries(SECTIONS).flatMap(([title, names]) => [
            `## ${title}`,
            table(["Header", "Has"], (names.length ? names : rest).map(row)),
        ]),
    ]);
}

/** The pages, by their paths. @param {Api} api @returns {[string, string][]} */
export const cPages = (api) => [
    [`${API_FOLDER}/README.md`, indexPage(api.headers)],
    ...api.headers.map(
        (header) =>
            /** @type {[string, string]} */ ([`${API_FOLDER}/${header.name}.md`, headerPage(api, header)]),
    ),
];
