// The engine in a game's module, through project/probe.c.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertNear, ROOT, tempFolder, toneFile, wavFile } from "../../web/tests/rig.js";
import { test } from "../../web/tests/runner.js";
import { BUILD, startRig } from "./rig.js";

const voice = join(tempFolder(), "voice.wav");
writeFileSync(voice, toneFile(10));
const { site, visit } = await startRig(
    [join(BUILD, "project"), ROOT],
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
    `--use-file-for-fake-audio-capture=${voice}`,
);

// Noise, so that a frame out of place shows.
const noiseAt = (frame) => (Math.imul(frame ^ (frame >>> 7), 0x9e3779b1) >> 18) | 1;
site.files.set("/noise.wav", wavFile(8 * 48000, noiseAt));
site.files.set("/blip.wav", wavFile(4800, noiseAt));
site.files.set(
    "/probe.html",
    `<!doctype html><link rel="icon" href="data:,"><script src="probe.js"></script>`,
);

/** Gives what `work` returns in a page that has been clicked. It may use the probe of `kit.open`. */
async function inPage(work, argument) {
    let result;
    await visit("/probe.html", async (run, page) => {
        await page.mouse.click(10, 10);
        result = await run(work, argument);
    });
    return result;
}

test("offline and in a callback, the scene gives the golden hash", async () => {
    const golden = readFileSync(join(ROOT, "tests/wasm/golden.txt"), "utf8").trim();
    const hashes = await inPage(async () => {
        const { module, call } = await kit.open(kit.OFFLINE);
        return [kit.OFFLINE, kit.CALLBACK].map((output) =>
            module.UTF8ToString(call("probe_hash_scene", output)),
        );
    });
    assert.deepEqual(hashes, [golden, golden]);
});

test("every codec gives its file's tones, and the same bits in the background", async () => {
    const { files } = JSON.parse(readFileSync(join(ROOT, "tests/data/audio-files/manifest.json"), "utf8"));
    const chosen = files.filter(
        ({ file, expect, tone_hz }) =>
            /^(vorbis|opus|flac|aiff)\//.test(file) && expect === "decodes" && tone_hz,
    );
    assert.ok(chosen.length > 50);
    const results = await inPage(async (chosen) => {
        const probe = await kit.open(kit.OFFLINE);
        const results = [];
        for (const { file, rate, channels, tone_hz, tone_window } of chosen) {
            const url = `/tests/data/audio-files/${file}`;
            const now = probe.read(probe.load(await probe.copy(url, `/now${results.length}`)));
            const clip = probe.load(await probe.copy(url, `/later${results.length}`), { inBackground: true });
            for (probe.events.length = 0; !probe.events.length;) probe.c("bell_update", 0.016);
            const later = probe.read(clip);
            const first = now.filter((_, i) => i % channels === 0).slice(...tone_window);
            const isSame = now.length === later.length && now.every((sample, i) => sample === later[i]);
            results.push([kit.tone(first, (tone_hz[0] * kit.RATE) / rate), isSame]);
        }
        return results;
    }, chosen);
    chosen.forEach(({ file, tone_level, level_tolerance_db }, i) => {
        const [level, isSame] = results[i];
        assert.ok(isSame && Math.abs(20 * Math.log10(level / tone_level[0])) <= level_tolerance_db, file);
    });
});

test("a long file and a bank load a slice in each update", async () => {
    const sounds = readdirSync(join(ROOT, "examples/game/sounds"));
    const { steps, events } = await inPage(async (sounds) => {
        const probe = await kit.open(kit.OFFLINE);
        probe.module.FS.mkdir("/sounds");
        for (const name of sounds) await probe.copy(`/examples/game/sounds/${name}`, `/sounds/${name}`);
        const clip = probe.load(await probe.copy("/tests/data/long-audio/music.opus"), {
            inBackground: true,
        });
        const steps = new Set();
        for (; !probe.events.length; steps.add(probe.c("probe_progress", clip)))
            probe.c("bell_update", 0.016);
        probe.c("probe_load_bank", await probe.copy("/examples/game/game.json"));
        for (let i = 0; i < 10_000 && !probe.events.includes("bank /game.json"); i++)
            probe.c("bell_update", 0.016);
        return { steps: steps.size, events: probe.events };
    }, sounds);
    assert.ok(steps > 3, `it took ${steps} steps`);
    assert.deepEqual([events[0], events.at(-1)], ["loaded /music.opus", "bank /game.json"]);
});

