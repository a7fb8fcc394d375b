// Chromium keeps a closed context and its worklet for good, unless every `process` has returned false first.
import { afterSound } from "./alarm.js";

// Time for the messages that close the processors, and then a render quantum.
const END_SECONDS = 0.03;
const PATIENCE_MS = 1000;

async function renderBriefly(context: AudioContext): Promise<void> {
    if (context.state !== "running") {
        // With no device, so that the game's own nodes are not heard.
        await (context as unknown as { setSinkId(sink: object): Promise<void> }).setSinkId({ type: "none" });
        await context.resume();
    }
    await afterSound(context, END_SECONDS);
}

/** Resolves once the processors that have been told to close have ended, or cannot. */
export function letProcessorsEnd(context: AudioContext): Promise<void> {
    return new Promise((resolve) => {
        setTimeout(resolve, PATIENCE_MS);
        renderBriefly(context).then(resolve, () => resolve());
    });
}
