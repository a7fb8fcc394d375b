// Finds what the reference would leave out, or would list with no text.

/** @import {Header} from "./declarations.js" */
/** @typedef {{name: string, members: {name: string}[]}} Compiled */

/**
 * @param {Header[]} headers
 * @param {{functions: Compiled[], structs: Compiled[], enums: Compiled[]}} compiled What clang sees.
 */
export function findGaps(headers, compiled) {
    const gaps = [];
    for (const { name, text, declarations } of headers) {
        if (!/^Threads: /m.test(text))
            gaps.push(`${name}.h: its opening comment has no "Threads:" paragraph`);
        for (const declaration of declarations)
            if (!declaration.text) gaps.push(`${name}.h: ${declaration.name} has no /// comment`);
        // clang-format wraps a long line of a comment, and so breaks a table.
        for (const comment of [text, ...declarations.map((one) => one.text)])
            for (const row of comment?.match(/^\|.*[^|\n]$/gm) ?? [])
                gaps.push(`${name}.h: this row of a table is too long for its line: ${row}`);
    }

    const parsed = new Map(headers.flatMap(({ declarations }) => declarations.map((one) => [one.name, one])));
    const functions = compiled.functions.map(({ name }) => ({ name, members: [] }));
    for (const { name, members } of [...functions, ...compiled.structs, ...compiled.enums]) {
        const namesOf = (/** @type {{name: string}[] | undefined} */ all) =>
            all?.map((one) => one.name).join();
        if (namesOf(members) !== namesOf(parsed.get(name)?.members))
            gaps.push(`tools/reference/declarations.js does not read ${name} as clang does`);
    }
    return gaps;
}
