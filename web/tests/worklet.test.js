// The audio thread: its render quantum, its garbage, its load and what it keeps once closed.
import assert from "node:assert/strict";
import { assertNear, startRig, toneFile } from "./rig.js";
import { test } from "./runner.js";

// The interpreter makes the most garbage, and no compiler then adds any of its own.
const { site, browser, run } = await startRig(
    "--js-flags=--expose-gc --max-optimized-bytecode-size=0 --no-maglev --no-sparkplug",
);
site.files.set("/tone.wav", toneFile(20)).set(
    "/effects.js",
    `registerBellcoteEffect("delay", (block) => {
        block.state.copyWithin(128, 0, 256).set(block.channels[0]);
        block.channels[0].set(block.state.subarray(256, 384));
        return true;
    });
    registerBellcoteEffect("copy", (block) => block.channels[0].set(block.channels[1]));
    registerBellcoteEffect("litter", (block) => block.channels[0].set(block.channels[1].subarray(1)));
    registerBellcoteEffect("throw", () => { throw new Error("a slip"); });`,
);

test("every render quantum gives the same samples, from the mixer and an outlet, and through an inlet", async () => {
    const quanta = [128, 1, 32, 100, 256, 441, 4000];
    const results = await run(async (quanta) => {
        const count = (frame) => (1 + frame) / 32768;
        async function render(renderSizeHint) {
            const format = { numberOfChannels: 3, length: 24000, sampleRate: 48000, renderSizeHint };
            const context = new OfflineAudioContext(format);
            const merger = context.createChannelMerger(3);
            merger.connect(context.destination);
            const audio = await bellcote.open({ context, destination: null, autoUpdate: false });
            const keep = (node, channel, place) =>
                node.connect(context.createChannelSplitter(2)).connect(merger, channel, place);
            keep(await audio.node, 0, 0);
            keep(await audio.node, 1, 2);
            keep((await audio.divertBus("music")).node, 0, 1);
            await audio.addEffectModule("effects.js");
            audio.bus("sfx").addEffect({ type: "custom", processor: "delay" });
            const samples = Float32Array.from({ length: 24000 }, (_, frame) => count(frame));
            const clip = audio.clips.fromPcm({ samples, sampleRate: 48000 });
            audio.play(clip, { pan: -1 });
            audio.play(clip, { bus: "music", startFrame: 1000 });

            const buffer = new AudioBuffer({ length: 24000, numberOfChannels: 2, sampleRate: 48000 });
            buffer.copyToChannel(samples, 1);
            const source = new AudioBufferSourceNode(context, { buffer });
            source.start();
            await audio.playNode(source, { bus: "ui" });
            await audio.flush();
            const sound = await context.startRendering();
            await audio.close();
            const [mixer, outlet, inlet] = [0, 1, 2].map((channel) => sound.getChannelData(channel));
            const delay = inlet.length - inlet.at(-1) * 32768;
            return {
                quantum: context.renderQuantumSize,
                mixer: mixer.findIndex((sample, frame) => sample !== (samples[frame - 256] ?? 0)),
                outlet: outlet.findIndex((sample, frame) => sample !== (samples[frame - 1000] ?? 0)),
                // It fades in.
                inlet: inlet.findIndex(
                    (sample, frame) => frame > delay + 480 && sample !== samples[frame - delay],
                ),
                isPrompt: delay < 3 * renderSizeHint + 1024,
            };
        }
        const results = [];
        for (const quantum of quanta) results.push(await render(quantum));
        return results;
    }, quanta);
    assert.deepEqual(
        results,
        quanta.map((quantum) => ({ quantum, mixer: -1, outlet: -1, inlet: -1, isPrompt: true })),
    );
});

/** Gives a function that sends a DevTools command to the page's one worklet. */
async function attachToWorklet(page) {
    const session = await page.context().newCDPSession(page);
    const attached = new Promise((resolve) =>
        session.on(
            "Target.attachedToTarget",
            (event) => event.targetInfo.type === "worklet" && resolve(event),
        ),
    );
    await session.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: false });
    const { sessionId } = await attached;
    return (method, params) =>
        new Promise((resolve) => {
            session.on("Target.receivedMessageFromTarget", ({ message }) => {
                const { id, result } = JSON.parse(message);
                if (id) resolve(result);
            });
            const message = JSON.stringify({ id: 1, method, params });
            void session.send("Target.sendMessageToTarget", { sessionId, message });
        });
}

