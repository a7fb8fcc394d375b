// Checks what the manual's prose points to: links, anchors, and the names of the API.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { at, filesUnder, parsePage, read, ROOT, spansOf, wordsOf } from "./pages.js";

/** The anchors that GitHub gives to a page's headings. */
const anchorsOf = ({ prose }) =>
    prose
        .filter(({ text }) => /^#+ /.test(text))
        .map(({ text }) =>
            text
                .toLowerCase()
                .replace(/^#+ |[^\p{L}\d _-]/gu, "")
                .replaceAll(" ", "-"),
        );

const anchorsByPath = new Map();

function anchorsAt(path) {
    if (!anchorsByPath.has(path)) anchorsByPath.set(path, anchorsOf(parsePage(path, read(path))));
    return anchorsByPath.get(path);
}

export function checkLinks(page) {
    const own = anchorsOf(page);
    return page.prose.flatMap((line) =>
        [...line.text.replace(/`[^`]*`/g, "").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(
            ([, file, anchor]) => {
                const path = join(dirname(page.path), file);
                if (!existsSync(join(ROOT, path))) return at(line, `there is no ${path}`);
                if (!anchor || (file ? anchorsAt(path) : own).includes(anchor)) return [];
                return at(line, `${file || "this page"} has no heading #${anchor}`);
            },
        ),
    );
}

const FILES = filesUnder().filter((path) => !/\.(md|png)$|^tests\/manual\//.test(path));

const codeOf = (isWanted) => FILES.filter(isWanted).map(read).join("\n");

const HEADERS = codeOf((path) => path.startsWith("include/"));
const BUILD_SCRIPTS = codeOf((path) => /CMakeLists|^(Makefile|cmake\/|scripts\/|\.ci\/)/.test(path));
const PUBLIC_NAMES = new Set([
    ...wordsOf(HEADERS),
    ...[...wordsOf(BUILD_SCRIPTS)].filter((word) => !word.startsWith("bell_")),
    ...(BUILD_SCRIPTS.match(/(?<=bell_optional_library\()\w+/g) ?? []).map((name) => `BELL_WITH_${name}`),
]);

// A field of a file or of the command's output is a string in the code, and a test goes by its file's name.
const STRINGS = codeOf((path) => /^(src|cli|bench|web\/src)\//.test(path)).match(/"(\\.|[^"\\\n])*"/g) ?? [];
const OTHER_NAMES = wordsOf([...STRINGS, ...FILES, read("docs/bank.schema.json")].join(" "));

/** The names in the first column of a table whose heading gives their start, such as `BELL_ERROR_`. */
function prefixedNames({ prose }) {
    let prefix = "";
    return prose.flatMap((line) => {
        const cell = /^\|([^|]*)/.exec(line.text)?.[1];
        prefix = cell === undefined ? "" : (/`(BELL_\w+_)`/.exec(cell)?.[1] ?? prefix);
        const ends = (prefix && cell?.match(/(?<=`)(?!BELL_)[A-Z_]+(?=`)/g)) || [];
        return ends.map((end) => ({ ...line, text: prefix + end }));
    });
}

export function checkNames(page) {
    const folders = page.names.filter((name) => name.endsWith("/"));
    const own = wordsOf(
        `${page.names.join(" ")} ${codeOf((path) => folders.some((name) => path.startsWith(name)))}`,
    );
    const isKnown = (name) => {
        if (own.has(name) || PUBLIC_NAMES.has(name)) return true;
        if (name.endsWith("_")) return [...PUBLIC_NAMES].some((known) => known.startsWith(name));
        return !/^bell_/i.test(name) && OTHER_NAMES.has(name);
    };
    const unknown = (lines, pattern) =>
        lines.flatMap((line) =>
            (line.text.match(pattern) ?? [])
                .filter((name) => !isKnown(name))
                .map((name) => at(line, `the headers and the formats have no ${name}`)),
        );
    const spans = spansOf(page);
    const headers = spans.filter(
        ({ text }) => /^<bellcote\/.*>$/.test(text) && !FILES.includes(`include/${text.slice(1, -1)}`),
    );
    return [
        ...unknown([...page.prose, ...page.samples, ...prefixedNames(page)], /(?<=\b|-D)(bell|BELL)_\w*/g),
        ...unknown(spans, /(?<=^|^\w+(\.|->))(?!bell_)[a-z\d]*_[a-z\d_]+$/g),
        ...unknown(
            spans.filter(({ text }) => /^[{"]/.test(text)),
            /(?<=")[a-z_]+(?=":)/g,
        ),
        ...spans
            .filter(({ text }) => /\bbell_\w+\([^)]*,/.test(text))
            .map((span) =>
                at(span, "a call with several arguments belongs in a block, where it is compiled"),
            ),
        ...headers.map((span) => at(span, `there is no header ${span.text}`)),
    ];
}
