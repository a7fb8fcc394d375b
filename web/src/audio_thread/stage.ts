// The stage is the part of an engine that must live in the page: the AudioContext, the mixer's node, and the
// autoplay lock that a gesture opens. The game may run in the page too, or in a Worker.
import { BellcoteError, type Failure, failureOf, refuse } from "../bindings/error.js";
import type { MixerOptions } from "./messages.js";
import { loadModule } from "../bindings/module.js";
import { ownUrl } from "../bindings/own_files.js";

const GESTURES = ["pointerdown", "touchend", "keydown", "click"];
// A resume that is not allowed may never settle. A wireless headset can take over a second to wake.
const RESUME_TIMEOUT_MS = 2000;

export interface StageOptions {
    /** A context to borrow, live or offline. It is never closed by the engine, which takes its sample rate. */
    context?: BaseAudioContext;
    /** Where the mixer's node is connected. Default: the context's destination. With null, nowhere. */
    destination?: AudioNode | null;
    /** Whether music and media pause while the page is hidden. Default: on touch devices only. */
    pauseInBackground?: boolean;
    /**
     * Where the browser has `navigator.audioSession`. The default, "ambient", obeys the silent switch and mixes
     * with the player's own music. With null it is left alone, as it is by default for a borrowed context.
     */
    audioSession?: "ambient" | "playback" | "play-and-record" | null;
}

export const STAGE_OPTIONS = {
    context: "BaseAudioContext",
    destination: "AudioNode or null",
    pauseInBackground: "boolean",
    audioSession: ["ambient", "playback", "play-and-record", null],
};

export interface Format {
    sampleRate: number;
    channelCount: number;
    latencySeconds?: number;
    config: Uint8Array;
}

export interface StageState {
    /** While it is "trying", the context is expected to run at any moment. */
    lock: "locked" | "trying" | "running" | "closed";
    isInBackground: boolean;
    latencySeconds: number;
    /** Its context is an OfflineAudioContext. */
    isOffline?: boolean;
    failure?: Failure;
}

export interface Device {
    id: string;
    /** Empty until the player has allowed the microphone. */
    name: string;
}

/** What an engine needs of a page. Every call may cross to another thread. */
export interface StageCalls {
    borrowedRate(): Promise<number | undefined>;
    connect(format: Format, port: MessagePort): Promise<void>;
    /** Makes the context, and tries to start it. */
    wake(): Promise<void>;
    setSuspended(suspended: boolean): Promise<void>;
    addModule(url: string): Promise<void>;
    decode(bytes: ArrayBuffer, sampleRate: number): Promise<Float32Array<ArrayBuffer>[]>;
    listDevices(kind: "output" | "input"): Promise<Device[]>;
    setDevice(id: string | null): Promise<void>;
    close(): Promise<void>;
}

export async function decodeAudio(
    bytes: ArrayBuffer,
    sampleRate: number,
): Promise<Float32Array<ArrayBuffer>[]> {
    try {
        // A context resamples what it decodes to its own rate.
        const audio = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(bytes);
        return Array.from({ length: audio.numberOfChannels }, (_, c) => audio.getChannelData(c));
    } catch (cause) {
        const hint = "Check the file, or convert it to a format that this browser plays.";
        throw new BellcoteError("format", `the browser cannot decode it: ${(cause as Error).message}`, hint);
    }
}

/** The largest of the engine's layouts that fits so many speakers. */
const layoutWithin = (count: number) => Math.min(count - (count % 2), 8) || 1;

// A second registration of the same processors would fail.
const loadedWorklets = new WeakMap<BaseAudioContext, Promise<void>>();

export class Stage implements StageCalls {
    readonly #options: StageOptions;
    readonly #listeners = new AbortController();
    readonly #state: StageState = { lock: "locked", isInBackground: false, latencySeconds: 0 };
    #armed: AbortController | undefined;
    #connection!: { format: Format; port: MessagePort };
    #context: BaseAudioContext | undefined;
    #node: Promise<AudioWorkletNode> | undefined;
    #hasNode = false;
    #isSuspended = false;
    #trial: ReturnType<typeof setTimeout> | undefined;
    onState: (state: StageState) => void = () => undefined;

