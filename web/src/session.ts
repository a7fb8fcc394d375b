// An engine's life: its updates, its events, its lock and its closing.
import { check } from "./bindings/checks.js";
import type { Clip } from "./api/clip.js";
import type { Core } from "./core.js";
import { BellcoteError, errorOf, refuse } from "./bindings/error.js";
import { host } from "./bindings/host.js";
import { errorAt } from "./generated/offsets.js";
import { schema } from "./bindings/schema.js";
import type { Event, EventKind } from "./generated/types.js";
import { EarlySender } from "./audio_thread/early_sender.js";
import { Pulse } from "./audio_thread/pulse.js";
import type { AnyStage } from "./audio_thread/remote.js";
import { FIRST_STATE, type Stage, type StageState } from "./audio_thread/stage.js";
import { writeFailure } from "./bindings/text.js";
import { Voice } from "./api/voice.js";

// Past this without an animation frame, as in a hidden tab, the mixer's reports drive the updates.
const IDLE_MS = 50;
// Past this without an update, the last report's clock is too old to schedule by.
const STALL_MS = 100;

/** What each event's handler is given. "error" is for a failure that no call is there to throw. */
export type Events = Record<Exclude<EventKind, "unlocked">, Event> & {
    unlocked: undefined;
    error: BellcoteError;
};

type Handler = (value: never) => void;

export class Session {
    readonly #handlers = new Map<string, Set<Handler>>();
    /** Run before each update. One that comes between two of the game's frames, for a play, is no frame. */
    readonly tasks = new Set<(seconds: number, isFrame: boolean) => void>();
    /** Run when the page's state changes, and when a load may have ended. */
    readonly #watchers = new Set<() => void>();
    readonly #endings = new Map<Voice, ((event: Event | null) => void)[]>();
    /**
     * Voices that were started while the context was still trying to resume. If it fails, the one-shots are
     * stopped.
     */
    readonly #provisional: Voice[] = [];
    readonly #pulse = new Pulse(() => void this.core.link?.refresh());
    #lastUpdateMs = performance.now();
    #frameRequest = 0;
    #isUpdateQueued = false;
    #isCatchingUp = false;
    /** The device's state and error, as the game was last told them. */
    #announced = "";
    #closing: Promise<void> | undefined;
    state = FIRST_STATE;
    /** From a task's first play to its end. */
    early: EarlySender | undefined;

    constructor(
        readonly core: Core,
        readonly stage: AnyStage | undefined,
        readonly updatesItself: boolean,
    ) {
        core.session = this;
        // No call or promise tells of a track that cannot be opened, so it is an error unless the game listens.
        this.on("music_failed", ({ error }: Event) => {
            if (this.#handlers.get("music_failed")?.size === 1) this.reportFailure(error);
        });
        if (!stage) return;
        core.c.set_locked(true);
        stage.onState = (state) => this.#follow(state);
        const tick = () => {
            this.#frameRequest = requestAnimationFrame(tick);
            this.#updateNow();
        };
        if (updatesItself) tick();
    }

    on(kind: string, handler: Handler): () => void {
        if (kind !== "error" && !schema.enums.event_kind.includes(kind))
            refuse(
                `there is no event "${kind}"`,
                `The events are: ${schema.enums.event_kind.join(", ")}, error.`,
            );
        if (typeof handler !== "function") refuse(`the handler of "${kind}" is not a function`);
        let handlers = this.#handlers.get(kind);
        if (!handlers) {
            const { core } = this;
            this.#handlers.set(kind, (handlers = new Set()));
            // The engine is unlocked ahead of the context, and the event waits for the context.
            if (kind !== "error" && kind !== "unlocked")
                core.c.subscribe(
                    kind as EventKind,
                    core.addressOf("on_event"),
                    core.retain((event: Event) => this.#emit(kind, event)),
                );
        }
        const own: Handler = (value) => handler(value);
        handlers.add(own);
        return () => void handlers.delete(own);
    }

    /** Fires one of C's kinds of event, for work that JavaScript does in place of C. */
    fire(kind: EventKind, fields: Partial<Event>): void {
        const { core } = this;
        if (!core.isClosed)
            this.#emit(kind, {
                ...core.blank<Event>("event"),
                kind,
                timeSeconds: core.c.get_time(),
                ...fields,
            });
    }

