// Checks every page of the manual. Usage: node manual_test.js COMMAND LIBRARY OFFLINE_OBJECT COMPILER [FLAGS]
import assert from "node:assert/strict";
import { checkPage } from "./checks.js";
import { parsePage, readPages } from "./pages.js";

const [command, library, offline, compiler, flags = ""] = process.argv.slice(2);
const build = { command, library, offline, compiler, flags: flags.match(/\S+/g) ?? [] };

const block = (label, text) => `\`\`\`${label}\n${text}\n\`\`\``;

const program = (body) =>
    block(
        "c",
        `#include <bellcote/bellcote.h>\nint main(void) { bell_engine *engine; bell_open(NULL, &engine, NULL);
${body} bell_update(engine, 0.1); bell_close(engine); }`,
    );

/** A page with one fault, and what must be said of it. */
const FAULTS = [
    [block("", "x"), /:2: a block must be fenced, and labelled/],
    [block("python", "x"), /:2: a block must be fenced, and labelled/],
    ["Run:\n\n    make", /:3: a block must be fenced/],
    [block("text skip", "x"), /a block's labels are/],
    [block("c quotes=examples/hello.c", "int x;"), /differs from examples\/hello.c/],
    [block("c", "int x;\nbell_update(engine);"), /planted.md:3:\d+: error: too few arguments/],
    [block("c", "bell_update(&error, 0);"), /planted.md:2:\d+: error: .*incompatible pointer/],
    [block("c", "void gone(void);\ngone();"), /undefined.*gone/],
    [program('bell_cue_play(engine, "jump", NULL, NULL);'), /the program fails.*jump/],
    [block("h", "bell_result bell_update(bell_engine *engine);"), /no public header declares it so/],
    [program(""), /the program is silent/],
    [block("json", '"cues": {"jump": {"gian": 1}}'), /unknown field "gian"/],
    [block("json in=entities.1", '{"source": {"file": "a.ogg", "bus": "sxf"}}'), /sxf/],
    [block("json file=a.ogg.cook.json", '{"playback": "stream"}'), /playback/],
    [block("sh", "true\nbellcote info gone.txt"), /:3: it fails/],
    [block("sh", "bellcote play a.ogg --wach"), /there is no --wach/],
    [block("sh", "if true"), /syntax error/],
    [block("sh", "make dmeo && scripts/gone.sh"), /there is no dmeo, scripts\/gone.sh/],
    [block("console", "$ bellcote info a.wav\nflac"), /does not print "flac"/],
    [block("cmake", "find_package(belcote)"), /has find_package\(belcote\)/],
    ["`bellcote rendre`", /there is no rendre/],
    ["`build/gone --json`", /there is no build\/gone/],
    ["[a](gone.md)", /there is no docs\/gone.md/],
    ["# Here\n[a](#here) [b](../README.md#gone)", /:2: ..\/README.md has no heading #gone/],
    ["Call bell_gone.", /have no bell_gone/],
    ["`-DBELL_WITH_GONE=OFF`", /have no BELL_WITH_GONE/],
    ["`bell_kernels_init`", /have no bell_kernels_init/],
    ["`max_gone_bytes`", /have no max_gone_bytes/],
    ["`play->gone_seconds`", /have no gone_seconds/],
    ['`{"at": 1, "stpe": "stone"}`', /have no stpe/],
    ["`bell_update(0.1, engine)`", /belongs in a block/],
    ["`<bellcote/gone.h>`", /no header <bellcote\/gone.h>/],
    ["| `BELL_ERROR_` |\n|---|\n| `STALE` |\n| `GONE` |", /:4: .* no BELL_ERROR_GONE/],
];
for (const [text, complaint] of FAULTS) {
    const problems = checkPage(parsePage("docs/planted.md", text), build);
    assert.equal(problems.length, 1, `${text}\ngives: ${problems.join("\n")}`);
    assert.match(problems[0], complaint);
}

const pages = readPages();
const problems = pages.flatMap((page) => checkPage(page, build));
for (const problem of problems) console.error(problem);
const sampleCount = pages.flatMap((page) => page.samples).length;
console.log(`${pages.length} pages, ${sampleCount} blocks, ${problems.length} problems`);
process.exitCode = problems.length || !sampleCount ? 1 : 0;
