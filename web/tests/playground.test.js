// Uses the playground as a visitor would, and judges it by its own meters.
import assert from "node:assert/strict";
import { serveSite } from "../tools/site.js";
import { startBrowser, toneFile } from "./rig.js";
import { closeAtEnd, test } from "./runner.js";

const MARKUP = "<img src=x onerror=document.title=1><b>";
const SILENT_DB = -60;

const site = await serveSite("playground", 0);
closeAtEnd(site.close);
const browser = await startBrowser(
    "--autoplay-policy=document-user-activation-required",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
);

/** A test that starts with the sound unlocked and no source. */
function visit(name, work) {
    test(name, async (context) => {
        const page = await browser.newPage({ viewport: { width: 375, height: 700 } });
        context.after(() => page.close());
        const errors = [];
        page.on("pageerror", (error) => errors.push(error));
        await page.goto(site.url);
        await page.locator("main:not([inert])").waitFor();
        await page.getByLabel("Orbit").uncheck();
        await page.getByRole("button", { name: "Mute", exact: true }).waitFor();
        await page.locator("#source").selectOption("(none)");
        await work(page);
        assert.deepEqual(errors, []);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    });
}

/** Waits for a meter to read from `lowDb` to `highDb`. */
async function meterReads(page, name, lowDb, highDb = 0) {
    const meter = await page.locator(`meter[aria-label="${name}"]`).elementHandle();
    const given = [meter, lowDb, highDb];
    await page
        .waitForFunction(([{ value }, low, high]) => value >= low && value <= high, given)
        .catch(async () =>
            assert.fail(
                `${name} reads ${await given[0].evaluate(({ value }) => value)}, not ${lowDb} to ${highDb}`,
            ),
        );
}

/** For a sound that passes: the page watches from before `action`, so that a slow test cannot miss it. */
async function meterReaches(page, name, lowDb, highDb, action) {
    const watch = await page.locator(`meter[aria-label="${name}"]`).evaluateHandle(
        (meter, [low, high]) => {
            const watch = { hasReached: false };
            new MutationObserver(
                () => (watch.hasReached ||= meter.value >= low && meter.value <= high),
            ).observe(meter, { attributes: true });
            return watch;
        },
        [lowDb, highDb],
    );
    await action();
    await page.waitForFunction(({ hasReached }) => hasReached, watch);
}

const shows = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor({ state: "attached" });

async function drop(page, name, bytes) {
    const dataTransfer = await page.evaluateHandle(
        (file) => {
            const transfer = new DataTransfer();
            transfer.items.add(
                new File([Uint8Array.from(atob(file.base64), (c) => c.charCodeAt(0))], file.name),
            );
            return transfer;
        },
        { name, base64: bytes.toString("base64") },
    );
    await page.dispatchEvent("h1", "drop", { dataTransfer });
}

/** Drags the source to a place on the left-right axis. */
async function dragTo(page, metres) {
    await page.locator("#stage").hover();
    const box = await page.locator("#stage").boundingBox();
    assert.ok(box);
    await page.mouse.down();
    await page.mouse.move(
        box.x + box.width / 2 + (metres * Math.min(box.width, box.height)) / 24,
        box.y + box.height / 2,
    );
    await page.mouse.up();
}

const editBank = (page, cues) => page.locator("#bank").fill(JSON.stringify({ version: 1, cues }));

visit(
    "a dropped file is heard where it is dragged, by the chosen panning, curve and effects",
    async (page) => {
        await drop(page, "tone.wav", toneFile(1));
        await page.getByLabel("Equal power").check();
        await dragTo(page, 8);
        // The tone is at -6 dB, and the inverse curve gives 2 / 8.
        await meterReads(page, "right", -18.5, -17.5);
        await meterReads(page, "left", SILENT_DB, SILENT_DB);
        await page.locator("#curve").getByLabel("Exponential").check();
        await dragTo(page, -8);
        await meterReads(page, "left", -30.7, -29.5);
        await meterReads(page, "right", SILENT_DB, SILENT_DB);

        // The filter takes 40 dB off the tone, which the distortion can bring back only if it comes later.
        await dragTo(page, -2);
        await page.getByLabel("Low-pass frequency").fill("0");
        await page.getByLabel("Low-pass", { exact: true }).check();
        await meterReads(page, "left", -47, -45);
        await page.getByLabel("Distortion amount").fill("1");
        await page.getByLabel("Distortion", { exact: true }).check();
        // A square wave of 0.34, at a wet gain of 0.35, has 10.4 dB less of the tone.
        await meterReads(page, "left", -57.2, -56);
        await page.getByLabel("Move Distortion later").click();
        await meterReads(page, "left", -35, -5);
        assert.match(await page.locator("#chain").innerText(), /^\s*Low-pass[^]*Distortion/);
    },
);

visit("cues, music and thousands of voices play", async (page) => {
    await meterReads(page, "sfx", SILENT_DB, SILENT_DB);
    await meterReaches(page, "sfx", -30, 0, () => page.getByRole("button", { name: "bell" }).click());
    await page.locator("#crossfade").fill("0.2");
    for (const track of ["Meadow", "Battle"]) {
        await page.getByLabel(track).check();
        await meterReads(page, "music", -30);
        await page.locator("#beats .now").waitFor();
    }
    await page.getByLabel("Off").check();
    await meterReads(page, "music", SILENT_DB, SILENT_DB);
    await page.locator("#budget").fill("5");
    await page.locator("#crowd").fill("85");
    await shows(page, "#real", /^32$/);
    await shows(page, "#virtual", /^2468$/);
    await page.locator("#crowd").fill("0");
    await shows(page, "#real", /^0$/);
});

