// The worklet reports only when it is asked. Each update asks, and the pulse does so when updates are far apart.
import { afterSound } from "./alarm.js";

const POLL_MS = 20;
const HIDDEN_POLL_SECONDS = 0.05;

export class Pulse {
    #timer: ReturnType<typeof setTimeout> | undefined;
    #hasAlarm = false;

    constructor(readonly poll: () => void) {}

    /** Polls soon, unless this is called again first. `context` is given by an engine in a page. */
    putOff(context?: BaseAudioContext): void {
        this.stop();
        this.#timer = setTimeout(this.poll, POLL_MS);
        if (!context || !document.hidden || this.#hasAlarm) return;
        // A hidden page's timers may run once a second or once a minute.
        this.#hasAlarm = true;
        void afterSound(context, HIDDEN_POLL_SECONDS).then(() => {
            this.#hasAlarm = false;
            this.poll();
        });
    }

    stop(): void {
        clearTimeout(this.#timer);
    }
}
