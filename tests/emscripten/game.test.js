// The example game, played in Chromium, and heard at the speakers.
import assert from "node:assert/strict";
import { ROOT } from "../../web/tests/rig.js";
import { test } from "../../web/tests/runner.js";
import { BUILD, startRig } from "./rig.js";

const { site, visit } = await startRig([BUILD, ROOT], "--enable-unsafe-swiftshader");

test("the game waits for a click, plays what keys do, and streams its music through a stall", () =>
    visit("/game.html", async (run, page) => {
        const before = await run(async () => {
            await kit.until(() => window.speakers && document.title === "Find the gems");
            await kit.sleep(500);
            return [window.speakers.state, kit.peak(window.heard), crossOriginIsolated];
        });
        assert.deepEqual(before, ["suspended", 0, false]);
        const fetched = site.requests.filter((path) => !path.includes("/tests/"));
        assert.deepEqual(fetched.sort(), ["/game.data", "/game.html", "/game.js", "/game.wasm"]);

        await page.mouse.click(400, 300);
        await run(() => kit.until(() => kit.peak(window.heard.slice(-4800)) > 0.02));

        // In the menu the level is silent, and one file plays alone.
        await page.keyboard.press("Escape");
        const music = await run(async () => {
            const file = await kit.decode("/examples/game/sounds/lull.ogg");
            await kit.until(() => kit.tone(window.heard.slice(-9600), 293.7) > 0.02);
            const from = (await kit.hear(2.5)) + 2.5 * kit.RATE;
            await kit.hear(0.5);
            kit.stall(2);
            await kit.until(() => window.heard.length > from + 4.5 * kit.RATE);
            return kit.compare(window.heard.slice(from), file);
        });
        assert.ok(music.worst < 1e-5, `the music is off by ${music.worst}`);

        // The menu's click is a blip of 1500 Hz, and the music has nothing so high.
        const blip = (from) =>
            Math.max(
                ...Array.from({ length: (window.heard.length - from) / 1200 - 2 }, (_, i) =>
                    kit.tone(window.heard.slice(from + 1200 * i, from + 1200 * i + 2400), 1500),
                ),
            );
        const from = await run(() => kit.hear(0.5));
        assert.ok((await run(blip, from)) < 0.001);
        await page.keyboard.press("ArrowDown");
        await run(`(from) => kit.until(() => (${blip})(from) > 0.03)`, from);
    }));

test("the game of the manual plays its music and its hits", () =>
    visit("/project/game.html", async (run, page) => {
        await run(() => kit.until(() => window.speakers));
        await page.mouse.click(400, 300);
        await run(async () => {
            await kit.until(() => kit.tone(window.heard.slice(-9600), 293.7) > 0.03);
            await kit.until(() => kit.peak(window.heard.slice(-48000)) > 0.13); // The music stays under 0.11.
        });
    }));
