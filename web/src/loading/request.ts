// One request, which is given up if it stalls, but not for being slow.
import { type BackOff, mayPass, PassingError, whileListening } from "./back_off.js";
import { BellcoteError, failureOf } from "../bindings/error.js";
import { accessTo, type HttpSettings } from "./http.js";

export const NETWORK_HINT =
    "Check the connection, and that the server allows this origin, and any headers, by CORS.";
const LONGEST_QUEUE_MS = 120_000;
// A reply that took less has kept nothing waiting for long.
const SLOW_REPLY_MS = 1000;

export interface Reading {
    signal: AbortSignal;
    cache?: RequestCache;
    backOff: BackOff;
    /** The engine's, `core.http`. A Worker keeps a copy, and assigns to it each new one that it is posted. */
    http: HttpSettings;
    /** Called if a reply gives no length and goes on for long, as a radio's does. */
    onEndless?: () => void;
}

/** By origin: how often something has arrived from it, for the engine or for the rest of the page. */
const arrivals = new Map<string, number>();
/** For the Workers whose requests share this page's queue, and which cannot see what arrives for it. */
export const arrivalListeners = new Set<(origin: string) => void>();
/** The HTTPS origins that are known to speak HTTP/1. */
export const plainOrigins = new Set<string>();
let observer: PerformanceObserver | undefined;

export function noteArrival(origin: string): void {
    arrivals.set(origin, (arrivals.get(origin) ?? 0) + 1);
    for (const listener of arrivalListeners) listener(origin);
}

/**
 * A browser has few connections to a server, so a request that has no reply may only be in their queue. This
 * gives a function to call as time passes, which says whether that is likely: other replies have come meanwhile.
 */
export function watchQueue(url: string): (passedMs: number) => boolean {
    if (!observer && typeof location === "object") {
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

/** A request and its reply. What the network does wrong is thrown as a PassingError. */
export class Exchange {
    readonly #end = new AbortController();
    #reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>> | undefined;
    response!: Response;
    /** Since the server last sent anything. */
    silentMs = 0;
    /** How long the headers took. */
    #replyMs = 0;

    constructor(
        readonly url: string,
        /** Whoever puts another here takes the exchange over, and must end it. */
        public reading: Reading,
    ) {}

    /** Has `use` send and read, and then ends it, unless it has been taken over. */
    async run<T>(use: (exchange: Exchange) => Promise<T>): Promise<T> {
        const { reading } = this;
        try {
            return await use(this);
        } finally {
            if (this.reading === reading) this.end();
        }
    }

    async send(range?: string, method?: string): Promise<void> {
        const { url } = this;
        const { cache, backOff, http } = this.reading;
        const access = accessTo(url, http);
        const headers = { ...access.headers, ...(range && { Range: `bytes=${range}` }) };
        // A stream's requests may each last only a moment, and their stalls must add up.
        this.silentMs = backOff.stalledMs;
        this.response = await this.#watch(
            fetch(url, { ...access, headers, method, cache, signal: this.#end.signal }),
            (backOff.isQueued ??= watchQueue(url)),
        );
        this.#reader = this.response.body?.getReader();
        this.#replyMs = this.silentMs;
        if (!backOff.isForStream) this.silentMs = 0;
    }

    /** Gives the next piece of the body, or nothing at its end. */
    async read(): Promise<Uint8Array<ArrayBuffer> | undefined> {
        const chunk = this.#reader && (await this.#watch(this.#reader.read())).value;
        const { backOff } = this.reading;
        this.silentMs = backOff.stalledMs = 0;
        backOff.isQueued = undefined;
        // A stream that plays must not hide that another hangs.
        if (!backOff.isForStream) noteArrival(new URL(this.url).origin);
        return chunk;
    }

    end(): void {
        this.#end.abort();
    }

    /** Throws unless the server has sent the file, or some of it. The words are those of the native client. */
    checkStatus(): void {
        const { ok, status } = this.response;
        if (ok) return;
        const says = (words: string) => `the server ${words} (HTTP ${status})`;
        if (status === 404 || status === 410)
            throw new BellcoteError(
                "not_found",
                says("has no such file"),
                "Check the URL, which is relative to the page.",
            );
        if (status === 401 || status === 403)
            throw new BellcoteError(
                "network",
                says("denies access"),
                "Check the token, and that the option http.origins has this server.",
            );
        const message = says(
            status >= 500 ? "failed" : status === 429 ? "has had too many requests" : "did not send the file",
        );
        const hint = "Check the server.";
        throw mayPass(this.url, this.response)
            ? new PassingError(message, hint, this.#replyMs)
            : new BellcoteError("network", message, hint);
    }

    async #watch<T>(step: Promise<T>, isQueued?: BackOff["isQueued"]): Promise<T> {
        const { signal, backOff, http } = this.reading;
        const stallMs = 1000 * http.timeoutSeconds;
        const tickMs = Math.min(backOff.isForStream ? 50 : 250, stallMs);
        // Ticks are counted, not time, so that a page which was frozen does not blame the server.
        const timer = setInterval(() => {
            this.silentMs = isQueued?.(tickMs) ? 0 : this.silentMs + tickMs;
            if (this.silentMs >= stallMs) this.end();
        }, tickMs);
        try {
            return await whileListening(signal, () => this.end(), step);
        } catch (thrown) {
            backOff.stalledMs = signal.aborted ? this.silentMs : 0;
            if (signal.aborted) throw thrown;
            const hasStalled = this.silentMs >= stallMs;
            const message = hasStalled
                ? `timed out after ${http.timeoutSeconds} s with nothing from the server`
                : failureOf(thrown, "network", "").message;
            throw new PassingError(message, NETWORK_HINT, this.silentMs, !hasStalled, !!this.response);
        } finally {
            clearInterval(timer);
        }
    }
}
