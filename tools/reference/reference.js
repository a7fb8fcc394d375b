// The generated pages of the manual, and how the checked-in ones differ from them.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { readConstants, readHeaders } from "../../web/tools/headers.js";
import { cPages } from "./c_pages.js";
import { parseHeaders } from "./declarations.js";
import { findGaps } from "./gaps.js";
import { EFFECTS_PAGE, effectsPage } from "./effects_page.js";
import { FIELDS_PAGE, fieldsPage } from "./fields_page.js";
import { API_FOLDER } from "./markdown.js";
import { readDocument, readOptions } from "./options.js";

/** @param {string} path From the project's root. */
export const locate = (path) => new URL(`../../${path}`, import.meta.url);

/** Each page's text by its path, and what the pages lack. */
export function makeReference() {
    const headers = parseHeaders();
    const tables = readOptions();
    const gaps = findGaps(headers, readHeaders());
    const pages = new Map([
        ...cPages({ headers, ...tables, constants: readConstants() }),
        [
            FIELDS_PAGE,
            fieldsPage({ headers, ...tables, objects: readDocument("bank.schema.json").$defs }, gaps),
        ],
        [EFFECTS_PAGE, effectsPage(headers, tables.effects)],
    ]);
    return { pages, gaps };
}

/** The checked-in pages that differ, are missing, or have no header. @param {Map<string, string>} pages */
export function findStale(pages) {
    const present = readdirSync(locate(API_FOLDER)).map((name) => `${API_FOLDER}/${name}`);
    return [...new Set([...pages.keys(), ...present])].filter(
        (path) => !existsSync(locate(path)) || readFileSync(locate(path), "utf8") !== pages.get(path),
    );
}
