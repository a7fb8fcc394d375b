// Control's end of the message channel to the worklet, which answers in the order that it is asked.
import type { FromWorklet, ToWorklet } from "./messages.js";

export class Channel {
    readonly #ports = new MessageChannel();
    readonly #waiters: ((buffer?: ArrayBuffer) => void)[] = [];
    isClosed = false;

    constructor(receive: (message: FromWorklet) => void) {
        this.#ports.port1.onmessage = ({ data }: MessageEvent<FromWorklet>) => {
            if ("buffer" in data) this.#waiters.shift()?.(data.buffer);
            receive(data);
        };
    }

    /** For the worklet. */
    get port(): MessagePort {
        return this.#ports.port2;
    }

    post(message: ToWorklet, transfer: Transferable[] = []): void {
        this.#ports.port1.postMessage(message, transfer);
    }

    /** Resolves with the buffer that the answer gives back, or with nothing once the channel is closed. */
    ask(message: ToWorklet, transfer: Transferable[]): Promise<ArrayBuffer | undefined> {
        if (this.isClosed) return Promise.resolve(undefined);
        this.post(message, transfer);
        return new Promise((resolve) => this.#waiters.push(resolve));
    }

    close(): void {
        this.isClosed = true;
        this.post({ kind: "close" });
        this.#ports.port1.onmessage = null;
        this.#ports.port1.close();
        for (const resolve of this.#waiters.splice(0)) resolve();
    }
}
