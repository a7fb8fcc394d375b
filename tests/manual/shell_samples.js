// Runs the manual's `bellcote` commands, and checks what its other commands name.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { at, filesUnder, read, ROOT } from "./pages.js";

const COMMAND = /^(build\/)?bellcote$/;
const NEEDS_DEVICE_OR_SERVER = /bellcote (play|devices)\b|:\/\//;
const FILES = filesUnder();
const FOLDERS = new Set(FILES.filter((path) => path.includes("/")).map((path) => path.split("/")[0]));
const MAKE_TARGETS = new Set(read("Makefile").match(/^[\w-]+(?=:)/gm));

// A program is known by its source or by its CMake target, so that not all of them need be built.
const PROGRAMS = new Set([
    "bellcote",
    ...FILES.filter((path) => path.endsWith(".c")).map((path) => basename(path, ".c")),
    ...FILES.filter((path) => path.endsWith("CMakeLists.txt")).flatMap(
        (path) => read(path).match(/(?<=add_executable\(|OUTPUT_NAME )[\w-]+/g) ?? [],
    ),
]);

/** Whether a word is no path into the project, or is one that exists. Capitals stand for any name. */
function isValidPath(word) {
    const path = word.replace(/^\.\//, "");
    if (!/^[\w./-]+$/.test(path) || !path.includes("/") || !FOLDERS.has(path.split("/")[0])) return true;
    const fixed = /[A-Z]{4}/.test(basename(path)) ? dirname(path) : path;
    return /^web\/(dist|src\/generated)\b/.test(fixed) || existsSync(join(ROOT, fixed));
}

const helps = new Map();

/** The words of a `bellcote` command that its help does not know. */
function unknownWords([name, ...words], desk, build) {
    if (!name || !/^[a-z]/.test(name)) return [];
    if (!helps.has(name)) helps.set(name, desk.run(build.command, [name, "--help"]).output);
    const help = helps.get(name);
    if (!help) return [name];
    const options = words.flatMap((word) => /^\[?(--?[a-z-]+)/.exec(word)?.[1] ?? []);
    return options.filter((option) => !help.split(/[\s[\],]+/).includes(option));
}

/** What a command line names that does not exist. */
export function missingFrom(line, desk, build) {
    return line.split(/&&|\|\||[;|] /).flatMap((command) => {
        const all = command.replace(/\w+=("[^"]*"|\S*)/g, "").match(/\S+/g) ?? [""];
        const [program, ...words] = all[0] === "sudo" ? all.slice(1) : all;
        const missing = all.filter((word) => !isValidPath(word));
        if (COMMAND.test(program)) missing.push(...unknownWords(words, desk, build));
        if (program === "make")
            missing.push(...words.filter((word) => /^[a-z]/.test(word) && !MAKE_TARGETS.has(word)));
        if (/^build\/([a-z_]+\/)*[a-z_]+$/.test(program) && (words.length || program.endsWith("_test")))
            if (!PROGRAMS.has(basename(program))) missing.push(program);
        return missing;
    });
}

/** Each command, with the output that a `console` block shows under it. */
function commandsOf({ text, language, page, line }) {
    const commands = [];
    text.split("\n").forEach((text, i) => {
        const last = commands.at(-1);
        if (last?.text.endsWith("\\")) last.text = last.text.slice(0, -1) + text;
        else if (language === "console" && !text.startsWith("$ ")) last?.shown.push(text);
        else commands.push({ page, line: line + i, text: text.replace(/^\$ |(^|\s)#.*/g, ""), shown: [] });
    });
    return commands;
}

/** The first shown line that is not in the output after those before it. */
function firstUnprinted(shown, output) {
    let rest = output.replace(/\s/g, "");
    return shown.find((line) => {
        const packed = line.replace(/\s|^\s*\.\.\.$/g, "");
        const start = rest.indexOf(packed);
        rest = rest.slice(start + packed.length);
        return start < 0;
    });
}

export function checkShell(sample, desk, build) {
    const commands = commandsOf(sample);
    if (!commands.length) return [at(sample, 'a console block needs a command after "$ "')];
    const parsed = desk.run("bash", ["-n", "-c", commands.map(({ text }) => text).join("\n")]);
    if (!parsed.isClean) return [at(sample, parsed.errors)];

    const run = (script) =>
        desk.run("bash", ["-ec", `exec 2>&1; PATH="$0:$PATH"; ${script}`, dirname(build.command)]);
    desk.supply(sample.given + sample.text);
    const prepared = run(sample.given);
    if (!prepared.isClean) return [at(sample, `its given commands fail: ${prepared.output}`)];

    return commands.flatMap((command) => {
        const missing = missingFrom(command.text, desk, build);
        if (missing.length) return [at(command, `there is no ${missing.join(", ")}`)];
        const isLone = COMMAND.test(command.text.split(" ")[0]) && !/[;&|$`]/.test(command.text);
        if (!isLone || NEEDS_DEVICE_OR_SERVER.test(command.text)) return [];
        const { output, status } = run(command.text.replace(/^build\//, ""));
        // What is shown may be a complaint, so there the output decides.
        const unprinted = firstUnprinted(command.shown, output);
        if (unprinted) return [at(command, `it does not print "${unprinted}", but:\n${output}`)];
        return status === 0 || command.shown.some(Boolean) ? [] : [at(command, `it fails:\n${output}`)];
    });
}
