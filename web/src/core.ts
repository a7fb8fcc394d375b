// One instance of the module on the game's thread: its calls, its handles and its callbacks.
import type { Bus } from "./api/bus.js";
import { documentImports } from "./bindings/documents.js";
import { FetchCache, fetchImports } from "./loading/fetch_cache.js";
import { BellcoteError, type ErrorCode, refuse } from "./bindings/error.js";
import { host } from "./bindings/host.js";
import { clipDraftAt, errorAt } from "./generated/offsets.js";
import { readSchema, schema } from "./bindings/schema.js";
import type { Calls } from "./generated/calls.js";
import type { CueOptions, EffectOptions } from "./generated/types.js";
import type { Handle } from "./api/handle.js";
import * as classes from "./api/handles.js";
import type { ClipDraft } from "./api/clip.js";
import type { Link } from "./audio_thread/link.js";
import { defaultHttp } from "./loading/http.js";
import { MappedFiles } from "./loading/file_map.js";
import { AudioFiles } from "./loading/audio_files.js";
import { UrlLists } from "./loading/formats.js";
import { Loads } from "./loading/loads.js";
import { Streams } from "./loading/streams.js";
import { Threads } from "./decoding/threads.js";
import { type Context, Marshal } from "./bindings/marshal.js";
import { loadPart, type Part } from "./bindings/module.js";
import { adaptEffect, adaptPlay } from "./api/options.js";
import { guard } from "./api/properties.js";
import { adaptTree } from "./api/tree.js";
import type { ElementPool } from "./media/pool.js";
import type { Session } from "./session.js";
import type { StageCalls } from "./audio_thread/stage.js";
import { allocateString, readString } from "./bindings/text.js";
import { type Imports, Wasm } from "./bindings/wasm.js";

type Callback = (...values: never[]) => unknown;
type CallbackKind =
    "on_event" | "on_problem" | "visit_take" | "find_surface" | "edit_clip" | "process_effect";

const CLASSES = Object.fromEntries(Object.entries(classes).map(([name, made]) => [name.toLowerCase(), made]));
const classOf = (type: string) => CLASSES[type];

