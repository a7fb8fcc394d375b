// The context, its lock and its closing.
import assert from "node:assert/strict";
import { assertNear, startRig, toneFile } from "./rig.js";
import { test } from "./runner.js";

const { site, browser, run } = await startRig("--autoplay-policy=document-user-activation-required");
site.files.set("/tone.wav", toneFile(1));

/** Evaluating counts as a gesture, so this page runs by itself and speaks through the console. */
async function visit(script) {
    site.files.set(
        "/game.html",
        `<script type="module">import * as bellcote from "/web/dist/bellcote.js";
        import * as kit from "/web/tests/kit.js"; await (${script})();</script>`,
    );
    const page = await browser.newPage();
    const said = [];
    page.on("console", (message) => message.type() === "log" && said.push(JSON.parse(message.text())));
    page.on("pageerror", (error) => said.push(error.message));
    await page.goto(`${site.url}/game.html`);
    const next = async () => {
        while (!said.length) await new Promise((resolve) => setTimeout(resolve, 10));
        return said.shift();
    };
    return { page, next };
}

test("before a click one-shots are dropped and loops wait, and the click's own sound is heard", async () => {
    const { page, next } = await visit(async () => {
        const audio = await bellcote.open();
        const clip = kit.steady(audio, 0.25);
        const tap = audio.bus("master").addTap();
        const early = audio.play(clip);
        const drop = audio.lastDrop;
        const loop = audio.play(clip, { loop: true, gain: 0.5 });
        let unlockCount = 0;
        audio.on("unlocked", () => unlockCount++);
        const clicked = new Promise((resolve) => (onclick = () => resolve(audio.play(clip)?.ended)));
        await kit.sleep(300);
        console.log(JSON.stringify([early, drop, loop?.info?.state, audio.ready, audio.context.state]));
        console.log(JSON.stringify([await clicked, tap.levels.maxPeak, audio.ready, unlockCount]));
    });
    assert.deepEqual(await next(), [null, "locked", "waiting", false, "suspended"]);
    await page.mouse.click(10, 10);
    assert.deepEqual(await next(), ["finished", 0.375, true, 1]);
    await page.close();
});

test("before a click a one-shot tree is dropped, and one that loops waits to play its intro", async () => {
    const { page, next } = await visit(async () => {
        const audio = await bellcote.open();
        const [intro, body] = [kit.steady(audio, 0.5, 0.1), kit.steady(audio, 0.25)];
        const tap = audio.bus("master").addTap();
        audio.cues.declare("shot", { sound: { layers: [{ clip: intro }, { clip: body }] } });
        audio.cues.declare("fan", { sound: { sequence: [{ clip: intro }, { clip: body, loop: true }] } });
        const early = [audio.play("shot"), audio.lastDrop];
        const fan = audio.play("fan");
        await kit.sleep(300);
        console.log(JSON.stringify([...early, fan?.info?.state]));
        await audio.unlock();
        await kit.hear(audio, 0.3);
        fan?.release();
        console.log(JSON.stringify([await fan?.ended, tap.levels.maxPeak]));
    });
    assert.deepEqual(await next(), [null, "locked", "waiting"]);
    await page.mouse.click(10, 10);
    assert.deepEqual(await next(), ["finished", 0.5]);
    await page.close();
});

