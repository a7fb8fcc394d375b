// One request, which is given up if it stalls, but not for being slow.
import { type BackOff, PassingError, STREAM_PATIENCE_MS } from "./back_off.js";
import { BellcoteError, failureOf } from "../bindings/error.js";

export const STALL_MS = 10_000;
export const NETWORK_HINT = "Check the connection, and that the server allows this origin.";
const LONGEST_QUEUE_MS = 120_000;

export interface Reading {
    signal: AbortSignal;
    cache?: RequestCache;
    backOff: BackOff;
}

/** Gives the next piece of a body, or nothing at its end. */
export type ReadChunk = () => Promise<Uint8Array<ArrayBuffer> | undefined>;

/** By origin: how often something has arrived from it, for the engine or for the rest of the page. */
const arrivals = new Map<string, number>();
let observer: PerformanceObserver | undefined;

function noteArrival(url: string): void {
    const { origin } = new URL(url, location.href);
    arrivals.set(origin, (arrivals.get(origin) ?? 0) + 1);
}

/**
 * A browser has few connections to a server, so a request that has no reply may only be in their queue. This
 * gives a function to call as time passes, which says whether that is likely: other replies have come meanwhile.
 */
export function watchQueue(url: string): (passedMs: number) => boolean {
    if (!observer) {
        observer = new PerformanceObserver((list) => {
            for (const { name, encodedBodySize } of list.getEntries() as PerformanceResourceTiming[])
                if (encodedBodySize) noteArrival(name);
        });
        observer.observe({ type: "resource" });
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
    let isQueued = isStream ? undefined : watchQueue(url);
    // Ticks are counted, not time, so that a page which was frozen does not blame the server.
    const timer = setInterval(() => {
        backOff.stalledMs = isQueued?.(tickMs) ? 0 : backOff.stalledMs + tickMs;
        if (backOff.stalledMs >= STALL_MS) end.abort();
    }, tickMs);
    try {
        const response = await fetch(url, { signal: AbortSignal.any([signal, end.signal]), cache, headers });
        const reader = response.body?.getReader();
        if (isQueued) backOff.stalledMs = 0;
        isQueued = undefined;
        return await take(response, async () => {
            const chunk = (await reader?.read())?.value;
            backOff.stalledMs = 0;
            noteArrival(url);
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