    constructor(options: StageOptions) {
        if (typeof AudioWorkletNode === "undefined" || !isSecureContext) {
            const isPage = typeof document !== "undefined";
            throw new BellcoteError(
                "unsupported",
                isPage ? "this page cannot have an AudioWorklet" : "there is no AudioContext outside a page",
                isPage
                    ? "Serve it over HTTPS or from localhost."
                    : "Call serve() in the page, and pass its port to open().",
            );
        }
        if (options.context?.state === "closed")
            throw new BellcoteError("state", "the AudioContext is closed", "Make a new one.");
        if (options.destination && options.destination.context !== options.context)
            refuse("destination is not a node of the borrowed context", "Give its context too.");
        this.#options = options;
        this.#state.isOffline = !this.isLive;
    }

    /** Whether its context runs in real time, or will. */
    get isLive(): boolean {
        return !(this.#options.context instanceof OfflineAudioContext);
    }

    async borrowedRate(): Promise<number | undefined> {
        return this.#options.context?.sampleRate;
    }

    async connect(format: Format, port: MessagePort): Promise<void> {
        this.#connection = { format, port };
        const { signal } = this.#listeners;
        if (this.#options.pauseInBackground ?? matchMedia("(pointer: coarse)").matches)
            document.addEventListener(
                "visibilitychange",
                () => this.#tell({ isInBackground: document.hidden }),
                { signal },
            );
        this.#arm(true);
        if (this.#options.context) await this.node;
    }

    get context(): BaseAudioContext {
        if (this.#context) return this.#context;
        const { context: borrowed, audioSession = borrowed ? null : "ambient" } = this.#options;
        const { sampleRate, channelCount, latencySeconds } = this.#connection.format;
        const session = (navigator as { audioSession?: { type: string } }).audioSession;
        if (session && audioSession) session.type = audioSession;
        const context =
            borrowed ?? new AudioContext({ sampleRate, latencyHint: latencySeconds ?? "interactive" });
        const { destination } = context;
        if (!borrowed && channelCount > 2 && destination.maxChannelCount > 2)
            destination.channelCount = layoutWithin(Math.min(channelCount, destination.maxChannelCount));
        this.#context = context;
        context.addEventListener("statechange", () => this.#follow(), { signal: this.#listeners.signal });
        this.node.catch(() => undefined);
        return context;
    }

    get node(): Promise<AudioWorkletNode> {
        const { context } = this;
        return (this.#node ??= this.#makeNode(context));
    }

    async #makeNode(context: BaseAudioContext): Promise<AudioWorkletNode> {
        const {
            format: { config, channelCount },
            port,
        } = this.#connection;
        try {
            if (!loadedWorklets.has(context))
                loadedWorklets.set(context, context.audioWorklet.addModule(ownUrl("worklet.js")));
            const [module] = await Promise.all([loadModule(), loadedWorklets.get(context)]);
            const { destination = context.destination } = this.#options;
            const feedsSpeakers = channelCount > 2 && destination === context.destination;
            const speakerCount = feedsSpeakers ? layoutWithin(destination.channelCount) : channelCount;
            const processorOptions: MixerOptions = { module, config, speakerCount };
            const node = new AudioWorkletNode(context, "bellcote", {
                numberOfInputs: 0,
                outputChannelCount: [speakerCount],
                processorOptions,
            });
            node.onprocessorerror = () => this.#fail(new Error("it stopped with an error"));
            node.port.postMessage(null, [port]);
            if (destination && this.#state.lock !== "closed") node.connect(destination);
            this.#hasNode = true;
            this.#follow();
            return node;
        } catch (cause) {
            loadedWorklets.delete(context);
            throw this.#fail(cause);
        }
    }

    #fail(cause: unknown): BellcoteError {
        const hint = "Serve every file of the package, and allow its scripts in any content security policy.";
        const error = new BellcoteError(
            "unsupported",
            `the AudioWorklet failed: ${(cause as Error).message}`,
            hint,
        );
        this.#tell({ failure: failureOf(error, error.code, hint), lock: "locked" });
        return error;
    }

    #tell(change: Partial<StageState>): void {
        if (this.#state.lock !== "closed") this.onState({ ...Object.assign(this.#state, change) });
    }

    // Adds or removes the listeners for gestures. They are in the capture phase, so that the game's own
    // handler finds the engine unlocked.
    #arm(isArmed: boolean): void {
        if (isArmed === (this.#armed !== undefined)) return;
        this.#armed?.abort();
        this.#armed = isArmed ? new AbortController() : undefined;
        for (const type of isArmed ? GESTURES : [])
            addEventListener(type, () => this.#resume(navigator.userActivation?.isActive ?? true), {
                capture: true,
                signal: this.#armed?.signal,
            });
    }

    #follow(): void {
        const { context } = this;
        if (context.state === "closed" || this.#state.lock === "closed") return void this.close();
        const runs =
            (context.state === "running" || !(context instanceof AudioContext)) && !this.#isSuspended;
        this.#arm(!runs);
        if (runs) this.#endTrial();
        if (this.#state.failure) return;
        const latencySeconds =
            context instanceof AudioContext ? context.baseLatency + (context.outputLatency || 0) : 0;
        this.#tell({
            lock: runs && this.#hasNode ? "running" : runs || this.#trial ? "trying" : "locked",
            latencySeconds,
        });
    }

    #endTrial(): void {
        clearTimeout(this.#trial);
        this.#trial = undefined;
    }

    #resume(isLikely: boolean): void {
        if (this.#state.lock === "closed" || this.#isSuspended) return;
        const { context } = this;
        if (context instanceof AudioContext && context.state !== "running" && context.state !== "closed") {
            const giveUp = () => {
                this.#endTrial();
                this.#follow();
            };
            if (isLikely) this.#trial ??= setTimeout(giveUp, RESUME_TIMEOUT_MS);
            context.resume().then(giveUp, giveUp);
        }
        this.#follow();
    }

    async wake(): Promise<void> {
        // Once it has been tried, only a gesture tries again: the context may have been stopped on purpose.
        if (!this.#context || navigator.userActivation?.isActive)
            this.#resume(navigator.userActivation?.hasBeenActive ?? false);
    }

    async setSuspended(suspended: boolean): Promise<void> {
        this.#isSuspended = suspended;
        if (!suspended) return this.#resume(navigator.userActivation?.hasBeenActive ?? false);
        if (!(this.#context instanceof AudioContext)) return;
        this.#endTrial();
        this.#follow();
        await this.#context.suspend();
    }

    async addModule(url: string): Promise<void> {
        await this.node;
        await this.context.audioWorklet.addModule(url).catch((cause: Error) => {
            throw new BellcoteError("network", `${url}: ${cause.message}`, "Check the URL and the script.");
        });
    }

    decode = decodeAudio;

    async listDevices(kind: "output" | "input"): Promise<Device[]> {
        const devices = await navigator.mediaDevices.enumerateDevices();
        return devices
            .filter((one) => one.kind === `audio${kind}`)
            .map(({ deviceId, label }) => ({ id: deviceId, name: label }));
    }

    async setDevice(id: string | null): Promise<void> {
        const context = this.context as { setSinkId?(id: string): Promise<void> };
        if (!context.setSinkId)
            throw new BellcoteError(
                "unsupported",
                "this browser cannot choose an output",
                "Choose it in the system's settings.",
            );
        await context.setSinkId(id ?? "").catch((cause: Error) => {
            throw new BellcoteError("device", cause.message, "Take an id from listDevices().");
        });
    }

    async close(): Promise<void> {
        if (this.#state.lock === "closed") return;
        this.#listeners.abort();
        this.#arm(false);
        this.#endTrial();
        this.#tell({ lock: "closed" });
        this.#node?.then(
            (node) => node.disconnect(),
            () => undefined,
        );
        const context = this.#context;
        if (!this.#options.context && context instanceof AudioContext && context.state !== "closed")
            await context.close();
    }
}