test("after an interruption and a refused resume, a key brings loops back and no one-shot bursts out", async () => {
    const { page, next } = await visit(async () => {
        const audio = await bellcote.open();
        const loop = audio.play(kit.steady(audio, 0.125), { loop: true });
        const shot = kit.steady(audio, 0.5);
        console.log("1");
        await audio.unlock();
        const tap = audio.bus("master").addTap();
        const context = audio.context;
        await kit.hear(audio, 0.1);
        // Chromium cannot be interrupted on request, so a suspended context says that it has been.
        Object.defineProperty(context, "state", { get: () => "interrupted", configurable: true });
        context.resume = () => kit.sleep(50).then(() => Promise.reject(new Error("refused")));
        await context.suspend();
        await kit.until(() => !audio.ready);
        const clicked = new Promise((resolve) =>
            addEventListener("click", () => resolve(audio.play(shot)), { once: true }),
        );
        console.log("2");
        await clicked;
        // Timers fire in order, so each of these sleeps outlasts the refusal before it.
        await kit.sleep(300);
        audio.play(shot);
        await kit.sleep(300);
        for (const name of ["state", "resume"]) Reflect.deleteProperty(context, name);
        console.log(JSON.stringify(audio.ready));
        await kit.until(() => audio.ready);
        await kit.hear(audio, 0.3);
        console.log(JSON.stringify([loop?.isAlive, tap.levels.peak, tap.levels.maxPeak]));
    });
    for (const step of [1, 2]) {
        assert.equal(await next(), step);
        await page.mouse.click(10, 10);
    }
    assert.equal(await next(), false);
    await page.keyboard.press("a");
    assert.deepEqual(await next(), [true, 0.125, 0.125]);
    await page.close();
});

test("music in a media element waits for the click, and closing frees the element", async () => {
    const { page, next } = await visit(async () => {
        const audio = await bellcote.open();
        const tap = audio.bus("master").addTap();
        audio.music.play("/tests/data/audio-files/gapless/loop.ogg", { route: "graph" });
        const { media } = audio.music;
        await kit.sleep(300);
        console.log(JSON.stringify([audio.music.info.state, media?.element.paused]));
        await kit.until(() => tap.levels.peak > 0.05);
        await audio.close();
        console.log(JSON.stringify([media?.isAlive, media?.element.src]));
    });
    assert.deepEqual(await next(), ["waiting", true]);
    await page.mouse.click(10, 10);
    assert.deepEqual(await next(), [false, ""]);
    await page.close();
});

test("each of the four gestures unlocks the engine by itself, and no other event does", async () => {
    const states = await run(async () => {
        const states = [];
        for (const type of ["pointermove", "pointerdown", "touchend", "keydown", "click"]) {
            const audio = await bellcote.open();
            document.body.dispatchEvent(new Event(type));
            if (audio.status.deviceState !== "closed") await kit.until(() => audio.ready);
            states.push(audio.status.deviceState);
            await audio.close();
        }
        return states;
    });
    assert.deepEqual(states, ["closed", "running", "running", "running", "running"]);
});

test("an import fetches nothing, an open all that the first sound needs, and a failed one leaves no context", async () => {
    site.requests.length = 0;
    const result = await run(async () => {
        const fetched = performance
            .getEntriesByType("resource")
            .filter(({ name }) => /wasm|worklet/.test(name));
        await (await bellcote.open()).close();
        const contexts = [];
        window.AudioContext = new Proxy(AudioContext, {
            construct: (target, values) => (contexts[contexts.length] = new target(...values)),
        });
        await kit.failure(() => bellcote.open({ channelCount: 99 }));
        return [fetched.length, contexts.map(({ state }) => state)];
    });
    assert.deepEqual(result, [0, ["closed"]]);
    const fetched = site.requests.map(({ path }) => path.match(/\/dist\/(worklet.js|silent|.*\.wasm)/)?.[1]);
    assert.deepEqual([...new Set(fetched.filter(Boolean))].sort(), [
        "bellcote-unpacker.wasm",
        "bellcote.wasm",
        "worklet.js",
    ]);
});

test("before a click, opening and playing draw no word on the console", async () => {
    site.files.set(
        "/quiet.html",
        `<link rel="icon" href="data:,"><script type="module">import { open } from "/web/dist/bellcote.js";
        const audio = await open();
        audio.play(await audio.load("tone.wav"), { loop: true });
        await audio.flush();
        console.log(audio.status.deviceState);</script>`,
    );
    const page = await browser.newPage();
    const first = page.waitForEvent("console", (message) => message.type() !== "debug");
    await page.goto(`${site.url}/quiet.html`);
    assert.equal((await first).text(), "closed");
    await page.close();
});

