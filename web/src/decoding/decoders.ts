// A thread's instances of the decoders, and the choice of one for a file.
import { AudioFile } from "./audio_file.js";
import type { ByteCache } from "./byte_cache.js";
import { Decoder } from "./decoder.js";
import type { AudioSource, DecoderName, PageCalls } from "./protocol.js";

// An instance's memory never shrinks, so one that has grown past this is left to the files that have it open.
const MAX_KEPT_BYTES = 16 * 1024 * 1024;

export class Decoders {
    readonly #modules = new Map<DecoderName, WebAssembly.Module>();
    readonly #instances = new Map<DecoderName, Decoder>();

    constructor(readonly page: PageCalls) {}

    /** Of a module that has been fetched. */
    getNow(name: DecoderName): Decoder {
        let decoder = this.#instances.get(name);
        if (!decoder || decoder.isSpoilt)
            this.#instances.set(
                name,
                (decoder = new Decoder(name, this.#modules.get(name) as WebAssembly.Module)),
            );
        return decoder;
    }

    async get(name: DecoderName): Promise<Decoder> {
        if (!this.#modules.has(name)) this.#modules.set(name, await this.page.module(name));
        return this.getNow(name);
    }

    /** Begins with one decoder, and goes on to those that it names. */
    async open(source: AudioSource, bytes: ByteCache, first: DecoderName): Promise<AudioFile> {
        for (const tried = [first]; ;) {
            const file = new AudioFile(await this.get(tried[tried.length - 1]), bytes, source, tried);
            try {
                await file.open();
                return file;
            } catch (error) {
                file.close();
                if (!file.preferred) throw error;
                tried.push(file.preferred);
            }
        }
    }

    /** Call it after a load, which may have taken much memory for a moment. */
    trim({ name, wasm }: Decoder, loadedBytes: number): void {
        if (loadedBytes > MAX_KEPT_BYTES / 4 && wasm.view.byteLength > MAX_KEPT_BYTES)
            this.#instances.delete(name);
    }
}
