// Markers, lines of dialogue and languages.
import assert from "node:assert/strict";
import { startRig, wavFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig();
const steadyFile = (level) => wavFile(9600, () => 32768 * level);
site.files
    .set("/en/hi.wav", steadyFile(0.5))
    .set("/fr/hi.wav", steadyFile(0.25))
    .set("/en/bye.wav", steadyFile(0.125));

const BANK = {
    version: 1,
    dialogue: { fallback: "en" },
    lines: {
        hi: { file: "{language}/hi.wav", text: "Hi", markers: [{ at: 0.05, label: "i" }] },
        bye: { file: "{language}/bye.wav", text: "Bye" },
    },
    translations: { fr: { hi: { text: "Salut" } } },
};
site.files.set("/lines.json", Buffer.from(JSON.stringify(BANK)));
const timeline = [
    { at: 0, set_language: "fr" },
    { at: 0, say: "hi" },
    { at: 0, say: "bye" },
];
site.files.set("/talk.json", Buffer.from(JSON.stringify({ ...BANK, seconds: 0.5, channels: 1, timeline })));

test("a page says lines in turn, in its language or the fallback", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open();
        const { dialogue } = audio;
        const log = [];
        audio.on("line_started", ({ text, language, error }) => log.push([text, language, error?.code]));
        audio.on("marker", ({ text, seconds }) => log.push([text, seconds]));
        audio.on("line_ended", ({ lineEnd }) => log.push(lineEnd));
        await audio.loadBank("lines.json");
        dialogue.declareLine("lost", { file: "lost.wav" });
        dialogue.setLanguage("fr");
        const speeches = ["hi", "lost", "bye"].map((line) => dialogue.say(line));
        await kit.until(() => !speeches[2].isAlive);
        return log.map((entry) => String(entry));
    });
    assert.deepEqual(result, [
        "Salut,fr,",
        "i,0.05",
        "finished",
        ",,not_found",
        "failed",
        "Bye,en,",
        "finished",
    ]);
});

test("an offline engine's lines are declared, steered and heard", async () => {
    const result = await run(async () => {
        const audio = await bellcote.open({ offline: true });
        const { dialogue } = audio;
        const log = [];
        for (const kind of ["line_dropped", "line_ended", "marker"])
            audio.on(kind, (event) => log.push(`${kind} ${event.text}`));
        dialogue.declare({ language: "en" });
        dialogue.declareLine("hi", { file: "{language}/hi.wav", markers: [{ seconds: 0, label: "h" }] });
        dialogue.declareLine("hi", { language: "de", text: "Hallo" });
        dialogue.setSubtitleLanguage("de");
        const before = [dialogue.language, dialogue.lineInfo("hi").text, dialogue.hasLine("hi", "de")];
        const [first, second] = [dialogue.say("hi"), dialogue.say("hi", { position: [1, 0, 0] })];
        second.setPosition([2, 0, 0]);
        second.stop();
        await kit.until(() => (audio.update(0), dialogue.info().speech === first));
        const level = kit.mix(audio);
        dialogue.stop();
        audio.update(0);
        dialogue.removeLine("hi", "de");

        const clip = await audio.load("en/bye.wav", { onDemand: true });
        const states = [clip.info.state, (await clip.open()).info.state];
        clip.setMarkers([{ seconds: 0.1, label: "m" }]);
        return [before, level, log, dialogue.hasLine("hi", "de"), states, clip.info.markers];
    });
    assert.deepEqual(result, [
        ["en", "Hallo", true],
        [0.5, 0.5],
        ["line_dropped Hallo", "marker h", "line_ended Hallo"],
        false,
        ["unopened", "ready"],
        [{ frame: 4800, label: "m" }],
    ]);
});

test("a scene's lines are fetched as it needs them, and each event is told once", async () => {
    const result = await run(async () => {
        const log = [];
        const onEvent = ({ kind, text }) => log.push(`${kind} ${text}`);
        const { samples } = await bellcote.renderScene("talk.json", { onEvent });
        return [samples[0], samples[14400], log];
    });
    assert.deepEqual(result, [
        0.25,
        0.125,
        ["line_started Salut", "marker i", "line_ended Salut", "line_started Bye", "line_ended Bye"],
    ]);
});

test("a bank of 20,000 streamed clips fetches only the one that is played", async () => {
    const clips = Array.from({ length: 20000 }, (_, i) => [
        `line_${i}`,
        { file: `many/${i}.wav`, stream: true },
    ]);
    clips[7][1].markers = [{ at: 0.1, label: "m\u00e9" }];
    site.files
        .set("/many.json", Buffer.from(JSON.stringify({ version: 1, clips: Object.fromEntries(clips) })))
        .set("/many/7.wav", steadyFile(0.5));
    const result = await run(async () => {
        const audio = await bellcote.open();
        const log = [];
        audio.on("marker", ({ text }) => log.push(text));
        audio.on("voice_ended", ({ reason }) => log.push(reason));
        await audio.loadBank("many.json");
        audio.play(audio.clips.get("line_7"));
        await kit.until(() => log.length === 2);
        return log;
    });
    assert.deepEqual(result, ["m\u00e9", "finished"]);
    const paths = site.requests.map(({ path }) => path).filter((path) => path.startsWith("/many/"));
    assert.deepEqual([...new Set(paths)], ["/many/7.wav"]);
});
