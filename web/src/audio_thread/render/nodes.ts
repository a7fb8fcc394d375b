// The mixer's node, and the nodes by which other sound enters and leaves it.
import type { MixerOptions } from "../messages.js";
import { BLOCK_FRAMES } from "../ring.js";
import { type Block, processors } from "./custom_effects.js";
import { Mixer } from "./mixer.js";
import { pushedByKey } from "./pushed.js";
import { Processor, quantumFrames } from "./scope.js";

/** A browser may keep a processor for as long as its context, so a closed one lets go of its mixer. */
export class MixerProcessor extends Processor {
    #mixer: Mixer | undefined;

    constructor({ processorOptions }: { processorOptions: MixerOptions }) {
        super();
        this.#mixer = new Mixer(processorOptions, () => (this.#mixer = undefined));
        // The stage sends control's port, a count of speakers, or 0 to close.
        this.port.onmessage = ({ data, ports }: MessageEvent<number | null>) => {
            if (data === null) this.#mixer?.connect(ports[0]);
            else if (data) this.#mixer?.setSpeakerCount(data);
            else this.#mixer?.close();
        };
    }

    process(_inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
        this.#mixer?.process(outputs[0]);
        return this.#mixer !== undefined;
    }
}

interface NodeOptions {
    outputChannelCount: [number];
    processorOptions: { key: number };
}

/** Any message to it closes it. */
class KeyedProcessor extends Processor {
    protected isOpen = true;
    protected readonly key: number;

    constructor({ processorOptions }: NodeOptions) {
        super();
        this.key = processorOptions.key;
        this.port.onmessage = () => this.close();
    }

    protected close(): void {
        this.isOpen = false;
        this.port.close();
    }
}

/** Writes what it is given to a pushed clip. */
export class Inlet extends KeyedProcessor {
    process(inputs: Float32Array[][]): boolean {
        pushedByKey.get(this.key)?.append(inputs[0]);
        return this.isOpen;
    }
}

/** Gives out what a custom effect takes from a bus. The mixer is connected to it, and so runs first. */
export class Outlet extends KeyedProcessor {
    /** For each channel: this render quantum, and what the mixer's last block has past its end. */
    readonly #held: Float32Array[];
    readonly #quanta: Float32Array[];

    constructor(options: NodeOptions) {
        super(options);
        const [length] = options.outputChannelCount;
        const held = Array.from({ length }, () => new Float32Array(quantumFrames + BLOCK_FRAMES));
        this.#held = held;
        this.#quanta = held.map((samples) => samples.subarray(0, quantumFrames));
        processors.set(this.key, (block) => {
            const { channels, offset } = block as Block;
            for (let c = 0; c < channels.length; c++) {
                held[c].set(channels[c], offset);
                channels[c].fill(0);
            }
        });
    }

    protected override close(): void {
        super.close();
        processors.delete(this.key);
    }

    process(_inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
        for (let c = 0; c < this.#held.length; c++) {
            outputs[0][c].set(this.#quanta[c]);
            this.#held[c].copyWithin(0, quantumFrames).fill(0, BLOCK_FRAMES);
        }
        return this.isOpen;
    }
}
