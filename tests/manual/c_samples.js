// Compiles and links the manual's C, and runs its whole programs with no sound device.
import { dirname, join } from "node:path";
import { at, ROOT } from "./pages.js";

const WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];
const ASSUMED = "bell_engine *engine; bell_error error; bell_clip clip; bell_voice voice;";

// These reach the sound system even from an offline engine.
const NEEDS_DEVICE = /microphone|device/;

/** A fragment's includes, structs and static functions stay outside, and the rest becomes main. */
function programAround({ text, given, page, line }) {
    const parts = { outside: "", inside: "" };
    let isInFunction = false;
    text.split("\n").forEach((code, i) => {
        isInFunction ||= /^(static .*\(.*[{,]|typedef struct .*\{)$/.test(code);
        parts[isInFunction || code.startsWith("#include") ? "outside" : "inside"] +=
            `#line ${line + i} "${page}"\n${code}\n`;
        isInFunction &&= !/^\}( \w+;)?$/.test(code);
    });
    return `#include "prelude.h"\n${ASSUMED}\n#line ${Math.max(1, line - 2)} "${page}"\n${given}
${parts.outside}int main(void) {\n${parts.inside}}\n`;
}

export function checkC(sample, desk, build) {
    const isWhole = /^int main\(/m.test(sample.text);
    desk.write(
        "sample.c",
        isWhole ? `#line ${sample.line} "${sample.page}"\n${sample.text}` : programAround(sample),
    );
    const compiled = desk.run(build.compiler, [
        ...build.flags,
        ...WARNINGS,
        "-Wl,--allow-shlib-undefined", // Or the linker reads every library that ours uses, which is most of the time.
        ...(isWhole ? ["-include", "offline.h", build.offline] : ["-Wno-unused", "-Wno-unused-parameter"]),
        ...["include", "tests/manual"].map((folder) => `-I${join(ROOT, folder)}`),
        ...[
            "-std=gnu11",
            "sample.c",
            build.library,
            `-Wl,-rpath,${dirname(build.library)}`,
            "-lm",
            "-o",
            "sample",
        ],
    ]);
    if (!compiled.isClean) return [at(sample, `it does not compile and link:\n${compiled.errors}`)];
    if (!isWhole) return [];
    if (NEEDS_DEVICE.test(sample.text.match(/\bbell_\w+/g)?.join() ?? ""))
        return [at(sample, "a program that uses a device cannot be run, so show a fragment")];

    desk.supply(sample.text);
    const { isClean, errors, output, status } = desk.run("./sample", []);
    if (!isClean)
        return [at(sample, `the program fails, with exit code ${status}: ${errors.split("\n")[0]}`)];
    const peaks = [...output.matchAll(/\[peak (.*)\]/g)].map((peak) => Number(peak[1]));
    return peaks.length && Math.max(...peaks) < 0.01 ? [at(sample, "the program is silent")] : [];
}
