// What a page and the code that decodes for it say to each other, whether or not that is in a Worker.
import type { HttpSettings } from "../loading/http.js";

export type Bytes = Uint8Array<ArrayBuffer>;

/** Each is a module, bellcote-NAME.wasm. "ogg" is for a chain of several codecs. */
export type DecoderName = "pcm" | "vorbis" | "opus" | "flac" | "ogg" | "mp3" | "module";

export interface AudioSource {
    /** An absolute URL and a Blob are read by ranges. Bytes are handed over. */
    file: string | Blob | Bytes;
    /** Both are empty unless it is a pack's artifact. See page_file in C. */
    layout: Bytes;
    digests: Bytes;
    httpCache?: RequestCache;
    /** By which the engine knows it. */
    path?: string;
}

export interface StreamSource extends AudioSource {
    /** The one that has loaded it. */
    decoder: DecoderName;
}

export interface Decoded {
    /** A file_record of C's. */
    record: Bytes;
    samples: Bytes;
    /** What its voices will read, if it is a stream or is kept encoded. */
    source?: StreamSource;
}

export interface StreamStart {
    source: StreamSource;
    /** The `sample_format` of its windows. */
    format: number;
    sampleRate: number;
    channelCount: number;
    frameCount: number;
}

/** What decoding needs of the page. */
export interface PageCalls {
    module(name: DecoderName): Promise<WebAssembly.Module>;
    /** Says that a file will have to be decoded whole, or may have no end. The page may then abort its load. */
    suggestElement(path: string): Promise<void>;
    /** Has the browser decode a whole file, and gives its channels. */
    decodeAudio(bytes: ArrayBuffer, sampleRate: number): Promise<Float32Array<ArrayBuffer>[]>;
}

export interface DecodingCalls {
    setHttp(http: HttpSettings): Promise<void>;
    noteArrival(origin: string): Promise<void>;
    /** `order` is a load_order of C's. */
    load(source: AudioSource, order: Bytes, signal: AbortSignal): Promise<Decoded>;
    /** Gives interleaved floats. */
    decode(
        source: AudioSource,
        firstFrame: number,
        frameCount: number,
        signal: AbortSignal,
    ): Promise<Decoded>;
    check(source: AudioSource, signal: AbortSignal): Promise<void>;
    /** Gets a decoder from the page ahead of its first file. */
    prepare(name: DecoderName): Promise<void>;
    /** Answers the worklet at the other end of `port`, for the streams that are opened from now on. */
    feed(port: MessagePort): Promise<void>;
    openStream(key: number, start: StreamStart): Promise<void>;
    closeStream(key: number): Promise<void>;
}