// Runs in the worklet's scope ahead of the mixer. A reading of the real clock is boxed, so this one is small.
function watchProcess() {
    Date.now = () => 0;
    const faults = (globalThis.faults = { quanta: 0, posts: 0, allocations: 0 });
    let isProcessing = false;
    const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function (message, transfer) {
        faults.posts += Number(isProcessing);
        postMessage.call(this, message, transfer);
    };
    const { Instance } = WebAssembly;
    let memory;
    WebAssembly.Instance = function (module, imports) {
        const { exports } = new Instance(module, imports);
        memory = exports.memory;
        const allocate = (byteCount) => {
            faults.allocations += Number(isProcessing);
            return exports.bell_worklet_allocate(byteCount);
        };
        return { exports: { ...exports, bell_worklet_allocate: allocate } };
    };
    const { registerProcessor } = globalThis;
    globalThis.registerProcessor = (name, Processor) => {
        const { process } = Processor.prototype;
        Processor.prototype.process = function watchedProcess(inputs, outputs) {
            const { buffer } = memory;
            isProcessing = true;
            const goesOn = process.call(this, inputs, outputs);
            isProcessing = false;
            faults.allocations += Number(buffer !== memory.buffer);
            faults.quanta += Number(name === "bellcote");
            return goesOn;
        };
        registerProcessor(name, Processor);
    };
}

test("no process() makes garbage, posts or allocates, with streams, taps, nodes, effects and a memory that grows", async () => {
    site.files.set("/watch.js", `(${watchProcess})();`);
    const page = await browser.newPage();
    await page.goto(`${site.url}/blank.html`);
    const audio = await page.evaluateHandle(async () => {
        const context = new AudioContext({ sampleRate: 48000 });
        await context.audioWorklet.addModule("watch.js");
        const audio = await bellcote.open({ context });
        await audio.addEffectModule("effects.js");
        audio.bus("master").addTap();
        audio.bus("sfx").addEffect({ type: "custom", processor: "copy" });
        audio.play(await audio.load("tone.wav", { stream: true }), { loop: true });
        await audio.playNode((await audio.divertBus("sfx")).node, { bus: "ui" });
        await kit.hear(audio, 3);
        return audio;
    });
    const send = await attachToWorklet(page);
    const bytesIn = ({ callFrame, selfSize, children }, isInside) => {
        isInside ||= callFrame.functionName === "watchedProcess";
        return children.reduce((sum, child) => sum + bytesIn(child, isInside), isInside ? selfSize : 0);
    };
    async function garbageOf(processor) {
        await send("HeapProfiler.startSampling", {
            samplingInterval: 8,
            includeObjectsCollectedByMinorGC: true,
            includeObjectsCollectedByMajorGC: true,
        });
        await audio.evaluate(async (audio, processor) => {
            audio.play(kit.steady(audio, 0.1, 20))?.addEffect({ type: "custom", processor });
            await kit.hear(audio, 0.5);
        }, processor);
        return bytesIn((await send("HeapProfiler.stopSampling")).profile.head, false);
    }
    assert.equal(await garbageOf("copy"), 0);
    // One view in each block is seen.
    assert.ok((await garbageOf("litter")) > 187 * 32);
    const { result } = await send("Runtime.evaluate", { expression: "faults", returnByValue: true });
    await page.close();
    const { quanta, ...faults } = result.value;
    assert.ok(quanta >= 4 * 375);
    assert.deepEqual(faults, { posts: 0, allocations: 0 });
});

test("an effect that throws is bypassed, and the game is told", async () => {
    const [message, peak] = await run(async () => {
        const audio = await bellcote.open();
        await audio.addEffectModule("effects.js");
        const tap = audio.bus("master").addTap();
        audio.play(kit.steady(audio), { loop: true })?.addEffect({ type: "custom", processor: "throw" });
        const { message } = await new Promise((resolve) => audio.on("error", resolve));
        await kit.hear(audio, 0.1);
        return [message, tap.levels.peak];
    });
    assert.match(message, /a slip/);
    assert.equal(peak, 0.5);
});

test("a hidden page whose timers never run still updates, by the audio clock", async () => {
    const reason = await run(async () => {
        window.requestAnimationFrame = window.setTimeout = window.setInterval = () => 0;
        Object.defineProperty(document, "hidden", { value: true });
        const audio = await bellcote.open();
        return audio.play(kit.steady(audio, 0.5, 0.5))?.ended;
    });
    assert.equal(reason, "finished");
});

