// The engine, as a game sees it.
import { type Bank, type BankOptions, type JsonSource, loadBank } from "./bank.js";
import { type Bus, Buses, Snapshots } from "./bus.js";
import { check, newSamples, resolveUrl, someOptions } from "../bindings/checks.js";
import { type Clip, Clips, type FileSource, type LoadOptions, locate } from "./clip.js";
import { Core } from "../core.js";
import { Cues } from "./cues.js";
import { Dialogue } from "./dialogue.js";
import { type BellcoteError, errorOf, refuse } from "../bindings/error.js";
import type {
    Drop,
    EngineOptions,
    Listener,
    Panning,
    PlayOptions,
    Preset,
    Profile,
    Source,
    SpatialMix,
    Status,
    StreamTotals,
} from "../generated/types.js";
import { schema } from "../bindings/schema.js";
import { Section } from "./handle.js";
import { defaultHttp, type HttpOptions, withHttpOptions } from "../loading/http.js";
import { Link } from "../audio_thread/link.js";
import { type Media, type MediaOptions, playMedia } from "../media/media.js";
import { ElementPool } from "../media/pool.js";
import type { UrlList } from "../loading/formats.js";
import { loadModule } from "../bindings/module.js";
import { FILES_OPTIONS, type FilesOptions, withFilesAt } from "../bindings/own_files.js";
import type { FileMap } from "../loading/file_map.js";
import { Music } from "./music.js";
import type { InputOptions, Microphone, MicrophoneOptions, Outlet } from "./nodes.js";
import { stageOf } from "./stage_of.js";
import { follow, type Followed } from "./follow.js";
import type { Point } from "./options.js";
import { guardFields } from "./properties.js";
import { type AnyStage, remoteStage } from "../audio_thread/remote.js";
import { type Events, Session } from "../session.js";
import { decodeAudio, type Device, Stage, STAGE_OPTIONS, type StageOptions } from "../audio_thread/stage.js";
import type { SpriteOptions, Sprites } from "./sprites.js";
import type { Voice } from "./voice.js";
import { Dials, Entities, Footsteps, Regions } from "./world.js";

export interface OpenOptions extends StageOptions, FilesOptions, Omit<EngineOptions, "output" | "isa"> {
    /** Whether the engine updates itself, also in a hidden tab. If not, call `update` once a frame. Default true. */
    autoUpdate?: boolean;
    /** In a Worker: the port that `serve` gave in the page, which then has the options for the context. */
    port?: MessagePort;
    /** There is no context, lock or automatic update: call `update` and `render` in turn. Default false. */
    offline?: boolean;
    /** Headers, credentials and the time-out for the game's files. `setHttp` changes them later. */
    http?: HttpOptions;
}

/** Fetches the WebAssembly module and the worklet, and makes an engine. Where there can be no sound, it runs silently. */
export async function open(given?: OpenOptions): Promise<Engine> {
    const { filesUrl, ...options } = someOptions(given, FILES_OPTIONS);
    return withFilesAt(filesUrl, () => openEngine(options));
}

async function openEngine(options: OpenOptions): Promise<Engine> {
    const {
        autoUpdate = true,
        port,
        offline = false,
        context,
        destination,
        pauseInBackground,
        audioSession,
        http,
        ...rest
    } = someOptions(options, {
        ...STAGE_OPTIONS,
        autoUpdate: "boolean",
        port: "MessagePort",
        offline: "boolean",
    });
    const httpSettings = withHttpOptions(defaultHttp(), http);
    for (const name of ["output", "isa"]) if (name in rest) refuse(`there is no option "${name}"`);
    if ([port, offline, context].filter(Boolean).length > 1)
        refuse("port, offline and context exclude each other");
    for (const [name, value] of Object.entries({ destination, pauseInBackground, audioSession }))
        if (port && value !== undefined)
            refuse(`with a port, ${name} is an option of serve()`, "Give it in the page.");
    let stage: AnyStage | undefined;
    if (!offline)
        stage = port
            ? remoteStage(port)
            : new Stage({ context, destination, pauseInBackground, audioSession });
    const ownStage = stage instanceof Stage ? stage : undefined;
    ownStage?.prepare(rest);
    try {
        const isLive = !offline && !(context && "startRendering" in context);
        const engine = await makeEngine(stage, rest, isLive, autoUpdate);
        Object.assign(engine.core.http, httpSettings);
        return engine;
    } catch (error) {
        await ownStage?.close();
        throw error;
    }
}

