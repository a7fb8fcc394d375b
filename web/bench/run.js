// Races Bellcote against Chromium's own nodes. Usage: node run.js [WORKLOAD...] [--json] [--laps COUNT]
//
// The cost is the CPU time of the page's whole process, so it counts every thread, message and collection.
import { parseArgs } from "node:util";
import { launchChromium } from "../tools/chromium.js";
import { serveSite } from "../tools/site.js";

/** @import {Page} from "playwright-core" */
/** @import {PlayerName, Workload} from "./main.js" */

/** @type {Record<string, Workload & {target: number}>} */
const WORKLOADS = {
    cubic: { voiceCount: 1024, isBinaural: false, target: 10 },
    binaural: { voiceCount: 256, isBinaural: true, target: 10 },
};
// The CPU clock moves in steps of 10 ms, so each player's lap is sized to cost about half a second or more.
/** @type {[PlayerName, number][]} */
const LAP_TICKS = [
    ["Bellcote", 300],
    ["Chromium", 30],
];

/** @param {Page} page */
async function cpuClock(page) {
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable");
    return async () => {
        const { metrics } = await session.send("Performance.getMetrics");
        return 1e9 * (metrics.find(({ name }) => name === "ProcessTime")?.value ?? NaN);
    };
}

/** Each player's best lap, in nanoseconds per voice and frame. @param {Page} page @param {Workload} workload @param {number} lapCount */
async function race(page, workload, lapCount) {
    const cpuNs = await cpuClock(page);
    const bench = await page.evaluateHandle(
        (url) => /** @type {Promise<typeof import("./main.js")>} */ (import(url)),
        "./main.js",
    );
    await bench.evaluate((main, checked) => main.check(checked), workload);
    const runners = [];
    for (const [name, ticks] of LAP_TICKS) {
        const given = /** @type {const} */ ([name, workload, ticks, lapCount + 1]);
        const laps = await bench.evaluateHandle((main, values) => main.startLaps(...values), given);
        await laps.evaluate(({ lap }) => lap()); // To warm up.
        runners.push({ laps, ns: Infinity, wallNs: Infinity });
    }
    for (let i = 0; i < lapCount; i++) {
        for (const runner of runners) {
            const [startNs, startMs] = [await cpuNs(), performance.now()];
            const work = await runner.laps.evaluate(({ lap }) => lap());
            runner.wallNs = Math.min(runner.wallNs, (1e6 * (performance.now() - startMs)) / work);
            runner.ns = Math.min(runner.ns, ((await cpuNs()) - startNs) / work);
        }
    }
    for (const { laps } of runners) await laps.evaluate(({ end }) => end());
    return runners;
}

const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { json: { type: "boolean" }, laps: { type: "string", default: "5" } },
});
const names = positionals.length ? positionals : Object.keys(WORKLOADS);
if (!names.every((name) => Object.hasOwn(WORKLOADS, name)) || !/^[1-9]\d?$/.test(values.laps)) {
    console.error(`Usage: run.js [${Object.keys(WORKLOADS).join("] [")}] [--json] [--laps 1..99]`);
    process.exit(2);
}

const site = await serveSite("bench", 0);
const browser = await launchChromium();
try {
    const peer = `Chromium ${browser.version()}`;
    for (const workload of names) {
        const page = await browser.newPage();
        await page.goto(site.url);
        const [ours, theirs] = await race(page, WORKLOADS[workload], Number(values.laps));
        await page.close();
        const [ratio, wallRatio] = [theirs.ns / ours.ns, theirs.wallNs / ours.wallNs];
        const { target } = WORKLOADS[workload];
        const line =
            `${workload.padEnd(9)} ${ours.ns.toFixed(2)} ns a voice and frame, ${peer} ${theirs.ns.toFixed(1)}: ` +
            `${ratio.toFixed(1)}x, ${ratio < target ? "short of" : "reaching"} ${target}x (${wallRatio.toFixed(1)}x in elapsed time)`;
        const figures = { workload, ns: ours.ns, peer, peer_ns: theirs.ns, ratio, wall_ratio: wallRatio };
        console.log(values.json ? JSON.stringify(figures) : line);
    }
} finally {
    await browser.close();
    await site.close();
}
