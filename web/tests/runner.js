// Tests that cannot hang, and a way to close what a file's tests share.
import { execFileSync } from "node:child_process";
import { after, test as nodeTest } from "node:test";

const TEST_TIMEOUT_MS = 180_000;

const closers = [];
let unfinishedCount = 0;

// For a hang outside any test, as a file sets up or closes. Chromium ends with this process.
const watchdog = setTimeout(() => {
    console.error("The tests have stopped making progress.");
    process.exit(1);
}, 2 * TEST_TIMEOUT_MS).unref();

async function closeAll() {
    for (const close of closers.splice(0).reverse()) await close();
}
after(closeAll);

/** On Node.js 18 a file's `after` waits until nothing is open, so the last test closes it too. */
export const closeAtEnd = (close) => void closers.push(close);

/** A file must declare all its tests with no `await` between them. */
export function test(name, work) {
    unfinishedCount++;
    void nodeTest(name, { timeout: TEST_TIMEOUT_MS }, work).finally(async () => {
        watchdog.refresh();
        if (--unfinishedCount === 0) await closeAll();
    });
}

/** Runs a program to its end, and gives its output. */
export const execute = (program, words, cwd) =>
    execFileSync(program, words, { cwd, stdio: "pipe", encoding: "utf8", timeout: TEST_TIMEOUT_MS }).trim();
