// The worklet reports only when it is asked. Each update asks, and the pulse does so when updates are far apart.

const POLL_MS = 20;
const HIDDEN_POLL_SECONDS = 0.05;

export class Pulse {
    #timer: ReturnType<typeof setTimeout> | undefined;
    #alarm: ConstantSourceNode | undefined;

    constructor(readonly poll: () => void) {}

    /** Polls soon, unless this is called again first. `context` is given by an engine in a page. */
    putOff(context?: BaseAudioContext): void {
        this.stop();
        this.#timer = setTimeout(this.poll, POLL_MS);
        if (!context || !document.hidden || this.#alarm) return;
        // A hidden page's timers may run once a second or once a minute, but a silent source ends on time.
        const alarm = (this.#alarm = new ConstantSourceNode(context, { offset: 0 }));
        alarm.onended = () => {
            alarm.disconnect();
            this.#alarm = undefined;
            this.poll();
        };
        alarm.connect(context.destination);
        alarm.start();
        alarm.stop(context.currentTime + HIDDEN_POLL_SECONDS);
    }

    stop(): void {
        clearTimeout(this.#timer);
    }
}