test("audioLoad is the share of real time that the worklet's clock shows, and 0 offline", async () => {
    // A clock that only the effect moves: by 5 ms in every eighth block.
    site.files.set(
        "/clock.js",
        `let nowMs = 1.8e12, count = 0;
        Date.now = () => nowMs;
        registerBellcoteEffect("slow", () => { if (++count % 8 === 0) nowMs += 5; return true; });`,
    );
    const [live, offline] = await run(async () => {
        async function measure(context, wait) {
            const audio = await bellcote.open({ context });
            await audio.addEffectModule("clock.js");
            audio.play(kit.steady(audio), { loop: true })?.addEffect({ type: "custom", processor: "slow" });
            await audio.flush();
            await wait(audio);
            await audio.flush();
            return [audio.status.audioLoad, audio.status.worstBlockSeconds];
        }
        return [
            await measure(undefined, (audio) => kit.hear(audio, 3)),
            await measure(new OfflineAudioContext(2, 48000, 48000), ({ context }) => {
                const stopped = context.suspend(0.5);
                void context.startRendering();
                return stopped;
            }),
        ];
    });
    assertNear(live[0], 5 / ((8 * 128) / 48), 0.02);
    assertNear(live[1], 0.005, 1e-6);
    assert.deepEqual(offline, [0, 0]);
});

test("a closed engine keeps no memory in the page, and no context of its own", async () => {
    const kept = await run(async () => {
        const refs = new Map();
        let name;
        const { Instance } = WebAssembly;
        WebAssembly.Instance = function (module, imports) {
            const instance = new Instance(module, imports);
            refs.set(`${name} memory`, new WeakRef(instance.exports.memory));
            return instance;
        };
        async function use(context) {
            const audio = await bellcote.open({ context });
            audio.play(await audio.load("tone.wav", { stream: true }));
            await audio.playNode((await audio.divertBus("sfx")).node, { bus: "ui" });
            await audio.flush();
            if (!context) refs.set(`${name} context`, new WeakRef(audio.context));
            if (name === "suspended") await audio.setSuspended(true);
            await audio.close();
        }
        window.contexts = { borrowed: new AudioContext(), offline: new OfflineAudioContext(2, 128, 48000) };
        for (name of ["own", "suspended", "borrowed", "offline"]) await use(window.contexts[name]);
        const living = () => [...refs].flatMap(([name, ref]) => (ref.deref() ? name : []));
        for (let i = 0; i < 50 && living().length; i++) {
            await kit.sleep(100);
            await window.gc({ type: "major", execution: "async" });
        }
        return [refs.size, ...living()];
    });
    assert.deepEqual(kept, [6]);
});

test("a closed engine keeps no memory in the worklet of a borrowed context", async () => {
    site.files.set(
        "/refs.js",
        `const { Instance } = WebAssembly;
        globalThis.refs = [];
        WebAssembly.Instance = function (module, imports) {
            const instance = new Instance(module, imports);
            refs.push(new WeakRef(instance.exports.memory));
            return instance;
        };`,
    );
    const page = await browser.newPage();
    await page.goto(`${site.url}/blank.html`);
    await page.evaluate(async () => {
        const context = new AudioContext();
        await context.audioWorklet.addModule("refs.js");
        const closed = await bellcote.open({ context });
        closed.play(await closed.load("tone.wav", { stream: true }));
        await closed.playNode((await closed.divertBus("sfx")).node, { bus: "ui" });
        await closed.flush();
        await closed.close();
        await kit.hear((window.audio = await bellcote.open({ context })), 0.1);
    });
    const send = await attachToWorklet(page);
    await send("HeapProfiler.collectGarbage");
    const expression = "refs.map((ref) => !!ref.deref())";
    const { result } = await send("Runtime.evaluate", { expression, returnByValue: true });
    await page.close();
    assert.deepEqual(result.value, [false, true]);
});

test("a report has room while a packet that needs less waits for its clip to cross", async () => {
    const peak = await run(async () => {
        const audio = await bellcote.open();
        const wide = audio.bus("sfx").addTap({ windowFrames: 8192 });
        const tap = audio.bus("master").addTap({ windowFrames: 32 });
        await kit.hear(audio, 0.1);
        wide.remove();
        const clip = kit.steady(audio, 0.5, 60);
        audio.update();
        // As the pulse does, when that takes long.
        await audio.core.link.refresh();
        audio.play(clip);
        await kit.hear(audio, 0.1);
        return tap.levels.peak;
    });
    assert.equal(peak, 0.5);
});
