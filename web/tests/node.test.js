// An offline engine in Node.js, as a game's own tests use it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { makeProject } from "./project.js";
import { assertNear, COMMAND, startServer } from "./rig.js";
import { execute, test } from "./runner.js";

const { folder, run, write } = makeProject();
const site = await startServer(join(folder, "public"));
write({ "entry.js": 'export * from "bellcote";' });
const { open, renderScene } = await import(pathToFileURL(join(folder, "entry.js")));
process.chdir(folder);

write({
    "public/sounds/scene.json": JSON.stringify({
        version: 1,
        seconds: 0.5,
        cues: { hum: { file: "hum.wav" } },
        timeline: [{ at: 0, play: "hum" }],
    }),
});

test("a bank is heard by its path, by a file: URL and by HTTP", async () => {
    const path = "public/sounds/bank.json";
    for (const source of [path, join(folder, path), pathToFileURL(path), `${site.url}/sounds/bank.json`]) {
        const audio = await open({ offline: true });
        await audio.loadBank(source);
        audio.play("hum");
        audio.update(0.5);
        assert.equal(Math.max(...audio.render(24000)), 0.5);
        audio.music.play("theme", { fadeInSeconds: 0 });
        audio.update(0.15);
        assertNear(Math.max(...audio.render(7200).slice(4800)), 0.25, 0.02);
        await audio.close();
    }
});

test("renderScene gives the samples of the command", async () => {
    execute(COMMAND, ["render", "public/sounds/scene.json", "-o", "native.wav"], folder);
    const native = await (await open({ offline: true })).clips.decode("native.wav");
    assert.equal(Math.max(...native.samples), 0.5);
    assert.deepEqual((await renderScene("public/sounds/scene.json")).samples, native.samples);
});

test("a file that is missing is named, a handler's exception is uncaught, and the process ends by itself", async () => {
    const audio = await open({ offline: true });
    await assert.rejects(audio.load("lost.wav"), {
        code: "not_found",
        message: /lost\.wav/,
        hint: /working directory/,
    });
    write({
        "unclosed.js": `import { open } from "bellcote";
            const audio = await open({ offline: true });
            process.on("uncaughtException", ({ message }) => console.log(message));
            audio.on("voice_ended", () => { throw new Error("from the handler"); });
            audio.play(await audio.load("public/sounds/hum.wav", { stream: true }));
            for (let i = 0; i < 3; i++) audio.update(0.2), audio.render(9600);`,
    });
    assert.equal(run(process.execPath, "unclosed.js"), "from the handler");
});
