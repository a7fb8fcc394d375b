// Turns the headers' comments into Markdown, with a link for each name and page that they mention.
import { posix } from "node:path";

/** @import {Header} from "./declarations.js" */

export const API_FOLDER = "docs/reference/api";

/** @param {string} text */
export const code = (text) => `\`${text}\``;

/** A table, without the columns that no row fills. @param {string[]} titles @param {string[][]} rows */
export function table(titles, rows) {
    const line = (/** @type {string[]} */ cells) => {
        const kept = cells.filter((_, column) => rows.some((row) => row[column]));
        return `| ${kept.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
    };
    return [titles, titles.map(() => "---"), ...rows].map(line).join("\n");
}

/** A page of these parts, which says where it comes from. @param {string} source @param {string[]} parts */
export const page = (source, parts) =>
    [`<!-- Generated from ${source}. Edit that, and run: make generate -->`, ...parts.filter(Boolean)].join(
        "\n\n",
    ) + "\n";

/** Writes comments as Markdown for the page at one path. */
export class Writer {
    /** Where each public name is described. @type {Map<string, string>} */
    #places = new Map();
    #path;

    /** @param {Header[]} headers @param {string} path */
    constructor(headers, path) {
        this.#path = path;
        for (const header of headers)
            for (const { kind, name, members } of header.declarations) {
                const place = `${API_FOLDER}/${header.name}.md#${kind === "constant" ? "constants" : name}`;
                for (const one of [{ name }, ...(kind === "enum" ? members : [])])
                    this.#places.set(one.name, place);
            }
    }

    /** @param {string} label @param {string} place A path from the project's root, perhaps with an anchor. */
    link(label, place) {
        const [path, anchor] = place.split("#");
        const file = path === this.#path ? "" : posix.relative(posix.dirname(this.#path), path);
        return `[${label}](${file}${anchor ? `#${anchor}` : ""})`;
    }

    /** A name or a C type as code, linked if it is or uses a public one. @param {string} text */
    name(text) {
        const place = this.#places.get(/^(?:const )?(\w*)[^(]*$/.exec(text)?.[1] ?? "");
        return place ? this.link(code(text), place) : code(text);
    }

    /** Running text. @param {string} text */
    #inline(text) {
        return text.replace(
            /`[^`]*`|\b(?:bell_\w+|BELL_\w+|NULL)\b|\b(?:docs|examples)\/[\w/-]+\.\w+|<bellcote\/(\w+)\.h>|\*(?! )|</g,
            (found, header) => {
                if (header) return this.link(code(found), `${API_FOLDER}/${header}.md`);
                if (found.startsWith("`")) return found;
                if (found.length === 1) return `\\${found}`;
                return found.includes("/") ? this.link(found, found) : this.name(found);
            },
        );
    }

    /** A comment on one line, for a table. @param {string} text */
    cell(text) {
        return this.#inline(text.replace(/\s+/g, " "));
    }

    /** A whole comment. Its headings go one level down, and what is indented is C. @param {string} text */
    paragraphs(text) {
        const convert = (/** @type {string} */ paragraph) => {
            if (paragraph.startsWith("    ")) return `\`\`\`c\n${paragraph.replace(/^ {4}/gm, "")}\n\`\`\``;
            return this.#inline(paragraph.replace(/^# /, "## ")).replace(/^Threads: /, "**Threads:** ");
        };
        return text.split("\n\n").map(convert).join("\n\n");
    }
}
