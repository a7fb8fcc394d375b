// Fits a surround engine to its speakers. The mixer does the folding, because a browser would keep only the first
// channels of 7.1, and would clip what its own downmix of 5.1 adds up to.

export const MAX_SPEAKERS = 8;

/** The largest of the engine's layouts that fits so many speakers. */
const layoutWithin = (count: number) => Math.min(count - (count % 2), MAX_SPEAKERS) || 1;

/**
 * A node's count of outputs is fixed, and the speakers' may change. So the mixer's node has the most, and fills
 * the first few, and this one drops the rest.
 */
export class Speakers {
    readonly node: GainNode;

    /** `wantedCount` is what to ask of the device, if the context is the engine's own. */
    constructor(
        readonly mixer: AudioWorkletNode,
        readonly destination: AudioNode,
        readonly wantedCount: number | undefined,
    ) {
        const settings = { channelCountMode: "explicit", channelInterpretation: "discrete" } as const;
        this.node = new GainNode(mixer.context, settings);
        mixer.connect(this.node);
    }

    /** Call it whenever the device may have changed. */
    fit(): void {
        const { mixer, destination, wantedCount } = this;
        const device = mixer.context.destination;
        // WebKit gives 0 for a device that is not yet open.
        if (wantedCount && device.maxChannelCount)
            device.channelCount = layoutWithin(Math.min(wantedCount, device.maxChannelCount));
        // A node that takes any count passes it on, and in the end to the device.
        const { channelCount } = destination.channelCountMode === "max" ? device : destination;
        mixer.port.postMessage((this.node.channelCount = layoutWithin(channelCount)));
    }
}
