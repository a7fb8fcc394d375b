// An offline engine in Node.js, as a game's own tests use it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { makeProject } from "./project.js";
import { COMMAND, startServer } from "./rig.js";
import { execute, test } from "./runner.js";

const { folder, run, write } = makeProject();
const site = await startServer(join(folder, "public"));
write({ "entry.js": 'export * from "bellcote";' });
const { open, renderScene } = await import(pathToFileURL(join(folder, "entry.js")));
process.chdir(folder);

const SCENE = {
    version: 1,
    seconds: 0.5,
    cues: { hum: { file: "hum.wav" } },
    tracks: { theme: { file: "hum.wav" } },
    timeline: [{ at: 0, play: "hum" }],
};
write({
    "public/sounds/scene.json": JSON.stringify(SCENE),
    "public/sounds/pcm.json": JSON.stringify({ ...SCENE, seconds: undefined, timeline: undefined }),
});

test("a bank is heard by its path, by a file: URL and by HTTP", async () => {
    const path = "public/sounds/pcm.json";
    for (const source of [path, join(folder, path), pathToFileURL(path), `${site.url}/sounds/pcm.json`]) {
        const audio = await open({ offline: true });
        await audio.loadBank(source);
        const peak = () => (audio.update(0.5), Math.max(...audio.render(24000)));
        audio.play("hum");
        assert.equal(peak(), 0.5);
        audio.music.play("theme", { fadeInSeconds: 0 });
        assert.equal(peak(), 0.5);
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
