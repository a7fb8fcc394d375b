// Holds early packets back, so that all the changes of one task can still be applied together. See early_sender.ts.
import { HOLD_MS, type ToWorklet } from "../messages.js";

export class Hold {
    readonly #messages: ToWorklet[] = [];
    #startMs = 0;
    /** Resolves a promise, so that the messages are handled once `process` has returned. */
    #expire: (() => void) | undefined;

    /** `onExpiry` must call `take` with null. */
    constructor(
        readonly receive: (message: ToWorklet) => void,
        readonly onExpiry: () => void,
    ) {}

    /** Messages keep their order. The first turn that is not early lets them all go. */
    take(message: ToWorklet | null): void {
        const messages = this.#messages;
        if (message) messages.push(message);
        if (message?.kind === "turn" && message.isEarly) {
            this.#startMs = Date.now();
            if (!this.#expire)
                void new Promise<void>((expire) => (this.#expire = expire)).then(this.onExpiry);
        } else if (!message || !this.#expire || message.kind === "turn" || message.kind === "close") {
            this.#expire = undefined;
            for (const one of messages.splice(0)) this.receive(one);
        }
    }

    /** For `process`, since a worklet has no timers. */
    check(nowMs: number): void {
        if (this.#expire && Math.abs(nowMs - this.#startMs) > HOLD_MS) this.#expire();
    }
}
