// Planar samples in the module's memory, through which `process` passes sound with no new view.
import type { Wasm } from "../../bindings/wasm.js";

export const MAX_CHANNELS = 8;

export class Planes {
    readonly address: number;
    channels: Float32Array[] = [];

    constructor(
        readonly wasm: Wasm,
        readonly channelCount: number,
        readonly frameCount: number,
    ) {
        this.address = wasm.allocate(4 * channelCount * frameCount);
    }

    /** Makes the views, at first and again once the memory has grown. Gives whether it had to. */
    refresh(): boolean {
        const { wasm, address, channelCount, frameCount } = this;
        if (this.channels[0]?.length) return false;
        this.channels = Array.from({ length: channelCount }, (_, c) =>
            wasm.floats(address + 4 * c * frameCount, frameCount),
        );
        return true;
    }
}
