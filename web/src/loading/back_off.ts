// Exponential back-off between the tries of a request, by the rules that <bellcote/stream.h> gives.
import { BellcoteError } from "../bindings/error.js";

export const STREAM_PATIENCE_MS = 20_000;
export const LOAD_PATIENCE_MS = 5000;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
const LONGEST_WAIT_MS = 120_000;
const LONGEST_REST_MS = 3_600_000;
// Once a load has given a server up as unreachable, its other loads get one try each for this long.
const UNREACHABLE_MS = 5000;

/** A failure that a later request may well not meet. */
export class PassingError extends BellcoteError {
    constructor(
        message: string,
        hint: string,
        /** How long it took to show. */
        readonly ms = 0,
        /** The browser has not said why, as it does not for CORS either. */
        readonly isUnanswered = false,
        /** The server has sent at least its headers. */
        readonly hasReply = true,
    ) {
        super("network", message, hint);
    }
}

/** By URL: until when its server has asked to be left alone. By origin: until when it counts as unreachable. */
const rests = new Map<string, number>();

/** Whether a later request may well get a better answer. If so, any Retry-After is noted. */
export function mayPass(url: string, { status, headers }: Response): boolean {
    if (status < 500 ? ![408, 425, 429].includes(status) : status === 501 || status === 505) return false;
    const asked = headers.get("Retry-After") ?? "";
    // A date is measured from the server's own, since the player's clock may be wrong.
    const ms = /^\d+$/.test(asked)
        ? 1000 * Number(asked)
        : Date.parse(asked) - (Date.parse(headers.get("Date") ?? "") || Date.now());
    if (ms > 0) rests.set(url, performance.now() + Math.min(ms, LONGEST_REST_MS));
    return true;
}

function restOf(url: string): number {
    const ms = (rests.get(url) ?? 0) - performance.now();
    if (ms <= 0) rests.delete(url);
    return ms;
}

/** Settles as `work` does, and meanwhile calls `onAbort` if the signal is or gets aborted. */
export function whileListening<T>(signal: AbortSignal, onAbort: () => void, work: Promise<T>): Promise<T> {
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort);
    return work.finally(() => signal.removeEventListener("abort", onAbort));
}

/** `AbortSignal.throwIfAborted`, which is newer than the oldest browsers that work. So is `reason`. */
export function throwIfAborted(signal: AbortSignal | undefined): void {
    if (signal?.aborted) throw signal.reason ?? new DOMException("it was aborted", "AbortError");
}

function sleep(ms: number, signal: AbortSignal): Promise<void> {
    let wake!: () => void;
    const woken = new Promise<void>((resolve) => (wake = resolve));
    const timer = setTimeout(wake, Math.ceil(ms));
    return whileListening(signal, () => (clearTimeout(timer), wake()), woken);
}

/** One reader's run of failures. It outlasts an aborted request, since a voice that keeps time aborts many. */
export class BackOff {
    /** For which aborted requests have waited since the server last sent anything. */
    stalledMs = 0;
    /** Watches the browser's queue over the same time. */
    isQueued: ((passedMs: number) => boolean) | undefined;
    #failureCount = 0;
    #leftMs = 0;
    #dueMs = 0;

    constructor(public patienceMs: number) {}

    /** Whether a voice is waiting, rather than a load. */
    get isForStream(): boolean {
        return this.patienceMs === STREAM_PATIENCE_MS;
    }

    /** Ends the run. */
    reset(): void {
        this.#failureCount = 0;
    }

    /** Counts a failure that took `ms`. Returns false if it is time to give up. */
    fail(url: string, ms = 0): boolean {
        const isFirst = this.#failureCount === 0;
        const restMs = restOf(url);
        this.#leftMs = (isFirst ? this.patienceMs : this.#leftMs) - ms;
        if ((this.#leftMs <= 0 && !isFirst) || restMs > LONGEST_WAIT_MS) {
            this.reset();
            return false;
        }
        const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** this.#failureCount++, LONGEST_PAUSE_MS);
        this.#leftMs -= Math.max(pauseMs, restMs);
        this.#dueMs = performance.now() + pauseMs;
        return true;
    }

    /** Resolves when the next try may be made, or at an abort. */
    async wait(url: string, signal: AbortSignal): Promise<void> {
        const restMs = restOf(url);
        if (restMs > LONGEST_WAIT_MS)
            throw new BellcoteError(
                "network",
                `the server has asked not to be tried for another ${Math.ceil(restMs / 1000)} s (Retry-After)`,
                "Try again then.",
            );
        const ms = Math.max(restMs, this.#dueMs - performance.now());
        if (ms > 0) await sleep(ms, signal);
    }

    #failUnreachable(url: string, ms: number): boolean {
        const { origin } = new URL(url);
        if (restOf(origin) > 0) return false;
        if (this.fail(url, ms)) return true;
        rests.set(origin, performance.now() + UNREACHABLE_MS);
        return false;
    }

    /** Makes an attempt until it succeeds, is aborted or is given up. Attempts that fail side by side count once. */
    async run<T>(url: string, signal: AbortSignal, attempt: () => Promise<T>): Promise<T> {
        for (;;) {
            await this.wait(url, signal);
            throwIfAborted(signal);
            const failureCount = this.#failureCount;
            try {
                const result = await attempt();
                this.reset();
                return result;
            } catch (thrown) {
                if (signal.aborted || !(thrown instanceof PassingError)) throw thrown;
                if (this.#failureCount > failureCount) continue;
                const isUnreachable = !thrown.hasReply && !this.isForStream;
                if (!(isUnreachable ? this.#failUnreachable(url, thrown.ms) : this.fail(url, thrown.ms)))
                    throw thrown;
            }
        }
    }
}