test("the lock drops a one-shot, and a sound that answers the gesture is heard whole", () =>
    visit("/probe.html", async (run, page) => {
        const locked = await run(async () => {
            const probe = (window.probe = await kit.open());
            const blip = probe.load(await probe.copy("/blip.wav"));
            probe.c("probe_play", blip, false);
            addEventListener("keydown", () => probe.c("probe_play", blip, false));
            await kit.sleep(300);
            const { device, isLocked, frame, playingCount } = probe.status();
            return [
                device,
                isLocked,
                frame,
                playingCount,
                probe.events.splice(0).filter((one) => !/^ended/.test(one)),
            ];
        });
        assert.deepEqual(locked, ["opening", 1, 0, 0, []]);
        await page.keyboard.press("a");
        const { events, sound, status } = await run(async () => {
            await window.probe.until("ended");
            await kit.hear(0.1);
            const sound = window.heard.filter(Boolean).map((sample) => sample * 32768);
            return { events: window.probe.events, sound, status: window.probe.status() };
        });
        assert.deepEqual(events.slice(0, 2), ["unlocked", "device default"]);
        assert.deepEqual(
            sound,
            Array.from({ length: 4800 }, (_, frame) => noiseAt(frame)),
        );
        assert.deepEqual([status.device, status.isLocked, status.latency > 0], ["running", 0, true]);
    }));

test("a stream is exact through a stall, with no updates, round its loop and after a seek", async () => {
    const { played, sought, lateLead, status } = await inPage(async () => {
        const probe = await kit.open();
        const file = await kit.decode("/noise.wav");
        const samples = probe.read(probe.load(await probe.copy("/noise.wav", "/whole.wav")));
        const voice = probe.c(
            "probe_play",
            probe.load(await probe.copy("/noise.wav"), { streams: true }),
            true,
        );
        await kit.until(() => window.heard.some(Boolean));
        await kit.hear(1.5);
        kit.stall(2);
        probe.c("bell_update", 2);
        const lateLead = probe.status().leadFrames;
        probe.updates = false; // As in a hidden tab.
        await kit.until(() => window.heard.length > window.heard.findIndex(Boolean) + file.length + kit.RATE);
        const played = kit.compare(window.heard.slice(window.heard.findIndex(Boolean) + 480), samples);
        probe.updates = true;
        await kit.hear(0.2);
        probe.c("bell_voice_seek", voice, 5, 0);
        const from = (await kit.hear(1.5)) + 1.25 * kit.RATE;
        return {
            played,
            sought: kit.compare(window.heard.slice(from, from + 9600), samples),
            lateLead,
            status: probe.status(),
        };
    });
    assert.deepEqual([played.worst, sought.worst, status.underrunCount], [0, 0, 0]);
    assert.ok(sought.offset > 5 * 48000, `the seek reached frame ${sought.offset}`);
    assert.ok(lateLead > 1.9 * 48000, "the lead makes up for a report that the stall has left old");
});

test("a stream whose file goes fails once, and a seek revives it", async () => {
    const { events, revived } = await inPage(async () => {
        const probe = await kit.open();
        const samples = probe.read(probe.load(await probe.copy("/noise.wav", "/whole.wav")));
        const voice = probe.c(
            "probe_play",
            probe.load(await probe.copy("/noise.wav"), { streams: true }),
            true,
        );
        await kit.until(() => window.heard.filter(Boolean).length > kit.RATE / 2); // Past its head.
        probe.module.FS.truncate("/noise.wav", 100);
        await probe.until("stream_failed");
        await probe.copy("/noise.wav");
        probe.c("bell_voice_seek", voice, 6, 0);
        const end = samples.slice(6 * kit.RATE);
        await kit.until(() => kit.compare(window.heard.slice(-4800), end).worst === 0);
        return {
            events: probe.events.filter((one) => /^stream/.test(one)),
            revived: probe.status().playingCount,
        };
    });
    assert.deepEqual([events.length, revived], [1, 1]);
    assert.match(events[0], /noise.wav: the file has become shorter/);
});