test("closing closes its own context once, also from a handler, and settles what waited", async () => {
    site.hooks.set("/never.wav", () => true);
    const result = await run(async () => {
        const session = { type: "auto" };
        Object.defineProperty(navigator, "audioSession", { value: session });
        const audio = await bellcote.open();
        const voice = audio.play(kit.steady(audio), { loop: true });
        await audio.unlock();
        const context = audio.context;
        let closeCount = 0;
        context.close = () => (closeCount++, AudioContext.prototype.close.call(context));
        const waits = [voice?.ended, kit.failure(() => audio.load("never.wav")).then(({ code }) => code)];
        audio.on("update", () => void audio.close());
        await kit.until(() => audio.isClosed);
        await Promise.all([audio.close(), audio.close()]);
        return [
            session.type,
            closeCount,
            context.state,
            ...(await Promise.all(waits)),
            (await kit.failure(() => audio.status)).code,
        ];
    });
    assert.deepEqual(result, ["ambient", 1, "closed", "stopped", "state", "state"]);
});

test("a borrowed context sets the rate, is never closed, and its closing is noticed", async () => {
    const result = await run(async () => {
        const context = new AudioContext({ sampleRate: 44100 });
        const [first, second] = await Promise.all([bellcote.open({ context }), bellcote.open({ context })]);
        const { sampleRate } = first.status;
        await first.unlock();
        await first.close();
        await kit.hear(second, 0.1);
        const { state } = context;
        await context.close();
        await kit.until(() => second.isClosed);
        return [sampleRate, state, (await kit.failure(() => bellcote.open({ context }))).code];
    });
    assert.deepEqual(result, [44100, "running", "state"]);
});

test("a suspended engine holds its clock and its lock through a gesture, and then goes on", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const clip = kit.steady(audio);
        const tap = audio.bus("master").addTap();
        audio.play(clip, { loop: true, gain: 0.5 });
        await kit.hear(audio, 0.1);
        await audio.setSuspended(true);
        const { currentTime } = audio.context;
        document.body.dispatchEvent(new Event("click"));
        await kit.sleep(200);
        const held = [audio.context.currentTime - currentTime, audio.ready, audio.play(clip), audio.lastDrop];
        await audio.setSuspended(false);
        await kit.until(() => audio.ready);
        await kit.hear(audio, 0.2);
        return [...held, audio.ready, tap.levels.peak, tap.levels.maxPeak];
    });
    assert.deepEqual(result, [0, false, null, "locked", true, 0.25, 0.25]);
});

test("music pauses while the page is hidden, if that is asked for", async () => {
    const states = await run(async () => {
        const engines = [await bellcote.open({ pauseInBackground: true }), await bellcote.open()];
        return [true, false].flatMap((hidden) => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
            return engines.map(({ music }) => music.isPaused);
        });
    });
    assert.deepEqual(states, [true, false, false, false]);
});

test("on a touch device music pauses in the background by default", async () => {
    const page = await browser.newPage({ hasTouch: true, isMobile: true });
    await page.goto(`${site.url}/blank.html`);
    const isPaused = await page.evaluate(async () => {
        const { music } = await bellcote.open();
        Object.defineProperty(document, "hidden", { value: true });
        document.dispatchEvent(new Event("visibilitychange"));
        return music.isPaused;
    });
    await page.close();
    assert.equal(isPaused, true);
});

test("with no animation frames, as in a hidden tab, it still updates", async () => {
    const reason = await run(async () => {
        window.requestAnimationFrame = () => 0;
        const audio = await bellcote.open();
        return audio.play(kit.steady(audio, 0.5, 0.25))?.ended;
    });
    assert.equal(reason, "finished");
});

