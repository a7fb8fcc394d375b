// Waits by the audio clock, which no browser slows in a hidden tab.

/** Resolves once the context has rendered so much more. */
export function afterSound(context: BaseAudioContext, seconds: number): Promise<void> {
    const source = new ConstantSourceNode(context, { offset: 0 });
    source.connect(context.destination);
    source.start();
    source.stop(context.currentTime + seconds);
    return new Promise((resolve) => (source.onended = () => resolve(source.disconnect())));
}
