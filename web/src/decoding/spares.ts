// Streams that have just been loaded, and are still open. Opening a long file can take a dozen requests, one after
// another, and a track is usually played at once.
import type { AudioFile } from "./audio_file.js";

const KEPT_MS = 3000;
const MAX_COUNT = 8;

export class Spares {
    /** By URL, the oldest first. */
    readonly #files = new Map<unknown, { file: AudioFile; timer: ReturnType<typeof setTimeout> }>();

    put(url: string, file: AudioFile): void {
        this.#drop(url);
        if (this.#files.size === MAX_COUNT) this.#drop([...this.#files.keys()][0]);
        this.#files.set(url, { file, timer: setTimeout(() => this.#drop(url), KEPT_MS) });
    }

    take(url: unknown): AudioFile | undefined {
        const { file, timer } = this.#files.get(url) ?? {};
        clearTimeout(timer);
        this.#files.delete(url);
        return file;
    }

    #drop(url: unknown): void {
        const file = this.take(url);
        file?.close();
        file?.bytes.close();
    }

    clear(): void {
        for (const url of this.#files.keys()) this.#drop(url);
    }
}
