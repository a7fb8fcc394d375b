// One request, which is given up if it stalls, but not for being slow.
import { type BackOff, PassingError, STREAM_PATIENCE_MS } from "./back_off.js";
import { BellcoteError, failureOf } from "../bindings/error.js";
import type { ToFeeder } from "../audio_thread/messages.js";

export const STALL_MS = 10_000;
export const NETWORK_HINT = "Check the connection, and that the server allows this origin.";
const LONGEST_QUEUE_MS = 120_000;
// A reply that took less has kept nothing waiting for long.
const SLOW_REPLY_MS = 1000;
// Of the six connections that a browser makes to an HTTP/1 server. The rest are left to streams.
const MAX_LOADS = 4;

export interface Reading {
    signal: AbortSignal;
    cache?: RequestCache;
    backOff: BackOff;
}

/** Gives the next piece of a body, or nothing at its end. */
export type ReadChunk = () => Promise<Uint8Array<ArrayBuffer> | undefined>;

/** By origin: how often something has arrived from it, for the engine or for the rest of the page. */
const arrivals = new Map<string, number>();
/** The Workers whose requests share this page's queue, and which cannot see what arrives for it. */
export const feeders = new Set<Worker>();
/** The HTTPS origins that are known to speak HTTP/1. */
const plainOrigins = new Set<string>();
/** By origin: its loads, in order. The first few are under way. */
const loads = new Map<string, (() => void)[]>();
let observer: PerformanceObserver | undefined;

export function noteArrival(origin: string): void {
    arrivals.set(origin, (arrivals.get(origin) ?? 0) + 1);
    for (const feeder of feeders) feeder.postMessage({ kind: "arrival", origin } satisfies ToFeeder);
}

/** Runs a load once it would leave its server a connection for streams. HTTP/2 and later need only one. */
export async function inTurn<T>(url: string, load: () => Promise<T>): Promise<T> {
    const { origin, protocol } = new URL(url);
    if (protocol !== "http:" && !plainOrigins.has(origin)) return load();
    const queue = loads.get(origin) ?? [];
    loads.set(origin, queue);
    await new Promise<void>((begin) => queue.push(begin) > MAX_LOADS || begin());
    return load().finally(() => (queue.shift(), queue[MAX_LOADS - 1]?.()));
}

/**
 * A browser has few connections to a server, so a request that has no reply may only be in their queue. This
 * gives a function to call as time passes, which says whether that is likely: other replies have come meanwhile.
 */
export function watchQueue(url: string): (passedMs: number) => boolean {
    if (!observer) {
        observer = new PerformanceObserver((list) => {
            for (const entry of list.getEntries() as PerformanceResourceTiming[]) {
                const { origin } = new URL(entry.name, location.href);
                if (entry.nextHopProtocol.startsWith("http/1")) plainOrigins.add(origin);
                if (entry.encodedBodySize && entry.duration > SLOW_REPLY_MS) noteArrival(origin);
            }
        });
        observer.observe({ type: "resource", buffered: true });
    }
    const { origin } = new URL(url);
    let leftMs = LONGEST_QUEUE_MS;
    let count = arrivals.get(origin);
    return (passedMs) => (leftMs -= passedMs) > 0 && count !== (count = arrivals.get(origin));
}

/** Makes a request, and has `take` read the reply. What the network does wrong is thrown as a PassingError. */
export async function request<T>(
    url: string,
    { signal, cache, backOff }: Reading,
    headers: HeadersInit,
    take: (response: Response, read: ReadChunk) => Promise<T>,
): Promise<T> {
    const end = new AbortController();
    const isStream = backOff.patienceMs === STREAM_PATIENCE_MS;
    // A stream's requests may each last only a moment, and their stalls must add up.
    const tickMs = isStream ? 50 : 500;
    let isQueued: BackOff["isQueued"] = (backOff.isQueued ??= watchQueue(url));
    // Ticks are counted, not time, so that a page which was frozen does not blame the server.
    const timer = setInterval(() => {
        backOff.stalledMs = isQueued?.(tickMs) ? 0 : backOff.stalledMs + tickMs;
        if (backOff.stalledMs >= STALL_MS) end.abort();
    }, tickMs);
    try {
        const response = await fetch(url, { signal: AbortSignal.any([signal, end.signal]), cache, headers });
        const reader = response.body?.getReader();
        if (!isStream) backOff.stalledMs = 0;
        isQueued = undefined;
        return await take(response, async () => {
            const chunk = (await reader?.read())?.value;
            backOff.stalledMs = 0;
            backOff.isQueued = undefined;
            // A stream that plays must not hide that another hangs.
            if (!isStream) noteArrival(new URL(url).origin);
            return chunk;
        });
    } catch (thrown) {
        if (signal.aborted) throw thrown;
        backOff.stalledMs = 0;
        if (thrown instanceof BellcoteError) throw thrown;
        throw end.signal.aborted
            ? new PassingError("timed out after 10 s with nothing from the server", NETWORK_HINT, STALL_MS)
            : new PassingError(failureOf(thrown, "network", "").message, NETWORK_HINT, 0, true);
    } finally {
        clearInterval(timer);
        end.abort();
    }
}
