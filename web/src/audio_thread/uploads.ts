// Sends large resources to the worklet in pieces, so that no copy holds up a block for long.
import type { Wasm } from "../bindings/wasm.js";
import type { Channel } from "./channel.js";
import { PIECE_BYTES, uniqueKey } from "./messages.js";

export class Uploads {
    /** By address: the keys of resources that have been sent ahead of their packet. */
    readonly #ahead = new Map<number, number>();
    /** Resolves with the last piece's buffer, to reuse, once the worklet has copied it. */
    #lastPiece = Promise.resolve<ArrayBuffer | undefined>(undefined);

    constructor(
        readonly wasm: Wasm,
        readonly channel: Channel,
    ) {}

    /** Gives the resource's key. Uploads take turns, so only one piece is ever in flight. */
    async send(address: number, byteCount: number): Promise<number> {
        const key = uniqueKey();
        for (let offset = 0; offset < byteCount && !this.channel.isClosed; offset += PIECE_BYTES)
            await (this.#lastPiece = this.#lastPiece.then((buffer = new ArrayBuffer(PIECE_BYTES)) => {
                const bytes = new Uint8Array(buffer, 0, Math.min(PIECE_BYTES, byteCount - offset));
                bytes.set(this.wasm.bytes(address + offset, bytes.length));
                return this.channel.ask({ kind: "piece", key, byteCount, offset, bytes }, [buffer]);
            }));
        return key;
    }

    /** Sends one early, so that it delays no packet. `keep` says whether a packet will bind it. */
    async sendAhead(address: number, byteCount: number, keep: () => boolean): Promise<void> {
        const key = await this.send(address, byteCount);
        if (keep()) this.#ahead.set(address, key);
        else this.channel.post({ kind: "discard", key });
    }

    /** The key of a resource that was sent ahead, for the packet that binds it. */
    claim(address: number): number | undefined {
        const key = this.#ahead.get(address);
        this.#ahead.delete(address);
        return key;
    }
}