test("deviceState follows a suspension, an interruption and a resume, and a refusal says why", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const [events, errors] = [[], []];
        audio.on("device_changed", ({ error }) =>
            events.push([audio.status.deviceState, error?.code ?? null]),
        );
        audio.on("error", ({ message }) => errors.push(message));
        await audio.unlock();
        await audio.setSuspended(true);
        await audio.setSuspended(false);
        await audio.unlock();
        const { context } = audio;
        await context.suspend();
        await kit.until(() => !audio.ready);
        context.resume = () => Promise.reject(new Error("a call is in progress"));
        const thrown = await kit.failure(() => audio.setSuspended(false));
        const told = [thrown.message, audio.deviceError?.message, audio.status.lastError?.message, ...errors];
        Reflect.deleteProperty(context, "resume");
        await context.resume();
        await kit.until(() => audio.ready);
        return { events, told, error: audio.deviceError };
    });
    const [runs, rests] = [
        ["running", null],
        ["suspended", null],
    ];
    assert.deepEqual(result, {
        events: [runs, rests, runs, rests, ["suspended", "device"], runs],
        told: Array(4).fill("the AudioContext would not resume: a call is in progress"),
        error: null,
    });
});

test("in the background loops stand still and one-shots are dropped, and the game's own pauses are kept", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ pauseInBackground: true });
        const setHidden = (value) => {
            Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
            return kit.hear(audio, 0.2);
        };
        const master = audio.bus("master");
        const output = await kit.record(await audio.node);
        const clip = kit.steady(audio, 0.25, 60);
        const loop = audio.play(clip, { loop: true });
        await kit.until(() => output.at(-1) === 0.25);
        await setHidden(true);
        const { positionSeconds } = loop.info;
        master.setPaused(false, 0);
        await kit.hear(audio, 0.2);
        const hidden = [
            output.at(-1),
            loop.info.positionSeconds - positionSeconds,
            audio.play(clip),
            master.info.paused,
        ];
        await setHidden(false);
        await kit.until(() => output.at(-1) === 0.25);
        await setHidden(true);
        master.setPaused(true);
        audio.music.pauseAll();
        await setHidden(false);
        return [...hidden, output.at(-1), master.info.paused, audio.music.isPaused];
    });
    assert.deepEqual(result, [0, 0, null, false, 0, true, true]);
});

test("an engine in a Worker has synchronous handles and events, and sounds through the page", async () => {
    const game = async () => {
        const port = await new Promise((resolve) => (onmessage = ({ data }) => resolve(data)));
        const audio = await bellcote.open({ port });
        const flac = await audio.load("/tests/data/audio-files/flac/loop_tags.flac");
        audio.cues.declare("tone", { takes: [await audio.load("/tone.wav", { stream: true })] });
        await audio.unlock();
        const tap = audio.bus("master").addTap();
        let isHeard = false;
        audio.on("cue_played", () => (isHeard = true));
        const voice = audio.play("tone");
        postMessage([isHeard, flac.info.frameCount, await voice?.ended, tap.levels.maxPeak]);
    };
    site.files.set("/game.js", `import * as bellcote from "/web/dist/bellcote.js"; await (${game})();`);
    const [isHeard, frameCount, reason, peak] = await run(async () => {
        const { port } = bellcote.serve();
        const worker = new Worker("game.js", { type: "module" });
        worker.postMessage(port, [port]);
        return new Promise((resolve, reject) =>
            Object.assign(worker, {
                onmessage: ({ data }) => resolve(data),
                onerror: reject,
            }),
        );
    });
    assert.deepEqual([isHeard, frameCount, reason], [true, 22057, "finished"]);
    assertNear(peak, 0.5, 1e-4);
});

test("a flush makes a second trip to the worklet only for what its own update sends", async () => {
    const result = await run(async () => {
        const trips = kit.countMessages("turn");
        const context = new OfflineAudioContext(2, 4800, 48000);
        const audio = await bellcote.open({ context, autoUpdate: false });
        const tripsOfFlush = async () => {
            trips.count = 0;
            await audio.flush();
            return trips.count;
        };
        audio.play(kit.steady(audio, 0.5, 1), { loop: true });
        const counts = [await tripsOfFlush(), await tripsOfFlush()];
        return { trips: counts, last: (await context.startRendering()).getChannelData(0).at(-1) };
    });
    assert.deepEqual(result, { trips: [2, 1], last: 0.5 });
});
