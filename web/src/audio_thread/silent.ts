// For a page that cannot have an AudioWorklet: the same mixer, on a timer, with its sound thrown away.
import { Mixer } from "./render/mixer.js";
import { BLOCK_FRAMES } from "./ring.js";
import type { Format } from "./stage.js";

const TICK_MS = 10;
// A hidden page's timers may come only once a second. Any longer gap is a sleep, which is not made up for.
const LONGEST_GAP_MS = 2000;

/** Keeps real time, except while `rests` holds, until the signal aborts. */
export function mixSilently(
    module: WebAssembly.Module,
    { config, channelCount, sampleRate }: Format,
    port: MessagePort,
    rests: () => boolean,
    signal: AbortSignal,
): void {
    if (signal.aborted) return;
    let lastMs = performance.now();
    let owedFrames = 0;
    const stop = () => clearInterval(timer);
    const mixer = new Mixer({ module, config, speakerCount: channelCount }, stop);
    const timer = setInterval(() => {
        const nowMs = performance.now();
        const gapMs = Math.min(nowMs - lastMs, LONGEST_GAP_MS);
        lastMs = nowMs;
        if (!rests()) owedFrames += (gapMs * sampleRate) / 1000;
        for (; owedFrames >= BLOCK_FRAMES; owedFrames -= BLOCK_FRAMES) mixer.process([]);
    }, TICK_MS);
    signal.addEventListener("abort", stop);
    mixer.connect(port);
}
