// Servers that fail for a while, are slow, hang or have moved their files. The tests wait out real time-outs, so
// each does its cases at once.
import assert from "node:assert/strict";
import { startRig, startServer, toneFile, wavFile } from "./rig.js";
import { test } from "./runner.js";

const [{ site, run }, other] = await Promise.all([startRig(), startServer()]);
const tone = toneFile(60);
const firstByteOf = (request) => Number(request.headers.range?.match(/\d+/)[0] ?? 0);

/** Serves a file, but `fault` answers for the requests that it returns true for. Gives the times of all. */
function serve(path, file, fault, server = site) {
    const times = [];
    server.files.set(path, file);
    server.hooks.set(
        path,
        (request, response) => (times.push(performance.now()), fault(request, response, times.length)),
    );
    return times;
}

const refuse = (response, status, headers) =>
    !!response.writeHead(status, { "Cache-Control": "no-store", ...headers }).end();

test("a stream's failures that pass change no sample, and a permanent redirect is asked for once", async () => {
    const count = (frame) => 1 + (frame % 30011);
    const file = wavFile(48000 * 6, count);
    const faults = {
        3: (response) => refuse(response, 503),
        5: (response) => refuse(response, 429),
        7: (response, first) => {
            const last = Math.min(first + 131071, file.length - 1);
            response.writeHead(206, {
                "Content-Range": `bytes ${first}-${last}/${file.length}`,
                "Content-Length": last - first + 1,
                "Cache-Control": "no-store",
            });
            return response.write(file.subarray(first, first + 10000), () => response.destroy()) || true;
        },
    };
    const times = serve("/count.wav", file, (request, response, n) =>
        faults[n]?.(response, firstByteOf(request)),
    );
    const moves = serve(
        "/old.wav",
        "",
        (_, response) => !!response.writeHead(308, { Location: "/count.wav" }).end(),
    );
    const heard = await run(async () => {
        const audio = await bellcote.open();
        const samples = await kit.record(await audio.node);
        await audio.play(await audio.load("old.wav", { stream: true }))?.ended;
        await kit.hear(audio, 0.1);
        return samples.filter(Boolean);
    });
    assert.ok(times.length > 7);
    assert.equal(moves.length, 1);
    assert.equal(heard.length, 48000 * 6);
    assert.equal(
        heard.findIndex((sample, frame) => sample * 32768 !== count(frame)),
        -1,
    );
});

test("a load waits for Retry-After, takes a slow link, and is not held up by a server that hangs", async () => {
    const short = toneFile(0.1);
    const dated = { Date: "Sun, 06 Nov 1994 08:49:37 GMT", "Retry-After": "Sun, 06 Nov 1994 08:49:38 GMT" };
    const waits = [{ "Retry-After": "1" }, dated].map((headers, i) =>
        serve(`/busy${i}.wav`, short, (_, response, n) => n === 1 && refuse(response, 503, headers)),
    );
    const closed = serve("/closed.wav", short, (_, response) =>
        refuse(response, 503, { "Retry-After": "3000" }),
    );
    const slow = serve("/slow.wav", short, (_, response) => {
        for (let i = 0; i < 12; i++)
            setTimeout(() => response.write(short.subarray(800 * i, 800 * i + 800)), 1000 * i);
        return !!setTimeout(() => response.end(short.subarray(9600)), 11500);
    });
    const stalled = serve("/stalled.wav", short, (_, __, n) => n === 1, other);
    site.files.set("/bank.json", JSON.stringify({ version: 1, clips: { hit: { file: "busy0.wav" } } }));
    const result = await run(async (origin) => {
        const audio = await bellcote.open();
        const order = [];
        const loads = [`${origin}/stalled.wav`, "slow.wav", "busy0.wav", "busy1.wav"].map((url) =>
            audio.load(url).then(() => order.push(url.split("/").at(-1))),
        );
        await audio.loadBank("bank.json");
        const meanwhile = [...order];
        const refusals = [];
        for (let i = 0; i < 2; i++)
            refusals.push((await kit.failure(() => audio.load("closed.wav"))).message);
        await Promise.all(loads);
        return { meanwhile, refusals };
    }, other.url);
    assert.ok(!result.meanwhile.includes("stalled.wav") && !result.meanwhile.includes("slow.wav"));
    assert.match(result.refusals.join(), /503.*Retry-After/);
    for (const [first, second] of waits) assert.ok(second - first >= 990, `${second - first} ms`);
    assert.deepEqual([closed.length, slow.length, stalled.length], [1, 1, 2]);
});

