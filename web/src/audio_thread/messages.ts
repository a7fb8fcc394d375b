// What passes between control, the worklet and the feeder.
import type { StreamSource } from "../loading/fetch_cache.js";
import type { Failure } from "../bindings/error.js";

/** The most that the audio thread copies for one message. It takes a small part of a block's time. */
export const PIECE_BYTES = 256 * 1024;

/** A number that no other engine on the same AudioContext will choose. */
export const uniqueKey = () => Math.floor(Math.random() * 2 ** 53);

export interface MixerOptions {
    module: WebAssembly.Module;
    config: Uint8Array;
    channelCount: number;
}

/** A block whose samples arrive while it plays. */
export interface FeedStart {
    key: number;
    block: number;
    channelCount: number;
    isStream: boolean;
}

export interface RingWrite {
    key: number;
    first: number;
    /** One channel after another. */
    samples: Float32Array<ArrayBuffer>;
    isFinal: boolean;
}

export interface Parcel {
    kind: "parcel";
    packet: Uint8Array<ArrayBuffer>;
    reportBytes: number;
    /** Each is the key of a block that came in pieces, or the start of a block's bytes. */
    blocks: (number | { byteCount: number; bytes: Uint8Array<ArrayBuffer> })[];
    feeds: FeedStart[];
    writes: RingWrite[];
    /** Reports that have been read, to be used again. */
    spent: ArrayBuffer[];
}

export type ToWorklet =
    | Parcel
    | { kind: "piece"; key: number; byteCount: number; offset: number; bytes: Uint8Array<ArrayBuffer> }
    | { kind: "discard"; key: number }
    | { kind: "writes"; writes: RingWrite[] }
    | { kind: "spent"; spent: ArrayBuffer[] }
    | { kind: "feeder"; port: MessagePort }
    | { kind: "flush" }
    | { kind: "close" };

export interface FeedState {
    key: number;
    played: number;
    byteCount: number;
    readCount: number;
    failure?: Failure;
}

export type FromWorklet =
    | { kind: "ready" }
    | { kind: "report"; report: Uint8Array<ArrayBuffer>; feeds: FeedState[]; answersFlush: boolean }
    /** Answers a piece, whose memory it gives back, or a flush when there is nothing yet to report. */
    | { kind: "done"; buffer?: ArrayBuffer }
    | { kind: "warning"; failure: Failure }
    /** The mixer has stopped for good. */
    | { kind: "fault"; failure: Failure };

export interface StreamStart {
    key: number;
    source: StreamSource;
    sampleRate: number;
    channelCount: number;
    frameCount: number;
    /** Both are empty unless the stream is checked. */
    layout: Uint8Array;
    digests: Uint8Array;
}

export type ToFeeder =
    | { kind: "start"; module: WebAssembly.Module; port: MessagePort }
    | ({ kind: "open" } & StreamStart)
    | { kind: "close"; key: number };

/** It replaces the stream's last request. */
export interface WindowRequest {
    key: number;
    ticket: number;
    spent?: Float32Array<ArrayBuffer>;
}

export interface WindowAnswer {
    key: number;
    ticket: number;
    byteCount: number;
    readCount: number;
    samples?: Float32Array<ArrayBuffer>;
    failure?: Failure;
}
