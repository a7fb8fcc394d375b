// What the tests use inside a page, as `kit`.

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Polls until `check` holds. The runner's own limit ends a wait that never would. */
export async function until(check) {
    for (const startMs = performance.now(); !check(); await sleep(5))
        if (performance.now() - startMs > 60_000) throw new Error(`it never came to hold: ${check}`);
}

/** Lets the audio clock move on, from when the mixer has every change so far. */
export async function hear(audio, seconds) {
    // The second reads the report of the first.
    await audio.flush();
    await audio.flush();
    const end = audio.frame + seconds * audio.status.sampleRate;
    return until(() => audio.frame >= end);
}

/** The error of a call that must fail. */
export async function failure(call) {
    try {
        await call();
    } catch (error) {
        const { name, code, message, hint } = error;
        return { name, code, message, hint };
    }
    throw new Error(`it did not fail: ${call}`);
}

/** Counts the messages of one kind that the page posts from now on. */
export function countMessages(kind) {
    const posted = { count: 0 };
    const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function (message, transfer) {
        posted.count += message?.kind === kind;
        postMessage.call(this, message, transfer);
    };
    return posted;
}

/** A clip whose every sample is `level`. */
export const steady = (audio, level = 0.5, seconds = 1) =>
    audio.clips.fromPcm({ samples: new Float32Array(48000 * seconds).fill(level), sampleRate: 48000 });

export async function hash(samples) {
    const digest = await crypto.subtle.digest("SHA-256", samples.slice());
    return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Keeps every sample of the first channel that leaves a node, whatever the page is doing, its `firstFrame`, and as `soundMs` the date of its first sound. */
export async function record(node) {
    const script = `registerProcessor("recorder", class extends AudioWorkletProcessor {
        process([[samples]]) { this.port.postMessage([currentFrame, samples ?? new Float32Array(128), Date.now()]); return true; } });`;
    await node.context.audioWorklet.addModule(
        URL.createObjectURL(new Blob([script], { type: "text/javascript" })),
    );
    const recorder = new AudioWorkletNode(node.context, "recorder");
    node.connect(recorder).connect(node.context.destination);
    const samples = [];
    recorder.port.onmessage = ({ data: [frame, block, ms] }) => {
        samples.firstFrame ??= frame;
        if (block.some(Boolean)) samples.soundMs ??= ms;
        samples.push(...block);
    };
    return samples;
}

/** Of an offline engine: lets a tenth of a second pass, and gives the last frame, to four places. */
export function mix(audio) {
    audio.update(0.1);
    return [...audio.render(4800).slice(-2)].map((sample) => Math.round(sample * 1e4) / 1e4 + 0);
}

/** Of an offline engine: lets some fifteenths of a second pass, and adds each level and its length in frames to `runs`. */
export function levels(audio, seconds, runs = []) {
    // Whole blocks, so that each update is on the frame that was last rendered.
    for (let i = Math.round(seconds * 15); i > 0; i--) {
        audio.update(1 / 15);
        for (const sample of audio.render(3200).filter((_, index) => index % 2 === 0)) {
            if (runs.at(-1)?.[0] !== sample) runs.push([sample, 0]);
            runs.at(-1)[1]++;
        }
    }
    return runs;
}

/** In a page of engines.js: calls one of the test's `calls`, and gives its result. */
export async function ask(name, ...values) {
    const body = JSON.stringify([name, ...values]);
    return (await fetch(`${location.pathname}.ask`, { method: "POST", body })).json();
}

/** In a page of engines.js: has the mouse click, and gives what `handler` returns in that click. */
export async function click(handler = () => undefined) {
    const clicked = new Promise((resolve) =>
        addEventListener("click", () => resolve(handler()), { once: true }),
    );
    await ask("click");
    return clicked;
}
