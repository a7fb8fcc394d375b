// The messages between control, the worklet and the feeder (the Worker that decodes streams).
import type { Failure } from "../bindings/error.js";

/** The most that the audio thread copies for one message. It takes a small part of a block's time. */
export const PIECE_BYTES = 256 * 1024;

/** How long the worklet holds an early packet back, unless another turn comes first. */
export const HOLD_MS = 10;

/** A number that no other engine on the same AudioContext will choose. */
export const uniqueKey = () => Math.floor(Math.random() * 2 ** 53);

export interface MixerOptions {
    module: WebAssembly.Module;
    config: Uint8Array;
    /** The channels of the node's output. */
    speakerCount: number;
}

/** A resource whose samples arrive while it plays: a stream's cache or a pushed clip's ring. */
export interface FeedStart {
    key: number;
    resource: number;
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

/** What goes with a packet's bytes. */
export interface Packet {
    byteCount: number;
    reportBytes: number;
    /** Each is the key of a resource that came in pieces, or a resource's size and its first bytes. */
    resources: (number | { byteCount: number; bytes: Uint8Array<ArrayBuffer> })[];
    feeds: FeedStart[];
    writes: RingWrite[];
}

export type ToWorklet =
    /** Asks for a report, and lends the buffer for it. Any packet is at the start of that buffer. */
    | { kind: "turn"; buffer: ArrayBuffer; packet?: Packet; isEarly?: boolean }
    | { kind: "piece"; key: number; byteCount: number; offset: number; bytes: Uint8Array<ArrayBuffer> }
    | { kind: "discard"; key: number }
    | { kind: "writes"; writes: RingWrite[] }
    | { kind: "feeder"; port: MessagePort }
    | { kind: "close" };

export interface FeedState {
    key: number;
    played: number;
    byteCount: number;
    readCount: number;
    failure?: Failure;
}

/** The answer to a turn. Until the first packet it has no bytes. */
export interface Report {
    kind: "report";
    buffer: ArrayBuffer;
    byteCount: number;
    feeds: FeedState[];
    load: number;
    worstMs: number;
}

export type FromWorklet =
    | { kind: "ready" }
    | Report
    /** Answers a piece, whose memory it gives back. */
    | { kind: "done"; buffer: ArrayBuffer }
    | { kind: "warning"; failure: Failure }
    /** The mixer has stopped for good. */
    | { kind: "fault"; failure: Failure };

/** It replaces the stream's last request. Each ticket is answered in turn, until one fails. */
export interface WindowRequest {
    key: number;
    tickets: number[];
    /** The memory of earlier answers, to reuse. */
    spent: Uint8Array<ArrayBuffer>[];
}

/**
 * The worklet speaks only when it is spoken to. So while the feeder has a stream it posts null this often,
 * and the worklet asks for windows even if the page has stalled.
 */
export const FEEDER_POLL_MS = 50;

export interface WindowAnswer {
    key: number;
    ticket: number;
    byteCount: number;
    readCount: number;
    /** The window, as the mixer holds it. */
    samples?: Uint8Array<ArrayBuffer>;
    failure?: Failure;
}
