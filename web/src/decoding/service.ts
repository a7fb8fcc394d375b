// Loads files and streams them, in a Worker or for an engine that has none.
import {
    BackOff,
    LOAD_PATIENCE_MS,
    STREAM_PATIENCE_MS,
    throwIfAborted,
    whileListening,
} from "../loading/back_off.js";
import { defaultHttp, type HttpSettings } from "../loading/http.js";
import { noteArrival } from "../loading/request.js";
import { AudioFile, type FileResult } from "./audio_file.js";
import { ByteCache } from "./byte_cache.js";
import { Decoders } from "./decoders.js";
import { Feeder } from "./feeder.js";
import {
    BROWSER_RATE,
    browserFormatOf,
    guessDecoder,
    id3BytesOf,
    MAGIC_BYTES,
    wavFileOf,
} from "./formats.js";
import type {
    AudioSource,
    Bytes,
    Decoded,
    DecoderName,
    DecodingCalls,
    PageCalls,
    StreamSource,
    StreamStart,
} from "./protocol.js";
import { Spares } from "./spares.js";

/** Gives fewer bytes at the file's end. */
async function read(bytes: ByteCache, offset: number, byteCount: number): Promise<Bytes> {
    const part = new Uint8Array(Math.max(0, Math.min(byteCount, bytes.fileBytes - offset)));
    for (let done = 0; (done += bytes.copy(offset + done, part.subarray(done))) < part.length;)
        await bytes.fetch(offset + done, part.length - done);
    return part;
}

export class DecodingService implements DecodingCalls {
    readonly #http = defaultHttp();
    readonly #decoders: Decoders;
    readonly #spares = new Spares();
    #feeder: Feeder | undefined;

    constructor(
        readonly page: PageCalls,
        /** Its streams are kept as bytes, which can be read at once, and not in Blobs. */
        readonly isOffline = false,
    ) {
        this.#decoders = new Decoders(page);
    }

    async setHttp(http: HttpSettings): Promise<void> {
        Object.assign(this.#http, http);
    }

    async noteArrival(origin: string): Promise<void> {
        noteArrival(origin);
    }

    #cacheOf({ file, httpCache, path }: AudioSource, patienceMs: number): ByteCache {
        const onEndless = () => void (path && this.page.suggestElement(path));
        return new ByteCache(file, {
            cache: httpCache,
            backOff: new BackOff(patienceMs),
            http: this.#http,
            onEndless,
        });
    }

    /** Also gives the source that it has opened, which is another if the browser had to decode the file. */
    async #open(
        source: AudioSource,
        bytes: ByteCache,
        signal: AbortSignal,
    ): Promise<[AudioFile, AudioSource]> {
        const start = await bytes.open();
        const [guess, tagBytes] = [guessDecoder(start), id3BytesOf(start)];
        const format = !source.layout.length && browserFormatOf(await read(bytes, tagBytes, MAGIC_BYTES));
        if (!format) return [await this.#decoders.open(source, bytes, guess), source];
        if (source.path) await this.page.suggestElement(source.path);
        throwIfAborted(signal);
        const { buffer } = await read(bytes, tagBytes, Infinity);
        const channels = await this.page.decodeAudio(buffer, BROWSER_RATE);
        const decoded = { ...source, file: wavFileOf(channels) };
        const file = await this.#decoders.open(decoded, this.#cacheOf(decoded, 0), "pcm");
        file.standIn(format, bytes.fileBytes);
        return [file, decoded];
    }

    async #withFile(
        given: AudioSource,
        signal: AbortSignal,
        work: (file: AudioFile) => FileResult | Promise<FileResult>,
    ): Promise<Decoded> {
        const bytes = this.#cacheOf(given, LOAD_PATIENCE_MS);
        let file: AudioFile | undefined;
        let source = given;
        const produce = async () => {
            [file, source] = await this.#open(given, bytes, signal);
            return work(file);
        };
        const { record, samples, isStreamed } = await whileListening(
            signal,
            () => bytes.close(),
            produce(),
        ).catch((error) => {
            file?.close();
            if (file) this.#decoders.trim(file.decoder, Infinity);
            bytes.close();
            throw error;
        });
        const opened = file as AudioFile;
        this.#decoders.trim(opened.decoder, samples.length);
        // An abort has closed its bytes, even if it had all that it needed.
        if (isStreamed && typeof source.file === "string" && !signal.aborted)
            this.#spares.put(source.file, opened);
        else {
            opened.close();
            bytes.close();
        }
        return { record, samples, source: isStreamed ? this.#sourceForVoices(source, opened) : undefined };
    }

    #sourceForVoices({ file, layout, digests }: AudioSource, { decoder }: AudioFile): StreamSource {
        const isBoxed = file instanceof Uint8Array && !this.isOffline;
        return { file: isBoxed ? new Blob([file]) : file, layout, digests, decoder: decoder.name };
    }

    load(source: AudioSource, order: Bytes, signal: AbortSignal): Promise<Decoded> {
        return this.#withFile(source, signal, (file) => file.load(order));
    }

    decode(
        source: AudioSource,
        firstFrame: number,
        frameCount: number,
        signal: AbortSignal,
    ): Promise<Decoded> {
        return this.#withFile(source, signal, (file) => file.decode(firstFrame, frameCount));
    }

    async check(source: AudioSource, signal: AbortSignal): Promise<void> {
        const bytes = this.#cacheOf(source, LOAD_PATIENCE_MS);
        const check = async () => {
            const file = new AudioFile(
                await this.#decoders.get(guessDecoder(await bytes.open())),
                bytes,
                source,
            );
            try {
                await file.check();
            } finally {
                file.close();
            }
        };
        await whileListening(signal, () => bytes.close(), check()).finally(() => bytes.close());
    }

    async prepare(name: DecoderName): Promise<void> {
        await this.#decoders.get(name);
    }

    async feed(port: MessagePort): Promise<void> {
        this.#feeder = new Feeder(port, (source) => {
            const spare = this.#spares.take(source.file);
            const bytes = spare?.bytes ?? this.#cacheOf(source, STREAM_PATIENCE_MS);
            bytes.reading = { backOff: new BackOff(STREAM_PATIENCE_MS), http: this.#http };
            const open = () => bytes.open().then(() => this.#decoders.open(source, bytes, source.decoder));
            return { bytes, file: spare ? Promise.resolve(spare) : open() };
        });
    }

    async openStream(key: number, start: StreamStart): Promise<void> {
        this.#feeder?.open(key, start);
    }

    async closeStream(key: number): Promise<void> {
        this.#feeder?.close(key);
    }

    /** For an offline engine, whose streams are in memory: nothing that the file does is a promise. */
    openNow(start: StreamStart): AudioFile {
        const { source } = start;
        const file = new AudioFile(this.#decoders.getNow(source.decoder), this.#cacheOf(source, 0), source);
        try {
            void file.open();
            file.play(start);
            return file;
        } catch (error) {
            file.close();
            throw error;
        }
    }

    close(): void {
        this.#feeder?.closeAll();
        this.#spares.clear();
    }
}