    #emit(kind: string, value?: unknown): void {
        for (const handler of [...(this.#handlers.get(kind) ?? [])]) {
            try {
                handler(value as never);
            } catch (error) {
                host.report(error);
            }
        }
    }

    /** Reports a failure to the "error" handlers, or if there are none, to the console. */
    reportFailure(error: unknown): void {
        if (error instanceof BellcoteError && this.#handlers.get("error")?.size) this.#emit("error", error);
        else host.report(error);
    }

    /** `then` is given null if the engine closes first. */
    whenEnded(voice: Voice, then: (event: Event | null) => void): void {
        if (!this.#hearsEndings) {
            this.#hearsEndings = true;
            this.on("voice_ended", (event: Event) => this.#end(event.voice as Voice, event));
        }
        this.#endings.set(voice, [...(this.#endings.get(voice) ?? []), then]);
    }
    #hearsEndings = false;

    #end(voice: Voice, event: Event | null): void {
        const calls = this.#endings.get(voice) ?? [];
        this.#endings.delete(voice);
        for (const call of calls) call(event);
    }

    update(seconds?: number): void {
        const now = performance.now();
        if (seconds !== undefined) check("seconds", seconds, "number");
        seconds ??= (now - this.#lastUpdateMs) / 1000;
        for (const task of this.tasks) task(seconds, !this.#isUpdateQueued);
        this.early?.forget();
        this.core.c.update(seconds);
        this.#lastUpdateMs = now;
        this.core.link?.send(this.state.lock === "locked");
        this.core.loads.abortUnwanted();
        this.#wakeWatchers();
    }

    /** After a stall it waits for a new report, or a music change would start in the past and skip its fade. */
    #updateNow(): void {
        const { link } = this.core;
        const hasStalled = performance.now() - this.#lastUpdateMs > STALL_MS;
        if (!hasStalled || !link?.isReady || this.state.lock !== "running") return this.#tryUpdate();
        if (this.#isCatchingUp) return;
        this.#isCatchingUp = true;
        void link.refresh().then(() => {
            this.#isCatchingUp = false;
            this.#tryUpdate();
        });
    }

    #tryUpdate(): void {
        try {
            if (!this.core.isClosed) this.update();
        } catch (error) {
            this.reportFailure(error);
        }
    }

    /** Updates once the running task has made all its changes. */
    updateSoon(): void {
        if (!this.updatesItself || this.#isUpdateQueued) return;
        this.#isUpdateQueued = true;
        // Cleared afterwards, so that a handler that plays in every update cannot keep the page from running.
        queueMicrotask(() => {
            const { early } = this;
            this.early = undefined;
            this.#updateNow();
            early?.link.letGo();
            this.#isUpdateQueued = false;
        });
    }

    onReady(): void {
        this.afterLoad();
    }

    onReport(): void {
        const { lock, isOffline } = this.state;
        if (lock === "running" && !isOffline)
            this.#pulse.putOff((this.stage as Partial<Stage>).presentContext);
        if (this.updatesItself && performance.now() - this.#lastUpdateMs > IDLE_MS) this.#updateNow();
    }

    onError(error: BellcoteError, isFatal: boolean): void {
        if (isFatal)
            this.#follow({
                ...this.state,
                lock: "locked",
                device: "missing",
                deviceError: error,
                failure: error,
            });
        else this.reportFailure(error);
    }

    /** Makes a call that may start a sound. */
    play<T>(call: () => T): T {
        this.core.checkOpen();
        if (this.state.lock === "locked") void this.stage?.wake();
        const result = call();
        this.updateSoon();
        if (result instanceof Voice) {
            if (this.state.lock === "trying") this.#provisional.push(result);
            this.#sendEarly(result);
        }
        return result;
    }

    #sendEarly(voice: Voice): void {
        const { core, state } = this;
        if (!core.link || !this.updatesItself || core.isInCall || state.isOffline || state.lock === "locked")
            return;
        // A "ranked" handler is promised every voice before it sounds, and must not run inside a play.
        if (this.#handlers.get("ranked")?.size) return;
        (this.early ??= new EarlySender(core, core.link)).play(voice);
    }

    afterLoad(): void {
        this.#wakeWatchers();
        this.updateSoon();
    }

    #wakeWatchers(): void {
        for (const watcher of this.#watchers) watcher();
    }

    /** Resolves with the first value of `check` that is not undefined, or rejects with what it throws. */
    until<T>(check: () => T | undefined): Promise<T> {
        return new Promise((resolve, reject: (error: Error) => void) => {
            const watcher = () => {
                try {
                    this.core.checkOpen();
                    const value = check();
                    if (value === undefined) return;
                    resolve(value);
                } catch (error) {
                    reject(error as Error);
                }
                this.#watchers.delete(watcher);
            };
            this.#watchers.add(watcher);
            watcher();
        });
    }

    /** Resolves when a load may have ended, or the engine has closed. */
    nextChange(): Promise<void> {
        return new Promise((resolve) => {
            const watcher = () => resolve(void this.#watchers.delete(watcher));
            this.#watchers.add(watcher);
        });
    }

    whenLoaded(clip: Clip): Promise<Clip> {
        const { c, wasm, address } = this.core;
        return this.until(() => {
            if (wasm.exports.bell_page_clip_is_loading(address, BigInt(clip.id))) return undefined;
            if (clip.info.state !== "unopened") c.clips_wait([clip], 1);
            return clip;
        });
    }

    #followDevice({ device, deviceError, lock, failure }: StageState): void {
        const { wasm, marshal, address } = this.core;
        const error = deviceError && errorOf(deviceError);
        const news = `${device} ${error?.message}`;
        // As natively, that there is no device is told once there is something to play. By then the game listens.
        const isSettled = device === "missing" ? lock === "running" || failure : device !== "opening";
        const announces =
            Boolean(isSettled) && news !== this.#announced && (device !== "closed" || this.#announced !== "");
        if (announces) this.#announced = news;
        const isNew = announces || this.core.c.get_status().deviceState !== device;
        marshal.scoped(() => {
            const at = error && isNew ? marshal.reserve(errorAt.end) : 0;
            if (error && at) writeFailure(wasm, at, error);
            const index = schema.enums.device_state.indexOf(device);
            this.core.inCall(() => wasm.exports.bell_page_set_device(address, index, at, Number(announces)));
        });
        if (!announces || !error) return;
        // A game goes on without sound, so this is no exception.
        if (failure || this.#handlers.get("error")?.size) this.reportFailure(error);
        else if (!this.#handlers.get("device_changed")?.size)
            console.warn(`Bellcote: ${error.message}. ${error.hint}`);
    }

    #follow(state: StageState): void {
        const before = this.state;
        const { c } = this.core;
        if (this.core.isClosed || before.failure) return;
        this.state = state;
        if (state.lock === "closed") return void this.close();
        if (state.isOffline) this.core.wasm.exports.bell_page_set_offline(this.core.address);
        c.set_locked(state.lock === "locked" || state.isInBackground);
        // Otherwise they would all play at once, late, whenever the context did start.
        for (const voice of state.lock === "trying" ? [] : this.#provisional.splice(0))
            if (state.lock === "locked" && voice.info?.loop === false && !voice.isStreamed) voice.stop(0);
        if (state.isInBackground !== before.isInBackground) {
            this.core.wasm.exports.bell_page_hold(this.core.address, Number(state.isInBackground));
            // A game that makes its own updates makes none while it is hidden.
            if (!this.updatesItself) this.update(0);
        }
        this.#followDevice(state);
        if (state.lock === "running" && before.lock !== "running") this.#emit("unlocked");
        this.afterLoad();
    }

    close(): Promise<void> {
        // A handler's call waits until C has returned.
        if (this.core.isInCall) return (this.#closing ??= Promise.resolve().then(() => this.#close()));
        return (this.#closing ??= this.#close());
    }

    async #close(): Promise<void> {
        const { core } = this;
        this.#closing ??= Promise.resolve();
        if (this.#frameRequest) cancelAnimationFrame(this.#frameRequest);
        this.#pulse.stop();
        core.loads.close();
        core.c.close();
        core.isClosed = true;
        core.link?.close();
        core.threads.close();
        this.state = { ...this.state, lock: "closed" };
        for (const voice of this.#endings.keys()) this.#end(voice, null);
        this.#wakeWatchers();
        await this.stage?.close();
    }
}
