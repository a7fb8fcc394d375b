// All that is checked of one page, and which check each kind of block gets.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { checkC } from "./c_samples.js";
import { Desk } from "./desk.js";
import { checkJson } from "./json_samples.js";
import { at, filesUnder, read, ROOT, spansOf } from "./pages.js";
import { checkLinks, checkNames } from "./prose.js";
import { checkShell, missingFrom } from "./shell_samples.js";

/** CMake is too slow to run here, so a sample must be lines of a project that another test builds. */
function checkCmake(sample) {
    const commandsOf = (text) =>
        text
            .replace(/#.*/g, "")
            .replace(/\s+/g, " ")
            .match(/\w+\([^)]*\)/g) ?? [];
    const built = filesUnder()
        .filter((path) => /^(tests|examples)\/.*CMakeLists\.txt$/.test(path))
        .flatMap((path) => commandsOf(read(path)));
    return commandsOf(sample.text)
        .filter((command) => !built.includes(command))
        .map((command) => at(sample, `no CMakeLists.txt of the tests or examples has ${command}`));
}

const withoutSpace = (text) => text.replace(/\s/g, "");
const HEADERS = withoutSpace(filesUnder("include").map(read).join(""));

/** A prototype is not worth a compiler's run, so it must be as a public header has it. */
const checkDeclaration = (sample) =>
    HEADERS.includes(withoutSpace(sample.text).replace(/;$/, ""))
        ? []
        : [at(sample, "no public header declares it so")];

const elsewhere = () => [];

const CHECKS = {
    c: checkC,
    h: checkDeclaration,
    json: checkJson,
    sh: checkShell,
    console: checkShell,
    cmake: checkCmake,
    js: elsewhere, // These three are for web/tests/manual.test.js.
    ts: elsewhere,
    html: elsewhere,
    text: () => [], // A diagram, or output.
};

function checkSample(sample, desk, build) {
    const check = CHECKS[sample.language];
    if (!check)
        return [
            at(sample, `a block must be fenced, and labelled as one of: ${Object.keys(CHECKS).join(", ")}`),
        ];
    const { file, quotes, in: place, ...others } = sample.labels;
    if (Object.keys(others).length || (place && sample.language !== "json") || file?.includes(".."))
        return [at(sample, "a block's labels are file=NAME, quotes=PATH and, for JSON, in=FIELD")];
    if (quotes && !(existsSync(join(ROOT, quotes)) && read(quotes) === sample.text))
        return [at(sample, `it differs from ${quotes}`)];

    return check(sample, desk, build);
}

/** Every problem of a page. */
export function checkPage(page, build) {
    const desk = new Desk(page);
    return [
        ...page.samples.flatMap((sample) => checkSample(sample, desk, build)),
        ...spansOf(page).flatMap((span) =>
            missingFrom(span.text, desk, build).map((word) => at(span, `there is no ${word}`)),
        ),
        ...checkLinks(page),
        ...checkNames(page),
    ];
}
