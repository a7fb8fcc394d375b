// Uses the playground as a visitor would, and judges it by its own meters.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serveSite } from "../tools/site.js";
import { startBrowser, toneFile } from "./rig.js";

/** @import {Page} from "playwright-core" */

const MARKUP = "<img src=x onerror=document.title=1><b>";
const SILENT_DB = -60;

const site = await serveSite("playground", 0);
after(site.close);
const browser = await startBrowser(
    "--autoplay-policy=document-user-activation-required",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
);

/** A test that starts with the sound unlocked and no source. @param {string} name @param {(page: Page) => Promise<void>} work */
function visit(name, work) {
    test(name, async (context) => {
        const page = await browser.newPage({ viewport: { width: 375, height: 700 } });
        context.after(() => page.close());
        /** @type {Error[]} */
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

/** Waits for a meter to read from `lowDb` to `highDb`. @param {Page} page @param {string} name @param {number} lowDb */
async function meterReads(page, name, lowDb, highDb = 0) {
    const meter = await page.locator(`meter[aria-label="${name}"]`).elementHandle();
    const given = /** @type {const} */ ([
        /** @type {import("playwright-core").ElementHandle<HTMLMeterElement>} */ (meter),
        lowDb,
        highDb,
    ]);
    await page.waitForFunction(([{ value }, low, high]) => value >= low && value <= high, given);
}

/** @param {Page} page @param {string} selector @param {string | RegExp} hasText */
const shows = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor({ state: "attached" });

/** @param {Page} page @param {string} name @param {Buffer} bytes */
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

/** Drags the source to a place on the left-right axis. @param {Page} page @param {number} metres */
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

/** @param {Page} page @param {object} cues */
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
        await meterReads(page, "left", -52, -47.2);
        await page.getByLabel("Move Distortion later").click();
        await meterReads(page, "left", -35, -5);
        assert.match(await page.locator("#chain").innerText(), /^\s*Low-pass[^]*Distortion/);
    },
);

visit("cues, music and thousands of voices play", async (page) => {
    await meterReads(page, "sfx", SILENT_DB, SILENT_DB);
    await page.getByRole("button", { name: "bell" }).click();
    await meterReads(page, "sfx", -30);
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

visit("an edited bank is heard, and a broken one leaves it in force", async (page) => {
    await editBank(page, {
        hum: { recipe: { layers: [{ freq: 200, seconds: 3, gain: 0.1, decay: "none" }] } },
    });
    await meterReads(page, "sfx", -20.2, -19.8);
    await editBank(page, { buzz: { recipe: { layers: [{ frq: 200 }] } } });
    await shows(page, "#bank-note.error", /frq.*freq/);
    await page.locator("#bank").fill("{");
    await shows(page, "#bank-note.error", /JSON/);
    await meterReads(page, "sfx", SILENT_DB, SILENT_DB);
    await page.locator("#pads button").click();
    await meterReads(page, "sfx", -20.2, -19.8);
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
    /** @param {string} selector */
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
