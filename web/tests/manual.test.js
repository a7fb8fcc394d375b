// The manual's JavaScript and HTML: all is type-checked against the package, and whole games run in Chromium.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";
import { at, parsePage, readPages, spansOf, wordsOf } from "../../tests/manual/pages.js";
import { ROOT, startBrowser, startServer, tempFolder } from "./rig.js";
import { test } from "./runner.js";

const PRELUDE = `import * as bellcote from "bellcote";
declare global {
    const audio: bellcote.Engine, clip: bellcote.Clip, voice: bellcote.Voice, bus: bellcote.Bus;
    const effect: bellcote.Effect, tap: bellcote.Tap, oscillator: OscillatorNode;
    const bleep: typeof bellcote.bleep;
    interface ImportMeta { glob(pattern: string, options?: object): Record<string, unknown> }
}`;
const CALL = /^(await )?(audio|voice|bus|effect|tap)\.(?![a-z\d]{1,4}$(?<=\.(h|c|ts|js|ogg|wav)))/;
const CANNOT_FIND_NAME = [2304, 2552, 18004];

/** A folder in which the package is installed. */
function newProject() {
    const folder = tempFolder();
    mkdirSync(join(folder, "node_modules"));
    symlinkSync(join(ROOT, "web"), join(folder, "node_modules/bellcote"));
    writeFileSync(join(folder, "package.json"), '{"type": "module"}');
    return folder;
}

/** A page's blocks of script, with each script in its HTML on the lines that it has there. */
const scriptsOf = (page) =>
    page.samples.flatMap((sample) => {
        if (sample.language !== "html") return ["js", "ts"].includes(sample.language) ? [sample] : [];
        return [...sample.text.matchAll(/(?<=<script(?![^>]*importmap)[^>]*>)[^]*?(?=<\/script>)/g)].map(
            (script) => ({
                ...sample,
                text: sample.text.slice(0, script.index).replace(/.+/g, "") + script[0],
            }),
        );
    });

/** What the compiler finds, and the names in camelCase that no type has. */
function typeProblems(pages) {
    const folder = newProject();
    const spans = pages.flatMap(spansOf);
    const calls = spans.filter(({ text }) => CALL.test(text));
    const scripts = new Map();
    const all = [...pages.flatMap(scriptsOf), ...calls];
    for (const script of all) {
        const path = join(folder, `${scripts.size}.${script.language === "ts" ? "ts" : "js"}`);
        writeFileSync(path, `${script.text}\n;${script.given ?? ""}\nexport {};`);
        scripts.set(path, script);
    }
    writeFileSync(join(folder, "prelude.d.ts"), PRELUDE);
    const program = ts.createProgram([...scripts.keys(), join(folder, "prelude.d.ts")], {
        strict: true,
        allowJs: true,
        checkJs: true,
        noEmit: true,
        skipDefaultLibCheck: true,
        target: ts.ScriptTarget.ES2022,
        module: ts.ModuleKind.NodeNext,
        types: [],
    });
    const problems = ts.getPreEmitDiagnostics(program).flatMap(({ file, start, code, messageText }) => {
        const message = ts.flattenDiagnosticMessageText(messageText, "\n");
        const script = scripts.get(file?.fileName ?? "");
        if (!file || !script) return message;
        // In the prose, an argument's name stands for any value.
        if (calls.includes(script) && CANNOT_FIND_NAME.includes(code)) return [];
        return at(
            { ...script, line: script.line + file.getLineAndCharacterOfPosition(start ?? 0).line },
            message,
        );
    });

    const types = program.getSourceFiles().filter((file) => file.isDeclarationFile);
    const known = wordsOf(types.map((file) => file.text).join("\n"));
    for (const page of pages)
        for (const span of spansOf(page)) {
            const name = /^\.?([a-z]+[A-Z]\w*)(\(.*|:.*)?$/.exec(span.text)?.[1];
            if (name && !known.has(name) && !page.names.includes(name))
                problems.push(at(span, `neither the package nor the browser has ${name}`));
        }
    return problems;
}

const pages = readPages();

test("every script and call in the manual fits the package's types", () => {
    assert.ok(pages.flatMap(scriptsOf).length > 0);
    assert.deepEqual(typeProblems(pages), []);
});

test("a stale script, call or name is found at its line", () => {
    const text = [
        "```js\naudio.play(clip);\naudio.plya(clip);\n```",
        '```html\n<p>\n<script type="module">\naudio.play(clip, { gian: 1 });</script>\n```',
        "`voice.setGain(gain)` `voice.setVolume(gain)`",
        "`audio.play(clip, { fadeSeconds })`",
        "`fadeInSeconds` `fadeUpSeconds`",
    ].join("\n");
    const places = typeProblems([parsePage("planted.md", text)]).map((problem) => problem.split(":")[1]);
    assert.deepEqual(places, ["3", "8", "10", "11", "12"]);
});

// The game's own import gives this, so that the test can reach its engine.
const SPY = `import * as real from "./real.js";
export * from "./real.js";
export async function open(options) {
    const audio = (window.audio = await real.open(options));
    window.taps = ["sfx", "music"].map((name) => audio.bus(name).addTap());
    return audio;
}`;

for (const { path, samples } of pages)
    for (const game of samples.filter(({ language, labels }) => language === "html" && labels.file))
        test(`${game.labels.file} of ${path} is heard after a click, and the page's other scripts run`, async () => {
            const folder = newProject();
            for (const { labels, text } of samples.filter(({ labels }) => labels.file)) {
                mkdirSync(dirname(join(folder, labels.file)), { recursive: true });
                writeFileSync(join(folder, labels.file), text);
            }
            const [site, browser] = await Promise.all([startServer(folder), startBrowser()]);
            site.files.set("/favicon.ico", "");
            site.files.set("/node_modules/bellcote/dist/bellcote.js", SPY);
            site.files.set(
                "/node_modules/bellcote/dist/real.js",
                readFileSync(join(ROOT, "web/dist/bellcote.js")),
            );
            const tab = await browser.newPage();
            const errors = [];
            tab.on("pageerror", (error) => errors.push(error.message));
            tab.on("console", (message) => message.type() === "error" && errors.push(message.text()));
            const until = (condition) =>
                tab.waitForFunction(condition).catch(() => assert.fail(`never ${condition}: ${errors}`));

            await tab.goto(`${site.url}/${game.labels.file}`);
            await until("onclick");
            await tab.mouse.click(10, 10);
            await until("taps.every((tap) => tap.levels.maxPeak > 0.01)");
            for (const { text } of samples.filter(
                ({ language, labels }) => language === "js" && !labels.file,
            ))
                await tab.evaluate(`(async () => {${text}\n})()`);
            await until(`audio.frame > ${await tab.evaluate("audio.frame")} + 24000`);
            assert.deepEqual(errors, []);
        });
