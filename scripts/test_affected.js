// Runs the tests that could end otherwise than when they last passed.
//
// A test is a function of its command, the files that the command names, and the files that it opens. A program
// holds only the parts of the library that it calls, so its bytes tell whether an edit has reached it.
//
// Usage, from the project's root: node scripts/test_affected.js BUILD_FOLDER HASH_LIST [CTEST_FILTER...]
// HASH_LIST has a line for each of the project's files: its hash, a tab and its path.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** @typedef {{name: string, command: string[], properties: unknown}} Test */

/** No compiled test opens these. Any may open any other file. */
const NOT_DATA =
    /\t(?!"?tests\/data\/)(\.|web\/|scripts\/|.*(\.(c|h|cpp|m?js|md|cmake)|CMakeLists\.txt|Makefile)$)/;

const [folder, hashList, ...filter] = process.argv.slice(2);
const build = resolve(folder);
const passedPath = join(build, "passed_tests.json");
const failedPath = join(build, "Testing/Temporary/LastTestsFailed.log");

/** @param {(string | Buffer)[]} parts */
const hashOf = (parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha1")).digest("hex");

/** @param {string} path */
const isFile = (path) => existsSync(path) && statSync(path).isFile();

/** @param {string} path */
const programsIn = (path) =>
    readdirSync(path)
        .map((name) => join(path, name))
        .filter((file) => isFile(file) && statSync(file).mode & 0o100);

const lines = readFileSync(hashList, "utf8").split("\n");
const everyFile = hashOf(lines);
const dataFiles = hashOf(lines.filter((line) => !NOT_DATA.test(line)));
const programs = hashOf([build, join(build, "tools")].flatMap(programsIn).map((path) => readFileSync(path)));

/** @param {Test} test */
function fingerprintOf({ command, properties }) {
    const named = command
        .filter((word) => word.startsWith(build) && isFile(word))
        .map((path) => readFileSync(path));
    // Nothing tells what a script opens. A program can run another only if it knows the build folder.
    const opened = command[0].startsWith(build)
        ? [dataFiles, named[0].includes(build) ? programs : ""]
        : [everyFile, programs];
    return hashOf([JSON.stringify([command, properties]), ...named, ...opened]);
}

const listing = execFileSync("ctest", ["--test-dir", build, "--show-only=json-v1", ...filter], {
    encoding: "utf8",
});
/** @type {Test[]} */
const tests = JSON.parse(listing.slice(listing.indexOf("{"))).tests;
if (!tests.length) throw new Error(`${folder} has no tests.`);

/** @type {Record<string, string>} */
const passed = existsSync(passedPath) ? JSON.parse(readFileSync(passedPath, "utf8")) : {};
const affected = new Map(
    tests
        .map((test) => /** @type {const} */ ([test.name, fingerprintOf(test)]))
        .filter(([name, fingerprint]) => passed[name] !== fingerprint),
);
console.log(`${affected.size} of ${tests.length} tests may be affected.`);
if (affected.size) {
    rmSync(failedPath, { force: true });
    const pattern = `^(${[...affected.keys()].join("|")})$`;
    const options = [
        "--parallel",
        process.env.JOBS ?? "1",
        "--progress",
        "--output-on-failure",
        "--no-tests=error",
    ];
    const { status } = spawnSync("ctest", ["--test-dir", build, "-R", pattern, ...options], {
        stdio: "inherit",
    });
    // After a failure the others need not run again, unless ctest was stopped before it could name the failed.
    const failed = existsSync(failedPath) ? readFileSync(failedPath, "utf8").split(/[:\n]/) : [];
    if (status === 0 || (status !== null && failed.length))
        for (const [name, fingerprint] of affected) passed[name] = failed.includes(name) ? "" : fingerprint;
    writeFileSync(passedPath, JSON.stringify(passed));
    process.exitCode = status ?? 1;
}