test("a clip that grows both memories arrives whole while a loop plays on, and is freed", async () => {
    site.files.set("/large.wav", wavFile(300 * 48000, noiseAt));
    const { loop, large, peak, memory } = await inPage(async () => {
        const probe = await kit.open();
        const blip = probe.load(await probe.copy("/blip.wav"));
        const tap = probe.c("probe_add_tap");
        const looping = probe.c("probe_play", blip, true);
        await kit.until(() => window.heard.some(Boolean));
        const from = await kit.hear(0.1);
        const memory = [probe.status().memoryBytes];
        const clip = probe.load(await probe.copy("/large.wav"));
        await kit.hear(1);
        const loop = kit.compare(window.heard.slice(from + 4800), probe.read(blip));
        const peak = [probe.c("probe_peak", tap), kit.peak(probe.read(blip))];
        probe.c("bell_voice_stop", looping, 0);
        const voice = probe.c("probe_play", clip, false);
        probe.c("bell_voice_seek", voice, 290, 0);
        await kit.hear(1);
        const large = kit.compare(window.heard.slice(-4800), probe.read(clip).slice(290 * kit.RATE));
        probe.c("bell_voice_stop", voice, 0);
        probe.c("bell_clip_release", clip);
        await kit.until(() => probe.status().memoryBytes < memory[0] + 1e6);
        return { loop, large, peak, memory };
    });
    assert.deepEqual([loop.worst, large.worst], [0, 0]);
    assertNear(peak[0], peak[1], 0.01);
    assert.ok(memory[0] < 10e6);
});

test("pushed samples are heard in order, round their ring and to their end", async () => {
    const sound = await inPage(async () => {
        const probe = await kit.open();
        const samples = probe.read(probe.load(await probe.copy("/noise.wav"))).slice(0, 160_000);
        const clip = probe.c("probe_open_pushed");
        let done = 0;
        const pushAll = () => {
            for (; done < samples.length; done += 1000) {
                probe.module.samples = samples.slice(done, done + 1000);
                if (probe.c("probe_push", clip, 1000)) return false;
            }
            return true;
        };
        pushAll();
        probe.c("probe_play", clip, false);
        await kit.until(pushAll);
        probe.c("bell_push_end", clip);
        await probe.until("ended");
        await kit.hear(0.1);
        const heard = window.heard.filter(Boolean);
        return { length: heard.length, ...kit.compare(heard.slice(480), samples) };
    });
    assert.deepEqual(sound, { length: 160_000, offset: 480, worst: 0 });
});

test("suspending stops the clock, resuming goes on from there, and closing closes the context", async () => {
    const result = await inPage(async () => {
        const probe = await kit.open();
        probe.c("probe_play", probe.load(await probe.copy("/noise.wav")), true);
        await kit.until(() => window.heard.some(Boolean));
        probe.c("bell_set_suspended", true);
        await kit.until(() => window.speakers.state === "suspended");
        await kit.sleep(200);
        const { device, isLocked, frame } = probe.status();
        await kit.sleep(200);
        const moved = probe.status().frame - frame;
        probe.c("bell_set_suspended", false);
        await kit.hear(0.3);
        await kit.until(() => probe.status().device === "running");
        const resumed = [probe.status().isLocked, kit.peak(window.heard.slice(-128)) > 0.1];
        const outputs = probe.text("probe_list_outputs").trim().split("\n");
        probe.c("bell_set_device", outputs.at(-1));
        await probe.until(`device ${outputs.at(-1)}`);
        const hasMoved = outputs.length > 1 && window.speakers.sinkId === outputs.at(-1);
        probe.updates = false;
        probe.c("bell_close");
        await kit.until(() => window.speakers.state === "closed");
        return [device, isLocked, moved, ...resumed, hasMoved, probe.events.slice(0, 4)];
    });
    const events = ["device default", "device", "unlocked", "device default"];
    assert.deepEqual(result, ["suspended", 1, 0, 0, true, true, events]);
});

