// Loads a media element again when its server fails or stalls, and says why if that does not help.
import { BackOff, LOAD_PATIENCE_MS, PassingError, STREAM_PATIENCE_MS } from "../loading/back_off.js";
import { type BellcoteError, errorOf, type Failure, failureOf } from "../bindings/error.js";
import { probe } from "../loading/fetching.js";
import type { HttpSettings } from "../loading/http.js";
import { watchQueue } from "../loading/request.js";

const TICK_MS = 500;
// An element says the same of a damaged file as of a server that failed for a moment. So the file is to blame
// only when the server has been well after this many failures in a row.
const FILE_FAILURES = 3;

export class Recovery {
    readonly #backOff = new BackOff(LOAD_PATIENCE_MS);
    readonly #isQueued: (passedMs: number) => boolean;
    #position: number;
    #stalledMs = 0;
    #unexplainedCount = 0;
    /** While it is, the element must not be played. */
    isUnderWay = false;

    constructor(
        readonly element: HTMLAudioElement,
        readonly http: HttpSettings,
        readonly signal: AbortSignal,
        readonly onReload: () => void,
        readonly onFailure: (error: BellcoteError) => void,
    ) {
        this.#isQueued = watchQueue(element.src);
        this.#position = element.currentTime;
        element.addEventListener("error", () => void this.#recover(0), { signal });
        element.addEventListener("progress", () => (this.#stalledMs = 0), { signal });
        const timer = setInterval(() => this.#watch(), TICK_MS);
        signal.addEventListener("abort", () => clearInterval(timer));
        if (element.error) void this.#recover(0);
    }

    #watch(): void {
        const { currentTime, paused, readyState, networkState, HAVE_FUTURE_DATA, NETWORK_LOADING } =
            this.element;
        if (this.isUnderWay) return;
        const hasData = readyState >= HAVE_FUTURE_DATA;
        if (hasData && Math.abs(currentTime - this.#position) > 1) {
            this.#backOff.reset();
            this.#backOff.patienceMs = STREAM_PATIENCE_MS;
            this.#unexplainedCount = 0;
            this.#position = currentTime;
        }
        const isWanted = !paused || networkState === NETWORK_LOADING;
        const isStalled = isWanted && !hasData && (readyState > 0 || !this.#isQueued(TICK_MS));
        this.#stalledMs = isStalled ? this.#stalledMs + TICK_MS : 0;
        if (this.#stalledMs >= 1000 * this.http.timeoutSeconds) void this.#recover(this.#stalledMs);
    }

    /** Asks the server what is wrong. Gives the failure, and whether it may pass. */
    async #diagnose(): Promise<[Failure, boolean]> {
        const { src, crossOrigin, error } = this.element;
        const isNetwork = error?.code === MediaError.MEDIA_ERR_NETWORK;
        try {
            // An element sends no headers.
            await probe(src, {
                signal: this.signal,
                backOff: this.#backOff,
                http: { ...this.http, headers: {} },
            });
        } catch (thrown) {
            const failure = failureOf(thrown, "network", "");
            const isPassing = thrown instanceof PassingError;
            const isHidden = isPassing && thrown.isUnanswered && new URL(src).origin !== location.origin;
            if (!isHidden) return [failure, isPassing && src.startsWith("http")];
            // The route "element" needs no CORS, though the probe does. So only the other route blames CORS.
            const message = "the server cannot be reached, or does not allow this origin by CORS";
            const hint = 'Let it send Access-Control-Allow-Origin, or use the route "element".';
            if (crossOrigin) return [{ ...failure, message, hint }, true];
            if (this.#backOff.patienceMs === STREAM_PATIENCE_MS) return [failure, true];
        }
        const message = error?.message || "the browser cannot play it";
        const failure = failureOf(message, isNetwork ? "network" : "format", "Check the URL and the format.");
        return [failure, isNetwork || ++this.#unexplainedCount < FILE_FAILURES];
    }

    async #recover(stalledMs: number): Promise<void> {
        const { element, signal } = this;
        const { src } = element;
        if (this.isUnderWay) return;
        this.isUnderWay = true;
        this.#stalledMs = 0;
        const startMs = performance.now();
        const [failure, mayPass] = stalledMs
            ? [failureOf("timed out with nothing from the server", "network", "Check the connection."), true]
            : await this.#diagnose();
        if (!mayPass || !this.#backOff.fail(src, stalledMs + performance.now() - startMs))
            return this.onFailure(errorOf(failure));
        await this.#backOff.wait(src, signal);
        if (signal.aborted) return;
        const { currentTime } = element;
        element.load();
        element.currentTime = this.#position = currentTime;
        this.isUnderWay = false;
        this.onReload();
    }
}
