// A file that is open in a decoder. See src/host/wasm/decoder/exports.h.
import { errorOf } from "../bindings/error.js";
import { allocateString, readFailure } from "../bindings/text.js";
import { errorAt } from "../generated/offsets.js";
import type { ByteCache } from "./byte_cache.js";
import type { Decoder, Reader } from "./decoder.js";
import type { AudioSource, DecoderName, StreamStart } from "./protocol.js";

export interface FileResult {
    record: Uint8Array<ArrayBuffer>;
    samples: Uint8Array<ArrayBuffer>;
    isStreamed: boolean;
}

/** It is a promise only if the file had to be waited for. */
type Soon<T> = T | Promise<T>;

const then = <T, U>(value: Soon<T>, next: (value: T) => U): Soon<U> =>
    value instanceof Promise ? value.then(next) : next(value);

/** One call at a time may be under way. */
export class AudioFile implements Reader {
    readonly #error: number;
    readonly #checks: number[];
    readonly #owned: number[];
    #address = 0;
    /** The decoder that should have it instead. */
    preferred: DecoderName | undefined;

    constructor(
        readonly decoder: Decoder,
        readonly bytes: ByteCache,
        { layout, digests }: AudioSource,
        readonly tried: readonly DecoderName[] = [],
    ) {
        const { wasm } = decoder;
        this.#error = wasm.allocate(errorAt.end);
        this.#checks = layout.length ? [wasm.adopt(layout), wasm.adopt(digests)] : [0, 0];
        this.#owned = [this.#error, ...this.#checks];
    }

    copy(offset: number, into: Uint8Array): number {
        return this.bytes.copy(offset, into);
    }

    fetch(offset: number, byteCount: number): Promise<void> {
        return this.bytes.fetch(offset, byteCount);
    }

    prefer(name: DecoderName): boolean {
        if (this.tried.includes(name)) return false;
        this.preferred ??= name;
        return true;
    }

    #call(name: string, ...values: number[]): Soon<number> {
        return then(this.decoder.call(this, name, ...values, this.#error), (result) => {
            if (!result) throw errorOf(readFailure(this.decoder.wasm, this.#error));
            return result;
        });
    }

    #produce(name: string, ...values: number[]): Soon<FileResult> {
        const { wasm } = this.decoder;
        return then(this.#call(name, this.#address, ...values), (at) => ({
            record: wasm.span(at).slice(),
            samples: wasm.span(at + 8).slice(),
            isStreamed: wasm.word(at + 16) !== 0,
        }));
    }

    #own(address: number): number {
        this.#owned.push(address);
        return address;
    }

    open(): Soon<unknown> {
        const opening = this.#call("bell_file_open", this.bytes.fileBytes, ...this.#checks);
        return then(opening, (address) => (this.#address = address));
    }

    /** In place of `open`. */
    check(): Soon<unknown> {
        return this.#call("bell_file_check", this.bytes.fileBytes, ...this.#checks);
    }

    standIn(format: string, byteCount: number): void {
        const { wasm } = this.decoder;
        wasm.exports.bell_file_stand_in(this.#address, this.#own(allocateString(wasm, format)), byteCount);
    }

    load(order: Uint8Array): Soon<FileResult> {
        return this.#produce("bell_file_load", this.#own(this.decoder.wasm.adopt(order)));
    }

    decode(firstFrame: number, frameCount: number): Soon<FileResult> {
        return this.#produce("bell_file_decode", firstFrame, frameCount);
    }

    play({ sampleRate, channelCount, frameCount, source }: StreamStart): void {
        const isRemote = Number(typeof source.file === "string");
        void this.#call("bell_file_play", this.#address, sampleRate, channelCount, frameCount, isRemote);
    }

    /** Copies a window into what `room` gives for so many bytes. */
    window(number: number, format: number, room: (byteCount: number) => Uint8Array): Soon<void> {
        return then(this.#call("bell_file_window", this.#address, number, format), (at) => {
            const samples = this.decoder.wasm.span(at + 8);
            room(samples.length).set(samples);
        });
    }

    /** Leaves its bytes open. */
    close(): void {
        const { wasm, isSpoilt } = this.decoder;
        if (isSpoilt) return;
        wasm.exports.bell_file_close(this.#address);
        for (const address of this.#owned) wasm.free(address);
    }
}
