// Tests that cannot hang, and a way to close what a file's tests share.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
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

const stops = new Set();
process.on("exit", () => stops.forEach((stop) => void stop()));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** Starts a program that ends, with its children, at `stop()` or when the tests do. */
export function startProgram(program, words, options) {
    const child = spawn(program, words, { stdio: "ignore", detached: true, ...options });
    const exited = once(child, "exit").finally(() => stops.delete(stop));
    function stop() {
        if (stops.delete(stop)) process.kill(-child.pid, "SIGKILL");
        return exited;
    }
    stops.add(stop);
    closeAtEnd(stop);
    return Object.assign(child, { stop });
}

/** Calls until the call does not fail, as it does while a program is starting. */
export async function retry(call) {
    for (const startMs = Date.now(); ; await new Promise((resolve) => setTimeout(resolve, 50))) {
        try {
            return await call();
        } catch (error) {
            if (Date.now() - startMs > TEST_TIMEOUT_MS / 2) throw error;
        }
    }
}