test("a game that resumes while the browser is still suspending needs no gesture", async () => {
    const [device, isLocked] = await inPage(async () => {
        const probe = await kit.open();
        probe.c("probe_play", probe.load(await probe.copy("/blip.wav")), true);
        await kit.until(() => window.heard.some(Boolean));
        await new Promise((resolve) => {
            window.speakers.suspend = function () {
                const suspended = kit.sleep(0).then(() => AudioContext.prototype.suspend.call(this));
                probe.c("bell_set_suspended", false);
                resolve(suspended);
                return suspended;
            };
            probe.c("bell_set_suspended", true);
        });
        await kit.hear(0.3);
        await kit.until(() => probe.status().device === "running");
        return [probe.status().device, probe.status().isLocked];
    });
    assert.deepEqual([device, isLocked], ["running", 0]);
});

test("with no worklet the device is missing, says why, and voices end on game time", async () => {
    const work = async (breakIt) => {
        (0, eval)(breakIt);
        const probe = await kit.open();
        probe.c("probe_play", probe.load(await probe.copy("/blip.wav"), { streams: true }), false);
        await probe.until("ended");
        return `${probe.status().device}, ${probe.events[0]}`;
    };
    assert.match(await inPage(work, "delete window.AudioWorkletNode"), /^missing, device .* over HTTPS/);
    const refuse = "AudioWorklet.prototype.addModule = () => Promise.reject(new Error('refused'))";
    assert.match(await inPage(work, refuse), /^missing, device the AudioWorklet did not load.*refused/);
});

test("a web view that has no media devices plays, and says why it has no microphone", async () => {
    const [outputs, microphone, error] = await inPage(async () => {
        delete Navigator.prototype.mediaDevices;
        const probe = await kit.open();
        probe.c("probe_play", probe.load(await probe.copy("/blip.wav")), true);
        await kit.until(() => window.heard.some(Boolean));
        return [
            probe.text("probe_list_outputs"),
            Number(probe.c("probe_open_microphone")),
            probe.text("probe_error"),
        ];
    });
    assert.deepEqual([outputs, microphone], ["default\n", 0]);
    assert.match(error, /gives a page no microphone/);
});

test("the game's own file system and decoder feed a stream", async () => {
    const { worst } = await inPage(async () => {
        const probe = await kit.open(kit.DEVICE, true);
        probe.c("probe_play", probe.load("any", { streams: true }), true);
        await kit.until(() => window.heard.some(Boolean));
        await kit.hear(1.2);
        const file = Array.from({ length: kit.RATE }, (_, frame) => (frame % 256) / 512);
        return kit.compare(window.heard.slice(window.heard.findIndex(Boolean) + 480).slice(0, 40_000), file);
    });
    assert.equal(worst, 0);
});

test("URLs load at once, in the background, as streams and as packs, and their failures have causes", async () => {
    let refusedCount = 0;
    site.files.set("/busy.wav", (response) =>
        ++refusedCount < 3 ? response.writeHead(503).end() : response.end(site.files.get("/blip.wav")),
    );
    const result = await inPage(async (url) => {
        const probe = await kit.open();
        probe.c("bell_enable_http", 0);
        const file = probe.read(probe.load(await probe.copy("/noise.wav")));
        const differs = (samples) => !samples.length || samples.some((sample, i) => sample !== file[i]);
        const now = probe.read(probe.load(`${url}/noise.wav`));
        const later = probe.load(`${url}/busy.wav`, { inBackground: true });
        probe.load(`${url}/absent.wav`, { inBackground: true });
        await Promise.all([probe.until("loaded"), probe.until("failed")]);
        const pack = probe.c("probe_load_first_asset", `${url}/tests/data/pack-version-2`);
        probe.c("bell_music_play", 0, `${url}/noise.wav?music`, 0);
        await kit.until(() => window.heard.some(Boolean));
        await kit.hear(2.5);
        const music = kit.compare(window.heard.slice(-9600), file).worst;
        const failure = probe.events.find((one) => /^failed/.test(one)).replace(url, "");
        return [differs(now), differs(probe.read(later)), pack > 0, music, failure];
    }, site.url);
    assert.deepEqual(result, [false, false, true, 0, "failed /absent.wav: the server answered 404"]);
    assert.equal(site.requests.filter((path) => path === "/busy.wav").length, 3);
});