export class Core implements Context {
    readonly wasm: Wasm;
    readonly marshal: Marshal;
    readonly c: Calls;
    readonly http = defaultHttp();
    readonly loads = new Loads(this);
    readonly lists = new UrlLists();
    readonly mappedFiles = new MappedFiles();
    readonly threads = new Threads(this);
    readonly audioFiles = new AudioFiles(this);
    readonly streams = new Streams(this);
    readonly #handles = new Map<string, WeakRef<Handle>>();
    readonly #forgetter = new FinalizationRegistry<string>((key) => {
        if (!this.#handles.get(key)?.deref()) this.#handles.delete(key);
    });
    readonly #callbacks = new Map<number, Callback>();
    readonly #callbackIds = new WeakMap<Callback, number>();
    readonly #parts = new Set<Part>();
    #lastCallbackId = 0;
    #surfaceName = 0;
    #depth = 0;
    address = 0;
    isClosed = false;
    /** Absent from an offline engine. */
    link: Link | undefined;
    session!: Session;
    /** Of an engine that has a live context on its own thread. */
    elements: ElementPool | undefined;
    /** Called when a file that is loading turns out to be a radio, or one that only the browser decodes. */
    onElementSuggested: ((path: string) => void) | undefined;
    /** The cache that answers C's requests for files during the current call. */
    fetchCache: FetchCache;
    /** The cache that is current outside any load. */
    readonly idleFetchCache: FetchCache;

    constructor(
        module: WebAssembly.Module,
        readonly decode: StageCalls["decode"],
    ) {
        readSchema(module);
        this.fetchCache = this.idleFetchCache = this.newFetchCache();
        const imports = {
            ...fetchImports(this),
            ...documentImports(this),
            ...this.loads.imports,
            ...this.audioFiles.imports,
            ...this.streams.imports,
            ...this.#callbackImports(),
            read_number: (text: number) => Number(readString(this.wasm, text)),
        };
        this.wasm = new Wasm(module, imports);
        this.marshal = new Marshal(this.wasm, this);
        const calls = Object.keys(schema.functions).map((name) => [
            name,
            (...values: unknown[]) => this.#call(name, values),
        ]);
        this.c = Object.fromEntries(calls) as Calls;
    }

    /** Makes a part's functions callable, and fetches it if need be. */
    async addPart(part: Part): Promise<void> {
        this.checkOpen();
        const module = await loadPart(part);
        try {
            if (!this.#parts.has(part)) this.wasm.add(module);
        } catch (cause) {
            if (!(cause instanceof WebAssembly.LinkError)) throw cause;
            const message = `the file for ${part} is from another version of the package than the engine`;
            throw new BellcoteError(
                "state",
                message,
                "Load the page again, and clear any cache of the old files.",
            );
        }
        this.#parts.add(part);
    }

    /** Whether C is on the stack, as it is for a handler. */
    get isInCall(): boolean {
        return this.#depth > 0;
    }

    checkOpen(): void {
        if (this.isClosed) throw new BellcoteError("state", "the engine is closed", "Open another.");
    }

    #call(name: string, values: unknown[]): unknown {
        this.checkOpen();
        const call = () => this.inCall(() => this.marshal.call(name, values));
        // What a handler changes is sent with the call that it is in.
        const early = this.#depth ? undefined : this.session?.early;
        return early ? early.call(name, values[0], call) : call();
    }

    /** For a call of C's that may fire events. */
    inCall<T>(call: () => T): T {
        this.#depth++;
        try {
            return call();
        } finally {
            this.#depth--;
        }
    }

    /**
     * Makes a call that may fail through no mistake of the game's. An expected failure leaves
     * `status.lastError` as it was.
     */
    keepingLastError<T>(call: () => T, isExpected: (error: unknown) => boolean): T {
        this.checkOpen();
        const { wasm } = this;
        // A scene's engine has no status to read, and is gone when its call ends.
        const at = this.session ? wasm.exports.bell_last_error(this.address) : 0;
        const before = at ? wasm.bytes(at, errorAt.end).slice() : undefined;
        try {
            return call();
        } catch (error) {
            if (before && !this.isClosed && isExpected(error)) wasm.bytes(at, errorAt.end).set(before);
            throw error;
        }
    }

    /** Null if the call fails with `code`. */
    orNull<T>(code: ErrorCode, call: () => T): T | null {
        const isExpected = (error: unknown) => error instanceof BellcoteError && error.code === code;
        try {
            return this.keepingLastError(call, isExpected);
        } catch (error) {
            if (isExpected(error)) return null;
            throw error;
        }
    }

    /** A struct of C's with every field at zero. */
    blank<T>(type: string): T {
        return this.marshal.scoped(() => this.marshal.read(type, this.marshal.blank(type)) as T);
    }

    /** The living bus that a value is, or names. */
    bus(given: Bus | string): Bus {
        this.c.bus_get_info(given);
        return typeof given === "string" ? this.c.bus_find(given) : given;
    }

    newFetchCache(): FetchCache {
        return new FetchCache(this, host.base());
    }

    wrap(type: string, id: number): Handle {
        const key = type + id;
        let handle = this.#handles.get(key)?.deref();
        if (!handle) {
            handle = guard(new (classOf(type))(this, id));
            this.#handles.set(key, new WeakRef(handle));
            this.#forgetter.register(handle, key);
        }
        return handle;
    }

    idOf(type: string, value: unknown, name: string): number {
        if (typeof value === "string" && `${type}_find` in schema.functions)
            value = this.#call(`${type}_find`, [value]);
        if (!(value instanceof classOf(type))) refuse(`${name} is not a ${type}`, "Did you await its load?");
        if (value.core !== this) refuse(`${name} belongs to another engine`);
        return value.id;
    }

    adapt(type: string, options: object): object {
        if (type === "play_options") return adaptPlay(options);
        const { sound } = options as CueOptions;
        if (type === "cue_options" && sound) return { ...options, sound: adaptTree(sound) };
        if (type === "send" || type === "stem")
            return { ...options, gain: (options as { gain?: number }).gain ?? 1 };
        if (type !== "effect_options") return options;
        if ((options as EffectOptions).type === "custom" && !this.link)
            throw new BellcoteError(
                "unsupported",
                "custom effects run in the worklet",
                "Borrow an OfflineAudioContext.",
            );
        return adaptEffect(options as EffectOptions, this.addressOf("process_effect"));
    }

    addressOf(kind: CallbackKind): number {
        return this.wasm.exports[`bell_address_of_${kind}`]();
    }

    /** The `user` that makes C's call reach `callback`. It is kept until it is released. */
    retain(callback: Callback): number {
        const id = this.#callbackIds.get(callback) ?? ++this.#lastCallbackId;
        this.#callbackIds.set(callback, id);
        this.#callbacks.set(id, callback);
        return id;
    }

    release(id: number): void {
        this.#callbacks.delete(id);
    }

    // An exception must not unwind through C, which would be left halfway.
    #callBack(user: number, ...values: unknown[]): unknown {
        try {
            return this.#callbacks.get(user)?.(...(values as never[]));
        } catch (error) {
            host.report(error);
            return undefined;
        }
    }

    #callbackImports(): Imports {
        const read = (type: string, address: number) => (address ? this.marshal.read(type, address) : null);
        return {
            on_event: (_engine, event, user) => this.#callBack(user, read("event", event)),
            on_problem: (problem, user) => this.#callBack(user, problem),
            visit_take: (cue, path, miss, user) =>
                this.#callBack(
                    user,
                    readString(this.wasm, cue),
                    readString(this.wasm, path),
                    read("error", miss),
                ),
            find_surface: (position, user) => {
                const name = this.#callBack(user, read("vec3", position));
                this.wasm.free(this.#surfaceName);
                return (this.#surfaceName = typeof name === "string" ? allocateString(this.wasm, name) : 0);
            },
            edit_clip: (at, user) => this.#editClip(at, user),
        };
    }

    #editClip(at: number, user: number): void {
        const { wasm } = this;
        const word = (field: keyof typeof clipDraftAt, index = 0) =>
            wasm.word(at + clipDraftAt[field] + 4 * index);
        const frameCount = word("frameCount");
        const channels = Array.from({ length: word("channelCount") }, (_, c) =>
            wasm.floats(word("channels", c), frameCount),
        );
        const draft: ClipDraft = {
            sampleRate: word("sampleRate"),
            channels,
            channelCount: channels.length,
            firstFrame: 0,
            frameCount,
        };
        this.#callBack(user, draft);
        for (const field of ["channelCount", "firstFrame", "frameCount"] as const)
            wasm.setWord(at + clipDraftAt[field], draft[field]);
    }
}