/** With no stage it is offline. */
async function makeEngine(
    stage: AnyStage | undefined,
    rest: EngineOptions,
    isLive: boolean,
    autoUpdate: boolean,
): Promise<Engine> {
    const offline = !stage;
    const [module, borrowedRate] = await Promise.all([loadModule(), stage?.borrowedRate()]);
    if (borrowedRate && rest.sampleRate && rest.sampleRate !== borrowedRate)
        refuse(`sampleRate is ${rest.sampleRate}, but the context's is ${borrowedRate}`);

    const core = new Core(
        module,
        stage ? (bytes, sampleRate) => stage.decode(bytes, sampleRate) : decodeAudio,
    );
    core.address = core.c.open({
        ...rest,
        limiter: (rest.limiter ?? "auto") === "auto" && !isLive ? "off" : rest.limiter,
        sampleRate: borrowedRate ?? rest.sampleRate,
        output: offline ? "offline" : "device",
    });
    if (offline) core.wasm.exports.bell_page_open_in_background(core.address);
    const session = new Session(core, stage, autoUpdate && !offline);
    if (stage) {
        const { wasm } = core;
        const { sampleRate, channelCount } = core.c.get_status();
        const config = wasm.span(wasm.exports.bell_page_config(core.address)).slice();
        core.link = new Link(wasm, core.address, session, borrowedRate === undefined);
        try {
            await stage.connect(
                { sampleRate, channelCount, latencySeconds: rest.latencySeconds, config },
                core.link.port,
            );
        } catch (error) {
            await session.close();
            throw error;
        }
    }
    if (stage instanceof Stage && stage.isLive) core.elements = new ElementPool(session);
    const engine = new Engine(core);
    for (const part of Object.values(engine)) if (part instanceof Section) guardFields(part);
    return guardFields(engine);
}

/** Setters act at once, and each update sends all that changed to the mixer, which applies it whole. */
export class Engine extends Section {
    readonly clips: Clips = new Clips(this.core);
    readonly cues: Cues = new Cues(this.core);
    readonly buses: Buses = new Buses(this.core);
    readonly snapshots: Snapshots = new Snapshots(this.core);
    readonly music: Music = new Music(this.core);
    readonly dialogue: Dialogue = new Dialogue(this.core);
    readonly dials: Dials = new Dials(this.core);
    readonly regions: Regions = new Regions(this.core);
    readonly footsteps: Footsteps = new Footsteps(this.core);
    readonly entities: Entities = new Entities(this.core);
    #unfollow: (() => void) | undefined;

    /** Short for `clips.load`. */
    load(source: FileSource, options?: LoadOptions): Promise<Clip> {
        return this.clips.load(source, options);
    }

    /** From now on each of the map's paths stands for its URL, in every call and in every bank. */
    addFiles(files: FileMap): void {
        this.core.mappedFiles.add(files);
    }

    /** Loads a bank and its clips. */
    loadBank(source: JsonSource, options?: BankOptions): Promise<Bank> {
        return loadBank(this.core, source, options);
    }

    /** Changes those of the `http` options that are given, from the next request on, also for streams that play. */
    setHttp(options: HttpOptions): void {
        const { http, threads } = this.core;
        this.core.checkOpen();
        Object.assign(http, withHttpOptions(http, options));
        threads.sendHttp();
    }

    /** Loads a file of audio sprites by the JSON that audiosprite exports, and declares a cue for each. */
    async loadSprites(json: JsonSource, options?: SpriteOptions): Promise<Sprites> {
        return (await import("./sprites.js")).loadSprites(this, json, options);
    }

    /** Plays a clip, or the cue or else the clip of a name. It gives null if the play is dropped: see `lastDrop`. */
    play(sound: Clip | string, options?: PlayOptions): Voice | null {
        if (typeof sound === "string" && (this.cues.has(sound) || !this.clips.has(sound)))
            return this.cues.play(sound, options);
        return this.core.session.play(() => this.c.play(sound, options));
    }

    /** Why the last play made no voice. */
    get lastDrop(): Drop {
        return this.c.last_drop();
    }

    /** Short for `buses.get`. */
    bus(name: string): Bus {
        return this.buses.get(name);
    }

    /** The voice that holds a key, or null. */
    voice(key: string): Voice | null {
        return this.core.orNull("not_found", () => this.c.voice_find(key));
    }

    /** Every voice that has not ended: real, virtual, paused, scheduled or waiting. */
    get voices(): Voice[] {
        return this.c.list_voices();
    }

    /** The voices that the mixer holds. */
    get realVoices(): Voice[] {
        return this.c.list_real_voices();
    }

