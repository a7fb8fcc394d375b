// Finds the manual's pages, and splits each into its samples and its prose.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const OUTSIDE = /(^|\/)(node_modules|\.git)$|^(build|tests\/data|web\/dist|web\/src\/generated)$/;

/** The project's own files under a folder, by their paths from the root. */
export function filesUnder(folder = "") {
    return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
        const path = join(folder, entry.name);
        if (OUTSIDE.test(path)) return [];
        return entry.isDirectory() ? filesUnder(path) : [path];
    });
}

export const read = (path) => readFileSync(join(ROOT, path), "utf8");

export function parsePage(path, text) {
    const page = { path, samples: [], prose: [], names: [] };
    const lines = text.split("\n");
    let given = "";
    const lastOf = (from, isLast) => {
        const last = lines.findIndex((text, i) => i >= from && isLast(text));
        if (last < 0) throw new Error(`${path}:${from}: this block or comment is never closed`);
        return last;
    };
    for (let i = 0; i < lines.length; i++) {
        const fence = /^( *)(`{3,}|~{3,})([^`]*)$/.exec(lines[i]);
        if (fence) {
            const last = lastOf(i + 1, (text) => text.trim() === fence[2]);
            const [language, ...words] = fence[3].trim().split(/ +/);
            const body = lines.slice(i + 1, last).map((text) => `${text.slice(fence[1].length)}\n`);
            const labels = Object.fromEntries(words.map((word) => word.split("=")));
            page.samples.push({ page: path, line: i + 2, text: body.join(""), language, labels, given });
            [i, given] = [last, ""];
        } else if (/^ *<!--/.test(lines[i])) {
            const last = lastOf(i, (text) => text.includes("-->"));
            const comment = lines.slice(i, last + 1).join("\n");
            given = /<!-- given:(.*)-->/s.exec(comment)?.[1] ?? given;
            page.names.push(...(/<!-- names:(.*)-->/s.exec(comment)?.[1].match(/\S+/g) ?? []));
            i = last;
        } else if (/^( {4}|\t)/.test(lines[i]) && !lines[i - 1]) {
            page.samples.push({ page: path, line: i + 1, text: lines[i], language: "", labels: {}, given });
        } else {
            page.prose.push({ page: path, line: i + 1, text: lines[i] });
        }
    }
    return page;
}

export const readPages = () =>
    filesUnder()
        .filter((path) => path.endsWith(".md"))
        .map((path) => parsePage(path, read(path)));

/** What a page has between backticks, which may be wrapped over two lines. */
export function spansOf({ prose }) {
    const text = prose.map(({ text }) => text).join("\n");
    return [...text.matchAll(/`([^`]+)`/g)].map((span) => ({
        ...prose[text.slice(0, span.index).split("\n").length - 1],
        text: span[1].replace(/\n */g, " ").replaceAll("\\|", "|"),
    }));
}

/** Code without its comments, as a set of words. */
export const wordsOf = (code) => new Set(code.replace(/(^|\s)\/\/.*|\/\*\*[^]*?\*\//g, "").match(/\w+/g));

/** A problem, in the form that editors follow. */
export const at = ({ page, line }, message) => `${page}:${line}: ${message}`;
