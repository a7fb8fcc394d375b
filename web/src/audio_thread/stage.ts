// The stage is the part of an engine that must live in the page: the AudioContext, the mixer's node, and the
// autoplay lock that a gesture opens. The game may run in the page too, or in a Worker. A page that cannot have a
// node gets a mixer that runs silently.
import { BellcoteError, errorOf, type Failure, failureOf, refuse } from "../bindings/error.js";
import { DEFAULT_SAMPLE_RATE } from "../generated/constants.js";
import type { DeviceState } from "../generated/types.js";
import { letProcessorsEnd } from "./closing.js";
import type { MixerOptions } from "./messages.js";
import { loadModule } from "../bindings/module.js";
import { ownUrl } from "../bindings/own_files.js";
import { MAX_SPEAKERS, Speakers } from "./speakers.js";

const GESTURES = ["pointerdown", "touchend", "keydown", "click"];
// A resume that is not allowed may never settle. A wireless headset can take over a second to wake.
const RESUME_TIMEOUT_MS = 2000;

export interface StageOptions {
    /** A context to borrow, live or offline. It is never closed by the engine, which takes its sample rate. */
    context?: BaseAudioContext;
    /**
     * Where the mixer's node is connected. Default: the context's destination. With null, nowhere, and a surround
     * engine then keeps all its channels.
     */
    destination?: AudioNode | null;
    /** Whether all sound pauses while the page is hidden, and one-shots are dropped. Default: on touch devices only. */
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
    device: DeviceState;
    /** Why the device is missing, or would not resume. */
    deviceError?: Failure;
    isInBackground: boolean;
    latencySeconds: number;
    /** Its context is an OfflineAudioContext. */
    isOffline?: boolean;
    /** There is no mixer, not even a silent one. */
    failure?: Failure;
}

export const FIRST_STATE: StageState = {
    lock: "locked",
    device: "closed",
    isInBackground: false,
    latencySeconds: 0,
};

export interface Device {
    id: string;
    /** Empty until the player has allowed the microphone. */
    name: string;
}

/** What an engine needs of a page. Every call may cross to another thread. */
export interface StageCalls {
    borrowedRate(): Promise<number | undefined>;
    connect(format: Format, port: MessagePort): Promise<void>;
    /** Tries to start the context. If `needsMixer`, it makes one even where that draws a warning. */
    wake(needsMixer?: boolean): Promise<void>;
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
    if (!globalThis.OfflineAudioContext)
        throw new BellcoteError(
            "unsupported",
            "only Web Audio can decode it, and there is none",
            "Convert it to Opus, Vorbis, FLAC, MP3 or WAV.",
        );
    try {
        // A context resamples what it decodes to its own rate.
        const audio = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(bytes);
        return Array.from({ length: audio.numberOfChannels }, (_, c) => audio.getChannelData(c));
    } catch (cause) {
        const hint = "Check the file, or convert it to a format that this browser plays.";
        throw new BellcoteError("format", `the browser cannot decode it: ${(cause as Error).message}`, hint);
    }
}

// A second registration of the same processors would fail.
const loadedWorklets = new WeakMap<BaseAudioContext, Promise<void>>();

function loadWorklet(context: BaseAudioContext): Promise<void> {
    const loading = loadedWorklets.get(context) ?? context.audioWorklet.addModule(ownUrl("worklet.js"));
    loadedWorklets.set(context, loading);
    loading.catch(() => loadedWorklets.delete(context));
    return loading;
}

/** What browsers add to `navigator`, each in its own time. */
const extras = () =>
    navigator as {
        audioSession?: { type: string };
        userActivation?: UserActivation;
        getAutoplayPolicy?(kind: "audiocontext"): string;
    };

/** Firefox, which alone can be asked, also alone warns of a context that is made before it may start. */
const wouldWarn = () => extras().getAutoplayPolicy?.("audiocontext") === "disallowed";

const deviceFailure = (message: string, hint: string): Failure => ({ code: "device", message, hint });

function findLack(): Failure | undefined {
    if (globalThis.isSecureContext === false)
        return deviceFailure(
            "an insecure page has no AudioWorklet",
            "Serve it over HTTPS or from localhost.",
        );
    const hint = "Use another browser, or turn off its lockdown mode.";
    if (!globalThis.AudioContext) return deviceFailure("this browser has no Web Audio", hint);
    if (!globalThis.AudioWorkletNode) return deviceFailure("this browser has no AudioWorklet", hint);
    return undefined;
}