visit("through a crossfade both tracks sound, and then only the new one", async (page) => {
    await page.locator("#crossfade").fill("6");
    // Each track has three stems.
    await page.getByLabel("Meadow").check();
    await shows(page, "#real", /^3$/);
    await Promise.all([shows(page, "#real", /^6$/), page.getByLabel("Battle").check()]);
    await shows(page, "#real", /^3$/);
    await meterReads(page, "music", -30);
});

/** Waits for the ink in a row of a canvas to be as `holds` wants. It is given the middle of each stroke, from 0 to 1. */
function rowShows(page, id, height, holds) {
    const strokes = (id, height) => {
        const canvas = document.getElementById(id);
        const { width } = canvas;
        const row = canvas.getContext("2d")?.getImageData(0, height * canvas.height, width, 1).data ?? [];
        // The marks of the axis are dark.
        const inked = Array.from({ length: width }, (_, x) =>
            Number(row[4 * x + 1] > 120 && row[4 * x + 3] > 60),
        );
        return [...inked.join("").matchAll(/1+/g)].map(
            ({ index, 0: run }) => (index + run.length / 2) / width,
        );
    };
    return page.waitForFunction(`(${holds})((${strokes})("${id}", ${height}))`);
}

visit("the plots show a tone's cycles, and its peak on the log and the linear scale", async (page) => {
    await meterReads(page, "left", SILENT_DB, SILENT_DB);
    await rowShows(page, "spectrum", 0.3, (middles) => middles.length === 0);
    await drop(page, "tone.wav", toneFile(1));
    await page.getByLabel("Equal power").check();
    await dragTo(page, 2);
    // 1024 frames of 1 kHz are 21 1/3 cycles, and each passes a height twice.
    await rowShows(page, "waveform", 0.4, ({ length }) => length === 43);
    // From 40 Hz to 16 kHz by octaves, and then from 0 to 24 kHz.
    await rowShows(
        page,
        "spectrum",
        0.3,
        (all) => all.length > 0 && all.every((x) => Math.abs(x - Math.log(25) / Math.log(400)) < 0.03),
    );
    await page.locator("#scale").getByLabel("Linear").check();
    await rowShows(
        page,
        "spectrum",
        0.3,
        (all) => all.length > 0 && all.every((x) => Math.abs(x - 1 / 24) < 0.01),
    );
});

visit("an edited bank is heard, and a broken one leaves it in force", async (page) => {
    const hum = { recipe: { layers: [{ freq: 200, seconds: 3, gain: 0.1, decay: "none" }] } };
    await meterReads(page, "sfx", SILENT_DB, SILENT_DB);
    await meterReaches(page, "sfx", -20.2, -19.8, () => editBank(page, { hum }));
    await editBank(page, { buzz: { recipe: { layers: [{ frq: 200 }] } } });
    await shows(page, "#bank-note.error", /frq.*freq/);
    await page.locator("#bank").fill("{");
    await shows(page, "#bank-note.error", /JSON/);
    await meterReads(page, "sfx", SILENT_DB, SILENT_DB);
    await meterReaches(page, "sfx", -20.2, -19.8, () => page.locator("#pads button").click());
});

visit("the microphone is metered, and heard only on request", async (page) => {
    await page.getByRole("button", { name: "Microphone" }).click();
    await meterReads(page, "Microphone level", -40);
    await meterReads(page, "left", SILENT_DB, SILENT_DB);
    await page.getByLabel("Hear it").check();
    await meterReads(page, "left", -40);
    await page.getByRole("button", { name: "Microphone" }).click();
    await shows(page, "#microphone-note", "closed");
});

visit("names, file names and error messages stay text", async (page) => {
    async function showsAsText(selector) {
        await shows(page, selector, MARKUP);
        assert.equal(await page.locator("img, b").count(), 0);
    }
    await editBank(page, { [MARKUP]: { recipe: { layers: [{ freq: 200 }] } } });
    await page.locator("#pads button", { hasText: MARKUP }).click();
    for (const selector of ["#pads button", "#source option", "#call"]) await showsAsText(selector);
    await editBank(page, { a: { [MARKUP]: 1 } });
    await showsAsText("#bank-note.error");
    await drop(page, `${MARKUP}.wav`, toneFile(1));
    for (const selector of ["#source option:checked", "#file-note"]) await showsAsText(selector);
    await drop(page, `${MARKUP}.ogg`, Buffer.from("no sound"));
    await showsAsText("#file-note.error");
    assert.equal(await page.title(), "Bellcote playground");
});

test("the first click on the button starts the sound, and the next mutes it", async (context) => {
    const page = await browser.newPage({ viewport: { width: 375, height: 700 } });
    context.after(() => page.close());
    // Asking the page anything would count as a gesture, so it speaks first.
    await page.addInitScript(() => {
        const timer = setInterval(() => {
            if (document.querySelector("#sound")?.textContent !== "Start the sound") return;
            clearInterval(timer);
            console.log("locked");
        }, 20);
    });
    await Promise.all([
        page.waitForEvent("console", (message) => message.text() === "locked"),
        page.goto(site.url),
    ]);
    await page.mouse.click(300, 28);
    await meterReads(page, "left", -50);
    await page.getByRole("button", { name: "Mute", exact: true }).click();
    await meterReads(page, "left", SILENT_DB, SILENT_DB);
});
