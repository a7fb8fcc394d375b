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

test("the engine's slow loads never starve a stream, and a request outlasts the browser's queue", async () => {
    const short = toneFile(0.1);
    const enders = [];
    let isReleased = false;
    const trickle = (_, response) => {
        if (isReleased) return false;
        let sent = 0;
        response.writeHead(200, { "Access-Control-Allow-Origin": "*", "Content-Type": "audio/wav" });
        const timer = setInterval(() => response.write(short.subarray(sent, ++sent)), 100);
        return enders.push(() => (clearInterval(timer), response.end(short.subarray(sent))));
    };
    site.hooks.set("/release", () => void ((isReleased = true), enders.forEach((end) => end())));
    for (const server of [site, other]) server.files.set("/song.wav", tone);
    for (let i = 0; i < 8; i++) serve(`/own${i}.wav`, short, trickle);
    for (let i = 0; i < 6; i++) serve(`/page${i}.wav`, short, trickle, other);
    const result = await run(async (origin) => {
        const audio = await bellcote.open({ http: { timeoutSeconds: 1 } });
        const voice = audio.play(await audio.load("song.wav", { stream: true }));
        // The page takes every connection that the engine leaves to the other server.
        const loads = [
            ...[0, 1, 2, 3, 4, 5, 6, 7].map((i) => audio.load(`own${i}.wav`)),
            audio.load(`${origin}/page0.wav`),
        ];
        await kit.sleep(200);
        const taken = await Promise.all([1, 2, 3, 4, 5].map((i) => fetch(`${origin}/page${i}.wav`)));
        const queued = audio.clips.request(`${origin}/song.wav`, { stream: true });
        // It is longer than a load's patience, and than what the stream has read ahead.
        const endSeconds = voice.streamInfo.positionSeconds + 7;
        await kit.until(() => voice.streamInfo.positionSeconds > endSeconds);
        const { state } = queued.info;
        await fetch("release");
        await Promise.all([...loads, ...taken.map((response) => response.blob()), queued.loaded]);
        return [state, queued.info.state];
    }, other.url);
    assert.deepEqual(result, ["loading", "ready"]);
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