export class Stage implements StageCalls {
    readonly #options: StageOptions;
    readonly #listeners = new AbortController();
    readonly #state = { ...FIRST_STATE };
    #armed: AbortController | undefined;
    #connection: { format: Format; port: MessagePort } | undefined;
    #context: BaseAudioContext | undefined;
    /** Resolves once there is a mixer: with its node, or with nothing if it is silent. */
    #mixer: Promise<AudioNode | undefined> | undefined;
    #speakers: Speakers | undefined;
    /** Why there can be no sound. */
    #lack = findLack();
    #refusal: Failure | undefined;
    #hasPrefetched = false;
    #hasMixer = false;
    /** A context that is made ahead may start by itself, but the engine stays locked until a gesture or a play. */
    #isWanted: boolean;
    #hasRun = false;
    #isSuspended = false;
    #trial: ReturnType<typeof setTimeout> | undefined;
    #afterTrial: (() => void)[] = [];
    onState: (state: StageState) => void = () => undefined;

    constructor(options: StageOptions) {
        if (typeof document === "undefined")
            throw new BellcoteError(
                "unsupported",
                "there is no AudioContext outside a page",
                "In a Worker, call serve() in the page and pass its port to open(). In Node.js, open it offline.",
            );
        if (options.context?.state === "closed")
            throw new BellcoteError("state", "the AudioContext is closed", "Make a new one.");
        if (options.destination && options.destination.context !== options.context)
            refuse("destination is not a node of the borrowed context", "Give its context too.");
        this.#options = options;
        this.#isWanted = options.context !== undefined;
        this.#state.isOffline = !this.isLive;
    }

    /** Whether it runs in real time, or will. */
    get isLive(): boolean {
        return !(this.#options.context && "startRendering" in this.#options.context);
    }

    /** Its context, if it has made one that can sound. */
    get presentContext(): BaseAudioContext | undefined {
        return this.#lack ? undefined : this.#context;
    }

    get #liveContext(): AudioContext | undefined {
        return this.isLive ? (this.presentContext as AudioContext | undefined) : undefined;
    }

    get latencySeconds(): number {
        const context = this.#liveContext;
        return context
            ? context.baseLatency + ((context.state === "running" && context.outputLatency) || 0)
            : 0;
    }

    async borrowedRate(): Promise<number | undefined> {
        return this.#options.context?.sampleRate;
    }