    /** How many voices are heard at once. The others are virtual. Default 256. */
    get voiceBudget(): number {
        return this.c.get_voice_budget();
    }

    set voiceBudget(count: number) {
        this.setVoiceBudget(count);
    }

    setVoiceBudget(count: number): void {
        this.c.set_voice_budget(count);
    }

    /** Moves many voices in one call, and gives how many of them have ended. */
    setPositions(voices: readonly Voice[], positions: readonly Point[]): number {
        if (check("voices", voices, "array").length !== check("positions", positions, "array").length)
            refuse(`there are ${voices.length} voices and ${positions.length} positions`);
        return this.c.voices_set_positions(voices, positions, voices.length);
    }

    /** Null if there is none, as at first. Every voice in the world is then centred and at full gain. */
    get listener(): Required<Listener> | null {
        return this.core.orNull("not_found", () => this.c.get_listener());
    }

    set listener(listener: Listener | null) {
        this.setListener(listener);
    }

    setListener(listener: Listener | null): void {
        this.c.set_listener(listener);
    }

    /** Keeps the listener where an object is, with that object's direction and velocity, or with null leaves it at rest. */
    follow(target: Followed | null): void {
        const unfollow =
            target === null
                ? undefined
                : follow(this.core.session, target, true, (pose) => (this.setListener(pose), true));
        const { listener } = this;
        if (!unfollow && this.#unfollow && listener) this.setListener({ ...listener, velocity: [0, 0, 0] });
        this.#unfollow?.();
        this.#unfollow = unfollow;
    }

    /** The profile of every voice that has none of its own. */
    setDefaultProfile(profile: Profile | null): void {
        this.c.set_default_profile(profile);
    }

    /** The panning that voices and profiles inherit, also while they play. Default "hrtf". */
    setPanning(panning: Panning): void {
        this.c.set_panning(panning);
    }

    get panning(): Panning {
        return this.c.get_panning();
    }

    set panning(panning: Panning) {
        this.setPanning(panning);
    }

    /** Changes to an HRTF that `bellcote hrtf` has cooked, or with null back to the built-in one. */
    async loadHrtf(source: FileSource | null): Promise<void> {
        if (source === null) return this.c.load_hrtf(null);
        const { fetchCache, path } = locate(this.core, source);
        await this.core.loads.run(() => this.c.load_hrtf(path), fetchCache);
    }

    /** A profile for 2D that is silent from `range` on. */
    planarProfile(range: number): Profile {
        return this.c.profile_init_planar(schema.structs.profile.size, range);
    }

    /** How a listener would hear a source. */
    spatialMix(listener: Listener | null, source: Source, profile?: Profile): SpatialMix {
        return this.c.compute_spatial_mix(listener, source, profile);
    }

    /** For a settings screen: the `userVolume` of the master. */
    get volume(): number {
        return this.bus("master").userVolume;
    }

    set volume(volume: number) {
        this.bus("master").setUserVolume(volume);
    }

    /** Whether the master is muted. */
    get muted(): boolean {
        return this.bus("master").muted;
    }

    set muted(muted: boolean) {
        this.bus("master").setMuted(muted);
    }

    /** For a settings screen: the music bus, from 0 to 1. */
    get musicVolume(): number {
        return this.c.get_music_volume();
    }

    set musicVolume(volume: number) {
        this.setMusicVolume(volume);
    }

    setMusicVolume(volume: number): void {
        this.c.set_music_volume(volume);
    }

    /** Likewise the sfx and ui buses together. */
    get sfxVolume(): number {
        return this.c.get_sfx_volume();
    }

    set sfxVolume(volume: number) {
        this.setSfxVolume(volume);
    }

    setSfxVolume(volume: number): void {
        this.c.set_sfx_volume(volume);
    }

    applyPreset(preset: Preset): void {
        this.c.apply_preset(preset);
    }

    /** Runs a line of the developer console, such as "audio_why jump", and gives its answer. */
    runCommand(line: string): string {
        return this.c.console_run(line);
    }

    /** Calls `handler` for every event of a kind, until the function that it returns is called. */
    on<Kind extends keyof Events>(kind: Kind, handler: (event: Events[Kind]) => void): () => void {
        return this.core.session.on(kind, handler);
    }

    get status(): Status {
        return this.c.get_status();
    }

    get streamTotals(): StreamTotals {
        return this.c.get_stream_totals();
    }

    /** The audio clock: the frames that had been mixed at the last update. */
    get frame(): number {
        return this.c.get_frame();
    }

    /** How far past `frame` to schedule, so that the next update reaches the mixer in time. */
    get leadFrames(): number {
        return this.c.get_lead_frames();
    }

    /** Game time: the sum of the updates' seconds. */
    get time(): number {
        return this.c.get_time();
    }

    /** The seconds from the mixer to the speakers, as the context last told them. */
    get latencySeconds(): number {
        const { stage, state } = this.core.session;
        return (stage instanceof Stage ? stage : state).latencySeconds;
    }

    get version(): string {
        return this.c.version() ?? "";
    }

    /** Fires events and sends what changed. By default `seconds` is the time since the last update. */
    update(seconds?: number): void {
        this.core.session.update(seconds);
    }

    /** Updates without moving game time, and resolves once the mixer has applied it all. */
    async flush(): Promise<void> {
        const { session, link } = this.core;
        if (!link) return session.update(0);
        void session.stage?.wake(true);
        if (!this.#unlessFailed(link.isReady)) await session.until(() => this.#unlessFailed(link.isReady));
        await link.flush(() => session.update(0));
    }

    /** Of an offline engine: mixes the next interleaved frames. */
    render(frameCount: number): Float32Array {
        const samples = newSamples(frameCount, this.status.channelCount);
        this.c.render(samples, frameCount);
        return samples;
    }

    /** Whether the context is running. Until then one-shots are dropped, and loops and streams wait. */
    get ready(): boolean {
        const { state, stage } = this.core.session;
        return stage ? state.lock === "running" : !this.core.isClosed;
    }

    #unlessFailed(isDone: boolean): true | undefined {
        const { failure } = this.core.session.state;
        if (failure) throw errorOf(failure);
        return isDone || undefined;
    }

    /** Tries to start the context, and resolves once it runs, which may take a gesture. Nothing needs it. */
    async unlock(): Promise<void> {
        const { session } = this.core;
        void session.stage?.wake();
        await session.until(() => this.#unlessFailed(this.ready));
    }

    /** Why `status.deviceState` is "missing", or why the context would not resume. Otherwise null. */
    get deviceError(): BellcoteError | null {
        const { deviceError } = this.core.session.state;
        return deviceError ? errorOf(deviceError) : null;
    }

    /** Stops the audio clock and locks the engine, or lets it go on, which the browser may refuse. Gestures do not undo it. */
    async setSuspended(suspended: boolean): Promise<void> {
        await this.#stage.setSuspended(check("suspended", suspended, "boolean"));
    }

    async listDevices(kind: "output" | "input" = "output"): Promise<Device[]> {
        return this.#stage.listDevices(check("kind", kind, ["output", "input"]));
    }

    /** Plays on the output with this id, or with null on the default. */
    async setDevice(id: string | null): Promise<void> {
        await this.#stage.setDevice(check("id", id, "string or null"));
    }

    /** Loads a script into the worklet, where it may call `registerBellcoteEffect(name, processor)`. */
    async addEffectModule(url: string | URL): Promise<void> {
        await this.#stage.addModule(resolveUrl(url, this.core.fetchCache.base));
    }

    get #stage(): AnyStage {
        this.core.checkOpen();
        return this.core.session.stage ?? stageOf(this.core);
    }

    /** This and the next five need an engine in the page that is not silent. */
    get context(): BaseAudioContext {
        return stageOf(this.core).context;
    }

    /** The mixer's node. */
    get node(): Promise<AudioNode> {
        return stageOf(this.core).node;
    }

    /** Plays any node of `context` as a voice, on any bus and anywhere in the world. */
    async playNode(node: AudioNode, options?: InputOptions): Promise<Voice> {
        return (await import("./nodes.js")).playNode(this.core, node, options);
    }

    /** Takes a bus out of the mix, and gives its sound to a node of its own. */
    async divertBus(bus: Bus | string): Promise<Outlet> {
        return (await import("./nodes.js")).divertBus(this.core, bus);
    }

    /** Plays a URL through a media element, outside any music channel: for a radio, or what cannot be fetched. */
    playMedia(url: string | URL | UrlList, options?: MediaOptions): Media {
        return playMedia(this.core, url, options);
    }

    /** Asks for the microphone. A refusal has the code "device". */
    async openMicrophone(options?: MicrophoneOptions): Promise<Microphone> {
        return (await import("./nodes.js")).openMicrophone(this.core, options);
    }

    get isClosed(): boolean {
        return this.core.isClosed;
    }

    /** Frees everything, and closes the context unless it is borrowed. A second call does nothing. */
    close(): Promise<void> {
        return this.core.session.close();
    }
}
