// Banks load a step at a time, with progress, and can be given up.
import assert from "node:assert/strict";
import { startRig, wavFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig();
const COUNT = 40;
const cues = {};
for (let i = 1; i <= COUNT; i++) {
    site.files.set(
        `/level/${i}.wav`,
        wavFile(9600, () => 512 * i),
    );
    cues[i] = { file: `${i}.wav` };
}
site.files.set("/level/bank.json", JSON.stringify({ version: 1, cues }));
site.hooks.set("/level/hangs.wav", () => true);

test("a bank tells of its progress, fetches each file once, and shows nothing until the end", async () => {
    const { fractions, counts, heard, events, info } = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const [fractions, counts, events] = [[], [], []];
        audio.on("bank_loaded", ({ bank, name }) => events.push([bank.id, name]));
        const bank = await audio.loadBank("level/bank.json", {
            onProgress: (fraction) => (fractions.push(fraction), counts.push(audio.status.clipCount)),
        });
        audio.cues.play("32");
        return { fractions, counts, heard: kit.mix(audio), events, info: { ...bank.info, id: bank.id } };
    });
    assert.ok(fractions.length > 3 && fractions.every((next, i) => !i || next > fractions[i - 1]));
    assert.equal(fractions.at(-1), 1);
    assert.deepEqual(counts, [...counts.slice(1).fill(0), COUNT]);
    assert.deepEqual(heard, [0.5, 0.5]);
    assert.deepEqual(events, [[info.id, "level/bank.json"]]);
    assert.deepEqual([info.state, info.isInForce], ["ready", true]);
    assert.equal(site.requests.filter(({ path }) => path.startsWith("/level/")).length, COUNT + 1);
});

test("a load or a reload that is aborted changes nothing", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const stuck = { version: 1, cues: { a: { file: "level/8.wav" }, b: { file: "level/hangs.wav" } } };
        const abortMidway = async (load) => {
            const controller = new AbortController();
            const onProgress = (fraction) => fraction > 0.4 && setTimeout(() => controller.abort());
            return (await kit.failure(() => load({ signal: controller.signal, onProgress }))).name;
        };
        const early = await kit.failure(() => audio.loadBank(stuck, { signal: AbortSignal.abort() }));
        const names = [early.name, await abortMidway((options) => audio.loadBank(stuck, options))];
        const { clipBytes } = audio.status;
        const bank = await audio.loadBank({ version: 1, cues: { a: { file: "level/32.wav" } } });
        names.push(await abortMidway((options) => bank.reload(stuck, options)));
        audio.cues.play("a");
        const heard = kit.mix(audio);
        const closed = kit.failure(() => bank.reload(stuck));
        await kit.sleep(20);
        await audio.close();
        return { names, clipBytes, heard, closed: (await closed).code };
    });
    const names = Array(3).fill("AbortError");
    assert.deepEqual(result, { names, clipBytes: 0, heard: [0.5, 0.5], closed: "state" });
});

test("a bank waits for an earlier one whose names it uses, and a failure has an event", async () => {
    const { heard, failure, events } = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const events = [];
        audio.on("bank_failed", ({ error }) => events.push(error.message));
        const effects = [
            { type: "reverb", wet: 0 },
            { type: "convolution", response: "a", wet: 0, dry: 1 },
        ];
        await Promise.all([
            audio.loadBank({
                version: 1,
                clips: { a: { file: "level/32.wav" }, b: { recipe: { layers: [{ seconds: 0.1 }] } } },
                buses: { hall: { volume: 0.5, effects } },
            }),
            audio.loadBank({ version: 1, cues: { a: { takes: ["a"], bus: "hall" } } }),
        ]);
        audio.cues.play("a");
        const failure = await kit.failure(() =>
            audio.loadBank({ version: 1, cues: { b: { file: "gone.wav" } } }),
        );
        return { heard: kit.mix(audio), failure, events };
    });
    assert.deepEqual(heard, [0.25, 0.25]);
    assert.match(failure.message, /cues\.b\.file/);
    assert.deepEqual(events, [failure.message]);
});

test("nothing that hangs holds up a later load, bank or reload", async () => {
    for (const name of ["stuck.json", "bellcote-pack.json", "head.hrtf", "stream.wav", ...Array(6).keys()])
        site.hooks.set(`/hangs/${name}`, () => true);
    let askCount = 0;
    site.files.set("/level/once.json", JSON.stringify({ version: 1, cues: { once: { file: "8.wav" } } }));
    site.hooks.set("/level/once.json", () => ++askCount === 2);
    const result = await run(async () => {
        // Nothing times out, so whatever ends has not waited.
        const audio = await bellcote.open({ offline: true, http: { timeoutSeconds: 1000 } });
        const takes = Array.from({ length: 6 }, (_, i) => [`stuck${i}`, { file: `hangs/${i}` }]);
        const stuck = [
            audio.loadBank({ version: 1, clips: Object.fromEntries(takes) }),
            audio.loadBank("hangs/stuck.json"),
            audio.clips.openPack("hangs/"),
            audio.loadHrtf("hangs/head.hrtf"),
            audio.load("hangs/stream.wav", { stream: true }),
        ];
        let endCount = 0;
        for (const load of stuck) load.catch(() => undefined).then(() => endCount++);
        await kit.sleep(100);
        const [bank] = await Promise.all([audio.loadBank("level/once.json"), audio.load("level/1.wav")]);
        const reloads = [bank.reload()];
        await kit.sleep(1500);
        reloads.push(bank.reload({ version: 1, cues: { once: { file: "hangs.wav" } } }));
        await kit.sleep(100);
        reloads.push(bank.reload({ version: 1, cues: { once: { file: "32.wav" } } }), bank.reload());
        await Promise.all(reloads);
        audio.cues.play("once");
        return { heard: kit.mix(audio), endCount };
    });
    assert.deepEqual(result, { heard: [0.5, 0.5], endCount: 0 });
});