    /** Does what it can while the module is still on its way, so that the first gesture waits for nothing. */
    prepare(format: Partial<Format>): void {
        if (this.#options.context || !wouldWarn()) return this.#makeContext(format);
        // Only a context can load a worklet, so this leaves it in the browser's cache.
        const prefetch = async () => (await fetch(ownUrl("worklet.js"))).arrayBuffer();
        if (!this.#lack && !this.#hasPrefetched) prefetch().catch(() => undefined);
        this.#hasPrefetched = true;
    }

    async connect(format: Format, port: MessagePort): Promise<void> {
        this.#connection = { format, port };
        const { signal } = this.#listeners;
        if (this.#options.pauseInBackground ?? globalThis.matchMedia?.("(pointer: coarse)").matches) {
            const followPage = () => this.#tell({ isInBackground: this.isLive && document.hidden });
            document.addEventListener("visibilitychange", followPage, { signal });
            followPage();
        }
        this.#arm(true);
        this.prepare(format);
        if (this.#context || this.#lack) await this.#needMixer();
    }

    #makeContext({ sampleRate = DEFAULT_SAMPLE_RATE, latencySeconds }: Partial<Format>): void {
        if (this.#context || this.#lack) return;
        const { context: borrowed, audioSession = borrowed ? null : "ambient" } = this.#options;
        const session = extras().audioSession;
        if (session && audioSession) session.type = audioSession;
        try {
            this.#context =
                borrowed ?? new AudioContext({ sampleRate, latencyHint: latencySeconds ?? "interactive" });
            const { signal } = this.#listeners;
            for (const type of ["statechange", "sinkchange"])
                this.#context.addEventListener(type, () => this.#follow(), { signal });
            navigator.mediaDevices?.addEventListener("devicechange", () => this.#follow(), { signal });
            loadWorklet(this.#context).catch(() => undefined);
        } catch (cause) {
            if (this.#context) return; // It is the worklet that failed, which #makeNode will meet again.
            const message = `the AudioContext could not be made: ${(cause as Error).message}`;
            this.#lack = deviceFailure(message, "Close other contexts, or try another sampleRate.");
        }
    }

    #needMixer(): Promise<AudioNode | undefined> {
        if (this.#mixer) return this.#mixer;
        const { format, port } = this.#connection as { format: Format; port: MessagePort };
        this.#makeContext(format);
        this.#mixer = this.#makeMixer(format, port);
        this.#mixer.catch((error) => this.#fail(error));
        return this.#mixer;
    }

    async #makeMixer(format: Format, port: MessagePort): Promise<AudioNode | undefined> {
        const module = await loadModule();
        let node: AudioNode | undefined;
        try {
            if (!this.#lack) node = await this.#makeNode(module, format, port);
        } catch (cause) {
            const hint =
                "Serve every file of the package, and allow its scripts in any content security policy.";
            this.#lack = deviceFailure(`the AudioWorklet failed: ${(cause as Error).message}`, hint);
            void this.#closeContext();
        }
        if (this.#lack) {
            // Nothing can stand in for a context that renders offline.
            const silent = this.isLive && (await import("./silent.js").catch(() => undefined));
            if (!silent) throw this.#lacking(this.#lack);
            const rests = () => this.#state.lock !== "running";
            silent.mixSilently(module, format, port, rests, this.#listeners.signal);
        }
        this.#hasMixer = true;
        this.#follow();
        return node;
    }

    async #makeNode(module: WebAssembly.Module, format: Format, port: MessagePort): Promise<AudioNode> {
        const context = this.#context as BaseAudioContext;
        const { config, channelCount } = format;
        await loadWorklet(context);
        const { destination = context.destination } = this.#options;
        const folds = channelCount > 2 && destination !== null;
        const speakerCount = folds ? MAX_SPEAKERS : channelCount;
        const mixer = new AudioWorkletNode(context, "bellcote", {
            numberOfInputs: 0,
            outputChannelCount: [speakerCount],
            processorOptions: { module, config, speakerCount } satisfies MixerOptions,
        });
        mixer.onprocessorerror = () => this.#fail(new Error("the AudioWorklet stopped with an error"));
        // The browser may keep the node, which must then keep nothing. An engine in a Worker may be gone without a word.
        this.#listeners.signal.addEventListener("abort", () => {
            mixer.onprocessorerror = null;
            mixer.port.postMessage(0);
        });
        if (folds) {
            this.#speakers = new Speakers(
                mixer,
                destination,
                this.#options.context ? undefined : channelCount,
            );
            this.#speakers.fit();
        }
        mixer.port.postMessage(null, [port]);
        const node = this.#speakers?.node ?? mixer;
        if (destination && this.#state.lock !== "closed") node.connect(destination);
        return node;
    }

    #lacking({ message, hint }: Failure): BellcoteError {
        return new BellcoteError("unsupported", message, hint);
    }

    #want(): Promise<AudioNode | undefined> {
        if (!this.#isWanted) void this.wake(true);
        return this.#needMixer();
    }

    /** It fails if the engine is silent. */
    get context(): BaseAudioContext {
        void this.#want();
        if (this.#lack) throw this.#lacking(this.#lack);
        return this.#context as BaseAudioContext;
    }

    get node(): Promise<AudioNode> {
        return this.#want().then((node) => node ?? Promise.reject(this.#lacking(this.#lack as Failure)));
    }

    #fail(thrown: unknown): void {
        const failure = failureOf(thrown, "unsupported", "Open a new engine.");
        this.#tell({ failure, deviceError: failure, device: "missing", lock: "locked" });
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
            addEventListener(type, () => this.#resume(extras().userActivation?.isActive ?? true), {
                capture: true,
                signal: this.#armed?.signal,
            });
    }

    #follow(): void {
        if (this.presentContext?.state === "closed") void this.close();
        if (this.#state.lock === "closed" || !this.#connection) return;
        const context = this.#liveContext;
        const runs = this.#isWanted && !this.#isSuspended && (!context || context.state === "running");
        this.#arm(!runs);
        if (runs) this.#endTrial();
        if (this.#state.failure) return;
        const lock = runs && this.#hasMixer ? "running" : runs || this.#trial ? "trying" : "locked";
        this.#hasRun ||= lock === "running";
        this.#speakers?.fit();
        this.#tell({
            lock,
            device: this.#deviceState(lock),
            deviceError: this.#isSuspended ? undefined : (this.#lack ?? this.#refusal),
            // Firefox has hung for good on being asked for `outputLatency`, so there only the game asks.
            latencySeconds: extras().getAutoplayPolicy ? (context?.baseLatency ?? 0) : this.latencySeconds,
        });
    }

    #deviceState(lock: StageState["lock"]): DeviceState {
        if (this.#isSuspended) return "suspended";
        if (this.#lack) return "missing";
        if (lock !== "locked") return lock === "running" ? "running" : "opening";
        return this.#hasRun || this.#refusal ? "suspended" : "closed";
    }

    #endTrial(refusal?: Failure): void {
        clearTimeout(this.#trial);
        this.#trial = undefined;
        this.#refusal = refusal;
        for (const resolve of this.#afterTrial.splice(0)) resolve();
    }

    /** `isLikely` says that the browser ought to allow it. */
    #resume(isLikely: boolean): void {
        if (this.#state.lock === "closed" || this.#isSuspended) return;
        this.#isWanted = true;
        this.#refusal = undefined;
        void this.#needMixer();
        const context = this.#liveContext;
        // One that says it runs may have a suspension on its way, which only a resume undoes.
        if (context && context.state !== "closed") {
            const end = (reason?: string) => {
                const hint = "It is tried again at the player's next click or key.";
                this.#endTrial(
                    reason === undefined
                        ? undefined
                        : deviceFailure(`the AudioContext would not resume: ${reason}`, hint),
                );
                this.#follow();
            };
            const reason = "the browser is holding it back, or has no sound device";
            if (isLikely) this.#trial ??= setTimeout(end, RESUME_TIMEOUT_MS, reason);
            context.resume().then(
                () => end(),
                ({ message, name }: Error) => end(message || name),
            );
        }
        this.#follow();
    }

    async wake(needsMixer = false): Promise<void> {
        const { isActive, hasBeenActive } = extras().userActivation ?? {};
        // Once it has been tried, only a gesture tries again: the context may have been stopped on purpose.
        if (this.#isWanted ? isActive && this.#state.lock === "locked" : hasBeenActive !== false)
            this.#resume(hasBeenActive ?? false);
        if (this.#state.lock === "closed" || (!this.#context && !this.#lack && !needsMixer && wouldWarn()))
            return;
        void this.#needMixer();
        if (this.#isWanted) return;
        // With no gesture so far, a context has started by itself if it may. To ask would only draw a warning.
        this.#isWanted = true;
        this.#follow();
    }

    async setSuspended(suspended: boolean): Promise<void> {
        this.#isSuspended = suspended;
        this.#endTrial();
        if (suspended) {
            this.#follow();
            return this.#liveContext?.suspend();
        }
        this.#resume(this.#hasRun || (extras().userActivation?.hasBeenActive ?? false));
        if (this.#trial) await new Promise<void>((resolve) => this.#afterTrial.push(resolve));
        if (this.#refusal) throw errorOf(this.#refusal);
    }

    async addModule(url: string): Promise<void> {
        await this.node;
        await this.context.audioWorklet.addModule(url).catch((cause: Error) => {
            throw new BellcoteError("network", `${url}: ${cause.message}`, "Check the URL and the script.");
        });
    }

    decode = decodeAudio;

    async listDevices(kind: "output" | "input"): Promise<Device[]> {
        // An insecure page has none, nor have some web views.
        const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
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
        this.#follow();
    }

    async #closeContext(): Promise<void> {
        const context = this.#context as AudioContext | undefined;
        if (!this.#options.context && context && context.state !== "closed") await context.close();
    }

    async close(): Promise<void> {
        if (this.#state.lock === "closed") return;
        const mayRun = this.#hasRun || this.#trial || this.#context?.state === "running";
        this.#listeners.abort();
        this.#arm(false);
        this.#endTrial();
        this.#tell({ lock: "closed" });
        this.#mixer?.then(
            (node) => node?.disconnect(),
            () => undefined,
        );
        const context = this.#liveContext;
        if (context && mayRun && !this.#options.context) await letProcessorsEnd(context);
        if (!this.#lack) await this.#closeContext();
    }
}