test("a streamed URL is downloaded once for as long as its clip lasts, and is then let go", async () => {
    site.files.set("/theme.wav", site.files.get("/noise.wav"));
    const fetchCount = () => site.requests.filter((path) => path === "/theme.wav").length;
    const errors = await inPage(async (url) => {
        // A minute passes in 20 ms.
        const { setTimeout } = window;
        window.setTimeout = (call, ms) => setTimeout(call, ms >= 60_000 ? 20 : ms);
        const rest = () => new Promise((resolve) => setTimeout(resolve, 300));
        const probe = await kit.open();
        probe.c("bell_enable_http", 0);
        const clip = probe.load(`${url}/theme.wav`, { streams: true });
        await rest();
        const voice = probe.c("probe_play", clip, false);
        await kit.until(() => window.heard.some(Boolean));
        await kit.hear(1);
        const results = [probe.c("bell_voice_stop", voice, 0), probe.c("bell_clip_release", clip)];
        await probe.until("ended");
        await rest();
        await rest();
        probe.load(`${url}/theme.wav`, { streams: true });
        return results;
    }, site.url);
    assert.deepEqual(errors, [0, 0]);
    assert.equal(fetchCount(), 2);
});

test("a pack from a URL keeps its names, with or without a byte order mark", async () => {
    const file = readFileSync(join(ROOT, "tests/data/pack-version-2/bellcote-pack.json"), "utf8");
    const index = file.replace("flac.wav", "forêt 森.wav");
    site.files.set("/plain/bellcote-pack.json", index).set("/marked/bellcote-pack.json", `\ufeff${index}`);
    // The artifacts are absent, so that the error names the asset.
    const errors = await inPage(async (url) => {
        const { c, text } = await kit.open(kit.OFFLINE);
        c("bell_enable_http", 0);
        return ["plain", "marked"].map(
            (folder) => c("probe_load_first_asset", `${url}/${folder}`) || text("probe_error"),
        );
    }, site.url);
    for (const error of errors) assert.match(error, /forêt 森.wav/);
});

test("a microphone is read and heard, and a refusal is an event", async () => {
    const [read, heard, events] = await inPage(async () => {
        const probe = await kit.open();
        const microphone = probe.c("probe_open_microphone");
        await probe.until("microphone");
        probe.c("probe_play", probe.c("probe_microphone_clip", microphone), false);
        await kit.until(() => kit.tone(window.heard.slice(-2400), 1000) > 0.49);
        const heard = kit.tone(window.heard.slice(-2400), 1000);
        let read = 0;
        await kit.until(() => {
            probe.c("probe_read_microphone", microphone);
            return (read = kit.tone(probe.module.samples.slice(-480), 1000)) > 0.49;
        });
        probe.c("bell_microphone_close", microphone);
        navigator.mediaDevices.getUserMedia = () => Promise.reject(new Error("Permission denied"));
        probe.events.length = 0;
        probe.c("probe_open_microphone");
        await probe.until("microphone");
        return [read, heard, probe.events.filter((one) => /^microphone/.test(one))];
    });
    assertNear(read, 0.5, 0.01);
    assertNear(heard, 0.5, 0.01);
    assert.deepEqual(events, ["microphone the browser gave no microphone: Permission denied"]);
});

test("a custom effect runs in a callback, a capture replays, and what cannot work says why", async () => {
    const [ratio, unmatched, ...refusals] = await inPage(async () => {
        const own = await kit.open(kit.CALLBACK);
        const blip = own.load(await own.copy("/blip.wav"));
        own.c("probe_add_own_effect");
        own.c("probe_play", blip, true);
        own.c("bell_update", 0);
        own.c("probe_render", 4800);
        const ratio = own.module.samples[4000] / own.read(blip)[4000];
        const unmatched = own.call(
            "probe_replay",
            await own.copy("/tests/data/capture/version-2-binaural.bellcap"),
        );
        const { c, text } = await kit.open();
        const calls = [
            ["probe_add_own_effect"],
            ["bell_capture_start", "/bug.bellcap", 0],
            ["bell_set_latency", 0.2],
        ];
        return [ratio, unmatched, ...calls.map((call) => c(...call) && text("probe_error"))];
    });
    assert.deepEqual([ratio, unmatched], [0.5, 0]);
    [/custom effect/, /capture/, /latency/].forEach((subject, i) => {
        assert.match(refusals[i], /^unsupported: /);
        assert.match(refusals[i], subject);
    });
});
