// Sends each play before the task that made it has ended, so that a long task does not delay its sound.
//
// What the game does straight after a play must still apply from the first sample, and plays that are made
// together must start together. So the worklet holds early packets back until the task's last one comes, or a
// few milliseconds pass. Within a shorter time than that, control knows that their voices are still unheard. It
// takes such a voice back before it is steered, and the next packet starts it anew.
import type { Voice } from "../api/voice.js";
import type { Core } from "../core.js";
import type { Link } from "./link.js";
import { HOLD_MS, PIECE_BYTES } from "./messages.js";

// The rest of the hold is for the call, and for its packet's way to the worklet.
const UNHEARD_MS = HOLD_MS / 2;
// A task that plays now and then as it works must not put off its first sound for ever.
const LONGEST_BATCH_MS = 16;
// Each costs a ranking and a message, so a task's further plays wait for its end.
const MAX_PLAYS = 16;

// Calls that shape how a voice starts. The rest of a voice's only ask about it.
const STEERS = /^(set_listener|voices_set_|voice_(?!get_|is_|list_|find|explain))/;

/** For one task. When that has ended and has had its update, call `link.letGo`. */
export class EarlySender {
    /** Sent, and still held by the worklet. */
    readonly #unheard = new Set<Voice>();
    #unsent: Voice[] = [];
    #playCount = 0;
    #firstPlayMs = 0;
    #lastPlayMs = 0;

    constructor(
        readonly core: Core,
        readonly link: Link,
    ) {}

    get #isHeld(): boolean {
        return this.link.isHolding && performance.now() - this.#lastPlayMs < UNHEARD_MS;
    }

    play(voice: Voice): void {
        this.#unsent.push(voice);
        if (++this.#playCount > MAX_PLAYS) return;
        if (!this.#isHeld || this.#lastPlayMs - this.#firstPlayMs > LONGEST_BATCH_MS) {
            this.#unheard.clear();
            this.link.letGo();
            // So that it is placed from where a followed listener is now.
            if (this.#playCount === 1) for (const task of this.core.session.tasks) task(0, false);
            this.#firstPlayMs = performance.now();
        }
        if (this.#send(PIECE_BYTES)) this.#lastPlayMs = performance.now();
    }

    /** Makes any of the game's calls to C. */
    call<T>(name: string, subject: unknown, call: () => T): T {
        if (!this.#unheard.size || !STEERS.test(name) || !this.#isHeld) return call();
        const { wasm, address } = this.core;
        const subjects = name === "set_listener" ? [...this.#unheard] : ([subject].flat() as Voice[]);
        const voices = subjects.filter((voice) => this.#unheard.has(voice));
        for (const { id } of voices)
            wasm.exports.bell_page_take_back(address, BigInt(id), Number(name.includes("_dial")));
        try {
            return call();
        } finally {
            if (voices.length && !this.core.isClosed) this.#send(2 ** 32 - 1);
        }
    }

    #send(mostBytes: number): boolean {
        const { core, link } = this;
        if (
            !link.isIdle ||
            !core.inCall(() => core.wasm.exports.bell_page_compose_early(core.address, mostBytes))
        )
            return false;
        link.sendEarly();
        for (const voice of this.#unsent.splice(0)) this.#unheard.add(voice);
        return true;
    }

    /** Call it before an update, since its packet ends the hold. */
    forget(): void {
        this.#unheard.clear();
        this.#unsent = [];
    }
}
