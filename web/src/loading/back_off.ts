// Exponential back-off between the tries of a request, by the rules that <bellcote/stream.h> gives.
import { BellcoteError } from "../bindings/error.js";

export const STREAM_PATIENCE_MS = 20_000;
export const LOAD_PATIENCE_MS = 5000;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
const LONGEST_WAIT_MS = 120_000;
const LONGEST_REST_MS = 3_600_000;

/** A failure that a later request may well not meet. */
export class PassingError extends BellcoteError {
    constructor(
        message: string,
        hint: string,
        /** How long it took to show. */
        readonly ms = 0,
        /** The browser has not said why, as it does not for CORS either. */
        readonly isUnanswered = false,
    ) {
        super("network", message, hint);
    }
}

/** By URL: until when its server has asked to be left alone. */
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

const sleep = (ms: number, signal: AbortSignal) =>
    new Promise((resolve) => {
        const timer = setTimeout(resolve, Math.ceil(ms));
        AbortSignal.any([signal]).onabort = () => resolve(clearTimeout(timer));
    });

/** One reader's run of failures. It outlasts an aborted request, since a voice that keeps time aborts many. */
export class BackOff {
    /** For which requests have waited since the server last sent anything. */
    stalledMs = 0;
    /** Watches the browser's queue over the same time. */
    isQueued: ((passedMs: number) => boolean) | undefined;
    #failureCount = 0;
    #leftMs = 0;
    #dueMs = 0;

    constructor(public patienceMs: number) {}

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

    /** Makes an attempt until it succeeds, is aborted or is given up. */
    async run<T>(url: string, signal: AbortSignal, attempt: () => Promise<T>): Promise<T> {
        for (;;) {
            await this.wait(url, signal);
            try {
                const result = await attempt();
                this.reset();
                return result;
            } catch (thrown) {
                if (signal.aborted || !(thrown instanceof PassingError) || !this.fail(url, thrown.ms))
                    throw thrown;
            }
        }
    }
}