test("a stream outlasts slow downloads from its server, and the engine's own never starve it", async () => {
    const short = toneFile(0.1);
    const trickle = (count) => (_, response) => {
        const step = Math.ceil(short.length / count);
        for (let i = 0; i < count; i++)
            setTimeout(() => response.write(short.subarray(step * i, step * i + step)), 1000 * i);
        return !!setTimeout(() => response.end(), 1000 * count);
    };
    const expose = (_, response) => void response.setHeader("Access-Control-Expose-Headers", "Content-Range");
    for (const server of [site, other]) serve("/song.wav", tone, expose, server);
    for (let i = 0; i < 8; i++) serve(`/own${i}.wav`, short, trickle(12));
    // The page takes every connection that the engine leaves.
    const cors = (request, response) => (
        response.setHeader("Access-Control-Allow-Origin", "*"),
        trickle(26)(request, response)
    );
    for (let i = 0; i < 6; i++) serve(`/page${i}.wav`, short, cors, other);
    const result = await run(async (origin) => {
        const audio = await bellcote.open();
        const voices = [];
        for (const from of [".", origin])
            voices.push(audio.play(await audio.load(`${from}/song.wav`, { stream: true })));
        await kit.until(() => voices.every((voice) => voice.streamInfo.positionSeconds > 0));
        await Promise.all([
            ...[0, 1, 2, 3, 4, 5, 6, 7].map((i) => audio.load(`own${i}.wav`)),
            audio.load(`${origin}/page0.wav`),
            ...[1, 2, 3, 4, 5].map(async (i) => (await fetch(`${origin}/page${i}.wav`)).blob()),
        ]);
        await kit.until(() => voices[1].streamInfo.state !== "buffering");
        return voices.map(({ streamInfo }) => [streamInfo.state, streamInfo.positionSeconds > 20]);
    }, other.url);
    assert.deepEqual(result, [
        ["playing", true],
        ["playing", false],
    ]);
});

test("music comes back after an outage, and says why when it is given up, by every route", async () => {
    const isLate = (request) => firstByteOf(request) > 300_000;
    let outageEnd;
    serve("/back.wav", tone, (request, response) => {
        if (!isLate(request)) return false;
        if (performance.now() < (outageEnd ??= performance.now() + 3000)) return refuse(response, 503);
        // A distant server, which a track that keeps time outruns.
        const first = firstByteOf(request);
        const range = {
            "Content-Range": `bytes ${first}-${first + 131071}/${tone.length}`,
            "Cache-Control": "no-store",
        };
        return !!setTimeout(
            () => response.writeHead(206, range).end(tone.subarray(first, first + 131072)),
            250,
        );
    });
    const failed = serve(
        "/failed.wav",
        tone,
        (request, response) => isLate(request) && refuse(response, 503),
    );
    serve("/hung.wav", tone, isLate);
    serve("/late.wav", tone, (_, response, n) => n <= 3 && refuse(response, 503));
    // The element gets two seconds, and then nothing until it asks again.
    const startOnly = (response) => {
        response.writeHead(200, {
            "Content-Length": tone.length,
            "Accept-Ranges": "bytes",
            "Cache-Control": "no-store",
            "Access-Control-Allow-Origin": "*",
        });
        return response.write(tone.subarray(0, 400_000)) || true;
    };
    serve("/stall.wav", tone, (_, response, n) => n === 1 && startOnly(response), other);
    serve("/dead.wav", tone, (_, response, n) => n > 1 || startOnly(response), other);
    const result = await run(async (origin) => {
        const audio = await bellcote.open();
        const failures = {};
        audio.on("music_failed", ({ name, error }) => (failures[name] = error?.message));
        const channels = {};
        const taps = {};
        for (const name of ["back", "failed", "hung", "late", "stall", "dead"]) {
            const bus = audio.buses.create(name);
            taps[name] = bus.addTap();
            channels[name] = audio.music.channel(name);
            if (["back", "failed", "hung"].includes(name)) {
                audio.music.declareTrack(name, { source: `${name}.wav`, beatsPerMinute: 120 });
                channels[name].play(name, { bus });
            } else
                channels[name].play(`${name === "late" ? "." : origin}/${name}.wav`, { bus, route: "graph" });
        }
        await kit.until(() => Object.keys(failures).length >= 3);
        for (const name of ["back", "late", "stall"]) await kit.until(() => taps[name].levels.peak > 0.4);
        const states = Object.values(channels).map(({ info }) => [info.state, info.error?.code ?? null]);
        return { failures, states, position: channels.stall.info.positionSeconds };
    }, other.url);
    const [playing, stopped] = [
        ["playing", null],
        ["stopped", "network"],
    ];
    assert.deepEqual(result.states, [playing, stopped, stopped, playing, playing, stopped]);
    assert.match(result.failures.failed, /HTTP 503/);
    assert.match(result.failures.hung, /timed out/);
    assert.match(result.failures.dead, /timed out/);
    assert.ok(result.position > 4, `${result.position}`);
    // Pauses of 0.1 s, doubling to 2 s, fit 15 tries into 20 s. The rest are the requests before the failure.
    assert.ok(failed.length <= 20, `${failed.length}`);
});
