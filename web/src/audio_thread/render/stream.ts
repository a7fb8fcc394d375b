// Render's copy of a stream's cache: asks the feeder for the windows that the mixer wants, and puts them in.
import type { Wasm } from "../../bindings/wasm.js";
import type { FeedState, WindowAnswer, WindowRequest } from "../messages.js";
import { currentTime } from "./scope.js";

const WINDOWS_PER_REQUEST = 4;
// Time for a voice to reach the window that it has skipped to.
const SKIP_SECONDS = 1.5;

export class Stream {
    readonly #state: FeedState;
    /** The memory that its windows have been given. */
    readonly #windows = new Set<number>();
    readonly #spent: Uint8Array<ArrayBuffer>[] = [];
    /** Of the windows that the feeder has yet to answer, in order. */
    #tickets: number[] = [];
    /** Tickets below it are passed over, until the skip ends. See bell_reader_skip_ahead. */
    #firstTicket = 0;
    #skipEndSeconds = 0;
    #isChanged = false;

    constructor(
        readonly wasm: Wasm,
        readonly address: number,
        key: number,
    ) {
        this.#state = { key, played: 0, byteCount: 0, readCount: 0 };
    }

    #next(firstTicket = this.#firstTicket): number {
        return this.wasm.exports.bell_windows_next(this.address, firstTicket);
    }

    /** Makes a new request, if the last one is done or no longer starts with what is needed soonest. */
    request(feeder: MessagePort): void {
        const awaited = this.#tickets[0] ?? 0;
        if (this.#firstTicket && currentTime() > this.#skipEndSeconds) {
            this.#firstTicket = 0;
        } else if (awaited && awaited !== this.#next()) {
            this.#firstTicket = this.wasm.exports.bell_windows_skip_ahead(this.address, awaited);
            this.#skipEndSeconds = currentTime() + SKIP_SECONDS;
        }
        let ticket = this.#next();
        if (ticket === awaited) return;
        const tickets: number[] = (this.#tickets = []);
        // A new stream asks for few, so that of many that start together each soon has its first.
        const limit = Math.min(this.#windows.size + 1, WINDOWS_PER_REQUEST);
        for (; ticket && tickets.length < limit; ticket = this.#next(ticket + 1)) tickets.push(ticket);
        const spent = this.#spent.splice(0, tickets.length);
        feeder.postMessage(
            { key: this.#state.key, tickets, spent } satisfies WindowRequest,
            spent.map(({ buffer }) => buffer),
        );
    }

    take({ ticket, byteCount, readCount, samples, failure }: WindowAnswer): void {
        const { wasm, address } = this;
        Object.assign(this.#state, { byteCount, readCount });
        this.#isChanged = true;
        if (failure) {
            if (this.#tickets.includes(ticket)) this.#tickets = [];
            if (ticket !== this.#next()) return;
            wasm.exports.bell_windows_fail(address);
            this.#state.failure = failure;
        } else if (samples) {
            if (this.#spent.length < WINDOWS_PER_REQUEST) this.#spent.push(samples);
            const window = wasm.exports.bell_windows_take(address, ticket);
            // One that came too late stays awaited, which is how the next request knows to skip ahead.
            if (!window) return;
            this.#tickets = this.#tickets.filter((other) => other !== ticket);
            this.#windows.add(window);
            wasm.bytes(window, samples.length).set(samples);
        }
    }

    /** Its state, if that has changed since the last call. */
    news(): FeedState | undefined {
        const state = this.#state;
        const isRevived = state.failure && !this.wasm.exports.bell_windows_have_failed(this.address);
        if (isRevived) state.failure = undefined;
        const hasNews = this.#isChanged || isRevived;
        this.#isChanged = false;
        return hasNews ? state : undefined;
    }

    close(): void {
        for (const window of this.#windows) this.wasm.free(window);
    }
}
