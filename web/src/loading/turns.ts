// Loads take turns at an HTTP/1 server, to which a browser makes six connections. Two are left to streams.
//
// Three go to the oldest loads. The fourth, the express lane, goes to the newest, and a load that stalls
// there gives way to the next. So however many loads hang, any other gets through.
import { throwIfAborted, whileListening } from "./back_off.js";
import { Exchange, plainOrigins, type Reading } from "./request.js";

const ORDINARY_LANES = 3;
const GIVE_WAY_MS = 1000;

interface Turn {
    rank: number;
    /** How often it has given way. Each time, it is given twice as long when it is back. */
    wayCount: number;
    exchange: Exchange;
    begin: () => void;
    hasGivenWay?: boolean;
}

class Lanes {
    /** From the oldest to the newest. */
    readonly #waiting: Turn[] = [];
    readonly #ordinary = new Set<Turn>();
    #express: Turn | undefined;
    #timer: ReturnType<typeof setTimeout> | undefined;

    enter(turn: Turn): void {
        let at = this.#waiting.length;
        while (at && this.#waiting[at - 1].rank > turn.rank) at--;
        this.#waiting.splice(at, 0, turn);
        this.#admit();
    }

    leave(turn: Turn): void {
        if (turn === this.#express) this.#express = undefined;
        else if (!this.#ordinary.delete(turn)) this.#waiting.splice(this.#waiting.indexOf(turn), 1);
        this.#admit();
    }

    #admit(): void {
        const waiting = this.#waiting;
        for (let turn; this.#ordinary.size < ORDINARY_LANES && (turn = waiting.shift()); turn.begin())
            this.#ordinary.add(turn);
        clearTimeout(this.#timer);
        if (!waiting.length) return;
        this.#timer = setTimeout(() => this.#admit(), GIVE_WAY_MS / 4);
        const express = this.#express;
        if (express && express.exchange.silentMs < GIVE_WAY_MS) return;
        const next = waiting.reduce((best, turn) => (turn.wayCount <= best.wayCount ? turn : best));
        if (!express) {
            waiting.splice(waiting.lastIndexOf(next), 1);
            (this.#express = next).begin();
        } else if (
            express.exchange.silentMs >=
            GIVE_WAY_MS * 2 ** Math.min(express.wayCount, next.wayCount)
        ) {
            express.hasGivenWay = true;
            express.exchange.end();
        }
    }
}

const lanesByOrigin = new Map<string, Lanes>();

let lastRank = 0;

/** A load keeps its rank through all its requests. A later load has a higher one. */
export const newRank = () => ++lastRank;

/** Runs a load's request in its turn, and again if it has had to give way. */
export async function inTurn<T>(
    url: string,
    reading: Reading,
    rank: number,
    use: (exchange: Exchange) => Promise<T>,
): Promise<T> {
    const { origin, protocol } = new URL(url);
    if (protocol !== "http:" && !plainOrigins.has(origin)) return new Exchange(url, reading).run(use);
    const lanes = lanesByOrigin.get(origin) ?? new Lanes();
    lanesByOrigin.set(origin, lanes);
    for (let wayCount = 0; ; wayCount++) {
        const exchange = new Exchange(url, reading);
        let turn!: Turn;
        const begun = new Promise<void>((begin) => lanes.enter((turn = { rank, wayCount, exchange, begin })));
        try {
            await whileListening(reading.signal, turn.begin, begun);
            throwIfAborted(reading.signal);
            return await exchange.run(use);
        } catch (thrown) {
            if (!turn.hasGivenWay || reading.signal.aborted) throw thrown;
        } finally {
            lanes.leave(turn);
        }
    }
}
