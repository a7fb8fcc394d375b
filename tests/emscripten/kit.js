// What the tests use inside a page, as `kit`.
import { until } from "../../web/tests/kit.js";

export { sleep, until } from "../../web/tests/kit.js";

export const RATE = 48000;
export const [DEVICE, CALLBACK, OFFLINE] = [0, 1, 2];

/** Lets the speakers play on for so long, and gives the frame at which that began. */
export async function hear(seconds) {
    const from = window.heard.length;
    await until(() => window.heard.length >= from + seconds * RATE);
    return from;
}

/** Keeps the page's thread busy. */
export function stall(seconds) {
    for (const endMs = performance.now() + 1000 * seconds; performance.now() < endMs;);
}

/** The first channel of a file, by the browser's own decoder. */
export async function decode(url) {
    const bytes = await (await fetch(url)).arrayBuffer();
    return (await new OfflineAudioContext(1, 1, RATE).decodeAudioData(bytes)).getChannelData(0);
}

/** The amplitude of one frequency, under a Hann window. */
export function tone(samples, hz) {
    let [real, imaginary] = [0, 0];
    samples.forEach((sample, i) => {
        const weighted = sample * (1 - Math.cos((2 * Math.PI * i) / samples.length));
        real += weighted * Math.cos((2 * Math.PI * hz * i) / RATE);
        imaginary += weighted * Math.sin((2 * Math.PI * hz * i) / RATE);
    });
    return (2 * Math.hypot(real, imaginary)) / samples.length;
}

export const peak = (samples) => samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);

/** Where in a loop some samples start, and the most that any is off from there on, after `gain`. */
export function compare(samples, loop, gain = 1) {
    const offBy = (offset, i) => Math.abs(samples[i] - gain * loop[(offset + i) % loop.length]);
    let [offset, least] = [0, Infinity];
    for (let tried = 0; tried < loop.length; tried++) {
        let sum = 0;
        for (let i = 0; i < 4096 && sum < least; i += 16) sum += offBy(tried, i);
        if (sum < least) [offset, least] = [tried, sum];
    }
    return { offset, worst: peak(samples.map((_, i) => offBy(offset, i))) };
}

/**
 * Loads the probe, and opens an engine. `c` calls a function on that engine, and `text` one that gives text. Unless it
 * is offline, it is updated while `updates` is true.
 */
export async function open(output = DEVICE, hasOwnFiles = false) {
    const events = [];
    const module = await window.makeProbe();
    module.onEvent = (kind, name, error) =>
        events.push([module.UTF8ToString(module._probe_event_name(kind)), error || name].join(" ").trim());
    const toC = (value) => {
        if (typeof value !== "string") return value;
        const address = module._malloc(4 * value.length + 1);
        module.stringToUTF8(value, address, 4 * value.length + 1);
        return address;
    };
    const call = (name, ...values) => module[`_${name}`](...values.map(toC));
    const engine = call("probe_open", output, hasOwnFiles);
    const c = (name, ...values) => call(name, engine, ...values);
    const text = (name) => module.UTF8ToString(c(name));
    const probe = {
        module,
        events,
        call,
        c,
        text,
        updates: output !== OFFLINE,
        status: () => JSON.parse(text("probe_status")),
        /** Copies a file of the server's into Emscripten's file system, and gives its path there. */
        async copy(url, path = `/${url.split("/").at(-1)}`) {
            module.FS.writeFile(path, new Uint8Array(await (await fetch(url)).arrayBuffer()));
            return path;
        },
        load(path, { streams = false, inBackground = false } = {}) {
            const clip = c("probe_load", path, streams, inBackground);
            if (!clip) throw new Error(text("probe_error"));
            return clip;
        },
        read: (clip) => (c("probe_read", clip) ? text("probe_error") : module.samples),
        until: (event) => until(() => events.some((one) => one.startsWith(event))),
    };
    let lastMs = performance.now();
    setInterval(() => {
        const elapsedMs = performance.now() - lastMs;
        lastMs += elapsedMs;
        if (probe.updates && c("bell_update", elapsedMs / 1000)) throw new Error(text("probe_error"));
    }, 16);
    return probe;
}
